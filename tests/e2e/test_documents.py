"""doc2md in the real Claude Code: what the model receives."""

import json
import re

import pytest

from tests.documents import hangul
from tests.documents.builders import SCAN, docx, lines, paragraph, pdf
from tests.support.host import sent
from tests.support.hostlab import say, tool

WORDS = "The harbour opens on the ninth of May"
WORD_FILE = docx(paragraph(WORDS))
PDF_FILE = pdf(lines(60, 100, [WORDS]))


def read(path, **conditions):
    return tool("Read", conditions, file_path=str(path))


def test_a_docx_read_ends_with_its_text_in_the_request(lab):
    source, output = lab.write("회의 자료.docx", WORD_FILE), lab.project / ".sprag" / "회의 자료.md"
    run = lab.ask("Sum up the minutes", [read(source), read(output, if_last=str(output)), say("done")])
    assert WORDS not in sent(run.turns[1]) and WORDS in sent(run.turns[2])


@pytest.mark.parametrize("name", ["a.hwp", "B.HWP", "a.hwpx", "a.rtf"])
def test_a_format_that_the_host_reads_raw_arrives_as_text(lab, name):
    data = {"hwpx": hangul.hwpx(f"<p><t>{WORDS}</t></p>"), "rtf": b"{\\rtf1 %s}" % WORDS.encode()}
    source = lab.write(name, data.get(name[2:], hangul.hwp(hangul.paragraph(WORDS))))
    received = sent(lab.ask("Go", [read(source), say("done")]).turns[1])
    assert WORDS in received and "Sprag gave you this file's text" in received


def test_a_hangul_file_too_large_for_the_host_is_converted(lab):
    source = lab.write("a.hwp", hangul.hwp(hangul.paragraph(WORDS)) + bytes(400_000))
    output = lab.project / ".sprag" / "a.md"
    assert WORDS in sent(lab.ask("Go", [read(source), read(output, if_last=str(output)), say("done")]).turns[-1])


def test_a_file_named_in_the_prompt_is_ready_at_once(lab):
    lab.write("minutes.docx", WORD_FILE)
    output = lab.project / ".sprag" / "minutes.md"
    assert WORDS in sent(lab.ask("Sum up @minutes.docx", [read(output, if_last=str(output)), say("done")]).turns[1])


def test_a_subagent_gets_both_kinds(lab):
    source, output = lab.write("a.docx", WORD_FILE), lab.project / ".sprag" / "a.md"
    paper = lab.write("b.pdf", pdf(lines(60, 100, ["Tides are weak in June"])))
    start = tool("Agent", description="Read", prompt="Look", subagent_type="general-purpose", run_in_background=False)
    run = lab.ask("Go", [start, read(source), read(output, if_last=str(output)), read(paper), say("seen"), say("done")])
    assert WORDS in sent(run.turns[4]) and "Tides are weak in June" in sent(run.turns[4])


def test_a_text_pdf_arrives_as_text_and_a_scan_as_itself(lab):
    paper, scan = lab.write("a.pdf", PDF_FILE), lab.write("scan.pdf", pdf(SCAN))
    run = lab.ask("Sum them up", [read(paper), read(scan), say("done")])
    assert WORDS in sent(run.turns[1]) and "application/pdf" not in sent(run.turns[1])
    assert "application/pdf" in sent(run.turns[2])


def test_the_note_leads_to_a_picture_with_or_without_poppler(lab):
    paper = lab.write("a.pdf", PDF_FILE)
    pages = tool("Read", file_path=str(paper), pages="1")
    run = lab.ask("Go", [read(paper), pages, read(paper, if_last="once more without"), say("done")])
    assert not re.search("application/pdf|image/(jpeg|png)", json.dumps(run.turns[1]["body"]["messages"]))
    assert re.search("application/pdf|image/(jpeg|png)", json.dumps(run.turns[-1]["body"]["messages"]))


def test_a_pdf_that_the_host_finds_too_large_is_converted(lab):
    paper = lab.write("a.pdf", pdf(lines(60, 100, [WORDS]) + " " * 21_000_000))
    output = lab.project / ".sprag" / "a.md"
    assert WORDS in sent(lab.ask("Go", [read(paper), read(output, if_last=str(output)), say("done")]).turns[-1])


@pytest.mark.parametrize("rule", ["deny", "ask", "flag", "link"])
def test_a_restricted_files_text_never_appears(lab, rule):
    if rule == "link":
        (lab.home / "elsewhere").mkdir()
        (lab.project / "private").symlink_to(lab.home / "elsewhere")
    elif rule != "flag":
        lab.write(".claude/settings.json", {"permissions": {rule: ["Read(./private/**)"]}})
    paths = [lab.write("private/a.docx", WORD_FILE), lab.write("private/a.pdf", PDF_FILE), lab.project / ".sprag/a.md"]
    flags = ["--disallowedTools", "Read(./private/**)"] if rule == "flag" else []
    run = lab.ask("Sum up private/a.docx", [*map(read, paths), say("done")], *flags)
    assert len(run.turns) == 4 and "sprag doc2md" in sent(run.turns[0])
    assert not any(WORDS in sent(request) for request in run.requests)
    assert not (lab.project / ".sprag").exists()


def test_without_the_converter_a_pdf_is_read_as_ever(bare_lab):
    run = bare_lab.ask("Go", [read(bare_lab.write("a.pdf", PDF_FILE)), say("done")])
    assert "application/pdf" in sent(run.turns[1])
