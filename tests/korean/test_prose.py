from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sprag.korean import lint
from sprag.korean.scope import ASCIIDOC, HTML, MARKDOWN, RST, SOURCE

BAD = "값이 저장되어진다"
PIECES = [
    BAD,
    "보여",
    "집니다",
    "장점",
    "을 가지고 있다",
    "하지 않으면 안 된다",
    "그러나 ",
    "하지만 ",
    "팀의 ",
    "는 것이 가능하다",
]
PIECES += [
    "합니다. ",
    "니다. ",
    "다. ",
    "습니다. ",
    "의 ",
    "\n",
    "\r\n",
    "\n\n",
    " ",
    "    ",
    "- ",
    "> ",
    "# ",
    "|",
    "```",
    "`",
    "**",
]
PIECES += [
    '"',
    "“",
    "”",
    "<b>",
    "</b>",
    "<!--",
    "-->",
    "](",
    ")",
    "$",
    "://",
    "\ufeff",
    "\x1e",
    "😀",
    "---\n",
    "는 것을 통해 ",
]
documents = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
syntaxes = st.sampled_from([MARKDOWN, RST, ASCIIDOC, HTML, SOURCE])


@pytest.mark.parametrize(
    ("syntax", "skipped"),
    [
        (MARKDOWN, "---\ntitle: X\n---"),
        (MARKDOWN, "+++\ntitle = X\n+++"),
        (MARKDOWN, "```py\nX\n\nX\n```"),
        (MARKDOWN, "````\n```\nX\n```\nX\n````"),
        (MARKDOWN, "~~~\nX\n~~~"),
        (MARKDOWN, "1. 설치\n\n   ```\n   X\n   ```"),
        (MARKDOWN, "- ```\n  X\n  ```"),
        (MARKDOWN, "예:\n\n    X\n\n\tX"),
        (MARKDOWN, "`X` 또는 ``a ` X`` 또는 `a\nX`"),
        (MARKDOWN, "$$\nX\n\nX\n$$ 또는 $X$ 또는 \\(X\\)"),
        (MARKDOWN, "<https://example.com/보여진다> www.example.com/보여진다 [글](보여진다) [글][보여진다] {#보여진다}"),
        (MARKDOWN, "[글]: /보여진다"),
        (MARKDOWN, '<img alt="X > X"> <!-- X\n\nX --> <code>X</code>'),
        (MARKDOWN, "> 인용\nX"),
        (MARKDOWN, "\"X\" “X\nX” ‘X’ 'X' 「X」 『X』 《X》 ~~X~~"),
        (MARKDOWN, "✗ X\n- ✓ X\n| X | ❌ |\n○ X"),
        (MARKDOWN, "X <!-- korean-lint: ignore -->"),
        (MARKDOWN, "<!-- korean-lint: ignore-next-line -->\nX"),
        (MARKDOWN, "`<!-- korean-lint: off -->`로 끕니다."),
        (RST, "예::\n\n  X\n\n.. code-block:: py\n\n  X\n\n.. X\n\n``X``"),
        (ASCIIDOC, "----\nX\n\nX\n----\n\n// X\n\n X\n\n[quote]\nX"),
        (HTML, "<pre>\nX\n\nX</pre><script>X</script><blockquote><p>X</p></blockquote>&ldquo;X&rdquo;"),
        (SOURCE, "# `X` “X”\nx = 'X'  # korean-lint: ignore"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_is_not_prose_is_skipped_and_what_follows_is_read(syntax, skipped, line_end):
    text = f"{skipped.replace('X', BAD)}\n\n{BAD}".replace("\n", line_end)
    assert [(finding.line, finding.column) for finding in lint.check(text, syntax)] == [(text.count("\n") + 1, 4)]


@pytest.mark.parametrize(
    ("syntax", "text"),
    [
        (MARKDOWN, "# X"),
        (MARKDOWN, "- ✅ X"),
        (MARKDOWN, "| a | X |"),
        (MARKDOWN, "- 하나\n\n    - X"),
        (MARKDOWN, "1. 하나\n\n    X"),
        (MARKDOWN, "---\n\nX\n\n---"),
        (MARKDOWN, "[X](https://example.com)"),
        (MARKDOWN, '27" 화면에 X. 32" 화면도.'),
        (MARKDOWN, "It's X, isn't it"),
        (MARKDOWN, "$5에 X. $6에도."),
        (MARKDOWN, "“닫지 않은 따옴표\n\nX”"),
        (MARKDOWN, "a < b이면 X. c > d"),
        (MARKDOWN, "✓ " + "긴 글 " * 400 + "X"),
        (RST, ".. note::\n\n   X"),
        (HTML, "<div>\n\n        <p>X</p>"),
        (SOURCE, '        print("X")'),
    ],
)
def test_prose_that_resembles_something_else_is_read(syntax, text):
    assert [finding.text for finding in lint.check(text.replace("X", BAD), syntax)] == ["저장되어진다"]


def test_a_file_can_opt_out():
    assert lint.check(f"{BAD}\n\n<!-- korean-lint: off -->") == []


def test_words_on_either_side_of_code_do_not_meet():
    assert lint.check("처리되어 `x` 집니다. 그러나 `y` 하지만 됩니다") == lint.check("처리되어\n\n집니다") == []


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("**저장**되어진 값", "**저장**된 값"),
        ("**보여집니다**.", "**보입니다**."),
        ("<b>장점</b>을 가지고 있다", "<b>장점</b>이 있다"),
        ("**보여**집니다", "**보여**집니다"),  # reported, but no fix can keep the emphasis
        ("값이 처리되어\r\n집니다.\r\n", "값이 처리됩니다.\r\n"),
        ("저장되어지지 않으면 안 된다.", "저장되어야 한다."),
        ("승인을 필요로 한다.", "승인을 필요로 한다."),  # advice is never applied
    ],
)
def test_a_fix_keeps_the_markup_around_it(text, fixed):
    assert lint.check(text)
    assert lint.fix(text)[0] == fixed


@given(documents, syntaxes)
def test_nfd_gives_the_same_findings_at_its_own_positions(text, syntax):
    decomposed = normalize("NFD", text)
    ours, theirs = lint.check(text, syntax), lint.check(decomposed, syntax)
    assert [(f.line, f.rule, f.text, f.fix) for f in ours] == [(f.line, f.rule, f.text, f.fix) for f in theirs]
    for one, other in zip(ours, theirs):
        assert " ".join(text[one.start : one.end].split()) == one.text
        assert normalize("NFC", decomposed[other.start : other.end]) == text[one.start : one.end]
    assert lint.fix(decomposed, syntax)[0] == normalize("NFD", lint.fix(text, syntax)[0])


@given(documents, syntaxes)
def test_fixing_leaves_nothing_to_fix_and_touches_no_markup(text, syntax):
    fixed, _, remaining = lint.fix(text, syntax)
    assert not any(finding.exact for finding in remaining)
    assert [char for char in fixed if char in "`*<>|#“”"] == [char for char in text if char in "`*<>|#“”"]
