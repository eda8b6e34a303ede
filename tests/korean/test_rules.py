import re
import unicodedata
from pathlib import Path

import pytest

from sprag import datafile, messages
from sprag.korean import lint, rulebook, translationese
from sprag.korean.finding import ADVICE, ERROR

RULES = rulebook.sections("translationese")
KEYS = {"level", "cue", "find", "word", "not-word", "before", "not-before", "after", "not-after", "fix", "no-fix"}
KEYS |= {"exact", "bad", "good", "inexact"}
# Each ending after 지다, and after a stem in 이 and in 되.
ENDINGS = [
    ("집니다", "입니다", "됩니다"),
    ("집니까", "입니까", "됩니까"),
    ("진다", "인다", "된다"),
    ("진", "인", "된"),
    ("질", "일", "될"),
    ("짐", "임", "됨"),
    ("지는", "이는", "되는"),
    ("지면서", "이면서", "되면서"),
    ("지지만", "이지만", "되지만"),
    ("지겠다", "이겠다", "되겠다"),
    ("져서", "여서", "되어서"),
    ("져야", "여야", "되어야"),
    ("졌던", "였던", "되었던"),
    ("지었다", "였다", "되었다"),
]


def examples(key):
    return [
        pytest.param(rule, line, id=f"{rule.name}-{index}")
        for rule in RULES
        for index, line in enumerate(filter(None, rule.get(key, "").split("\n")))
    ]


def found(text):
    return [(finding.rule, finding.level, finding.text, finding.fix) for finding in lint.check(text)]


@pytest.mark.parametrize(("rule", "example"), examples("bad"))
def test_a_bad_example_is_found_and_fixed_as_its_rule_says(rule, example):
    text, _, fixed = example.partition(" → ")
    [finding] = lint.check(text)
    assert (finding.rule, finding.level) == (rule.name, rule["level"])
    assert (text.replace(finding.text, finding.fix) if finding.fix else "") == fixed


@pytest.mark.parametrize(("rule", "example"), examples("good"))
def test_a_good_example_passes(rule, example):
    assert found(example) == []


def test_the_rule_files_are_well_formed():
    for path in Path(rulebook.FOLDER).iterdir():
        assert unicodedata.is_normalized("NFC", path.read_text(encoding="utf-8")), path
    for rule in RULES:
        assert set(rule) <= KEYS, rule.name
        assert "per-1000-words" in rule or (rule["level"] in (ERROR, ADVICE) and rule["bad"]), rule.name
        assert rule.get("exact") is None or rule["level"] == ERROR, rule.name
        for key in {"find", "before", "not-before", "after", "not-after", "no-fix"} & set(rule):
            translationese.compiled(rule[key])
        for name in re.findall(r"@(\S+)", f"{rule.get('word', '')} {rule.get('not-word', '')}"):
            assert rulebook.words(name)


def test_a_malformed_rule_file_names_its_line():
    with pytest.raises(ValueError, match=r"x\.txt, line 3"):
        datafile.parse("[a]\nfind: 가\n나다\n", "x.txt")


@pytest.mark.parametrize(("double", "after_i", "after_doe"), ENDINGS)
def test_a_double_passive_is_fixed_in_every_conjugation(double, after_i, after_doe):
    assert found(f"눈에 뒤덮여{double}") == [("double-passive", ERROR, f"뒤덮여{double}", f"뒤덮{after_i}")]
    assert found(f"값이 계산되어{double}") == [("double-passive", ERROR, f"계산되어{double}", f"계산{after_doe}")]


def test_every_listed_passive_verb_is_found_and_none_of_the_others():
    for name, levels in (("passive", [ERROR]), ("passive-or-causative", [ADVICE]), ("not-passive", [])):
        for verb in rulebook.section("passives", name).words("verbs"):
            findings = lint.check(f"{verb[:-1]}어지고")
            assert [finding.level for finding in findings] == levels, verb
            assert all(finding.fix == f"{verb[:-1]}고" for finding in findings)


