import os
import random
import sys

import pytest

from sprag.documents import child, limits, wording
from sprag.documents.result import Refusal
from sprag.documents.sheets import column_name
from sprag.messages import catalogue
from tests.documents import figma, hangul
from tests.documents.builders import (
    SCAN,
    compound,
    convert,
    docx,
    grid,
    package,
    paragraph,
    part,
    pdf,
    pptx,
    sheet,
    slide,
    text,
    xlsx,
    xml,
    zipped,
)

GOOD = docx(paragraph("Hello"))
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"
ODF = "application/vnd.oasis.opendocument"
ENCRYPTED = {"META-INF/manifest.xml": "<manifest:encryption-data/>"}
BAD = {
    "empty.docx": (b"", "empty", "empty"),
    "locked.docx": (compound("EncryptionInfo", "EncryptedPackage"), "password", "password"),
    "locked.pdf": (pdf(text(60, 60, "x"), trailer=LOCK), "password", "password"),
    "managed.xlsx": (compound("\x06DataSpaces", "EncryptedPackage"), "drm", "DRM"),
    "guarded.pptx": (b"\x9b DRMONE  This Document is encrypted\0", "drm", "DRM"),
    "scan.pdf": (pdf(SCAN, SCAN), "scanned", "scanned"),
    "blank.pdf": (pdf(""), "no_text", "no text"),
    "blank.pptx": (pptx(slide("")), "no_text", "no text"),
    "photos.pptx": (pptx(slide("<pic><nvPicPr/></pic>")), "only_pictures", "pictures"),
    "art.fig": (figma.fig(figma.node(3, 1, "VECTOR")), "no_text", "no text"),
    "cut.docx": (GOOD[: len(GOOD) // 2], "damaged", "damaged"),
    "garbled.docx": (docx("<p>"), "damaged", "damaged"),
    "cut.pdf": (b"%PDF-1.7\n1 0 obj", "damaged", "damaged"),
    "cut.fig": (figma.fig()[:-9], "damaged", "damaged"),
    "old.doc": (compound("WordDocument"), "old_format", "old .doc"),
    "old.xls": (compound("Workbook"), "old_format", "old .xls"),
    "old.ppt": (compound("Current User", "PowerPoint Document"), "old_format", "old .ppt"),
    "stub.doc": (compound("WordDocument")[:300], "compound", "old format"),
    "97.hwp": (b"HWP Document File V3.00 \x1a", "old_hwp", "Hangul 97"),
    "locked.hwp": (hangul.hwp(b"", flags=3), "password", "password"),
    "배포.hwp": (hangul.hwp(b"", flags=5), "distribution", "distribution"),
    "cut.hwp": (hangul.hwp(hangul.paragraph("가나다")[:-2]), "damaged", "damaged"),
    "locked.hwpx": (zipped({"mimetype": "application/hwp+zip", **ENCRYPTED}), "protected_hwpx", "password"),
    "hollow.hwpx": (zipped({"mimetype": "application/hwp+zip"}), "damaged", "damaged"),
    "garbled.xlsb": (package("xl/workbook.bin", {"xl/workbook.bin": "x"}), "damaged", "damaged"),
    "locked.xlsb": (compound("\x06DataSpaces", "EncryptionInfo", "EncryptedPackage"), "password", "password"),
    "locked.odt": (zipped({"mimetype": f"{ODF}.text", **ENCRYPTED}), "password", "password"),
    "drawing.odt": (zipped({"mimetype": f"{ODF}.graphics"}), "opendocument", "OpenDocument"),
    "sold.epub": (
        zipped({"mimetype": "application/epub+zip", "META-INF/encryption.xml": '<a URI="1.xhtml"/>'}),
        "drm",
        "DRM",
    ),
    "plot.fig": (b"MATLAB 5.0 MAT-file\0", "matlab", "MATLAB"),
    "drawing.fig": (b"#FIG 3.2\n", "xfig", "Xfig"),
    "export.xls": ("<html><table>이름".encode("cp949"), "plain_text", "HTML"),
    "large.pptx": (b"version https://git-lfs.github.com/spec/v1\n", "lfs_pointer", "git lfs pull"),
    "archive.docx": (zipped({"a.txt": "a"}), "unknown", "not a docx"),
}
DAMAGED = {
    "hollow.odt": zipped({"mimetype": f"{ODF}.text"}),
    "garbled.ods": zipped({"mimetype": f"{ODF}.spreadsheet", "content.xml": "<"}),
    "hollow.odp": zipped({"mimetype": f"{ODF}.presentation"}),
    "hollow.epub": zipped({"mimetype": "application/epub+zip"}),
    "cut.rtf": rb"{\rtf1 Half a sen",
    "unclosed.rtf": rb"{\rtf1 {\b Half}",
    "overwritten.rtf": rb"{\rtf1 Half" + bytes(512) + b"tence}",
    "noisy.rtf": rb"{\rtf1 Half" + random.Random(0).randbytes(200).replace(b"{", b"") + b"tence}",
}
for name, data in DAMAGED.items():
    BAD[name] = (data, "damaged", "damaged") if sys.version_info >= (3, 10) else (data, "python", "Python 3.10")


def test_each_bad_file_gets_one_line_with_its_cause_and_the_good_one_is_converted(box):
    for name, (data, _, _) in BAD.items():
        (box.project / name).write_bytes(data)
    (box.project / "good.pdf").write_bytes(GOOD)
    done = box.run("doc2md", *BAD, "good.pdf", code=1)
    assert len(done.stderr.splitlines()) == len(BAD)
    for line, (name, (_, _, words)) in zip(done.stderr.splitlines(), BAD.items()):
        assert words in line.removeprefix(f"sprag: {name}: ") and line.startswith(f"sprag: {name}: ")
    assert [path.name for path in (box.project / ".sprag").glob("*.md")] == ["good.md"]


@pytest.mark.parametrize("name", BAD)
def test_the_cause_is_found_from_the_content(tmp_path, name):
    with pytest.raises(Refusal) as refused:
        convert(tmp_path, BAD[name][0])
    assert refused.value.cause == BAD[name][1]


def test_a_missing_file_a_folder_and_a_pipe(box):
    os.mkfifo(box.project / "pipe.docx")
    files = box.json("doc2md", "absent.docx", ".git", "pipe.docx", code=1)["files"]
    assert [file["refused"] for file in files] == ["missing", "not_a_file", "not_a_file"]


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_refusal_is_one_line(language):
    causes = [key.removeprefix("refused_") for key in catalogue("en", "doc2md") if key.startswith("refused_")]
    assert all(wording.cause(Refusal(cause, "a\n\x1b[2Jb"), language).isprintable() for cause in causes)


def test_the_unpacked_size_is_limited_but_pictures_do_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 50_000)
    assert convert(tmp_path, docx(paragraph("Hello"), image=bytes(100_000)))[1] == "Hello\n"
    with pytest.raises(Refusal, match="unpacked"):
        convert(tmp_path, docx(" " * 100_000))


@pytest.mark.parametrize("parts", [1, 4])
def test_the_sheets_count_together_before_any_is_read(tmp_path, monkeypatch, parts):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 50_000)
    listing = "".join(f'<sheet name="{at}" r:id="s{at % parts}"/>' for at in range(4))
    links = {f"s{at}": ("worksheet", f"{at}.xml") for at in range(parts)}
    book = part("xl/workbook.xml", xml("workbook", f"<sheets>{listing}</sheets>"), links)
    with pytest.raises(Refusal, match="unpacked"):  # read, they would be refused as damaged
        convert(tmp_path, package("xl/workbook.xml", {**book, **{f"xl/{at}.xml": "<" * 15_000 for at in range(parts)}}))


