import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sprag.harness import block

JS_BLOCK = (
    "<!-- claude-token-saver:harness:begin -->\n### 1. Ratchet — 같은 실수는 두 번 안 한다\n"
    "@.claude/ratchet.md\n@.claude/ratchet-model.md\n<!-- claude-token-saver:harness:end -->"
).encode()
SAVED_FORMS = [
    b"# Shop\n",
    b"no newline",
    b"\xef\xbb\xbf# a\r\n\r\n",
    "# 규칙\n".encode("cp949"),
    b"\n",
    b"\xef\xbb\xbf",
]


@pytest.fixture
def file(box):
    return box.project / "CLAUDE.md"


@pytest.mark.parametrize("original", SAVED_FORMS)
def test_init_then_uninit_restores_every_byte(box, file, original):
    file.write_bytes(original)
    box.run("harness", "init")
    added = file.read_bytes()
    assert added.startswith(original) and b"Done when:" in added
    assert added.count(b"\r\n") == (added.count(b"\n") if b"\r\n" in original else 0)
    assert "up to date" in box.run("harness", "init").stdout
    box.run("harness", "uninit")
    assert file.read_bytes() == original
    assert sorted(path.read_bytes() for path in box.project.glob("CLAUDE.md.bak-*")) == sorted([original, added])


@given(st.lists(st.sampled_from([b"a", b" ", b"\n", b"\r", b"\r\n", b"# b", b"\xff"]), min_size=1).map(b"".join))
@example(original=b"old mac\r")
def test_any_file_survives_the_round_trip(file, original):
    file.write_bytes(original)
    block.add(str(file), len(list(file.parent.iterdir())))
    block.remove(str(file), len(list(file.parent.iterdir())))
    assert file.read_bytes() == original


def test_a_file_that_init_made_goes_again_and_rules_stay(box):
    box.run("harness", "init", "--global")
    assert block.BEGIN in (box.config / "CLAUDE.md").read_bytes()
    box.run("harness", "uninit", "--global")
    assert not (box.config / "CLAUDE.md").exists() and (box.config / "ratchet.md").exists()
    box.run("harness", "uninit", "--global", "--purge-ratchet")
    assert [path.name[:14] for path in box.config.glob("ratchet.md*")] == ["ratchet.md.bak"]


def test_the_javascript_block_is_refreshed_in_place_and_keeps_its_imports(box, file):
    file.write_bytes(b"before\n\n" + JS_BLOCK + b"\n\nafter\n")
    assert "Refreshed" in box.run("harness", "init", "--force").stdout
    content = file.read_bytes()
    assert content.startswith(b"before\n\n" + block.BEGIN)
    assert content.endswith(b"@.claude/ratchet.md\n@.claude/ratchet-model.md\n" + block.END + b"\n\nafter\n")
    box.run("harness", "uninit")
    assert file.read_bytes() == b"before\n\nafter\n"


@pytest.mark.parametrize("action", ["init", "uninit"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a\n" + block.BEGIN + b"\nmine\n", "begin on line 2"),
        (block.END + b"\n" + block.BEGIN, "end on line 1, begin on line 2"),
        (JS_BLOCK + b"\n" + JS_BLOCK, "begin on line 6"),
        ("# a".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_doubtful_file_is_not_written(box, file, action, content, cause):
    file.write_bytes(content)
    assert cause in box.run("harness", action, code=1).stderr
    assert file.read_bytes() == content and not list(box.project.glob("*.bak-*"))


def test_markers_quoted_as_code_are_not_a_block(box, file):
    original = b"Write `" + block.BEGIN + b"`:\n```\n" + JS_BLOCK + b"\n```\n"
    file.write_bytes(original)
    assert "no harness block" in box.run("harness", "uninit").stdout
    box.run("harness", "init")
    assert file.read_bytes().startswith(original)


def test_an_open_fence_would_swallow_the_block(box, file):
    file.write_bytes(b"```\n")
    assert "code fence" in box.run("harness", "init", code=1).stderr


def test_a_link_to_agents_md_stays_a_link(box, file):
    (box.project / "AGENTS.md").write_bytes(b"shared\n")
    file.symlink_to("AGENTS.md")
    box.run("harness", "init")
    assert file.is_symlink() and block.BEGIN in (box.project / "AGENTS.md").read_bytes()


@pytest.mark.parametrize(
    ("present", "chosen"),
    [
        ("AGENTS.md", "AGENTS.md"),
        (".claude/AGENTS.md", ".claude/AGENTS.md"),
        ("web/AGENTS.md", "AGENTS.md"),
        ("AGENTS.md ../.claude/CLAUDE.md", "AGENTS.md"),
        ("AGENTS.md CLAUDE.md", "CLAUDE.md"),
        ("AGENTS.md CLAUDE.local.md", "CLAUDE.md"),
        ("AGENTS.md ../CLAUDE.md", "CLAUDE.md"),
    ],
)
def test_the_block_goes_where_it_loads_and_switches_nothing_off(box, present, chosen):
    for name in present.split():
        (box.project / name).parent.mkdir(exist_ok=True)
        (box.project / name).write_bytes(b"# Shop\n")
    subprocess.run("git init -q && git add .", shell=True, cwd=box.project, check=True)
    box.run("harness", "init", "--project")
    assert block.is_present(str(box.project / chosen))
    assert (box.project / "CLAUDE.md").exists() == (chosen == "CLAUDE.md")
    box.run("harness", "uninit", "--project")
    assert not block.is_present(str(box.project / chosen))


def test_doctor_names_a_bare_block_that_hides_agents_md_and_its_remedy_works(box, file):
    box.run("harness", "init")
    (box.project / "AGENTS.md").write_bytes(b"# Shop\n")
    assert "keeps AGENTS.md from loading" in box.run("doctor", code=1).stdout
    box.run("harness", "uninit")
    box.run("harness", "init")
    assert not file.exists() and block.is_present(str(box.project / "AGENTS.md"))
