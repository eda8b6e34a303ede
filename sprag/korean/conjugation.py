"""Moves an ending from one verb to another.

An ending is spelled as it follows an open stem: 고, 면, ㄴ다, ㅂ니다, 어서, 었다. Where a stem's spelling leaves its
conjugation open (묻다 gives 묻어 and 물어), the answer is None: no fix is better than a wrong one.
"""

from __future__ import annotations

from sprag.korean import rulebook
from sprag.korean.hangul import final, is_syllable, vowel, with_final, with_vowel

_CLOSING = ("ㄴ", "ㄹ", "ㅁ", "ㅂ")
_CONTRACTED = {"ㅗ": "ㅘ", "ㅜ": "ㅝ", "ㅣ": "ㅕ", "ㅚ": "ㅙ"}
_TAKES_EU = ("면", "며", "므로", "니", "려")


def spellings(stem: str) -> str:
    """Every syllable that the stem's last one can become: 되 gives 되된될됨됩돼됐."""
    last = stem[-1]
    if final(last):
        return last
    fused = "해" if last == "하" else with_vowel(last, _CONTRACTED.get(vowel(last), vowel(last)))
    return last + "".join(with_final(last, consonant) for consonant in _CLOSING) + fused + with_final(fused, "ㅆ")


def ending_of(form: str, stem: str) -> str:
    """The ending in a form of a regular verb: 됩니다 gives ㅂ니다, 졌다 gives 었다."""
    syllable, rest = form[len(stem) - 1], form[len(stem) :]
    if syllable == stem[-1]:
        return {"여": "어", "였": "었"}.get(rest[:1], rest[:1]) + rest[1:] if syllable == "하" else rest
    if with_final(syllable, "") == stem[-1]:
        return final(syllable) + rest
    return ("었" if final(syllable) else "어") + rest


def attach(stem: str, ending: str) -> str | None:
    head, rest = ending[:1], ending[1:]
    if head in ("어", "었"):
        form = infinitive(stem)
        return form and with_final(form, "ㅆ" if head == "었" else "") + rest
    closing = final(stem[-1])
    if head in _CLOSING and closing in ("", "ㄹ"):
        return with_final(stem, "ㄻ" if closing and head == "ㅁ" else head) + rest
    if head == "ㅂ":
        return f"{stem}습{rest}"
    if closing and (head in _CLOSING or ending.startswith(_TAKES_EU) or ending == "나"):
        linked = stem if closing == "ㄹ" else _with_eu(stem)
        return linked and (with_final(linked, head) + rest if head in _CLOSING else linked + ending)
    return stem + ending


def transfer(form: str, source: str, target: str) -> str | None:
    """The form of `target` that stands where this form of `source` stood."""
    if source == target:
        return form
    ending = ending_of(form, source)
    if target in ("있", "없"):
        ending = "는" + ending[1:] if ending[:1] == "ㄴ" else ending
    elif is_adjective(target):
        ending = ending[1:] if ending[:2] == "ㄴ다" else "ㄴ" + ending[1:] if ending[:1] == "는" else ending
    return attach(target, ending)


