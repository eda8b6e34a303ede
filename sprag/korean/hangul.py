"""Syllables as their letters. A syllable is 0xAC00 + (initial * 21 + vowel) * 28 + final."""

_FIRST = 0xAC00
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = ("", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")
LONGEST_WORD = 24  # bounds every look-around, so that time stays linear in text with no spaces


def is_syllable(char: str) -> bool:
    return "가" <= char <= "힣"


def final(char: str) -> str:
    """The closing consonant; empty for an open syllable or anything else."""
    return _FINALS[(ord(char) - _FIRST) % 28] if is_syllable(char) else ""


def vowel(char: str) -> str:
    return _VOWELS[(ord(char) - _FIRST) // 28 % 21] if is_syllable(char) else ""


def with_final(word: str, consonant: str) -> str:
    """The word with its last syllable closed by `consonant`, or left open by an empty one."""
    code = ord(word[-1])
    return word[:-1] + chr(code - (code - _FIRST) % 28 + _FINALS.index(consonant))


def with_vowel(word: str, letter: str) -> str:
    return word[:-1] + chr(ord(word[-1]) + 28 * (_VOWELS.index(letter) - _VOWELS.index(vowel(word[-1]))))


def word_start(text: str, position: int) -> int:
    """Where the syllables that end at `position` begin."""
    limit = max(0, position - LONGEST_WORD)
    while position > limit and "가" <= text[position - 1] <= "힣":
        position -= 1
    return position


def word_end(text: str, position: int) -> int:
    limit = min(len(text), position + LONGEST_WORD)
    while position < limit and "가" <= text[position] <= "힣":
        position += 1
    return position
