"""doc2md during a session. These run on every prompt and batch of calls, so `answers` loads only for a document."""

from __future__ import annotations

from sprag.host.hook import Answer, Event, is_sprag_command

# The host's Read refuses most of these. `_READ_RAW` and a PDF it reads, so those are answered afterwards.
_READ_RAW = (".hwp", ".hwpx", ".rtf")
EXTENSIONS = (
    *(".docx", ".docm", ".dotx", ".doc"),
    *(".pptx", ".pptm", ".ppsx", ".potx", ".ppt"),
    *(".xlsx", ".xlsm", ".xltx", ".xls", ".xlsb"),
    *(".odt", ".ods", ".odp", ".epub", ".fig"),
    *_READ_RAW,
)
_TOO_LARGE = ("exceeds maximum", "too large", "too many")
_NO_RENDERER = ("poppler", "pdftoppm")


def convert_named_documents(event: Event) -> Answer | None:
    prompt = event.text("prompt")
    lowered = prompt.lower()
    if not any(extension in lowered for extension in EXTENSIONS) or not _enabled():
        return None
    # Neither is the user naming a file to the model.
    if is_sprag_command(prompt) or prompt.lstrip().startswith("<task-notification>"):
        return None
    from sprag.documents import mentions
    from sprag.documents.hooks import answers

    return answers.answer_prompt(event, mentions.files(prompt, event.cwd, EXTENSIONS))


def convert_refused_reads(event: Event) -> Answer | None:
    calls = event.payload.get("tool_calls")
    refused, unrendered = [], []
    for call in calls if isinstance(calls, list) else ():
        path, error = _document_read(call)
        if path.lower().endswith(_READ_RAW):
            refused += [path] if "exceeds maximum allowed" in error else []
        elif not path.lower().endswith(".pdf"):
            refused += [path] if "cannot read binary files" in error else []
        elif not call["tool_input"].get("pages"):
            refused += [path] if any(sign in error for sign in _TOO_LARGE + _NO_RENDERER) else []
        elif any(sign in error for sign in _NO_RENDERER):
            unrendered.append(path)
    if not (refused or unrendered) or not _enabled():
        return None
    from sprag.documents.hooks import answers

    return answers.answer_refused_reads(event, refused) or answers.offer_originals(event, unrendered)


def replace_with_text(event: Event) -> Answer | None:
    path, response = event.tool_input.get("file_path"), event.payload.get("tool_response")
    if event.tool_name != "Read" or not isinstance(path, str) or not path.lower().endswith((".pdf", *_READ_RAW)):
        return None
    if event.tool_input.get("pages") or not isinstance(response, dict) or not _enabled():
        return None
    from sprag.documents.hooks import answers

    answer = answers.answer_pdf_read if path.lower().endswith(".pdf") else answers.answer_raw_read
    return answer(event, path)


def _document_read(call: object) -> tuple[str, str]:
    """The path in a Read of a document, and the host's error if there may be one."""
    if not isinstance(call, dict) or call.get("tool_name") != "Read" or not isinstance(call.get("tool_input"), dict):
        return "", ""
    path, response = call["tool_input"].get("file_path"), call.get("tool_response")
    if not isinstance(path, str) or not path.lower().endswith((*EXTENSIONS, ".pdf")):
        return "", ""
    # The batch has no error flag. An error is a short string; a document's own text may say anything.
    is_error = isinstance(response, str) and len(response) < 600 and "[Sprag" not in response
    return path, str(response).lower().replace(path.lower(), "") if is_error else ""


def _enabled() -> bool:
    from sprag import config

    return bool(config.get("doc2md.enabled"))
