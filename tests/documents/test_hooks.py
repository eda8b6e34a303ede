import json
import os
import subprocess
import sys
import unicodedata
from types import SimpleNamespace

import pytest

from sprag.documents import child, limits, mentions
from sprag.documents.hooks import EXTENSIONS, answers
from sprag.documents.result import Refusal
from tests.documents import hangul
from tests.documents.builders import SCAN, docx, lines, paragraph, pdf
from tests.support import ROOT

REFUSED = "<tool_use_error>This tool cannot read binary files.</tool_use_error>"
PAGE = lines(60, 100, ["The harbour opens in May."])


def write(path, data=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(docx(paragraph("Hello")) if data is None else data)
    return path


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def batch(box, *paths, response=REFUSED, **options):
    calls = [{"tool_name": "Read", "tool_input": {"file_path": str(path)}, "tool_response": response} for path in paths]
    return box.hook("post_tool_batch", "PostToolBatch-docx-refused", tool_calls=calls, **options)


def prompt(box, words):
    return box.hook("user_prompt_submit", "UserPromptSubmit", prompt=words)


def read_pdf(box, path, env=None, **more):
    return box.hook("post_pdf_read", "PostToolUse-Read-pdf", env=env, tool_input={"file_path": str(path), **more})


def content(reply):
    return reply["hookSpecificOutput"]["updatedToolOutput"]["file"]["content"]


def test_refused_reads_are_answered_with_paths_and_causes(box, snapshot):
    paths = [write(box.project / "a b.docx"), write(box.project / "empty.xlsx", b""), write(box.home / "it's out.docx")]
    snapshot.assert_match(box.portable(context(batch(box, *paths, box.project / "absent.fig"))) + "\n", "context.txt")
    assert [path.name for path in (box.project / ".sprag").glob("*.md")] == ["a b.md"]


def test_a_denied_read_gets_no_answer(box):
    denied = "<tool_use_error>File is in a directory that is denied by your permission settings.</tool_use_error>"
    assert batch(box, write(box.project / "a.docx"), write(box.project / "a.pdf", pdf(PAGE)), response=denied) == {}
    assert not (box.project / ".sprag").exists()


def test_a_pdf_too_large_for_the_host_is_converted(box):
    reply = batch(
        box, write(box.project / "a.pdf", pdf(PAGE)), response="PDF file exceeds maximum allowed size of 20MB."
    )
    assert ".sprag/a.md" in context(reply)


def test_a_named_file_is_announced_once_for_each_version(box):
    write(box.project / "보고서.docx")
    assert ".sprag/보고서.md" in context(prompt(box, "보고서.docx를 요약해 줘"))
    assert "보고서" not in context(prompt(box, "보고서.docx 다시"))
    write(box.project / "보고서.docx", docx(paragraph("Changed")))
    assert ".sprag/보고서.md" in context(prompt(box, "보고서.docx 다시"))


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("sum up Q3 plan (v2).pptx, please", "Q3 plan (v2).pptx"),
        ('see @"my docs/a.XLSX".', "my docs/a.XLSX"),
        (r"PROJECT/my\ docs/a\ \(1\).docx ", "my docs/a (1).docx"),
        ("[it](file://PROJECT/a%20b.fig)", "a b.fig"),
        ("~/shop/a.doc?", "a.doc"),
        ("「회의록.docx」에서", unicodedata.normalize("NFD", "회의록.docx")),
        ("a.docx.bak, data.docx and a.docxml", None),
    ],
)
def test_files_are_found_in_a_prompt(box, words, name):
    path = write(box.project / (name or "a.docx"))
    found = mentions.files(words.replace("PROJECT", str(box.project)), str(box.project), EXTENSIONS)
    assert [os.path.samefile(one, path) for one in found] == ([True] if name else [])


@pytest.mark.parametrize("how", ["outside", "link", "ask", "deny"])
def test_a_restricted_file_is_never_converted(box, how):
    folder = box.project / "private"
    if how in ("ask", "deny"):
        write(box.config / "settings.json", json.dumps({"permissions": {how: ["Read(private/**)"]}}).encode())
    elif how == "link":
        folder.symlink_to(box.config)
    else:
        folder = box.home
    word, paper = write(folder / "a.docx"), write(folder / "a.pdf", pdf(PAGE))
    for reply in (batch(box, word), prompt(box, f"read {word}"), read_pdf(box, paper)):
        assert "`sprag doc2md " in context(reply) and "harbour" not in json.dumps(reply)
    assert not (box.project / ".sprag").exists()


def test_a_text_pdf_is_replaced_by_its_text(box):
    text = content(read_pdf(box, write(box.project / "a.pdf", pdf(PAGE))))
    assert text.startswith("The harbour opens in May.\n") and "`pages`" in text


