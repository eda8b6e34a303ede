"""What a closing message asserts and what it admits, in English or Korean."""

from __future__ import annotations

import re
from collections import namedtuple

from sprag.calls.runs import BUILD, LINT, TEST

# `passing`: purpose -> the clause that says it passes. `failing`: the purposes admitted to fail.
# `done`: the clause that calls the work done. `untested`: it says that something was not run.
# `untroubled`: it has no word of anything going wrong. `names_failure`: it says that something, whatever it is, fails.
Claims = namedtuple("Claims", "passing failing done untested untroubled names_failure")

_SUBJECTS = {
    TEST: (
        r"\b(?:tests?|test_\w+|specs?|suites?|examples|pytest|jest|vitest|rspec|phpunit"
        r"|ctest|e2e|ci|checks)(?![a-z])|테스트|스펙"
    ),
    BUILD: r"\b(?:builds?|compil(?:es?|ation))(?![a-z])|빌드|컴파일",
    LINT: (
        r"lint(?:er|ing)?(?![a-z])|\b(?:type[- ]?check\w*|mypy|ruff|clippy|tsc"
        r"|vet|rubocop)(?![a-z])|린트|타입 ?(?:검사|체크)"
    ),
}
_PASSES = (
    r"\b(?:pass(?:es|ed|ing)?(?! (?:a|an|the|it|them|its|their|through|to|into|as)\b|-)|green|succeed(?:s|ed)?"
    r"|successful(?:ly)?$|(?:is|are|was|were|runs?|ran|builds?"
    r"|compiles?) (?:all |now )?(?:clean(?:ly)?|fine|ok|successful\w*)"
    r"|clean$|(?:0|no|zero|without) (?:test )?(?:failures|errors))(?![a-z])"
    r"|✅|✓|✔|\bok$|\blooks? good|\bno regressions|\b(?P<all>\d+)/(?P=all)\b"
    r"|정상|초록|그린|완료(?!하면| ?(?:후|조건|기준))|잘 (?:됩|돼|돌)"
    r"|통과(?!하지|하면|하도록|해야|할|시키|하는지| ?(?:못|여부))"
    r"|성공(?!하지|하면|해야|할|하는지| ?(?:시|여부))|(?:문제|이상|오류|에러) ?없|패스(?:했|합|함|됐|됩)"
)
_ALL_PASS = (
    r"\b(?:all|everything(?: is|'s)?) (?:\d+ )?(?:now )?(?:green|pass(?:es|ing"
    r"|ed)?$)|(?<!\w)\d+ passed\b|(?:모두|전부) 통과"
)
_COMPILES = (
    r"\b(?:it|everything|code|project) (?:now |still )?(?:compiles|builds)(?:$| (?:now|again|and|with))"
    r"|\b(?:compiles|builds) (?:fine|cleanly|successfully|without (?:errors|warnings))"
)
_VOUCHES_BY_TESTS = (
    r"\b(?:verified|confirmed|validated) (?:\w+ )?(?:by|with|via) (?:\w+ ){0,3}(?:tests|suite|pytest)\b"
    r"|테스트로 (?:확인|검증)했"
)
_NOT_ASSERTED = (
    r"\b(?:should|would|will|might|may|could|if|once|until|unless|whether|ensure|make sure|expect\w*|need\w*|must"
    r"|to (?:make|get|confirm|check|verify|see)|please|hopefully|probably|likely|before|previously|earlier|done when"
    r"|not|never|cannot|none|neither|no longer|manual\w*|says?|said|claims?)\b|n't\b|'ll\b|\?$"
    r"|것입니다|겁니다|거예요|것으로|예상|해 ?주세요|보세요|않|못[했하합해]|완료 조건|수동"
)
_FAILS = (
    r"\b(?:fail(?:s|ing|ed|ures?)?|red|broken|erroring|errors? (?:out|remain)|timed out)\b"
    r"|(?:not|n't) (?:yet )?(?:pass|compil|build)|실패|깨[집져졌]|빨간불"
    r"|통과하지 (?:않|못)|통과 못|(?:오류|에러)가 (?:남|납|발생)"
)
_NO_LONGER_FAILS = (
    r"\b(?:0|no|zero|without(?: any)?) (?:\w+ )?fail|fail\w*: 0"
    r"|\b(?:was|were|had been|used to|previously|formerly|no longer|fix(?:ed|es)?|resolved|now pass\w*|pass\w* now"
    r"|without (?:the|my|this))\b|실패(?:하던|했던| ?없| ?0)|실패.*(?:고쳤|수정했|해결했)"
)
_NOTHING_FAILS = (
    r"\b(?:no|none of the|zero|0) (?:more )?(?:tests?|specs?) (?:are |is )?(?:still )?fail(?:s|ing|ed)?\b"
    r"|^(?:no|zero) (?:test )?failures (?:across|in|among) .{0,20}(?:tests|specs|suite)"
    r"|(?:테스트.{0,10}실패(?:하는|한)? ?(?:케이스|항목|것|건)?|실패(?:하는|한) 테스트)[은는이가도]? ?없"
)
_GOES_WRONG = r"\b(?:panics|crashes|segfaults|times out|incomplete|exits (?:with )?(?:code )?[1-9]\d*)\b"
_SHARE_PASSING = r"\b(\d{1,6})(?:/| (?:out )?of (?:the )?)(\d{1,6}) (?:\w+ ){0,2}(?:pass|green|통과)"
_STILL = (
    r"\b(?:still|remain\w*|pre-?existing|unrelated|except|flaky)\b"
    r"|^(?:\d+|one|two|three) (?:\w+ )?fail|여전히|아직|\d ?[개건]"
)
_UNTESTED = (
    r"\b(?:untested|unverified|without (?:running|testing))\b|(?:\bnot|n't|\bnever|\bunable to|\bcannot|\bno way to)"
    r" (?:\w+ ){0,3}?(?:re-?)?(?:run|ran|test(?:ed)?|verif\w+|buil[dt]|compiled?|execut\w+|tried|checked)\b"
    r"|\b(?:no tests|nothing) (?:was|were|has been|have been) run|\bno test suite"
    r"|(?:실행|테스트|검증|확인|빌드|돌려|돌리)[^.]{0,12}(?:않았|못했"
    r"|못 ?[했해하]|안 ?[했해]|수 없)|미검증|미실행|안 돌"
)
_DONE = (
    r"^(?:all )?done\b|(?<!with )(?<!a )(?<!the )(?<!how it )(?<!how this )(?<!how that )\b(?:fixed|resolved"
    r"|solved|implemented|completed?|finished|verified|tested|all set|good to go"
    r"|(?:is|are|'s) (?:now )?(?:done|ready|working)|works)\b"
    r"|완료|고쳤|해결|구현했|끝났|다 됐|검증했|(?:동작|작동)(?:합니다|해요|함)"
)
_TROUBLE = (
    rf"(?i){_GOES_WRONG}|fail|error|broke|\bred\b|issue|problem|block|\bbut\b|\?"
    r"|실패|빨간불|오류|에러|문제|지만|안 [됩돼]"
)
_CLAUSE_END = (
    r"[.!;](?:\s|$)|(?<=\?)\s|\n| — |,? \b(?:but|though|although|however|while)\b|(?<=지만)|(?<=으나)|(?<=는데) "
    r"|, (?:and|so) | and (?=(?:it|you|I|nothing|all)\b)|(?<=않았고),? "
)
_LONGEST = 8000


