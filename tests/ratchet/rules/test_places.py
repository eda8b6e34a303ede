"""Where rule files are found, and which files a path trigger means."""

import pytest

from sprag.ratchet.rules.triggers import Call
from tests.ratchet.scenes import context, decision, listed, rule_file, start, write_rules


def blocking(word):
    return f'- no {word}\n<!-- sprag {{"on": ["Bash({word} *)"], "level": "block"}} -->\n'


def with_rules(folder, content):
    (folder / ".claude").mkdir(parents=True)
    (folder / ".claude" / "ratchet.md").write_text(content)
    return folder


def worktree(box, folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".git").write_text(f"gitdir: {box.project}/.git/worktrees/{folder.name}\n")
    return folder


@pytest.mark.parametrize(
    ("glob", "path", "in_project_rule", "in_global_rule"),
    [
        ("vendor/*", "{shop}/api/vendor/a.js", True, True),
        ("*/vendor/*", "{shop}/vendor/a.js", True, True),
        ("{shop}/src/*", "{shop}/src/a.js", True, True),
        ("/{shop}/src/*", "{shop}/src/a.js", True, True),
        ("shop/src/*", "{shop}/src/a.js", True, True),
        ("/etc/*", "/etc/hosts", True, True),
        ("*.md", "/opt/notes/a.md", True, True),
        (".ssh/*", "{home}/.ssh/config", True, True),
        ("~/.ssh/**", "{home}/.ssh/config", True, True),
        ("~/.ssh/**", "{shop}/.ssh/config", False, False),
        ("../billing/*", "{home}/billing/a.js", True, False),
        ("/src/*", "{shop}/src/a.js", True, True),
        ("/src/*", "{shop}/api/src/a.js", False, False),
        ("/src/*", "{home}/vendor/tree/src/a.js", True, True),
        ("/settings.json", "{home}/.claude/settings.json", False, True),
        ("home/*", "{shop}/a.js", False, True),
        ("*home*", "{shop}/a.js", False, True),
        ("home/*", "{home}/billing/a.js", False, True),
        ("vendor/*", "{home}/vendor/tree/a.js", False, True),
        (".claude/*", "{shop}/.claude/worktrees/gone/a.js", False, True),
        ("app/[id]/*", "{shop}/app/[id]/page.tsx", True, True),
        ("src\\*", "{shop}/src/a.js", True, True),
        ("secrets/*", "{shop}/alias/key", True, True),
    ],
)
def test_path_triggers(box, glob, path, in_project_rule, in_global_rule):
    worktree(box, box.home / "vendor" / "tree")
    (box.project / "alias").symlink_to("secrets")
    glob, path = (each.format(shop=box.project, home=box.home) for each in (glob, path))
    call = Call("Edit", path, cwd=str(box.project))
    fired = [call.fires([f"Edit({glob})"], root=root) for root in (str(box.project), "")]
    assert fired == [in_project_rule, in_global_rule]


@pytest.mark.parametrize("place", ["package", "worktree", "package of a worktree"])
def test_a_nested_file_adds_its_rules_and_each_arrives_once(box, place):
    write_rules(box, blocking("make"))
    folder = worktree(box, box.home / "tree") if "worktree" in place else box.project
    folder = with_rules(
        folder / "packages" / "api" if "package" in place else folder, blocking("make") + blocking("rm")
    )
    (folder / "src").mkdir()
    for cwd in (str(folder), str(folder / "src")):
        assert context(start(box, cwd=cwd)).split("\n")[1:] == ["- no make", "- no rm"]
        assert decision(box, "rm x", cwd=cwd) == decision(box, "make", cwd=cwd) == "deny"
    assert decision(box, "rm x") is None
    box.run("ratchet", "level", "2", "ask", cwd=folder)
    assert decision(box, "rm x", cwd=str(folder)) == "ask"


def test_a_worktrees_old_copy_does_not_undo_the_users_change(box):
    box.run("ratchet", "promote", "no make", "--on", "Bash(make*)", "--level", "block", "--project")
    tree = with_rules(worktree(box, box.home / "tree"), rule_file(box).read_text())
    box.run("ratchet", "level", "1", "ask", cwd=tree)
    assert decision(box, "make", cwd=str(tree)) == "ask"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.mkdir(), "a folder or a broken link"),
        (lambda path: path.symlink_to("absent"), "a folder or a broken link"),
        (lambda path: path.symlink_to(__file__), "cannot be read"),
        (lambda path: path.write_bytes("- a rule\n".encode("utf-16-le")), "Save it as UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_the_others_apply(box, spoil, cause):
    (box.config / "ratchet.md").write_text("- global one\n")
    rule_file(box).parent.mkdir()
    spoil(rule_file(box))
    reply = start(box)
    assert "global one" in context(reply) and [rule["text"] for rule in listed(box)] == ["global one"]
    for shown in (reply["systemMessage"], box.run("ratchet", "list").stdout, box.run("doctor", code=1).stdout):
        assert cause in " ".join(shown.split()) and "/.claude/ratchet.md" in shown


def test_a_dead_trigger_is_named_by_list_and_doctor(box):
    write_rules(box, '- no pipes\n<!-- sprag {"on": ["Bash(curl * | sh)"], "level": "block"} -->\n')
    for shown in (box.run("ratchet", "list").stdout, box.run("doctor", code=1).stdout):
        assert shown.count("Bash(curl * | sh)") == 1
