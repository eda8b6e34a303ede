import json
import subprocess
import sys

import pytest

from tests.support import ROOT

BAD = "결과가 화면에 보여집니다.\n"
GOOD = "결과가 화면에 보입니다.\n"


def call(box, tool, name, session="s1", **tool_input):
    tool_input["file_path"] = str(box.project / name)
    reply = box.hook("pre_tool_use", "PreToolUse-Write", tool_name=tool, tool_input=tool_input, session_id=session)
    return reply.get("hookSpecificOutput", {})


def write(box, content, name="a.md", **options):
    return call(box, "Write", name, content=content, **options)


def edit(box, existing, old, new, **options):
    (box.project / "a.md").write_bytes(existing if isinstance(existing, bytes) else existing.encode())
    return call(box, "Edit", "a.md", old_string=old, new_string=new, **options)


def denial(reply):
    return reply.get("permissionDecisionReason", "")


def shell(box, command, cwd="."):
    subprocess.run(["sh", "-c", command], cwd=box.project, check=True, capture_output=True)
    reply = box.hook("post_tool_use", "PostToolUse-Bash", tool_input={"command": command}, cwd=str(box.project / cwd))
    assert "decision" not in reply
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


@pytest.mark.parametrize(
    "line",
    [
        "Set-Content -Encoding utf8 -Path docs\\a.md -Value $text",
        "$text | out-file '.\\docs\\a.md'",
        "Set-Location docs; @'\nprose\n'@ > a.md",
    ],
)
def test_prose_that_powershell_wrote_is_linted(box, line):
    (box.project / "docs").mkdir()
    (box.project / "docs" / "a.md").write_text(BAD, encoding="utf-8")
    reply = box.hook("post_tool_use", "PostToolUse-Bash", tool_name="PowerShell", tool_input={"command": line})
    assert "a.md" in reply["hookSpecificOutput"]["additionalContext"]


def test_a_denial_gives_line_match_and_fix(box, snapshot):
    reply = write(box, f"# 안내\n\n{BAD}\n값은 저장되어진다. 승인을 필요로 한다.\n\n{BAD}")
    assert reply["permissionDecision"] == "deny"
    snapshot.assert_match(denial(reply) + "\n", "denial.txt")


def test_clean_korean_gets_no_answer(box):
    assert write(box, GOOD) == {}


def test_a_finding_blocks_twice_is_then_mentioned_once_and_then_left_alone(box):
    replies = [write(box, "\n" * attempt + BAD) for attempt in range(4)]
    assert [bool(denial(reply)) for reply in replies] == [True, True, False, False]
    assert "보여집니다 → 보입니다" in replies[2]["additionalContext"]
    assert replies[3] == {}
    other = denial(write(box, BAD + "값이 읽혀진다."))
    assert "읽혀진다" in other
    assert "보여집니다" not in other
    assert denial(write(box, BAD, name="b.md"))
    assert denial(write(box, BAD, session="s2"))


def test_many_errors_are_cut_short_and_still_block_only_twice(box):
    content = "\n\n".join(f"{chr(ord('가') + index)}공되어진다." for index in range(50))
    assert "and 30 more" in denial(write(box, content))
    assert [bool(denial(write(box, content))) for _ in range(2)] == [True, False]


def test_nothing_is_blocked_where_denials_cannot_be_counted(box):
    box.state.mkdir()
    (box.state / "sessions").write_text("in the way", encoding="utf-8")
    reply = write(box, BAD)
    assert not denial(reply)
    assert "보입니다" in reply["additionalContext"]


def test_advice_never_blocks_and_comes_once(box):
    reply = write(box, "승인을 필요로 합니다.")
    assert not denial(reply)
    assert "이 필요합니다" in reply["additionalContext"]
    assert write(box, "승인을 필요로 합니다.") == {}


@pytest.mark.parametrize(
    ("existing", "old", "new"),
    [
        (BAD + "\n끝\n", "끝", "마칩니다."),
        (BAD, "결과가 화면에 보여집니다", "오류가 창에 보여집니다"),
        (BAD, "결과가", "머리말입니다.\n\n결과가"),
        ("```\n코드\n```\n", "코드", BAD),
        ("그는 “말”이라고 했다.", "말", BAD.strip()),
        (GOOD, "없는 글", BAD),
    ],
)
def test_an_edit_that_adds_no_error_passes(box, existing, old, new):
    assert edit(box, existing, old, new) == {}


@pytest.mark.parametrize(
    ("existing", "old", "new", "line"),
    [
        (BAD + "\n끝\n", "끝", "표도 보여집니다!", 3),
        ("값이 저장됩니다.\n", "됩", "되어집", 1),  # the error is whole only in the file
        ("하나\r\n둘\r\n".encode(), "하나\n둘", "하나\n둘\n" + BAD, 3),
        ("제목\n\n본문\n".encode("cp949"), "본문", BAD, 3),
        ("“하나”\n", '"하나"', BAD, 1),
        ("", "", BAD, 1),
    ],
)
def test_an_edit_that_adds_an_error_is_denied_at_its_line_in_the_file(box, existing, old, new, line):
    reason = denial(edit(box, existing, old, new))
    assert f"\nline {line}: " in reason
    assert "also line" not in reason


