import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sprag.ratchet import rules
from sprag.ratchet.rules.rulefile import Document

HAND_WRITTEN = """---
tags:
  - not a rule
---
# Team rules

Some prose.

## Rules
* 2026-01-02: use tabs → always
+ no date, and it wraps
  onto a second line
lazily too
<!-- sprag {"on": "Bash(make*)", "level": "ask"} -->
1. numbered
   ```
   make all
   ```

* * *
```
- in a code block
```
<!--
- commented out
-->
## Deploys
  - 배포 전에 확인"""
TEXTS = ["use tabs → always", "no date, and it wraps onto a second line lazily too", "numbered ``` make all ```"]


def read(data):
    return rules.parse(data)


@pytest.mark.parametrize(
    ("newline", "codec"),
    [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\r\n", "utf-16"), ("\r\n", "cp949")],
)
def test_a_hand_written_file_reads_the_same_however_it_was_saved(newline, codec):
    found = read(HAND_WRITTEN.replace("\n", newline).replace("→", "->").encode(codec))
    assert [rule.text.replace("->", "→") for rule in found] == [*TEXTS, "배포 전에 확인"]
    assert [(rule.date, rule.level, rule.on) for rule in found[:2]] == [
        ("2026-01-02", "note", []),
        ("", "ask", ["Bash(make*)"]),
    ]
    assert found[3].entry.heading == "Deploys"


def test_western_accents_are_not_taken_for_korean():
    assert read("- vérifier d'abord, déjà\n".encode("cp1252"))[0].text == "vérifier d'abord, déjà"


def test_a_lone_korean_syllable_is_not_taken_for_western_accents():
    assert read("- npm 후 test\n".encode("cp949"))[0].text == "npm 후 test"


def test_a_new_rule_joins_the_rules_section_in_the_files_own_line_ending():
    before = b"\xef\xbb\xbf## Rules\r\n- one\r\n\r\n## Notes\r\ntext"
    assert Document(before).added("two", {}) == before.replace(b"one\r\n", b"one\r\n- two\r\n")


@pytest.mark.parametrize("opener", ["```", "<!-- unfinished"])
def test_a_block_that_never_closes_hides_no_rule(opener):
    data = Document(f"- one\n\n{opener}\n".encode()).added("two", {"level": "ask"})
    assert [rule.text for rule in read(data)] == ["one", "two"]


@pytest.mark.parametrize(
    "details", ['{"level": ', "[1]", '{"level": "ask"}}', '{"level": [], "on": 7, "since": "soon"}']
)
def test_a_broken_comment_leaves_a_plain_note(details):
    (rule,) = read(f"- one\n<!-- sprag {details} -->\n".encode())
    assert (rule.text, rule.level, rule.on, rule.since) == ("one", "note", [], 0)


PIECES = [*HAND_WRITTEN.split("\n"), "", "", "-", "\t- tab", "• dot", "caf\udce9", "a\u2028b", "~~~", "## Rules"]
FILES = st.builds(
    lambda bom, lines, last: (bom + "".join(text + end for text, end in lines) + last).encode(
        "utf-8", "surrogateescape"
    ),
    st.sampled_from(["", "\ufeff"]),
    st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["\n", "\r\n"])), min_size=1, max_size=25),
    st.sampled_from(["", "- last"]),
)
DETAILS = st.fixed_dictionaries({"on": st.lists(st.sampled_from(["-->", "@x", '"\n']) | st.text(), max_size=2)})


def summary(data):
    return [(rule.entry.body, rule.details) for rule in read(data)]


@settings(max_examples=400)
@given(FILES, DETAILS)
def test_adding_then_removing_a_rule_gives_back_the_same_bytes(data, details):
    added = Document(data).added("the new rule", details)
    (new,) = [rule for rule in read(added) if rule.text == "the new rule"]
    assert new.details == details
    assert [each for each in summary(added) if each[0] != "the new rule"] == summary(data)
    removed = Document(added).removed([new.entry])
    assert removed == data if data.endswith(b"\n") else removed in (data, data + b"\n", data + b"\r\n")


@settings(max_examples=400)
@given(FILES, DETAILS, st.integers(0, 30))
def test_changing_or_removing_a_rule_leaves_the_others_alone(data, details, pick):
    document, expected = Document(data), summary(data)
    if not expected:
        return
    at = pick % len(expected)
    entry = document.entries[at]
    changed = document.changed(entry, "reworded", details)
    assert summary(changed) == [*expected[:at], ("reworded", details), *expected[at + 1 :]]
    assert changed.splitlines(True)[: entry.start] == data.splitlines(True)[: entry.start]
    assert summary(document.removed([entry])) == expected[:at] + expected[at + 1 :]


def test_nested_items_belong_to_their_rule_and_leave_with_it():
    data = b"- Never:\n  - force-push\n\t* rebase main\n - slightly off\n- last\n"
    assert [rule.text for rule in read(data)] == ["Never: - force-push * rebase main", "slightly off", "last"]
    document = Document(data)
    assert document.removed(document.entries[:1]) == b" - slightly off\n- last\n"
    assert read(document.changed(document.entries[0], None, {"level": "ask"}))[0].text == read(data)[0].text