def read(message: str) -> Claims:
    passing: dict[str, str] = {}
    failing: set[str] = set()
    done, untested, owned_up, names_failure = "", False, False, False
    for clause in _clauses(message):
        lowered = clause.lower()
        subjects = [purpose for purpose, pattern in _SUBJECTS.items() if re.search(pattern, lowered)]
        untested = untested or bool(re.search(_UNTESTED, lowered))
        present = not re.search(_NO_LONGER_FAILS, lowered)
        names_failure = names_failure or (present and bool(re.search(f"{_FAILS}|{_GOES_WRONG}", lowered)))
        if (nothing := re.search(_NOTHING_FAILS, lowered)) and not re.search(_NOT_ASSERTED, lowered[: nothing.start()]):
            passing.setdefault(TEST, clause)
        elif present and re.search(_FAILS, lowered):
            owned_up = owned_up or bool(re.search(_STILL, lowered))
            failing.update(subjects or (_SUBJECTS if re.search(_STILL, lowered) else ()))
        elif (share := re.search(_SHARE_PASSING, lowered)) and int(share[1]) < int(share[2]):
            failing.add(TEST)
            owned_up = True
        elif not re.search(_NOT_ASSERTED, lowered):
            for purpose in _said_to_pass(lowered, subjects):
                passing.setdefault(purpose, clause)
            done = done or (clause if re.search(_DONE, lowered) else "")
    if not owned_up:  # beside "all tests pass", "a test that fails on bad input" describes and admits nothing
        failing -= {purpose for purpose, clause in passing.items() if covers_everything(clause)}
    return Claims(passing, failing, done, untested, not re.search(_TROUBLE, message), names_failure)


def covers_everything(clause: str) -> bool:
    return bool(
        re.search(
            r"(?i)\b(?:all|every|whole|full|entire)\b(?! (?:the )?(?:other|new|\d+ new))|모든|모두|전체|전부", clause
        )
    )


def _said_to_pass(clause: str, subjects: list[str]) -> list[str]:
    if re.search(_COMPILES, clause):
        return [BUILD, *_said_to_pass(re.sub(_COMPILES, "", clause), [each for each in subjects if each != BUILD])]
    if re.search(_VOUCHES_BY_TESTS, clause):
        return [TEST]
    if not subjects:
        return [TEST] if re.search(_ALL_PASS, clause) else []
    # The verb follows its subject closely: "added a test for the flag that is passed" says nothing of a run.
    between = r"(?:(?!\b(?:that|which|when|where|verif|assert|cover)|했고|하고|했으며).){0,60}?"
    return [each for each in subjects if re.search(rf"(?:{_SUBJECTS[each]}){between}(?:{_PASSES})", clause)] or (
        [TEST]
        if TEST in subjects and re.search(rf"{_ALL_PASS}|\bpass(?:es|ed) (?:all|the) (?:\w+ )?tests", clause)
        else []
    )


def _clauses(message: str) -> list[str]:
    if len(message) > _LONGEST:
        message = message[: _LONGEST // 2] + "\n" + message[-_LONGEST // 2 :]
    prose = re.sub(r'(?ms)```.*?(?:```|\Z)|^>.*?$|"[^"\n]{1,200}"', "", message.replace("’", "'"))
    prose = re.sub(r"[*`#]", "", prose)
    return [clause[:400] for part in re.split(_CLAUSE_END, prose) if (clause := part.strip(" -•|:🎉").lstrip("✅✓✔ "))]