def test_a_long_pdf_says_where_it_goes_on(box):
    pages = [lines(40, 100, [f"Line {n} of page {page} " + "word " * 20 for n in range(50)]) for page in range(20)]
    text = content(read_pdf(box, write(box.project / "a.pdf", pdf(*pages))))
    shown = text.split("\n")[:-2]
    assert len(text) < answers.MAX_SHOWN_CHARS + 1000 and f"from offset {len(shown) + 1}." in text
    assert (box.project / ".sprag" / "a.md").read_text(encoding="utf-8").split("\n")[: len(shown)] == shown


def test_scans_damaged_files_and_page_reads_pass_untouched(box):
    for data in (pdf(SCAN), pdf(PAGE, SCAN), b"%PDF-1.4 broken"):
        assert read_pdf(box, write(box.project / "a.pdf", data)) == {}
    assert read_pdf(box, write(box.project / "a.pdf", pdf(PAGE)), pages="1") == {}


def test_a_few_scanned_pages_are_named(box):
    assert "1 scanned page (page 6)" in content(read_pdf(box, write(box.project / "a.pdf", pdf(*[PAGE] * 5, SCAN))))


def test_off_means_silence(box):
    box.configure("[doc2md]\nenabled = false")
    word = write(box.project / "a.docx")
    assert batch(box, word) == read_pdf(box, write(box.project / "a.pdf", pdf(PAGE))) == {}
    assert "a.md" not in context(prompt(box, "read a.docx"))
    assert not (box.project / ".sprag").exists()


def test_without_packages_a_pdf_passes_the_user_hears_once_and_word_still_works(box):
    bare = {"SPRAG_PYTHON": "", "SPRAG_BACKGROUND": "1"}  # a background process starts no download
    paper = write(box.project / "a.pdf", pdf(PAGE))
    assert list(read_pdf(box, paper, env=bare)) == ["systemMessage"]
    assert read_pdf(box, paper, env=bare) == {}
    assert ".sprag/a.md" in context(batch(box, write(box.project / "a.docx"), env=bare))


def test_a_turn_without_documents_imports_nothing():
    program = """
import sys
sys.path.append(sys.argv[1])
from sprag.host.hook import Event
before = set(sys.modules)
from sprag.documents import hooks as documents
event = Event({"prompt": "hi", "tool_calls": [{"tool_name": "Read", "tool_input": {"file_path": "a.py"}}, 1]})
answers = documents.convert_named_documents(event), documents.convert_refused_reads(event)
print(*answers, *sorted(set(sys.modules) - before))
"""
    done = subprocess.run([sys.executable, "-I", "-S", "-c", program, ROOT], capture_output=True, encoding="utf-8")
    assert done.stdout == "None None sprag.documents sprag.documents.hooks\n"


def test_a_file_that_timed_out_holds_up_no_second_hook_until_it_changes(box, monkeypatch):
    path, budgets = write(box.project / "slow.docx"), []
    monkeypatch.setattr(limits, "HOOK_SECONDS", 0.4)
    monkeypatch.setattr(child, "_PROGRAM", "import time; time.sleep(60)")
    monkeypatch.setattr(subprocess, "run", lambda *a, run=subprocess.run, **k: budgets.append(1) or run(*a, **k))
    event = SimpleNamespace(directory=str(box.project))
    for expected, content in ((1, None), (1, None), (2, docx(paragraph("Shorter now")))):
        if content:
            write(path, content)
        with pytest.raises(Refusal, match="time"):
            answers._convert(event, str(path), 0.4)
        assert len(budgets) == expected
    assert "Run `sprag doc2md" in context(batch(box, path))
    box.run("doc2md", str(path))
    assert "slow.md" in context(batch(box, path))


@pytest.mark.parametrize(
    ("data", "more", "expected"),
    [
        (hangul.hwp(hangul.paragraph("회의 결과")), {}, "회의 결과"),
        (hangul.hwp(hangul.paragraph("회의 결과")), {"offset": 9}, "a.md"),
        (hangul.hwp(b"", flags=5), {}, "distribution"),
    ],
)
def test_the_bytes_of_a_hangul_file_never_reach_the_model(box, data, more, expected):
    assert expected in content(read_pdf(box, write(box.project / "a.hwp", data), **more))


def test_a_hangul_file_under_a_rule_is_not_converted(box):
    write(box.project / ".claude" / "settings.json", json.dumps({"permissions": {"ask": ["Read(*.hwp)"]}}).encode())
    reply = read_pdf(box, write(box.project / "a.hwp", hangul.hwp(hangul.paragraph("급여"))))
    assert "permission rule" in content(reply) and not (box.project / ".sprag").exists()


def test_the_source_of_an_rtf_file_can_still_be_read(box):
    assert read_pdf(box, write(box.project / "a.rtf", rb"{\rtf1 Hello}"), limit=50) == {}
