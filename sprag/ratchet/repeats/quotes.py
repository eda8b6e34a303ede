"""What a drafted rule quotes of an error and of a command. Both are anyone's text, so each is cut down and masked."""

from __future__ import annotations

from sprag import datafile, secrets, text
from sprag.calls import diagnostics, failures
from sprag.calls.parse import Command, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

_PATTERNS = datafile.Patterns(__file__, "quotes")
_MOST_CELLS = 90
_SPAN_CELLS = 200
_ADVICE_CHARS = 240
_EDGE_PUNCTUATION = ":|, "
# Beyond the phrase, these errors name only the one branch or file, and the rule is about all of them.
_PHRASE_ONLY = ("no-upstream", "behind-remote", "repository-state", "line-endings")


def span(untrusted: str) -> str:
    return f"`{text.clip(inert(untrusted), _SPAN_CELLS)}`"


def folder(path: str) -> str:
    """Of the project."""
    return span(f"{path}/") if path.strip(".") else "the repository root"


def listed(words: Sequence[str], conjunction: str) -> str:
    *others, last = map(span, words)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def of_error(failure: failures.Failure, others: Sequence[str]) -> str:
    """The longest part of the diagnosis that names the trouble, is short and does not address the reader.

    Words that the `others`, of the same cause, do not share are left out.
    """
    if failure.cause in _PHRASE_ONLY:
        return _phrase_as_written(failure)
    parts = _shared(_clause(failure.line, failure.phrase), others).split(": ")
    for quote in _excerpts(parts, failure.phrase):
        if len(quote) <= _MOST_CELLS and not _PATTERNS.found("addresses-the-reader", quote):
            return _PATTERNS["hash"].sub("…", quote)
    whole = ": ".join(parts)
    if not failure.phrase and not _PATTERNS.found("addresses-the-reader", whole):
        return text.clip(whole, _MOST_CELLS)  # it was only too long
    return _phrase_as_written(failure)


def of_message(line: str, others: Sequence[str]) -> str:
    """Likewise, of a tool's refusal."""
    return of_error(failures.Failure(failures.MISTAKE, line=line), others)


def of_advice(messages: Sequence[str], is_own: bool = False) -> str:
    """The sentences in which a message, each time, says what is expected. Nothing that could be harmful.

    The host's and a policy's message `is_own`: it may well name what is dangerous. Any other is dropped whole if it
    could have other aims.
    """
    unfit = ("not-in-advice", "way-round" if is_own else "not-from-a-tool")
    if not is_own and (is_risky(messages[0]) or any(_PATTERNS.found(name, messages[0]) for name in unfit)):
        return ""
    sentences = (each.strip(" *#") for each in _PATTERNS["end-of-sentence"].split(messages[0]) if each[:2] != "- ")
    usual = (each for each in sentences if 2 * sum(each in message for message in messages) > len(messages))
    whole = (each for each in usual if len(each) < _ADVICE_CHARS and each.count(" ") > 1 and not each.endswith(":"))
    telling = (each for each in whole if _PATTERNS.found("says-what-to-do", each))
    fit = [each.rstrip(".!") for each in telling if not any(_PATTERNS.found(name, each) for name in unfit)]
    both = ". ".join(fit[:2])
    return inert(both if len(both) < _ADVICE_CHARS else fit[0]).replace('"', "'")


def advised_command(error: str) -> str:
    """A plain command that the error tells its reader to run."""
    found = _PATTERNS["advised-command"].search(error)
    return found[1] if found and not is_risky(found[1]) else ""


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


def generalised(typed: str, particulars: Collection[str]) -> str:
    """A command with `…` for each run of those arguments."""
    words: list[str] = []
    for word in _PATTERNS["word"].findall(typed):
        word = "…" if words and word.replace('"', "").replace("'", "") in particulars else word
        if word != "…" or words[-1:] != ["…"]:
            words.append(word)
    return " ".join(words)


def without_files(typed: str) -> str:
    files = [word.strip("\"'") for word in typed.split() if diagnostics.is_file(word.strip("\"'")) and word[0] != "-"]
    return generalised(typed, files)


def is_risky(command_line: str) -> bool:
    """Whether it forces, skips a check, raises rights or destroys."""
    return bool(_risks(parse(command_line)))


def adds_risk(commands: Sequence[Command], failed: Sequence[Command]) -> bool:
    """Likewise, but for the destruction that the failed commands themselves set out to do."""
    return bool(_risks(commands) - {risk for risk in _risks(failed) if risk.startswith("destroys")})


def impersonal(said: str) -> str:
    """Without the home folder's name, or a path that only one machine has."""
    return _PATTERNS["personal-path"].sub("…", _PATTERNS["home"].sub("$HOME", said))


def inert(untrusted: str) -> str:
    """One masked line that cannot leave a code span or open a comment."""
    line = "".join(char for char in text.plain(untrusted) if char.isprintable())
    return secrets.mask(line).replace("`", "'").replace("<!--", "<!-").replace("-->", "->").strip()


def _phrase_as_written(failure: failures.Failure) -> str:
    """The phrase by which the cause was known, in the error's own letter case."""
    start = failure.line.lower().find(failure.phrase)
    written = failure.line[start : start + len(failure.phrase)] if start >= 0 else failure.phrase.upper()
    return inert(written.strip(_EDGE_PUNCTUATION))


def _risks(commands: Sequence[Command]) -> set[str]:
    from sprag.calls import destructive

    found = {f"destroys {danger.kind}" for danger in destructive.find(commands)}
    for command in commands:
        line = " ".join([*command.env, *command.wrappers, *(word for word in command.words if " " not in word)])
        if _PATTERNS.found("forces-or-skips", line):
            found.add("forces")
        if _PATTERNS.found("destroys", line):
            found.add(f"destroys {command.program}")
    return found


def _clause(diagnosis: str, phrase: str) -> str:
    """The clause that holds the phrase, else the first, without labels and positions."""
    line = diagnostics.unlabelled(diagnostics.innermost(diagnosis, phrase))
    line = diagnostics.unlabelled(_PATTERNS["position"].sub("", line))
    clauses = _PATTERNS["end-of-clause"].split(_PATTERNS["emblem"].sub("", line))
    return next((each for each in clauses if phrase in each.lower()), clauses[0]).rstrip(". ")


def _shared(clause: str, others: Sequence[str]) -> str:
    rare = {word for word in clause.split() if 2 * sum(word.strip(".,:") in other for other in others) <= len(others)}
    words = ["…" + ":" * word.endswith(":") if word in rare else word for word in clause.split()]
    words = words[words[:1] == ["…:"] :]
    if 2 * len(rare) > len(words):
        return clause  # the others are worded differently
    return " ".join(word for word, before in zip(words, ["", *words]) if word != "…" or before != "…")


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