@pytest.mark.parametrize("cells", [grid([["x" * 600]] * 2), grid([["x" * 300] * 2] * 2)])
def test_the_output_is_limited(tmp_path, monkeypatch, cells):
    monkeypatch.setattr(limits, "OUTPUT_CHARS", 1000)
    with pytest.raises(Refusal, match="output"):
        convert(tmp_path, xlsx({"S": sheet(cells)}))


def test_a_header_out_to_the_last_column_does_not_pad_every_row(tmp_path):
    header = {f"{column_name(at)}1": f"h{at}" for at in range(1, 16385)}
    result = convert(tmp_path, xlsx({"S": sheet({**header, **grid([["a", 1]] * 1000, top=2), "XFD9": "far"})}))[1]
    assert len(result) < 300_000
    assert all(kept in result for kept in ("| h1 | h2 |\n|-|-|\n| a | 1 |", "XFD1: h16384", "XFD9: far"))


def child_refusal(tmp_path, monkeypatch, before, data=GOOD, seconds=60):
    monkeypatch.setattr(child, "_PROGRAM", child._PROGRAM.replace("main()", f"{before}; main()"))
    (tmp_path / "a.docx").write_bytes(data)
    with pytest.raises(Refusal) as refused:
        child.convert(str(tmp_path / "a.docx"), seconds)
    return refused.value.cause


def test_a_child_that_hangs_is_ended(tmp_path, monkeypatch):
    assert child_refusal(tmp_path, monkeypatch, "import time; time.sleep(60)", seconds=0.3) == "time"


def test_a_child_that_dies_is_reported(tmp_path, monkeypatch):
    assert child_refusal(tmp_path, monkeypatch, "import os; os.kill(os.getpid(), 9)") == "crashed"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no memory limit")
def test_memory_is_limited(tmp_path, monkeypatch):
    lower = "from sprag.documents import limits; limits.MEMORY_BYTES = 60 << 20"
    assert child_refusal(tmp_path, monkeypatch, lower, docx("<p/>" * 3_000_000)) == "memory"
