"""Masks secrets in text before it is stored or shown. `kinds.txt` says what one looks like.

Indexing passes every command through here, so each word is examined once, and a pattern only where its clue stands.
"""

from __future__ import annotations

import os
import re
from functools import cache

from sprag import datafile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MASK = "***"
EDITION = 2  # raise it when more is masked than before, and what is stored is masked again
KINDS = os.path.join(os.path.dirname(__file__), "kinds.txt")

_SHORTEST_ECHO = 6
_LOOK_BACK = 200
_NEAR = 80
_SHORTEST_RANDOM = 8
_SUSPECT_ALONE = 12  # a shorter random word is a secret only near talk of credentials
_SHORTEST_BRANDED = 16
_MOST_WORDS = 120_000  # about 12 MB; eight real histories together have 51,000
_DIGITS = frozenset("0123456789")
# For `bytes.translate`, which is many times faster than a regular expression.
_ONLY_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_-" else 32 for byte in range(256))
_ONLY_ALPHANUMERIC = bytes(byte if bytes([byte]).isalnum() else 32 for byte in range(256))
_ONLY_ASCII = bytes(range(128)) + b" " * 128


def mask(text: str, *also: str) -> str:
    """Text without its secrets. A value found once is masked wherever it recurs, and so are the values in `also`."""
    return replace(text, [*find(text), *also])


def find(text: str) -> list[str]:
    """The secret values in a text. Pass a command's to `mask` for its output, which may echo them bare."""
    found = _located(text)
    return [value for _, value in found] if found else []


def replace(text: str, values: list[str]) -> str:
    values = sorted(set(values), key=len, reverse=True)
    for value in values:
        if len(value) >= _SHORTEST_ECHO:
            text = text.replace(value, MASK)
    if values and len(values[-1]) < _SHORTEST_ECHO:
        # A short value could be an ordinary word elsewhere, so it is masked only where it is assigned.
        for start, value in sorted(set(_located(text)), reverse=True):
            if text.startswith(value, start):
                text = text[:start] + MASK + text[start + len(value) :]
    return text


def is_distinctive(value: str) -> bool:
    """Whether a secret is unlikely to be an ordinary word or path as well, so that it can be masked everywhere."""
    if len(value) < _SHORTEST_ECHO or value.startswith(("/", "./", "~", "$")) or "(" in value or value.isdigit():
        return False
    return any(char.isdigit() for char in value) or (len(value) >= 12 and "." not in value)


def _located(text: str) -> list[tuple[int, str]]:
    words = text.encode("utf-8", "replace").translate(_ONLY_WORDS).split()
    clues = set(filter(None, map(_clues.__getitem__, words)))
    if "://" in text:
        clues.add(("://",))
    if not clues:
        return []
    found: list[tuple[int, str]] = []
    lowered = text.replace("İ", "I").lower()  # İ grows when lowered, which would shift every position
    for clue in sorted(set().union(*clues)):
        found += _SEARCHES[clue](text) if clue in _SEARCHES else _at_clue(clue, text, lowered)
    return found


class _Clues(dict[bytes, tuple[str, ...]]):
    """The clues that each word holds. Transcripts use the same words again and again."""

    def __missing__(self, word: bytes) -> tuple[str, ...]:
        if len(self) > _MOST_WORDS:
            self.clear()
        if not word.strip(b"0123456789abcdef-"):  # numbers, commits and uuids are many of the new words
            return self.setdefault(word, ())
        anywhere, alone = _all_clues()
        lowered = word.lower()
        clues = anywhere.findall(lowered.decode())
        if not alone.isdisjoint(parts := lowered.translate(_ONLY_ALPHANUMERIC).split()):
            clues += [part.decode() for part in parts if part in alone]
        if len(word) >= _SHORTEST_BRANDED or (len(word) >= _SHORTEST_RANDOM and word != lowered and not word.isalpha()):
            for part in word.translate(_ONLY_ASCII).decode().split():
                if _is_random(part):
                    clues.append("RANDOM")
                if len(part) >= _SHORTEST_BRANDED and _pattern("branded").match(part):
                    clues.append("BRANDED")
        return self.setdefault(word, tuple(clues))


_clues = _Clues()


