import json
import os

import pytest

from tests.app.page import histories, reading
from tests.support.mounts import Mounts
from tests.support.sandbox import wait_until_idle


def test_the_default_file_is_private_ignored_by_git_and_replaced_next_time(box):
    folder = box.project / "src"
    folder.mkdir()
    page = box.project / ".sprag" / "report.html"
    said = box.run("report", "--html", cwd=folder).stdout
    assert said.startswith(f"Wrote ~/shop/.sprag/report.html\nOpen it in a browser: {page.as_uri()}\nNo Claude Code")
    assert (page.parent / ".gitignore").read_bytes() == b"*\n"
    assert page.stat().st_mode & 0o777 == 0o600
    histories.one_day(box)
    assert box.json("report", "--html") == {"output": str(page)}
    assert b"Opus 5.6" in page.read_bytes()


@pytest.mark.parametrize(
    ("named", "written"),
    [
        ("새 폴더/a b.html", "shop/새 폴더/a b.html"),
        ("~/r.html", "r.html"),
        ("..", "report.html"),
        ("x/", "shop/x/report.html"),
    ],
)
def test_a_named_file_or_folder(box, named, written):
    assert json.loads(box.run("report", "--html", named, "-f", "json").stdout) == {"output": str(box.home / written)}
    assert (box.home / written).is_file()
    assert not (box.project / ".sprag").exists()


@pytest.mark.parametrize("content", [b"", b"<!doctype html><p>mine", b"Notes on <!doctype html><!-- Sprag report -->"])
@pytest.mark.parametrize("named", [(), (".sprag/report.html",)])
def test_any_other_file_is_left_alone(box, content, named):
    mine = box.project / ".sprag" / "report.html"
    mine.parent.mkdir()
    mine.write_bytes(content)
    assert "is not a Sprag report" in box.run("report", "--html", *named, code=1).stderr
    assert mine.read_bytes() == content


def test_a_pipe_or_a_dangling_link_is_refused(box):
    os.mkfifo(box.project / "pipe")
    (box.project / "link").symlink_to("elsewhere")
    for name in ("pipe", "link"):
        assert "is not a Sprag report" in box.run("report", "--html", name, code=1).stderr
    assert not (box.home / "elsewhere").exists()


def test_a_place_that_cannot_be_written_is_named(box):
    (box.project / "file").touch()
    assert "cannot write ~/shop/file/r.html (" in box.run("report", "--html", "file/r.html", code=1).stderr


@pytest.mark.parametrize("flags", [("--by", "day"), ("--format", "csv")])
def test_flags_that_would_be_ignored_are_refused(box, flags):
    assert flags[0] in box.run("report", "--html", *flags, code=2).stderr


def test_a_read_only_home_gives_the_same_page_elsewhere(box, tmp_path):
    histories.with_a_delegation_rule(box)
    usual = reading.write(box).read_bytes()
    with Mounts(box) as mounts:
        mounts.make_read_only(box.home)
        assert "cannot write" in box.run("report", "--html", code=1).stderr
        box.run("report", "--html", tmp_path / "r.html")
    assert (tmp_path / "r.html").read_bytes() == usual


def test_from_claude_code_the_page_spells_commands_with_a_slash(box):
    histories.one_day(box)
    box.hook("user_prompt_expansion", "UserPromptExpansion", command_args="report --html")
    wait_until_idle(box.home)
    page = reading.parse((box.project / ".sprag" / "report.html").read_text(encoding="utf-8"))
    assert "/sprag route-scan" in page.texts("code")


def test_the_demo_fills_every_section_and_says_that_it_is_made_up(box):
    page = reading.read(box, "--demo")
    assert "made-up" in page.texts("header")[0]
    assert (len(page.all(".plot")), len(page.all(".record")) > 0, page.all(".empty")) == (4, True, [])
    assert not (box.project / ".sprag").exists()
