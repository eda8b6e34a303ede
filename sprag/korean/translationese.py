"""Translationese: the patterns of `rules/translationese.txt`, whose header explains their notation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from sprag.korean import conjugation, rulebook
from sprag.korean.finding import TRANSLATIONESE, Finding
from sprag.korean.hangul import LONGEST_WORD, final, is_syllable, word_start

_CONTEXT = 60
_VERB = re.compile(r"\{(\w*[^\W\d])다\}")
_SLOT = re.compile(r"\{([^{}]+)\}")


def find(prose: str) -> Iterator[Finding]:
    """Where rules overlap, the one that comes first in the file is reported."""
    taken = set()
    for rule in rulebook.sections("translationese"):
        if "cue" in rule and not any(cue in prose for cue in rule.phrases("cue")):
            continue  # compiling a pattern costs more than this search
        for match in compiled(rule["find"]).finditer(prose):
            if match.end() not in taken and (finding := _judge(rule, match)):
                taken.add(match.end())
                yield finding


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    def any_form(verb: re.Match[str]) -> str:
        return rf"(?P<verb>{verb[1][:-1]}[{conjugation.spellings(verb[1])}][^\W\d_a-zA-Z]{{0,{LONGEST_WORD}}})"

    return re.compile(_VERB.sub(any_form, pattern.replace("\n", "").replace(" ", " ?").replace("␣", " ")))


def _judge(rule: rulebook.Section, match: re.Match[str]) -> Finding | None:
    prose, start = match.string, word_start(match.string, match.start())
    word = prose[start : match.start()]
    if "word" in rule and not _listed(word, rule.words("word")):
        return None
    if _listed(word, rule.words("not-word")):
        return None
    before = prose[max(0, match.start() - _CONTEXT) : match.start()].rpartition("\n")[2]
    after = prose[match.end() : match.end() + _CONTEXT].partition("\n")[0]
    for key, wanted in (("before", True), ("not-before", False)):
        if key in rule and bool(compiled(f"(?:{rule[key]})$").search(before)) != wanted:
            return None
    for key, wanted in (("after", True), ("not-after", False)):
        if key in rule and bool(compiled(rule[key]).match(prose, match.end(), match.end() + len(after))) != wanted:
            return None
    template = rule.get("fix", "")
    fixable = template and not ("no-fix" in rule and compiled(rule["no-fix"]).search(match[0] + after[:4]))
    fix = _fill(template, rule, match, word) if fixable else None
    start = start if "{word" in template else match.start()
    is_ambiguous = "inexact" in rule and compiled(rule["inexact"]).search(word + match[0])
    exact = rule.get("exact") == "yes" and not is_ambiguous
    return Finding(TRANSLATIONESE, rule.name, rule["level"], start, match.end(), fix, exact=exact)


def _listed(word: str, entries: list[str]) -> bool:
    """An entry is a word, `@list`, or `-ending`. The plural counts as the word."""
    word = word.removesuffix("들") or word
    for entry in entries:
        words = rulebook.words(entry[1:]) if entry[0] == "@" else (entry,)
        if word in words or (entry[0] == "-" and word.endswith(entry[1:])):
            return True
    return False


def _fill(template: str, rule: rulebook.Section, match: re.Match[str], word: str) -> str | None:
    parts = [_slot(part, rule, match, word) if at % 2 else part for at, part in enumerate(_SLOT.split(template))]
    return None if None in parts else "".join(filter(None, parts))


def _slot(name: str, rule: rulebook.Section, match: re.Match[str], word: str) -> str | None:
    if name.isdecimal():
        return match[int(name)] or ""
    if name.endswith("다"):
        source = _VERB.search(rule["find"])
        return conjugation.transfer(match["verb"], source[1], name[:-1]) if source else name
    if "/" in name:
        # 을 and 를 tell how the noun ends, also when that is code or English.
        closed = match[0][0] == "을" if match[0][0] in "을를" else bool(final(word[-1:]))
        return name.split("/")[0 if closed else 1]
    if name == "word":
        return word
    if not is_syllable(word[-1:]):
        return None
    stem = conjugation.stem_before_neun(word) if match[0][0] == "는" else word
    return stem and conjugation.attach(stem, name.removeprefix("word+"))