def _at_clue(clue: str, text: str, lowered: str) -> Iterator[tuple[int, str]]:
    kinds, position = _kinds_for(clue), lowered.find(clue)
    while position >= 0:
        onward = position + 1
        for pattern, kind in kinds:
            match = pattern.match(text, position)
            if match and "before" in kind:
                before = _pattern(kind.name, "before").search(text, max(0, position - _LOOK_BACK), position)
                match = before if not before or before.re.groups else match
            if match and (value := _secret_in(match)) and ("value" not in kind or _is_mixed(value)):
                yield text.index(value, match.start("secret")), value
                onward = max(onward, match.end() - _LOOK_BACK)  # else a value full of clues takes quadratic time
        position = lowered.find(clue, onward)


def _branded_tokens(text: str) -> Iterator[tuple[int, str]]:
    return ((match.start("secret"), match["secret"]) for match in _pattern("branded").finditer(text))


def _random_words(text: str) -> Iterator[tuple[int, str]]:
    """Whatever the syntax, a random word is a secret, unless the text says that it is something else."""
    for match in _pattern("random").finditer(text):
        start, end = match.span()
        if any(map(_is_random, _pattern("unbroken").findall(match[0]))):
            near = max(0, start - _NEAR)
            is_suspect = end - start >= _SUSPECT_ALONE or _pattern("credential-word").search(text, near, end + _NEAR)
            if is_suspect and not _pattern("other-label").search(text, near, start):
                yield start, match[0]


_SEARCHES = {"BRANDED": _branded_tokens, "RANDOM": _random_words}


def _is_random(value: str) -> bool:
    """Letters of both cases and digits, in short pieces that do not make words."""
    if value.islower() or value.isupper() or _DIGITS.isdisjoint(value):
        return False
    return len(value) < 3.1 * len(_pattern("piece").findall(value)) and _share_in_words(value) < 0.55


def _is_mixed(value: str) -> bool:
    """Letters and digits, as in `Winter2026`, but no name of several words such as `base64Input` or `gpt-4-turbo`."""
    if _DIGITS.isdisjoint(value):  # one in 30 random keys of 20 characters has no digit
        has_both_cases = value.isalpha() and not value.islower() and not value.isupper()
        return has_both_cases and len(value) >= _SUSPECT_ALONE and _share_in_words(value) < 0.45
    if not any(map(str.isalpha, value)) or _pattern("figure").match(value):
        return False
    if any(mark in value for mark in "!@#$%^*") or _is_random(value):
        return True
    if any(mark in value for mark in "_-./"):
        return _share_in_words(value) < 0.35
    return len(_pattern("syllables").findall(value)) < 2 or _share_in_words(value) < 0.75


def _share_in_words(value: str) -> float:
    return sum(map(len, _pattern("syllables").findall(value))) / len(value)


def _secret_in(match: re.Match[str]) -> str:
    raw = match["secret"]
    value = raw.strip("\"'`").rstrip("\\,")
    is_reference = _pattern("reference").match(value) and not raw.startswith("'$")
    if is_reference or _pattern("code").match(raw.rstrip(",")):
        return ""
    lead = match[0][: match.start("secret") - match.start()]
    if lead.endswith("= ") and _pattern("indexed").match(raw):  # `token := parts[i]`
        return ""
    if lead == "PASS: " and match.string[match.start() - 1 : match.start()] != "_":  # a test runner's verdict
        return ""
    # "Unexpected token: expected …" is prose, not an assignment.
    in_prose = lead.endswith(": ") and lead[-3] not in "\"'" and raw[0] not in "\"'"
    if in_prose and not any(name in lead.lower() for name in ("password", "authorization", "cookie", "key")):
        return value if len(value) >= _SHORTEST_ECHO and any(char.isdigit() for char in value) else ""
    return value


@cache
def _sections() -> dict[str, datafile.Section]:
    return {section.name: section for section in datafile.read(KINDS)}


@cache
def _pattern(name: str, key: str = "find") -> re.Pattern[str]:
    return re.compile(datafile.expression(_sections(), name, key))


@cache
def _all_clues() -> tuple[re.Pattern[str], set[bytes]]:
    """A pattern for those that count inside a word, and the whole words."""
    clues, words = ({clue for kind in _sections().values() for clue in kind.words(key)} for key in ("clues", "words"))
    ending = datafile.expression(_sections(), "everyday-ending")
    return re.compile(f"(?:{'|'.join(sorted(clues))})(?!{ending})"), set(map(str.encode, words))


@cache
def _kinds_for(clue: str) -> list[tuple[re.Pattern[str], datafile.Section]]:
    kinds = (kind for kind in _sections().values() if clue in kind.words("clues") + kind.words("words"))
    return [(_pattern(kind.name), kind) for kind in kinds]
