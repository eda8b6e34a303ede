"""Whether a text is in a language whose wording the checks know: English or Korean."""

import re

from sprag.datafile import Patterns

_WORDS = Patterns(__file__, "language")
_SAMPLE = 1500
_SENTENCE = 6  # words; so many without an English one are not English


def is_readable(text: str) -> bool:
    prose = _WORDS["not-prose"].sub(" ", text[:_SAMPLE]).lower()
    known, other = len(_WORDS["known"].findall(prose)), len(_WORDS["other"].findall(prose))
    return known >= other if known or other else len(re.findall("[a-z]{2,}", prose)) < _SENTENCE
