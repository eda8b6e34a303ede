from tests.support.host import sent
from tests.support.hostlab import say, tool

BAD = "# 안내\n\n결과가 화면에 보여집니다.\n"
GOOD = "# 안내\n\n결과가 화면에 보입니다.\n"
ACCEPT = ("--permission-mode", "acceptEdits")


def test_the_bad_write_is_denied_and_leaves_no_file_and_the_corrected_one_lands(bare_lab):
    page = bare_lab.project / "안내.md"
    run = bare_lab.ask("write it", [tool("Write", file_path=str(page), content=BAD), say("done")], *ACCEPT)
    assert not page.exists()
    assert "Sprag: 안내.md was not written" in sent(run.turns[-1])
    assert "line 3: 보여집니다 → 보입니다" in sent(run.turns[-1])

    run = bare_lab.ask("again", [tool("Write", file_path=str(page), content=GOOD), say("done")], *ACCEPT)
    assert page.read_text(encoding="utf-8") == GOOD
    assert "Korean" not in str(run.turns[-1]["body"]["messages"][-2:])


def test_an_edit_that_insists_lands_at_the_third_try(lab):
    page = lab.write("a.md", GOOD)
    edit = tool("Edit", file_path=str(page), old_string="보입니다", new_string="보여집니다")
    run = lab.ask("edit it", [tool("Read", file_path=str(page)), edit, edit, edit, say("done")], *ACCEPT)
    assert len(run.result["permission_denials"]) == 2
    assert page.read_text(encoding="utf-8") == BAD
    assert "Nothing was blocked" in sent(run.turns[-1])


def test_a_shell_redirect_lands_and_gets_advice_and_the_slash_command_fixes_it(lab):
    replies = [tool("Bash", command=f"cat > a.md <<'EOF'\n{BAD}EOF"), say("done")]
    run = lab.ask("write it", replies, "--allowedTools", "Bash", *ACCEPT)
    assert (lab.project / "a.md").read_text(encoding="utf-8") == BAD
    assert "line 3: 보여집니다 → 보입니다" in sent(run.turns[-1])

    assert "1 fixed" in lab.slash("korean lint --fix a.md")
    assert (lab.project / "a.md").read_text(encoding="utf-8") == GOOD
