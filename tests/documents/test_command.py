import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.documents.builders import SCAN, docx, lines, paragraph, pdf, pptx, shape, slide


def write(box, name, words="Hello"):
    path = box.project / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(docx(paragraph(words)))
    return path


def read(path):
    with open(path, encoding="utf-8") as file:
        return file.read()


@pytest.mark.parametrize("language", ["en", "ko"])
def test_what_the_user_sees(box, snapshot, language):
    box.configure(f'language = "{language}"')
    (box.project / "분기 보고.pptx").write_bytes(
        pptx(slide(shape("실적") + "<pic><nvPicPr/></pic>"), slide(shape("끝")))
    )
    (box.project / "mixed.pdf").write_bytes(pdf(lines(60, 100, ["Text"]), SCAN, SCAN))
    (box.project / "scan.pdf").write_bytes(pdf(SCAN))
    done = box.run("doc2md", "분기 보고.pptx", "mixed.pdf", "mixed.pdf", "scan.pdf", code=1)
    snapshot.assert_match(done.stdout + done.stderr, "summary.txt")


def test_a_conversion_is_reused_until_its_source_changes(box):
    source = write(box, "a.docx", "one")
    first = box.json("doc2md", "a.docx")
    assert (first["output"], first["omitted"], first["tokens"]) == (str(box.project / ".sprag" / "a.md"), {}, 1)
    assert box.json("doc2md", source) == {**first, "reused": True}
    before = source.stat()
    write(box, "a.docx", "two")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))  # as `cp -p` leaves it
    assert (box.json("doc2md", "a.docx")["output"], read(first["output"])) == (first["output"], "two\n")
    os.remove(first["output"])
    assert read(box.json("doc2md", "a.docx")["output"]) == "two\n"
    assert read(box.project / ".sprag" / ".gitignore") == "*\n"


def test_sources_of_one_name_never_meet_even_at_the_same_moment(box):
    names = ["x/a.docx", "y/a.docx", "a.docx", "a.pdf"]
    with ThreadPoolExecutor() as pool:
        outputs = list(pool.map(lambda name: box.json("doc2md", write(box, name, name))["output"], names))
    assert [read(output) for output in outputs] == [f"{name}\n" for name in names]
    assert [file["output"] for file in box.json("doc2md", *names)["files"]] == outputs


def test_the_users_files_and_edits_are_left_alone(box):
    write(box, "a.docx")
    folder = box.project / ".sprag"
    folder.mkdir()
    (folder / "a.md").write_text("mine", encoding="utf-8")
    (folder / "a-2.md").symlink_to(box.home / "elsewhere")
    assert box.json("doc2md", "a.docx")["output"] == str(folder / "a-3.md")
    (folder / "a-3.md").write_text("edited", encoding="utf-8")
    assert read(box.json("doc2md", "a.docx")["output"]) == "Hello\n"
    assert (read(folder / "a.md"), read(folder / "a-3.md")) == ("mine", "edited")
    assert not (box.home / "elsewhere").exists()


def test_a_conversion_is_as_private_as_its_source_and_never_named_like_instructions(box):
    write(box, "CLAUDE.docx").chmod(0o600)
    output = box.json("doc2md", "CLAUDE.docx")["output"]
    assert (os.path.basename(output), os.stat(output).st_mode & 0o777) == ("CLAUDE-2.md", 0o600)


def test_a_linked_or_blocked_work_folder_is_refused(box):
    write(box, "a.docx")
    (box.project / ".sprag").symlink_to(box.config)
    assert box.json("doc2md", "a.docx", code=1)["refused"] == "linked_folder"
    (box.project / ".sprag").unlink()
    (box.project / ".sprag").touch()
    assert box.json("doc2md", "a.docx", code=1)["refused"] == "unwritable"


def test_stdout_writes_no_file(box):
    write(box, "a.docx", "안녕")
    assert box.run("doc2md", "a.docx", "--stdout", env={"LANG": "ko_KR.cp949"}).stdout == "안녕\n"
    assert box.json("doc2md", "a.docx", "--stdout")["markdown"] == "안녕\n"
    assert not (box.project / ".sprag").exists()


def test_o_replaces_only_its_own_earlier_result(box):
    write(box, "a.docx", "one")
    box.run("doc2md", "a.docx", "-o", "out.md")
    write(box, "a.docx", "two")
    box.run("doc2md", "a.docx", "-o", "out.md")
    write(box, "b.docx", "other")
    assert "--force" in box.run("doc2md", "b.docx", "-o", "out.md", code=1).stderr
    assert read(box.project / "out.md") == "two\n"
    box.run("doc2md", "b.docx", "-o", "out.md", "--force")
    assert read(box.project / "out.md") == "other\n"
    assert box.json("doc2md", "a.docx", "-o", "a.docx", "--force", code=1)["refused"] == "is_source"


def test_several_files_go_to_a_folder(box):
    write(box, "a.docx", "one")
    write(box, "x/a.docx", "two")
    box.run("doc2md", "a.docx", "x/a.docx", "-o", "out.md", code=2)
    box.run("doc2md", "a.docx", "x/a.docx", "-o", "out/")
    assert [read(box.project / "out" / name) for name in ("a.md", "a-2.md")] == ["one\n", "two\n"]


def test_off_leaves_the_command_working(box):
    assert box.json("doc2md", "off") == box.json("doc2md") == {"enabled": False}
    assert box.run("doc2md", write(box, "a.docx"), "--stdout").stdout == "Hello\n"
    assert box.json("doc2md", "on") == {"enabled": True}
