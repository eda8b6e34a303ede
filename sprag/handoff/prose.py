"""Picks passages out of a session's prose. It quotes, and never rewords."""

from sprag import text
from sprag.datafile import Patterns
from sprag.harness import consent

WORDS = Patterns(__file__, "prose")
_TYPED = 1200  # characters; the middle of a longer request was pasted
_SENTENCE = 300


def says_something(request: str) -> bool:
    """False for "yes", "commit and push" or "2", which mean nothing without what came before."""
    return text.width(request[:80]) > (60 if consent.agrees(request) else 24)


def starts_other_work(request: str, answer: str) -> bool:
    """Whether a short request follows a finished answer, and is neither a yes nor a reply to its question."""
    return bool(answer) and not consent.agrees(request) and not question(answer)


def constraints(request: str) -> list[str]:
    typed = request if len(request) <= _TYPED else request.partition("\n")[0][:_TYPED]
    sentences = (each.strip(" -*") for each in WORDS["sentence-end"].split(WORDS["pasted"].sub("", typed)))
    return [each for each in sentences if len(each) < _SENTENCE and "?" not in each and WORDS.found("constraint", each)]


def question(answer: str) -> str:
    """The sentences at the end of an answer from its last question on, if it ends near one."""
    sentences = WORDS["sentence-end"].split(answer.strip()[-_TYPED:])[-3:]
    asking = [at for at, each in enumerate(sentences) if each.rstrip("*_ ").endswith("?")]
    return " ".join(sentences[asking[0] :]) if asking else ""


def open_steps(answer: str) -> list[str]:
    """The boxes that are not ticked, and the items under a heading such as "Next steps"."""
    found, under_heading = [], False
    for line in filter(str.strip, answer.split("\n")):
        if item := WORDS["list-item"].match(line):
            found += [item[1]] if under_heading or "[ ]" in line[:10] else []
        elif not line.startswith(" "):
            under_heading = WORDS.found("open-heading", line[:200])
    return found


def sections(summary: str) -> dict[str, str]:
    """A compaction's summary by the last word of each heading: Request, Tasks, Work, Step."""
    body, *parts = WORDS["summary-heading"].split(WORDS["summary-frame"].sub("", summary))
    return {"Request": body.strip(), **{name.split()[-1]: part.strip() for name, part in zip(parts[::2], parts[1::2])}}