@pytest.mark.parametrize(
    "text",
    [
        "알려진 밝혀진 여겨진 옮겨진 숨겨진 넘겨진 버려진 그려진 받아들여진 ",
        "만들어진 이루어진 주어진 나누어진 느려진",
        "쓰여 있다. 보여 준다. 씌워진다.",
        "완료되어 진행한다. 완료되어진행한다. 중단되어 지금 멈췄다. 확정되어 지지 기반을 얻었다. 정리되어 짐을 쌌다.",
        "미니돼지는 귀엽다. 그러면 안돼지.",
        "보여집니다 → 보입니다",
        "docs/잊혀진-설정.md 파일",
    ],
)
def test_what_only_looks_like_a_double_passive(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("stem", "joined"),
    [
        ("받", "받아야"),
        ("듣", "들어야"),
        ("짓", "지어야"),
        ("잡", "잡아야"),
        ("가볍", "가벼워야"),
        ("고르", "골라야"),
        ("치르", "치러야"),
        ("모으", "모아야"),
        ("덮어쓰", "덮어써야"),
        ("지우", "지워야"),
        ("보내", "보내야"),
        ("나뉘", "나뉘어야"),
        ("줄이", "줄여야"),
        ("비", "비어야"),
        ("하얗", "하얘야"),
        ("그렇", "그래야"),
        ("묻", None),
    ],
)
def test_irregular_verbs_get_the_right_fix_or_none(stem, joined):
    [finding] = lint.check(f"{stem}지 않으면 안 된다.")
    assert (finding.fix, finding.exact) == (joined and f"{joined} 한다", bool(joined))


def test_a_common_form_is_ordinary_however_often_it_comes():
    assert found("보안에 대한 글과 성능에 대한 글과 비용에 대해 쓴 글") == []


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("이름이 쓰여지고 블록이 온다.", "쓰이고"),
        ("상자가 들려졌다.", "들렸다"),
        ("이 비트는 다른 의미를 가지고 있다.", "의미가 있다"),
        ("로그인하지 않으면 안 되는 기능", "로그인해야 하는"),
    ],
)
def test_a_fix_that_could_change_the_meaning_is_offered_but_not_applied(text, fix):
    result, fixed, [finding] = lint.fix(text)
    assert (result, fixed, finding.fix, finding.exact) == (text, [], fix, False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("그렇지만 그러나 늦었다.", ("stacked-connectives", ERROR, "그렇지만 그러나", "그러나")),
        ("그러나, 하지만 늦었다.", ("stacked-connectives", ADVICE, "그러나, 하지만", "하지만")),
        ("문을 연다. 불을 켭니다. 자리에 앉는다.", ("speech-level", ADVICE, "켭니다", "켠다")),
        ("값이 크다. 설정이 필요합니다. 끝이다.", ("speech-level", ADVICE, "필요합니다", "필요하다")),
        ("표를 만든다. 값을 넣습니다.\n\n저장합니다.", ("speech-level", ADVICE, "만든다", "만듭니다")),
        ("빠릅니다. 버그는 아니다. 써 봅시다.", ("speech-level", ADVICE, "아니다", "아닙니다")),
        ("이는 싸다. 이것은 빠르다. 이는 작다.", ("repeated-demonstrative", ADVICE, "이는", None)),
        ("`a`의 값의 길이의 합", ("possessive-chain", ADVICE, "`a`의 값의 길이의", None)),
    ],
)
def test_cohesion(text, expected):
    assert found(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "그러나, 하지만, 그렇지만 같은 접속사를 줄인다.",
        "돌아가기는 하지만 그러나 느리다.",
        "하지만 느리다.\n\n하지만 싸다.",
        "또한 싸다. 또한 빠르다.",
        "- 또한 싸다. 또한 빠르다. 또한 작습니다.",
        "| 값을 읽는다. 글을 읽는다. 표를 읽는다. |",
        "# 팀의 서비스의 장애의 원인",
        "이름은 함수입니다. 값도 함수입니다. 결과도 함수입니다.",
        "실행합니다(1초 걸린다). 끝입니다.",
        "함수를 넘깁니다. 이른바 람다. 왜 그럴까? 곧 봅니다.",
    ],
)
def test_cohesion_traps(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("entry", "left"),
    [
        ("잊혀지다", ["보여진다"]),
        ("잊혀질 권리", ["잊혀졌고", "보여진다"]),
        ("보여진다", ["잊혀질", "잊혀졌고"]),
        ("double-passive", []),
        ("(", ["잊혀질", "잊혀졌고", "보여진다"]),
    ],
)
def test_the_allow_list(entry, left):
    findings = lint.check("잊혀질 권리는 잊혀졌고 이제야 보여진다.", allow=[entry])
    assert [finding.text for finding in findings] == left


def test_what_may_be_a_thing_or_a_mention_is_no_error():
    text = "사용자가 입력하는 것을 통해 들어온 값입니다.\n\n힘이 달려 졌다.\n\n또는 혹은 같은 말은 하나만 씁니다."
    assert [finding.level for finding in lint.check(text)] == ["advice"]


def test_every_rule_with_a_message_exists():
    named = {key.removeprefix("rule.") for key in messages.catalogue("en", "korean") if key.startswith("rule.")}
    in_code = "".join(path.read_text(encoding="utf-8") for path in Path(lint.__file__).parent.glob("*.py"))
    assert {name for name in named - {rule.name for rule in RULES} if f'"{name}"' not in in_code} == set()
