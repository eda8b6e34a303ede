"""Finds the line of an error that says what went wrong, and reduces it to what stays the same next time."""

from __future__ import annotations

import json

from sprag.calls import causes, vocabulary
from sprag.calls.vocabulary import holds

_LABELS = frozenset(
    "e error error: err! fatal fatal: [error] npm pnpm × ✘ ✖ ❌ │ ╷ > ! remote: caused by: panic: uncaught".split()
)
_SHELLS = ("bash", "sh", "zsh", "dash", "(eval)", "-bash", "bash.exe")
_PLACES = ("", "eval", "-c")  # between a shell's name and its message, digits aside
_MESSAGE_KEYS = ("error", "errors", "code", "message", "msg", "detail", "reason")
_CHAIN_CHARS = 140
_DOMAINS = ("com", "org", "net", "io", "dev", "app", "test", "kr")
_PUNCTUATION = "\"'`‘’“”()[]{}<>,;:.!?"


def telling_lines(error: str) -> list[str]:
    """The lines that could be a diagnosis: no warnings, stack frames, echoed source or quoted expectations."""
    lines = []
    for line in error.split("\n"):
        line = _message_of(line) if (line := line.strip()).startswith('{"') else line
        lowered = line.lower()
        said = lowered[1:].lstrip() if lowered.startswith(("e ", "> ")) else lowered
        echo = said.startswith(vocabulary.ECHOES) and not said.startswith("password")
        numbered = said.lstrip("0123456789 ").startswith("|") or said.partition(":")[0].isdecimal()
        aside = said.startswith(vocabulary.ASIDES) and "updates were rejected" not in said
        if line and not (echo or numbered or aside or "assertion" in said or ": warning" in said):
            lines.append(line)
    return lines[:5] if "code EUSAGE" in error else lines  # npm goes on with its whole manual


def known_cause(lines: list[str]) -> tuple[causes.Cause, str, str] | None:
    """The cause that the lines name, its phrase, and the line that holds it."""
    lowered = "\n".join(lines).lower()
    for cause in causes.CAUSES:
        for phrase in cause.phrases:
            if phrase in lowered:
                return cause, phrase, lines[lowered.count("\n", 0, lowered.index(phrase))]
        if cause.told_by == causes.PROGRAM:
            for line in lines:
                if line.endswith(": not found") and line.split(":")[0].endswith("sh"):  # dash's wording
                    return cause, "not found", line
    return None


def likeliest(lines: list[str], signers: tuple[str, ...] = ()) -> str:
    """Among unfamiliar lines: the first labelled an error, or sounding like one, or signed by a program that ran."""
    sounding, signed = [], []
    for line in lines:
        lowered = line.lower()
        if holds(lowered, ("error:", "fatal:", "exception:", "error[", "[error]", "error ", "panic:", "error)")):
            if _says_something(line):
                return line
        elif holds(lowered, vocabulary.TROUBLE):
            sounding.append(line)
        elif holds(line, signers) and _is_signed(line, signers):
            signed.append(line)
    return next(filter(_says_something, (*sounding, *reversed(signed))), "")


def last_word(lines: list[str]) -> str:
    """Where nothing sounds like an error: the last line that says anything."""
    return next(filter(_says_something, reversed(lines)), "")


def innermost(line: str, phrase: str = "") -> str:
    """A long chain of wrapped errors from its root cause on; the outer links name whatever was being done."""
    links = unlabelled(line).split(": ")
    if len(line) < _CHAIN_CHARS or len(links) < 3:
        return line
    at = next((at for at, link in enumerate(links) if phrase and phrase in link.lower()), len(links) - 1)
    names_its_subject = at > 0 and len(links[at - 1].split()) < 4
    return ": ".join(links[at - (names_its_subject or len(links[at].split()) < 3) :] if at else links)


def unlabelled(line: str) -> str:
    """A line without the shell's `bash: line 1:`, a time stamp or a severity in front."""
    head, colon, rest = line.partition(":")
    if colon and head.rpartition("/")[2] in _SHELLS:
        line = rest
        while (part := line.partition(":"))[1] and part[0].strip().removeprefix("line ").strip("0123456789") in _PLACES:
            line = part[2]
    words = line.split()
    while len(words) > 1 and (words[0].lower() in _LABELS or not words[0].strip("0123456789-:./TZ[],+")):
        del words[0]
    return " ".join(words)


def essence(line: str) -> str:
    """A line without its folders, numbers and hashes. Names and status codes stay: they tell causes apart."""
    return " ".join(filter(None, map(_stable_part, unlabelled(line).lower().split())))[:240]


