"""Whether larger work was framed: a goal, constraints, how to verify, and when it is done."""

from __future__ import annotations

import re
from typing import Any

_LABEL = r"(?:^|[.;,|/]\s)[\s#*_>\d.)-]{0,12}(?:%s)[*_ ]{0,4}(?:[:：—–=|-]|$)"
# The request itself is the goal, so only the other three parts are looked for.
_PARTS = {
    "constraints": _LABEL % "scope|out of scope|non-goals?|limits?|rules|requirements|boundaries|범위|조건|주의 ?사항"
    "|지[킬켜].{0,4} (?:것|점|사항)|금지 ?사항"
    + r"|\bconstraints?\b|\b(?:must not|do not|don't|won't|will not|without) (?:chang|touch|modif|break|add|alter)"
    r"|\b(?:keep|leav|stay)\w* [^.\n]{0,50}(?:unchanged|intact|as is|the same|alone|untouched)|\bno new dependenc"
    r"|제약|제한 ?사항|(?:바꾸|건드리|변경하|수정하)지 (?:말|마|않)|그대로 (?:두|둔|유지)",
    "verify": _LABEL
    % "verif\\w+|validat\\w+|checks?|tests?|testing|test plan|proof|검증|확인|테스트"
    + r"|\bhow (?:to|i'll|i will|we'll) (?:verify|test|check)|\b(?:verif|check|validat"
    r"|confirm)\w* (?:\w+ )?(?:by|with|via|using)\b"
    r"|\bverification\b|\bto verify\b|(?:검증|확인|테스트) ?방법|검증은|확인은|로 (?:검증|확인)",
    "done-when": _LABEL
    % "done|acceptance|success|완료"
    + r"|\b(?:done|finished|complete)[ -](?:when|once|if|means|criteria)\b|\bdefinition of done"
    r"|\b(?:acceptance|success|exit|completion) criteri|(?:완료|종료|성공|수용|인수) ?(?:조건|기준)|면 (?:완료|끝)",
}
PARTS = tuple(_PARTS)
# What Claude Code sends when the user approves a plan and clears the context.
APPROVED_PLAN = "Implement the following plan"
_READ_ONLY_AGENT = r"(?i)explore|^plan$|guide|review|research|search|runner|translate|statusline"
_LOOK_UP = (
    r"(?i)\W*(?:please )?(?:find|search|look (?:up|for|at)|locate|list|count|read|research|review|explore"
    r"|investigate|audit"
    r"|analy[sz]e|summari[sz]e|explain|check|verify|run|compare|survey|trace|report|what|where|which|how)\b"
    r"|.*(?:review|research|analysis|찾아|찾기|조사|검색|요약|검토|분석)"
)
_CHANGE = (
    r"(?i)\b(?:fix|implement|refactor|rename|migrate|port|convert|rewrite|replace|add|update|remove"
    r"|edit|write|create)\b|수정|구현|교체|바꿔|고쳐|추가|작성|변경"
)
_LONGEST = 20_000


def parts_in(text: str) -> list[str]:
    lowered = text[:_LONGEST].lower().replace("’", "'")
    return [name for name, pattern in _PARTS.items() if re.search(pattern, lowered, re.MULTILINE)]


def hands_over_work(arguments: dict[str, Any]) -> bool:
    """Whether a subagent is asked to change something. A search or a review needs no frame."""
    if re.search(_READ_ONLY_AGENT, str(arguments.get("subagent_type") or "")):
        return False
    title = str(arguments.get("description") or arguments.get("prompt") or "")[:200]
    return not re.match(_LOOK_UP, title) or bool(re.search(_CHANGE, title))
