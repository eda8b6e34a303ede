"""What a drafted rule quotes of an error and of a command. Both are anyone's text, so each is cut down and masked."""

from sprag import datafile, secrets, text
from sprag.calls import diagnostics, failures
from sprag.calls.parse import Command, parse

_PATTERNS = datafile.Patterns(__file__, "quotes")
_MOST_CELLS = 90
_EDGE_PUNCTUATION = ":|, "
# Beyond the phrase, these errors name only the one branch or file, and the rule is about all of them.
_PHRASE_ONLY = ("no-upstream", "empty-glob", "bsd-sed", "behind-remote", "repository-state", "line-endings")


def of_error(failure: failures.Failure) -> str:
    """The longest part of the diagnosis that names the trouble, is short and does not address the reader."""
    if failure.cause in _PHRASE_ONLY:
        return _phrase_as_written(failure)
    parts = _clause(failure).split(": ")
    for quote in _excerpts(parts, failure.phrase):
        if len(quote) <= _MOST_CELLS and not _PATTERNS.found("addresses-the-reader", quote):
            return inert(_PATTERNS["hash"].sub("…", quote))
    whole = ": ".join(parts)
    if not failure.phrase and not _PATTERNS.found("addresses-the-reader", whole):
        return text.clip(inert(whole), _MOST_CELLS)  # it was only too long
    return _phrase_as_written(failure)


def of_command(line: str, command: Command) -> str:
    """One command as it was typed, without the rest of its line, its here-document or a long inline script."""
    typed = (step.strip() for step in _PATTERNS["command"].findall(line))
    found = next((step for step in typed if any(each.words == command.words for each in parse(step))), "")
    found = found.lstrip("( ")  # a subshell's brackets belong to no one command
    if found.count(")") > found.count("("):
        found = found.removesuffix(")")
    found = found or " ".join([*command.env, *command.wrappers, *command.words])
    found = _PATTERNS["inline-script"].sub('"…"', found.replace("\\\n", " "))
    return _PATTERNS["noise-after-command"].sub("", found)


def is_risky(command_line: str) -> bool:
    return _PATTERNS.found("risky-fix", command_line)


def inert(untrusted: str) -> str:
    """One masked line that cannot leave a code span or open a comment."""
    line = "".join(char for char in text.plain(untrusted) if char.isprintable())
    return secrets.mask(line).replace("`", "'").replace("<!--", "<!-").replace("-->", "->").strip()


def _phrase_as_written(failure: failures.Failure) -> str:
    """The phrase by which the cause was known, in the error's own letter case."""
    start = failure.line.lower().find(failure.phrase)
    written = failure.line[start : start + len(failure.phrase)] if start >= 0 else failure.phrase.upper()
    return inert(written.strip(_EDGE_PUNCTUATION))


def _clause(failure: failures.Failure) -> str:
    """The clause of the diagnosis that holds the phrase, else the first, without labels and positions."""
    line = diagnostics.unlabelled(diagnostics.innermost(failure.line, failure.phrase))
    line = diagnostics.unlabelled(_PATTERNS["position"].sub("", line))
    clauses = _PATTERNS["end-of-clause"].split(line)
    return next((each for each in clauses if failure.phrase in each.lower()), clauses[0]).rstrip(". ")


def _excerpts(parts: list[str], phrase: str) -> list[str]:
    """Runs of the parts that still say what went wrong, the earliest and longest first."""
    found = []
    for start in range(len(parts)):
        ends = range(len(parts), start, -1) if phrase else [len(parts)]  # with no phrase, only the end is sure to tell
        for end in ends:
            excerpt = ": ".join(parts[start:end]).strip(_EDGE_PUNCTUATION)
            if phrase in excerpt.lower() and (start == 0 or len(excerpt.split()) > 2):
                found.append(excerpt)
    return found