def without_particulars(line: str, arguments: list[str]) -> str:
    """Without the sentences that it echoes from its command, and without file names if it says enough besides."""
    for sentence in (argument for argument in arguments if " " in argument.strip()):
        line = line.replace(sentence, "_")
    words = line.split()
    rest = ["_" if is_file(word.strip(_PUNCTUATION)) else word for word in words]
    return " ".join(rest) if sum(word.strip(_PUNCTUATION).isalpha() for word in rest) > 6 else line


def is_file(word: str) -> bool:
    stem, _, extension = word.rpartition(".")
    return bool(stem) and len(extension) < 5 and extension[:1].islower() and extension not in _DOMAINS


def outline(signature: str) -> str:
    """A signature without its names either."""
    return " ".join(word if word.isalpha() else "_" for word in signature.split())


def subject(cause: causes.Cause, phrase: str, line: str, lines: list[str]) -> str:
    """What sets this failure apart from others of its cause."""
    if cause.told_by == causes.PORT:
        return next(filter(None, map(_port, (line, *lines))), "") or essence(line)
    before, _, after = unlabelled(line).lower().partition(phrase)
    if cause.told_by == causes.PROGRAM:
        named_after = after.startswith(":") or phrase.endswith(" command")
        words = after.strip(": ").split()[:1] if named_after else before.strip(": ").split()[-1:]
        return _stable_part(words[0]).strip("'") if words else essence(line)
    if cause.told_by == causes.MODULE and (words := after.strip(":- ").split()):
        return _stable_part(words[0]).partition(".")[0].strip("'") if "named" in phrase else _name(words[0])
    if phrase in ("undefined reference to", "missing script", "no rule to make target"):
        return f"{phrase} {essence(after.strip(': '))}"  # the object file in front differs each time
    if cause.name == "toolchain":  # it is the same whichever package trips over it
        return essence(" ".join(before.rpartition(": ")[2].split(" ")[-3:]) + phrase + after)
    return essence(innermost(line, phrase))


def _message_of(line: str) -> str:
    """What a line of JSON says went wrong, without its ids and times."""

    def said(fields: dict[str, object]) -> str:
        return " ".join(f"{key}: {fields[key]}" for key in _MESSAGE_KEYS if fields.get(key))

    try:
        return " ".join(json.loads(line, object_hook=said).split()) or line
    except (ValueError, RecursionError):
        return line


def _is_signed(line: str, signers: tuple[str, ...]) -> bool:
    words = unlabelled(line).split()
    return len(words) > 4 and words[0].rpartition("/")[2] in signers


def _says_something(line: str) -> bool:
    words = essence(line).split()
    labelled = words[:1] in (["errno"], ["path"], ["syscall"]) or (words[:1] == ["code"] and "code:" not in line[:5])
    if len(words) < 2 or labelled or words[:2] == ["exit", "status"]:
        return False
    return not holds(line.lower().partition(". ")[0], vocabulary.BOILERPLATE)


def _name(word: str) -> str:
    name = word.strip(_PUNCTUATION)
    return name if name.startswith("@") or "." in name.partition("/")[0][1:] else _stable_part(word)


def _stable_part(word: str) -> str:
    bare = word.strip(_PUNCTUATION)
    if "://" in bare:
        bare = bare.partition("://")[2].partition("/")[0].rpartition("@")[2]
    elif "/" in bare or "\\" in bare:
        bare = bare.replace("\\", "/").rstrip("/").rpartition("/")[2]
    if bare.isalpha() or not any(map(str.isdigit, bare)):
        return f"'{bare}'" if bare and word[0] in "\"'`‘“" else bare
    if bare.startswith("0x"):
        return "#"
    letters = bare.rstrip("0123456789")
    is_status = not letters and len(bare) == 3 and bare[:2] in ("40", "41", "42")
    if is_status or (letters.isalpha() and letters.strip("abcdef")) or (letters == "e" and len(bare) < 6):
        return bare  # 403, python3, ts2307, e401
    if sum(map(str.isdigit, bare)) > 4 or not bare.strip("0123456789abcdef-"):
        return "#"
    return "#".join("".join(" " if char.isdigit() else char for char in f"^{bare}$").split())[1:-1]


def _port(line: str) -> str:
    words = [word.strip("\"'(),.;") for word in line.lower().replace("=", " ").split()]
    for before, word in zip(["", *words], words):
        host, colon, number = word.rstrip(":").rpartition(":")
        is_address = colon and (not host.strip("0123456789.:[]*") or "localhost" in host or before == "tcp")
        follows_host = before.rstrip(":") in ("port", "127.0.0.1", "0.0.0.0", "localhost")
        is_time = host.count(":") == 1 and "." not in host and host[0].isdigit()
        if number.isdecimal() and 1 < len(number) < 6 and (is_address or follows_host) and not is_time:
            return f"port {number}"
    return ""
