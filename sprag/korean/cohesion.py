"""Cohesion: how the sentences of one paragraph hang together."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby

from sprag.korean import conjugation, rulebook
from sprag.korean.finding import ADVICE, COHESION, ERROR, Finding
from sprag.korean.hangul import LONGEST_WORD, final, word_start
from sprag.korean.markup import ITEM

_SENTENCE_END = re.compile(r"[.!?…][)\]]? ")
_POSSESSIVES = re.compile(r"의(?: [^\s,.]{1,24}의){2,}(?= )")
_POLITE, _PLAIN = "polite", "plain"
_RUN = 3


class _Sentence:
    __slots__ = ("last_start", "last_word", "level", "opener", "start")

    def __init__(self, text: str, start: int) -> None:
        body = text.lstrip(" (")
        self.start = start + len(text) - len(body)
        words = body[:LONGEST_WORD].replace(",", " ").split(" ", 3)
        openings = (" ".join(words[:3]), " ".join(words[:2]), words[0])
        self.opener = next((opening for opening in openings if opening in _openers()), "")
        if text.rstrip(" .").endswith(")") and (aside := text.rfind("(")) > self.start - start:
            text = text[:aside]  # 실행합니다(1초 걸린다).
        end = len(text.rstrip(" .!?…:)]"))
        first = word_start(text, end)
        self.last_start, self.last_word = start + first, text[first:end]
        self.level = _speech_level(self.last_word, question="?" in text[end:])


def find(prose: str) -> Iterator[Finding]:
    """The rules that compare sentences, in running text only: lists, tables and headings repeat on purpose."""
    lead = 0  # polite sentences less plain ones, in the whole document
    mixed = []
    start = 0
    for block in prose.split("\n"):
        if not block.isascii() and ITEM not in block:
            sentences = _sentences(block, start)
            levels = [sentence.level for sentence in sentences]
            lead += levels.count(_POLITE) - levels.count(_PLAIN)
            if _POLITE in levels and _PLAIN in levels:
                mixed.append([sentence for sentence in sentences if sentence.level])
            if len(sentences) > 1:
                yield from _repetitions(sentences)
            yield from _possessive_chains(block, start)
        start += len(block) + 1
    for sentences in mixed:
        yield from _level_changes(sentences, lead)


def stacked_connectives(prose: str) -> Iterator[Finding]:
    meanings, pattern = _connectives()
    traps = rulebook.section("cohesion", "traps")
    previous = None
    for second in pattern.finditer(prose):
        first, previous = previous, second
        if not first or second.start() - first.end() > 2 or prose[first.end() : second.start()] not in (" ", ", "):
            continue
        (meaning, first_is_plain), (other, second_is_plain) = meanings[first[0]], meanings[second[0]]
        if meaning != other or word_start(prose, first.start()) != first.start():
            continue
        before = prose[max(0, first.start() - 3) : first.start()].rstrip(" ")
        opens_sentence = not before or before[-1] in f".!?…:(\n{ITEM}"
        if first[0] in traps.words("only-when-first") and not opens_sentence:
            continue
        after = prose[second.end() : second.end() + LONGEST_WORD].partition("\n")[0].lstrip(", ")
        listed = prose[first.end()] == ","
        if not after or (listed and pattern.match(after)) or after.startswith(tuple(traps.phrases("not-before"))):
            continue  # a list of connectives, not a use of them
        certain = first_is_plain and second_is_plain and not listed
        level = ERROR if certain else ADVICE
        yield Finding(COHESION, "stacked-connectives", level, first.start(), second.end(), second[0], exact=certain)


@cache
def _connectives() -> tuple[dict[str, tuple[str, bool]], re.Pattern[str]]:
    """Each connective -> its meaning and whether it has no other; and a pattern for them all."""
    meanings = {
        phrase: (section.name, key == "same")
        for section in rulebook.sections("cohesion")
        for key in ("same", "near")
        for phrase in section.phrases(key)
    }
    return meanings, re.compile(f"(?:{'|'.join(sorted(meanings, key=len, reverse=True))})(?=[ ,])")


@cache
def _openers() -> dict[str, tuple[str, str, int]]:
    """Each opening word -> what it counts as, its rule, and how many in a row are too many."""
    openers = {}
    for section in rulebook.sections("cohesion"):
        for phrase in (*section.phrases("same"), *section.phrases("near"), *section.phrases("others")):
            openers[phrase] = (phrase, "repeated-connective", int(section.get("in-a-row", _RUN)))
    for name in (pointing := rulebook.section("cohesion", "demonstratives")):
        openers.update(dict.fromkeys(pointing.phrases(name), (name, "repeated-demonstrative", _RUN)))
    return openers


def _sentences(block: str, offset: int) -> list[_Sentence]:
    starts = [0, *(match.end() for match in _SENTENCE_END.finditer(block))]
    pieces = ((start, block[start:end]) for start, end in zip(starts, [*starts[1:], len(block)]))
    return [_Sentence(text, offset + start) for start, text in pieces if not text.isascii()]


def _speech_level(word: str, question: bool) -> str:
    """합니다, 봅시다, 하세요 and 해요 are one level. A plain question is at home in both."""
    if word.endswith(("니다", "니까", "시다", "시오")) and final(word[-3:-2]) == "ㅂ":
        return _POLITE
    if word.endswith(("요", "죠")):
        return "" if word in rulebook.words("not-a-predicate") else _POLITE
    if word.endswith("다") and not question and not word.endswith(("마다", "보다")):
        return "" if word in rulebook.words("not-a-predicate") else _PLAIN
    return ""


def _runs(sentences: list[_Sentence], key: Callable[[_Sentence], str]) -> Iterator[tuple[_Sentence, int]]:
    """The last sentence and the length of each run that shares a key."""
    for shared, group in groupby(sentences, key):
        if shared and len(run := list(group)) > 1:
            yield run[-1], len(run)


def _repetitions(sentences: list[_Sentence]) -> Iterator[Finding]:
    openers = _openers()
    for last, count in _runs(sentences, lambda sentence: sentence.opener and openers[sentence.opener][0]):
        _, rule, too_many = openers[last.opener]
        if count >= too_many:
            yield _repetition(rule, last.start, last.opener, count)
    for last, count in _runs(sentences, lambda sentence: sentence.level and sentence.last_word):
        if count >= _RUN and _is_content_verb(last.last_word):
            yield _repetition("repeated-verb", last.last_start, last.last_word, count)


def _repetition(rule: str, start: int, word: str, count: int) -> Finding:
    finding = Finding(COHESION, rule, ADVICE, start, start + len(word))
    finding.count = count
    return finding


def _is_content_verb(word: str) -> bool:
    if word.endswith(("이에요", "예요", "이었다", "이었습니다", "이죠")):
        return False
    if conjugation.is_copula((conjugation.plain(word) or word).removesuffix("다")):
        return False
    return not any(
        word.startswith(stem[:-1])
        and word[len(stem) - 1 : len(stem)] in conjugation.spellings(stem)
        and word[len(stem) :] in rulebook.words("sentence-endings")
        for stem in rulebook.stems("helping-verbs")
    )


def _level_changes(sentences: list[_Sentence], document_lead: int) -> Iterator[Finding]:
    """The paragraph's majority decides, then the document's, then the paragraph's first sentence."""
    lead = sum(1 if sentence.level == _POLITE else -1 for sentence in sentences) or document_lead
    usual = sentences[0].level if not lead else _POLITE if lead > 0 else _PLAIN
    formal = any(sentence.level == _POLITE and sentence.last_word.endswith("니다") for sentence in sentences)
    for sentence in sentences:
        if sentence.level != usual:
            word = sentence.last_word
            fix = conjugation.plain(word) if usual == _PLAIN else conjugation.polite(word) if formal else None
            yield Finding(COHESION, "speech-level", ADVICE, sentence.last_start, sentence.last_start + len(word), fix)


def _possessive_chains(block: str, offset: int) -> Iterator[Finding]:
    for match in _POSSESSIVES.finditer(block):
        lead_in = block[max(0, match.start() - LONGEST_WORD) : match.start()].rpartition(" ")[2]
        position = offset + match.start() - len(lead_in)
        for possessive, group in groupby((lead_in + match[0]).split(" "), _is_possessive):
            words = list(group)
            length = len(" ".join(words))
            if possessive and len(words) >= _RUN:
                yield Finding(COHESION, "possessive-chain", ADVICE, position, position + length)
            position += length + 1


def _is_possessive(word: str) -> bool:
    nouns = rulebook.words("ends-in-ui")
    noun = word[word_start(word, len(word)) :]
    return len(word) > 1 and noun not in nouns and not (len(noun) > 3 and noun[-2:] in ("주의", "회의", "논의"))
