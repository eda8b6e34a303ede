"""doc2md during a session."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.host.hook import Answer, Event

# What the host's Read refuses. A PDF it reads, so that is answered afterwards.
EXTENSIONS = (
    *(".docx", ".docm", ".dotx", ".doc"),
    *(".pptx", ".pptm", ".ppsx", ".potx", ".ppt"),
    *(".xlsx", ".xlsm", ".xltx", ".xls"),
    ".fig",
)
_PDF_FAILURES = ("exceeds maximum", "too large", "too many", "poppler", "pdftoppm")


def user_prompt_submit(event: Event) -> Answer | None:
    prompt = event.text("prompt")
    lowered = prompt.lower()
    if not any(extension in lowered for extension in EXTENSIONS) or not _enabled():
        return None
    # Neither is the user naming a file to the model.
    if prompt.lstrip().startswith(("/sprag ", "/sprag:", "<task-notification>")):
        return None
    from sprag.documents import mentions, session

    return session.answer_prompt(event, mentions.files(prompt, event.cwd, EXTENSIONS))


def post_tool_batch(event: Event) -> Answer | None:
    calls = event.payload.get("tool_calls")
    refused = [path for call in (calls if isinstance(calls, list) else ()) if (path := _refused_document(call))]
    if not refused or not _enabled():
        return None
    from sprag.documents import session

    return session.answer_refused_reads(event, refused)


def post_tool_use(event: Event) -> Answer | None:
    path, response = event.tool_input.get("file_path"), event.payload.get("tool_response")
    if event.tool_name != "Read" or not isinstance(path, str) or not path.lower().endswith(".pdf"):
        return None
    if event.tool_input.get("pages") or not isinstance(response, dict) or not _enabled():
        return None
    from sprag.documents import session

    return session.answer_pdf_read(event, path)


def _refused_document(call: object) -> str:
    if not isinstance(call, dict) or call.get("tool_name") != "Read" or not isinstance(call.get("tool_input"), dict):
        return ""
    path = call["tool_input"].get("file_path")
    if not isinstance(path, str) or not path.lower().endswith((*EXTENSIONS, ".pdf")):
        return ""
    response = call.get("tool_response")
    if path.lower().endswith(".pdf"):
        # An error is short; a long answer is the document, which may say anything.
        failed = isinstance(response, str) and len(response) < 600 and "[Sprag" not in response
        return path if failed and any(sign in str(response).lower() for sign in _PDF_FAILURES) else ""
    return path if "cannot read binary files" in str(response)[:300] else ""


def _enabled() -> bool:
    from sprag import config

    return bool(config.get("doc2md.enabled"))
