import re
import shlex
from unicodedata import normalize

import pytest

from tests.support import LAUNCHER, ROOT

BAD = "# 안내\n\n결과는 캐시에 저장되어집니다.\n배포는 승인을 필요로 합니다.\n"
FIXED = BAD.replace("저장되어집니다", "저장됩니다")
SAVED_AS = {
    "utf-8": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "cp949": lambda text: (text + "똠방각하").replace("\n", "\r\n").encode("cp949"),
    "utf-16": lambda text: text.encode("utf-16"),
    "nfd": lambda text: normalize("NFD", text).encode(),
    "stray byte": lambda text: text.encode() + b"\xff",
}


def save(box, name, content=BAD):
    path = box.project / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_report(box, snapshot, language):
    box.configure(f'language = "{language}"')
    save(box, "a.md")
    runs = [box.run("korean", "lint", "a.md", code=1), box.run("korean", "lint", "--fix", "a.md"), box.run("korean")]
    snapshot.assert_match("\n".join(run.stdout for run in runs), f"{language}.txt")


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_read_alike_and_a_fix_keeps_their_form(box, form):
    path = save(box, "안내 글.md", SAVED_AS[form](BAD))
    findings = box.json("korean", "lint", path.name, code=1)["findings"]
    assert [tuple(row[key] for key in ("file", "line", "family", "level", "text", "fix")) for row in findings] == [
        (path.name, 3, "double-passive", "error", "저장되어집니다", "저장됩니다"),
        (path.name, 4, "translationese", "advice", "을 필요로 합니다", "이 필요합니다"),
    ]
    assert len(box.json("korean", "lint", "--fix", path.name)["fixed"]) == 1
    assert path.read_bytes() == SAVED_AS[form](FIXED)


def test_fix_fails_while_an_error_needs_rewriting(box):
    path = save(box, "a.md", "미래에로의 길이 열려진다.")
    assert "에로의" in box.run("korean", "lint", "--fix", "a.md", code=1).stdout
    assert path.read_text(encoding="utf-8") == "미래에로의 길이 열린다."


def test_a_folder_follows_the_scope_and_a_named_file_does_not(box):
    for name in ("docs/a.md", "docs/deep/b.rst", "c.py", "node_modules/d.md"):
        save(box, name)
    save(box, "logo.png", b"\x89PNG\0")

    def files(*paths):
        return [row["file"] for row in box.json("korean", "lint", "--errors-only", *paths, code=1)["findings"]]

    assert files(".", "docs/a.md") == ["docs/a.md", "docs/deep/b.rst"]
    assert files("c.py") == ["c.py"]
    box.run("korean", "lint", "scope", "all")
    assert files(".") == ["c.py", "docs/a.md", "docs/deep/b.rst"]


def test_standard_input(box):
    assert box.json("korean", "lint", "-", stdin=BAD, code=1)["findings"][0]["file"] == "-"
    assert box.run("korean", "lint", "--fix", stdin=BAD).stdout == FIXED
    assert box.json("korean", "lint", "--fix", stdin=BAD)["output"] == FIXED
    assert "name a file" in box.run("korean", "lint", code=2).stderr


def test_a_file_that_cannot_be_read_is_named_and_the_others_are_checked(box):
    save(box, "a.md", FIXED)
    save(box, "b.md", b"\xff\x00\x01")
    done = box.run("korean", "lint", "--fix", "absent.md", "b.md", "a.md", code=1)
    assert "absent.md: No such file" in done.stderr
    assert "b.md: not text in UTF-8" in done.stderr
    assert "Checked 1 file: 0 errors" in done.stdout


def test_settings(box):
    assert box.json("korean", "status") == {"enabled": True, "lint": "block", "scope": "prose", "allow": []}
    assert "warning only" in box.run("korean", "lint", "warn").stdout
    assert "off" in box.run("korean", "off").stdout
    box.run("korean", "scope", "all")
    box.run("korean", "allow", "잊혀질 권리", normalize("NFD", "되어지다"))
    expected = {"enabled": False, "lint": "warn", "scope": "all", "allow": ["잊혀질 권리", "되어지다"]}
    assert box.json("korean", "show") == expected
    save(box, "a.md")
    box.run("korean", "lint", "a.md")
    box.run("korean", "allow", "--remove", "되어지다")
    box.run("korean", "lint", "a.md", code=1)
    box.run("korean", "lint", "--allow", "되어지다", "a.md")
    box.run("korean", "lint", "off")
    assert box.json("korean", "on") == {**expected, "enabled": True, "lint": "block", "allow": ["잊혀질 권리"]}


@pytest.mark.parametrize("arguments", ["lint scope code", "scope code", "allow --remove 없는말", "allow ''", "maybe"])
def test_bad_usage_changes_nothing(box, arguments):
    assert "Nothing was changed" in box.run("korean", *shlex.split(arguments), code=2).stderr
    assert not (box.state / "config.toml").exists()


def test_the_pre_commit_entry_runs_on_the_prose_extensions(box):
    from ruamel.yaml import YAML

    from sprag.korean.scope import PROSE_EXTENSIONS

    [hook] = [each for each in YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml") if each["id"] == "korean-lint"]
    program, *arguments = hook["entry"].split()
    assert ROOT / program == LAUNCHER
    assert all(re.search(hook["files"], f"a{extension}") for extension in PROSE_EXTENSIONS)
    box.run(*arguments, save(box, "a.md"), code=1)