def test_replace_all_is_judged_at_every_place(box):
    assert "line 2:" in denial(edit(box, "`말`\n말\n", "말", "보여진다", replace_all=True))
    assert edit(box, f"값 {BAD}값 {BAD}값", "값", "수치", replace_all=True) == {}


def test_rewriting_a_file_is_judged_by_what_it_adds(box):
    (box.project / "a.md").write_text(BAD, encoding="utf-8")
    assert write(box, f"# 제목\n\n{BAD}\n{GOOD}") == {}
    assert write(box, "머리말입니다. 결과가\n화면에\n보여집니다. 맺음말입니다.") == {}
    assert "line 1: 닫혀진다" in denial(write(box, f"창이 닫혀진다.\n\n{BAD}"))


def test_multi_edit(box):
    (box.project / "a.md").write_text("하나\n", encoding="utf-8")
    edits = [{"old_string": "하나", "new_string": "둘"}, {"old_string": "둘", "new_string": BAD}]
    assert denial(call(box, "MultiEdit", "a.md", edits=edits))


@pytest.mark.parametrize(
    ("setting", "name", "answer"),
    [
        ("", "NOTES.TXT", "permissionDecision"),
        ("", "a.py", None),
        ("", "node_modules/x/a.md", None),
        ('scope = "all"', "a.py", "permissionDecision"),
        ('scope = "all"', "yarn.lock", None),
        ('lint = "warn"', "a.md", "additionalContext"),
        ('lint = "off"', "a.md", None),
        ("enabled = false", "a.md", None),
        ('allow = ["보여지다"]', "a.md", None),
    ],
)
def test_settings(box, setting, name, answer):
    box.configure(f"[korean]\n{setting}\n")
    assert {"permissionDecision", "additionalContext"} & set(write(box, BAD, name)) == {answer} - {None}


@pytest.mark.parametrize("tool_input", [{}, {"file_path": 3, "content": BAD}, {"file_path": "a.md", "content": [BAD]}])
def test_a_malformed_call_is_left_to_the_host(box, tool_input):
    assert box.hook("pre_tool_use", "PreToolUse-Write", tool_input=tool_input) == {}


@pytest.mark.parametrize(
    ("command", "cwd"),
    [
        (f"cat > a.md <<'EOF'\n{BAD}EOF", "."),
        (f"echo '{BAD}' | tee '안내 글.md'", "."),
        (f"mkdir d && cd d && echo '{BAD}' > a.md", "d"),
        (f"mkdir d; (cd d; echo '{BAD}' >a.md)", "."),
        ("cat source > a.md 2>&1", "."),
    ],
)
def test_prose_from_the_shell_gets_advice_afterwards_once(box, command, cwd):
    (box.project / "source").write_text(BAD, encoding="utf-8")
    assert "line 1: 보여집니다 → 보입니다" in shell(box, command, cwd)
    assert shell(box, command.replace("mkdir", "mkdir -p"), cwd) == ""


def test_an_append_is_judged_without_the_older_text(box):
    (box.project / "a.md").write_text(BAD, encoding="utf-8")
    assert shell(box, "echo '덧붙입니다.' >> a.md") == ""
    advice = shell(box, "echo '문이 열려집니다.' >> a.md")
    assert "line 3: 열려집니다" in advice
    assert "보여집니다" not in advice


def test_reading_prose_in_the_shell_gets_no_answer(box):
    (box.project / "a.md").write_text(BAD, encoding="utf-8")
    assert shell(box, "cat a.md > copy.bin; grep -c '>' a.md || true") == ""


@pytest.mark.parametrize(
    ("handler", "tool", "tool_input", "loaded"),
    [
        ("lint_edit", "Write", {"file_path": "a.md", "content": "Café — plain"}, []),
        ("lint_edit", "Bash", {"command": f"echo {BAD}"}, []),
        ("lint_shell_writes", "Bash", {"command": "make test 2>&1 >/dev/null"}, []),
        (
            "lint_edit",
            "Write",
            {"file_path": "a.py", "content": BAD},
            ["sprag.korean.scope"],
        ),
    ],
)
def test_the_rules_load_only_for_korean_in_scope(handler, tool, tool_input, loaded):
    script = (
        f"import json, sys; sys.path.append({str(ROOT)!r}); from sprag.host.hook import Event;"
        f"from sprag.korean import hooks as korean; korean.{handler}(Event(json.load(sys.stdin)));"
        "print(json.dumps(sorted(name for name in sys.modules if name.startswith(('sprag.korean', 'sprag.calls')))))"
    )
    payload = json.dumps({"tool_name": tool, "tool_input": tool_input}).encode()
    assert json.loads(subprocess.check_output([sys.executable, "-I", "-S", "-c", script], input=payload)) == [
        "sprag.korean",
        "sprag.korean.hooks",
        *loaded,
    ]


def test_a_byte_order_mark_does_not_hide_front_matter(box):
    assert write(box, f"\ufeff+++\ntitle = {BAD}+++\n") == {}
    assert "line 1:" in denial(write(box, f"\ufeff{BAD}"))
