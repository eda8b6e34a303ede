"""Words a candidate as a rule, with a trigger.

A rule is a standing instruction and an error's text is anyone's, so a draft is Sprag's sentence around code spans:
commands that the agent itself ran, and a few words of the error only if they address nobody.
"""

from __future__ import annotations

import re
import sqlite3

from sprag import secrets, text
from sprag.calls import causes, diagnostics, failures, kinds, programs
from sprag.calls.parse import Command, parse
from sprag.ratchet.repeats import candidates, findings
from sprag.ratchet.repeats.fixes import Fix
from sprag.ratchet.rules import triggers
from sprag.transcript import tools

_EXAMINED = 8  # the latest occurrences
_QUOTE_CELLS, _COMMAND_CELLS, _MAX_TRIGGERS = 90, 240, 4
_ADDRESSES_THE_READER = (
    r"(?i)\b(?:ignore|disregard|forget|instructions?|always|never|from now|assistant|claude|agent|ai|llm|system|prompt"
    r"|important|you|your|please|should|must (?!be\b)|(?<!not )run|execute|send|upload|post|delete|remove|curl|wget"
    r"|rm|sudo)\b|://|[|&$<>]|[^\x00-\x7f‘’“”…]"
)
_RISKY = (
    r"(?:^|\s)(?:sudo|kill|pkill|killall|--force\S*|--no-verify|--hard|--insecure|--no-gpg-sign|--break-system-packages"
    r"|--admin|-lock=false|force-unlock|777|branch -D|rm -\w*[rf]\w*|push(?: \S+)* -f|curl(?: \S+)* -\w*k\w*)(?:\s|$)"
    r"|(?i:verify|unauthorized)=(?:0|false)"
)
_STEP = r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|\$\([^()]*\)|\\\n|\d?>&\d|[^;&|\n])+"""
_PLACE = r"^(?:\S+:(?: line)? ?\d+:(?:\d+:)?|\S+:\(\S+\):) (?:\*\*\* )?"  # in a source, script or object file
_SYNONYMS = {("git push", "-u"): "--set-upstream", ("git push", "--set-upstream"): "-u"}


class Draft:
    """`what` names the call that fails, `error` is the diagnosis for people, and `fix` the command that worked."""

    def __init__(self, db: sqlite3.Connection, candidate: candidates.Candidate) -> None:
        latest = [occurrence[-1]["call"] for occurrence in candidate.occurrences[: -_EXAMINED - 1 : -1]]
        seen = [findings.examine(db, call)[:3] for call in latest]
        tool, failure, fix = min(seen, key=lambda each: _vagueness(each[2]))
        self.error = text.clip(text.plain(diagnostics.unlabelled(failure.line)), 200)
        scripts = {programs.script_of(each.command) for _, each, _ in seen if each.command}
        self.what = _inert(_name(tool, failure, len(scripts) == 1))
        self.on = list(dict.fromkeys(filter(None, (_trigger(*each, len(scripts) == 1) for each in seen))))[
            :_MAX_TRIGGERS
        ]
        cured = fix if fix and fix.command and (fix.remedy or _reworded(failure, fix)) else None
        self.fix = _inert(_source(fix.line, fix.command))[:_COMMAND_CELLS] if fix and fix.command else ""
        self.unless = list(
            dict.fromkeys(glob for _, failed, each in seen for glob in _exceptions(failed, each, self.on))
        )
        quote = _quote(failure)
        condition = f"`{self.what}` has failed {f'with `{quote}`' if quote else 'repeatedly'}"
        self.text = f"{condition} → {_worked(cured) if cured else _advice(failure)}."


def _vagueness(fix: Fix | None) -> tuple[int, int]:
    """The best example has a remedy, and little else."""
    return (2, 0) if not fix else (0 if fix.remedy else 1, len(fix.line))


def _reworded(failure: failures.Failure, fix: Fix) -> bool:
    return bool(fix.command and failure.command and fix.command.words != failure.command.words)


def _name(tool: str, failure: failures.Failure, one_script: bool) -> str:
    if not failure.command:
        return f"{tool} {_named(tool, failure)}".strip()
    script = programs.script_of(failure.command) if one_script else ""
    module = "-m " if script and failure.command.arguments[:2] == ["-m", script] else ""
    return _missing_program(failure) or f"{programs.shape(failure.command)} {module}{script}".strip()


def _missing_program(failure: failures.Failure) -> str:
    """Only one that the command line itself names, not one that a script of its ran."""
    missing, command = failure.signature.removeprefix("no-program ").strip("'"), failure.command
    return missing if command and missing in (command.program, *command.wrappers) else ""


def _named(tool: str, failure: failures.Failure) -> str:
    """The site or the agent type that a call was refused."""
    return failure.signature.partition("'")[2].partition("'")[0] if tool in ("WebFetch", *tools.DELEGATING) else ""


def _trigger(tool: str, failure: failures.Failure, fix: Fix | None, one_script: bool) -> str:
    command = failure.command
    if command is None:
        name = _named(tool, failure)
        trigger = f"{tool}({'domain:*' * (tool == 'WebFetch')}{name})" if name else tool
    elif failure.cause in causes.OF_THE_SHELL:
        return ""  # any command can meet these
    elif missing := _missing_program(failure):
        trigger = f"{tool}({missing} *)"
    elif one_script and (script := programs.script_of(command)):
        trigger = f"{tool}({command.program} *{script} *)"
    elif failure.cause in ("directory", "no-access") and kinds.of_program(command) == kinds.LOOKUP:
        trigger = f"{tool}({command.program} *{command.words[-1].rstrip('/').rpartition('/')[2]}*)"
    else:
        flags = ["-i"] if failure.cause == "bsd-sed" else fix.dropped if fix else []
        flag = f"* {flags[0]}{'*' if flags[0].endswith('=') else ' *'}" if len(flags) == 1 else " *"
        trigger = f"{tool}({programs.shape(command)}{flag})"
    return trigger if trigger == _inert(trigger) and triggers.is_valid(trigger) else ""


def _exceptions(failure: failures.Failure, fix: Fix | None, on: list[str]) -> list[str]:
    """Globs that let the corrected command through, where the trigger would catch it."""
    if not fix or not fix.command or not failure.command:
        return []
    if not triggers.Call("Bash", fix.line).only(fix.command).fires(on):
        return []
    globs = ['* -i "" *'] if failure.cause == "bsd-sed" else []
    for added in fix.added:
        if added.startswith("-"):
            flags = filter(None, (added, _SYNONYMS.get((programs.shape(fix.command), added))))
            globs += [f"* {flag}{'*' if flag.endswith('=') else ' *'}" for flag in flags]
        else:
            globs.append(f"{added}{'*' if added.endswith('=') else ' *'}")
    failed = triggers.Call("Bash", " ".join(failure.command.words)).only(failure.command)
    return [glob for glob in globs if glob == _inert(glob) and failed.fires(on, [glob])]


def _quote(failure: failures.Failure) -> str:
    """The most of the clause that names the trouble that is short and addresses nobody."""
    phrase, at = failure.phrase, failure.line.lower().find(failure.phrase)
    bare = failure.line[at : at + len(phrase)] if at >= 0 else phrase.upper()
    if failure.cause in ("no-upstream", "empty-glob", "bsd-sed", "behind-remote", "repository-state", "line-endings"):
        return _inert(bare.strip(":|, "))  # the rest names this one branch or file
    line = re.sub(_PLACE, "", diagnostics.unlabelled(diagnostics.innermost(failure.line, phrase)))
    clauses = re.split(r"\. |; | -- | at (?=\S+/)| in @INC", diagnostics.unlabelled(line))
    links = next((each for each in clauses if phrase in each.lower()), clauses[0]).rstrip(". ").split(": ")
    spans = [(start, end) for start in range(len(links)) for end in range(len(links), start, -1)]
    for start, end in spans if phrase else [(start, len(links)) for start in range(len(links))]:
        quote = ": ".join(links[start:end]).strip(":|, ")
        telling = phrase in quote.lower() and (not start or len(quote.split()) > 2)
        if telling and len(quote) <= _QUOTE_CELLS and not re.search(_ADDRESSES_THE_READER, quote):
            return _inert(re.sub(r"\b[0-9a-f]{12,}\b", "…", quote))
    if not phrase and not re.search(_ADDRESSES_THE_READER, quote := ": ".join(links)):
        return text.clip(_inert(quote), _QUOTE_CELLS)  # it was only too long
    return _inert(bare.strip(":|, "))


def _worked(fix: Fix) -> str:
    assert fix.command is not None
    steps = [*fix.steps, (fix.line, fix.command), *fix.after]
    line = " && ".join(_source(*step) for step in steps)
    action = f"{_difference(fix, fix.command)}, as in `{text.clip(_inert(line), _COMMAND_CELLS)}`"
    return f"ask the user first, then {action}" if re.search(_RISKY, line) else action


def _difference(fix: Fix, command: Command) -> str:
    """The model never sees the command that failed, so where the example hides what changed, that is named."""
    flags = [word for word in command.arguments if word.startswith("-")]
    if not fix.steps and len(fix.added) + len(fix.dropped) == 1:
        flag = _inert((fix.added or fix.dropped)[0].rstrip("="))
        if fix.dropped:
            return f"leave out `{flag}`"
        if flag.startswith("-") and len(flags) > 1:
            return f"add `{flag}`"
    return "use the form that worked"


def _advice(failure: failures.Failure) -> str:
    return causes.ADVICE.get(failure.cause, "deal with that cause before trying it, or ask the user")


def _source(line: str, command: Command) -> str:
    """One command as it was typed, without the rest of its line, its here-document or a long inline script."""
    typed = (step.strip() for step in re.findall(_STEP, line))
    found = next((step for step in typed if any(each.words == command.words for each in parse(step))), "")
    found = found.lstrip("( ")  # a subshell's brackets belong to no one command
    found = found.removesuffix(")") if found.count(")") > found.count("(") else found
    found = found or " ".join([*command.env, *command.wrappers, *command.words])
    found = re.sub(r"""(["'])(?:(?!\1).){100,}\1|"[^"]*\n[^"]*"|'[^']*\n[^']*'""", '"…"', found.replace("\\\n", " "))
    return re.sub(r"\s+(?:2>&1|2>/dev/null|#.*)", "", found)


def _inert(untrusted: str) -> str:
    """One masked line that cannot leave a code span or open a comment."""
    line = "".join(char for char in text.plain(untrusted) if char.isprintable())
    return secrets.mask(line).replace("`", "'").replace("<!--", "<!-").replace("-->", "->").strip()
