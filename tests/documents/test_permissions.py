import json
import subprocess
import sys
import unicodedata

import pytest

from sprag.host import links, permissions


def settings(path, kind, *rules):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\ufeff" + json.dumps({"permissions": {kind: list(rules)}}), encoding="utf-8")


def covered(box, name="docs/hr/Pay (1).xlsx"):
    return permissions.may_restrict_read(str(box.project / name), str(box.project))


@pytest.mark.parametrize(
    "rule",
    [
        *("Read", "*", "Read(*)", "Read()", "Read(**)", "Read(*.xlsx)", "Read(**/*.XLSX)", "Read(*.{xlsx,docx})"),
        *("Read(docs)", "Read(./docs/**)", "Read(/docs/*)", "Read(hr/)", "Read(docs/**/P?y*)", "Read(../shop/docs)"),
        *("Read(~/shop/docs/**)", "Read(/PROJECT/docs/**)", "Read(PROJECT/docs/**)", "Read(//**/hr/**)"),
        *("Read(docs/hr/Pay (1).xlsx)", r"Read(docs/hr/Pay \(1\).xlsx)"),
    ],
)
def test_rules_that_may_cover_a_file(box, rule):
    settings(box.project / ".claude" / "settings.json", "deny", rule.replace("PROJECT", str(box.project)))
    assert covered(box)


@pytest.mark.parametrize(
    "rule",
    [
        "Read(.env)",
        "Read(*.pdf)",
        "Read(/hr/**)",
        "Read(doc/**)",
        "Read(~/.ssh/**)",
        "Read(home/**)",
        "Edit(**)",
        "Bash",
    ],
)
def test_rules_that_do_not(box, rule):
    settings(box.project / ".claude" / "settings.json", "deny", rule)
    settings(box.project / ".claude" / "settings.local.json", "allow", "Read")
    assert not covered(box)


@pytest.mark.parametrize("kind", ["deny", "ask"])
@pytest.mark.parametrize(
    "layer",
    [
        *("shop/.claude/settings.json", "shop/.claude/settings.local.json", ".claude/settings.json"),
        *("managed/managed-settings.json", "managed/managed-settings.d/10-hr.json"),
    ],
)
def test_every_layer_counts(box, monkeypatch, layer, kind):
    monkeypatch.setattr(permissions.paths, "managed_dir", lambda: str(box.home / "managed"))
    settings(box.home / layer, kind, "Read(docs/**)")
    assert covered(box) and not covered(box, "a.docx")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--disallowedTools", "Bash(git *)", "Edit,Read(docs/**)", "--verbose"],
        ["--disallowed-tools=Read(docs/hr/Pay (1).xlsx)"],
        ["--settings", '{"permissions": {"ask": ["Read(docs/**)"]}}'],
        ["--settings", "extra.json"],
    ],
)
def test_rules_on_the_hosts_command_line_count(box, monkeypatch, arguments):
    settings(box.project / "extra.json", "deny", "Read(docs/**)")
    command = [sys.executable, "-c", "print(flush=True); input()", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        host.stdout.readline()
        monkeypatch.setenv("CLAUDE_PID", str(host.pid))
        found = (covered(box), covered(box, "a.docx"))
        host.communicate(b"\n")
    assert found == (True, False)


def test_a_file_that_does_not_parse_still_counts(box):
    broken = '{"permissions": {"allow": ["Read"], "deny": ["Read([x])", "Read(docs/**)",], // note\n}}'
    (box.config / "settings.json").write_text(broken, encoding="utf-8")
    assert covered(box) and not covered(box, "a.docx")


def test_links_and_spellings_are_no_way_round(box):
    folder = box.project / unicodedata.normalize("NFD", "급여")
    folder.mkdir()
    (box.project / "vault").mkdir()
    (box.project / "open").symlink_to(folder)
    (box.project / "alias").symlink_to(box.project / "vault")
    settings(box.config / "settings.json", "ask", "Read(급여/**)", "Read(./alias/**)")
    assert covered(box, "open/a.docx") and covered(box, "vault/a.docx") and covered(box, "x/../vault/a.docx")


def test_inside_means_after_following_links(box):
    (box.project / "out").symlink_to(box.home)
    names = ("a.docx", "out/a.docx", "../shop2/a.docx", "out/shop/a.docx")
    assert [links.is_inside(str(box.project / name), str(box.project)) for name in names] == [
        True,
        False,
        False,
        True,
    ]
