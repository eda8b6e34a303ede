"""Double passives: a verb that is passive already, with 어지다 on top."""

import re
from collections.abc import Iterator
from functools import cache

from sprag.korean import conjugation, rulebook
from sprag.korean.finding import ADVICE, DOUBLE_PASSIVE, ERROR, Finding
from sprag.korean.hangul import with_final, with_vowel, word_end, word_start

_JIDA = re.compile("[어여혀려겨워돼껴] ?[지진질짐집져졌]")
_CONTEXT = 20
_SINGLE = ""  # the level of a verb whose 어지다 is its only passive


def find(prose: str) -> Iterator[Finding]:
    for match in _JIDA.finditer(prose):
        start, end = word_start(prose, match.start()), word_end(prose, match.end())
        first, second = prose[start : match.start() + 1], prose[match.end() - 1 : end]
        form = next((first[cut:] for cut in range(len(first)) if first[cut:] in _forms()), "")
        stem, level = _forms().get(form, ("", _SINGLE))
        prefix = first.removesuffix(form)
        if level == _SINGLE or not _is_jida(second) or (form == "돼" and _is_pig(prefix, second)):
            continue
        if " " in match[0] and not _is_spaced_jida(stem, second, prose[end : end + _CONTEXT]):
            continue
        before = prose[max(0, start - _CONTEXT) : start]
        if any(word in before for word in _section("causative-after").words(f"{stem}다")):
            continue
        fix = prefix + _single_passive(stem, form, conjugation.ending_of(second, "지"))
        rule = "double-passive" if level == ERROR else "passive-or-causative"
        yield Finding(
            DOUBLE_PASSIVE, rule, level, start, end, fix, exact=level == ERROR and _has_one_sense(prefix, stem)
        )


def _has_one_sense(prefix: str, stem: str) -> bool:
    senses = _section("other-sense")
    return f"{stem}다" not in senses.words("verbs") or f"{prefix}{stem}다".endswith(tuple(senses.words("settled")))


def _single_passive(stem: str, form: str, ending: str) -> str:
    head, rest = ending[:1], ending[1:]
    if head in ("어", "었"):
        kept = form if form == "돼" else _infinitive(stem)
        return with_final(kept, "ㅆ" if head == "었" else "") + rest
    return conjugation.attach(stem, ending) or stem


def _infinitive(stem: str) -> str:
    """Passive stems are all open and regular, so this needs none of the word lists."""
    return with_vowel(stem, "ㅕ") if stem[-1] in "이히리기키" else stem + "어"


def _section(name: str) -> rulebook.Section:
    return rulebook.section("passives", name)


@cache
def _forms() -> dict[str, tuple[str, str]]:
    """Each way to write a stem before 지다 -> the stem and its level."""
    forms = {}
    for name, level in (("passive", ERROR), ("passive-or-causative", ADVICE), ("not-passive", _SINGLE)):
        for verb in _section(name).words("verbs"):
            stem = verb[:-1]
            forms[_infinitive(stem)] = forms[stem + "어"] = (stem, level)
    for verb, others in _section("other-spellings").items():
        forms.update(dict.fromkeys(others.split(), forms[verb[:-1] + "어"]))
    return forms


def _is_jida(word: str) -> bool:
    """False where a space is missing before another word: 완료되어진행."""
    if word[0] == "집":
        return word.startswith(("집니", "집시", "집디"))
    return not word.startswith(tuple(_section("jida").words("other-words")))


def _is_spaced_jida(stem: str, word: str, after: str) -> bool:
    jida = _section("jida")
    if f"{stem}다" in jida.words("before-losing"):
        return False
    if word in ("진", "질", "짐", "지지"):  # nouns too
        return re.match(jida[f"after-{word}"], after) is not None
    return word[0] in "졌집" or word in jida.words("whole-forms")


def _is_pig(prefix: str, word: str) -> bool:
    """돼지 is a noun too, and 안돼지 a misspelling of something else."""
    if len(prefix) < 2:
        return True
    return word[0] == "지" and prefix not in rulebook.words("abstract")