def infinitive(stem: str) -> str | None:
    """The 어 form: 보여, 나뉘어, 해, 들어."""
    last = stem[-1]
    if not is_syllable(last) or stem.endswith(rulebook.stems("two-conjugations")):
        return None
    if last == "하":
        return stem[:-1] + "해"
    if stem.endswith(rulebook.stems("ends-in-ae")):
        return with_vowel(with_final(stem, ""), "ㅐ")
    if _drops_h(stem):
        return with_vowel(with_final(stem, ""), {"ㅏ": "ㅐ", "ㅑ": "ㅒ", "ㅕ": "ㅖ"}.get(vowel(last), "ㅔ"))
    if is_copula(stem) or stem in ("비", "기", "피", "띠"):  # right too for a verb in 이 that is not listed
        return stem + "어"
    bright = vowel(last) in "ㅏㅗㅑ"
    if final(last):
        linked = _with_eu(stem)
        if linked and linked[-1] == "우":
            return linked[:-1] + ("와" if last in "돕곱" else "워")
        return linked and linked[:-1] + ("아" if bright else "어")
    if vowel(last) == "ㅡ":
        # In a compound such as 덮어쓰다 the earlier verb does not decide the vowel.
        bright = len(stem) > 1 and last not in "쓰뜨끄트" and vowel(stem[-2]) in ("ㅏ", "ㅗ")
        if last == "르" and len(stem) > 1 and not stem.endswith(rulebook.stems("regular-reu")):
            return with_final(stem[:-1], "ㄹ") + ("라" if bright else "러")
        return with_vowel(stem, "ㅏ" if bright else "ㅓ")
    if stem == "푸":
        return "퍼"
    if vowel(last) in "ㅗㅜㅣ":
        return with_vowel(stem, _CONTRACTED[vowel(last)])
    return stem if vowel(last) in "ㅏㅓㅕㅐㅔ" else stem + "어"


def stem_before_neun(word: str) -> str | None:
    """는 drops a stem's ㄹ: 만드(는) is 만들다."""
    if final(word[-1]):
        return word
    if word in rulebook.words("may-hide-l"):
        return None
    restored = with_final(word, "ㄹ")
    hides_l = any(restored == stem or (stem[1:] and restored.endswith(stem)) for stem in rulebook.stems("ends-in-l"))
    return restored if hides_l else word


def is_adjective(stem: str) -> bool:
    return stem.endswith(("스럽", "롭")) or f"{stem}다" in rulebook.words("adjectives")


def is_copula(stem: str) -> bool:
    """Whether a stem in 이 is a noun with 이다 (것이) rather than a verb (줄이)."""
    return stem[-1:] == "이" and not stem.endswith(rulebook.stems("verbs-in-i"))


def polite(word: str) -> str | None:
    """한다 as 합니다."""
    stem = word[:-1]
    if not stem:
        return None
    if stem[-1] == "는":
        return stem[:-1] + "습니다"
    if final(stem[-1]) == "ㄴ":
        return with_final(stem, "ㅂ") + "니다"
    if final(stem[-1]) or stem.endswith(("이", "하")) or is_adjective(stem):
        return attach(stem, "ㅂ니다")
    return None  # 상태다 is a noun


def plain(word: str) -> str | None:
    """합니다 as 한다."""
    if len(word) < 3 or not word.endswith("니다"):
        return None
    if word.endswith("습니다"):
        stem = word[:-3]
        if not stem or stem[-1] == "않":  # 않다 or 않는다, as the word before it goes
            return None
        return stem + ("다" if final(stem[-1]) in ("ㅆ", "ㅄ") or is_adjective(stem) else "는다")
    stem = with_final(word[:-2], "")
    if is_adjective(stem) or is_copula(stem):
        return stem + "다"
    return with_final(stem, "ㄹ") + "다" if is_adjective(with_final(stem, "ㄹ")) else with_final(stem, "ㄴ") + "다"


def _with_eu(stem: str) -> str | None:
    """A closed stem before a vowel: 찾으, 들으, 지으, 도우."""
    if stem.endswith(rulebook.stems("two-conjugations")):
        return None
    closing = final(stem[-1])
    if closing == "ㅂ" and not stem.endswith(rulebook.stems("regular-b")):
        return with_final(stem, "") + "우"
    if stem.endswith(rulebook.stems("irregular-d")):
        return with_final(stem, "ㄹ") + "으"
    if stem.endswith(rulebook.stems("irregular-s")):
        return with_final(stem, "") + "으"
    return with_final(stem, "") if _drops_h(stem) else stem + "으"


def _drops_h(stem: str) -> bool:
    return final(stem[-1]) == "ㅎ" and not stem.endswith(rulebook.stems("regular-h"))
