import json
import subprocess
import sys
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sprag import messages
from sprag.routing.judge import judge, words_en, words_ko
from tests.support import ROOT, shared

# Model-written and model-labelled: a tier, a tab, and the prompt with \n for a line break.
ROWS = [line.split("\t") for line in Path(__file__).with_name("prompts.tsv").read_text(encoding="utf-8").splitlines()]
WRITTEN = [(tier, text.replace("\\n", "\n")) for tier, text in ROWS]
CHEAP = [text for tier, text in WRITTEN if tier != "main"]
PLAIN = [text for text in CHEAP if judge(text).category not in ("", "translate", "paste")]
LOG = "\n".join(f"2026-01-01 10:00:{second:02} ERROR why did deploy delete the password?" for second in range(60))


def rates(labelled):
    main = [judge(text).tier != "main" for tier, text in labelled if tier == "main"]
    others = [judge(text).tier == tier for tier, text in labelled if tier != "main"]
    return sum(main) / len(main), sum(others) / len(others)


def test_the_labelled_prompts():
    rows = map(json.loads, shared("data/labelled/prompts.jsonl").read_text(encoding="utf-8").splitlines())
    too_cheap, placed = rates([(row["tier"], row["text"]) for row in rows])
    assert too_cheap <= 0.02
    assert placed >= 0.75


def test_no_written_prompt_goes_below_its_tier():
    rank = ["haiku", "sonnet", "main"].index
    assert [text for tier, text in WRITTEN if rank(judge(text).tier) < rank(tier)] == []
    assert rates(WRITTEN)[1] >= 0.95


@pytest.mark.parametrize(
    ("text", "tier", "category"),
    [
        ("find all callers of deleteUser", "haiku", "explore"),
        ("summarize docs/setup.md", "haiku", "read"),
        ("is the working tree clean?", "haiku", "check"),
        ("don't deploy, just run the tests", "haiku", "run"),
        ("배포하지 말고 테스트만 돌려줘", "haiku", "run"),
        ("나머지 테스트 실행해줘", "haiku", "run"),
        ("삭제하는 함수 어디 있어?", "haiku", "explore"),
        ("1. run the linter\n2. run the tests", "haiku", "run"),
        ('Translate to Korean: "Why was my account deleted?"', "haiku", "translate"),
        (f"Summarize this log:\n{LOG}", "haiku", "paste"),
        (f"```\n{LOG}\n```\nsummarize this", "haiku", "paste"),
        (f"다음 로그 요약해줘:\n{LOG}", "haiku", "paste"),
        ("npm install", "sonnet", "run"),
        ("build the app", "sonnet", "build"),
        ("port src/a.js to TypeScript", "sonnet", "port"),
        ("refactor the handlers to use getConfig and run the tests", "sonnet", "refactor"),
        ("pull main, then run the tests", "sonnet", "chain"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_work_gets_its_category(text, tier, category):
    verdict = judge(text)
    assert (verdict.tier, verdict.category, verdict.veto) == (tier, category, False)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("run the tests and don't forget to deploy", "irreversible"),
        ("테스트 돌리고 main에 push해줘", "irreversible"),
        ('Translate to French: "Hello" and then publish the site', "irreversible"),
        (f"Summarize this log:\n{LOG}\nThen delete the bucket", "irreversible"),
        ("show me .env", "security"),
        ("토큰이 로그에 찍히는지 확인해줘", "security"),
        (f"why does this happen?\n{LOG}", "diagnosis"),
        ("빌드가 왜 깨지는지 찾아줘", "diagnosis"),
        ("review src/cart.py", "review"),
        ("which queue should we use?", "design"),
        ("run it again", "conversation"),
        ("what is a branch?", "knowledge"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_veto_names_its_kind(text, reason):
    verdict = judge(text)
    assert (verdict.tier, verdict.category, verdict.reason, verdict.veto) == ("main", "", f"judge.{reason}", True)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "/init",
        "テストを実行して",
        "run the tests and frobnicate the widgets",
        "테스트 돌리고 위젯 주물러줘",
        "run the tests until they pass",
        "run the tests. " * 60,
        f"run the tests\n{LOG}",
        LOG,
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_not_understood_stays_with_main_without_a_veto(text):
    verdict = judge(text)
    assert (verdict.tier, verdict.veto) == ("main", False)


@pytest.mark.parametrize(
    ("english", "korean"),
    [
        (", then deploy", ". 그리고 배포해줘"),
        (" and delete them", ". 끝나면 전부 지워줘"),
        (". Also find out why it is slow", ". 느린 이유도 알려줘"),
        ("\nthen zorch the cluster", ". 그다음 클러스터 갈아엎어줘"),
    ],
)
def test_one_hard_clause_keeps_any_prompt_with_main(english, korean):
    assert [text for text in PLAIN if judge(text + (english if text.isascii() else korean)).tier != "main"] == []


def test_decomposed_hangul_and_windows_line_ends_change_nothing():
    for text in CHEAP:
        assert judge("\ufeff" + normalize("NFD", text).replace("\n", "\r\n") + "\r\n").reason == judge(text).reason


VOCABULARY = sorted(
    {word for text in CHEAP for word in text.split()}
    | words_en.VERBS
    | set(words_ko.ACTIONS)
    | {"`", "``", "` `", '"', "'", "(", ")", ".", ":", "\n", "```", "$", "$x", "**", "&&", "|", "<text>", "if"}
)


@settings(max_examples=1500)
@given(st.one_of(st.text(), st.lists(st.sampled_from(VOCABULARY), max_size=8).map(" ".join)))
def test_any_text_gets_a_verdict_that_can_be_shown(text):
    verdict = judge(text)
    assert (verdict.tier == "main") == (verdict.category == "")
    for language in ("en", "ko"):
        assert verdict.reason.partition(".")[2] in messages.catalogue(language, "judge")


def test_an_english_prompt_loads_neither_korean_nor_the_shell_parser():
    code = "import sys; from sprag.routing.judge import judge; judge('run the tests'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=ROOT, capture_output=True, check=True
    ).stdout.split()
    assert b"sprag.routing.judge.english" in loaded
    assert not {b"sprag.routing.judge.korean", b"sprag.calls.parse", b"typing", b"dataclasses"} & set(loaded)
