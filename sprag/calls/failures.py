"""What kind of thing a tool's error is. Most errors are no mistake at all, and few could become a rule."""

from __future__ import annotations

from sprag.calls import causes, diagnostics, kinds, programs, vocabulary
from sprag.calls.parse import Command, parse
from sprag.calls.vocabulary import holds
from sprag.transcript import tools

HIDDEN = "Exit code 0\n"  # starts the error of a failure that a pipe hid

REJECTED = "rejected"  # by the user
DENIED = "denied"  # by a permission rule or a hook, Sprag's included
CANCELLED = "cancelled"  # interrupted, or dropped with a failed sibling
MECHANICS = "mechanics"  # a tool's protocol, which the host's own message corrects
PROBE = "probe"  # a question whose answer was no
RED = "red"  # a test, lint, build or script found a fault in the code
TRANSIENT = "transient"
UNCLEAR = "unclear"  # it failed and did not say why
MISTAKE = "mistake"  # the wrong command, or the wrong conditions for it
NEVER_RAN = (REJECTED, DENIED, CANCELLED)

_REFUSALS = {REJECTED: vocabulary.REJECTED, CANCELLED: vocabulary.CANCELLED, DENIED: vocabulary.DENIED}
_FILE_TOOLS = tools.EDITING | (tools.LOOKING - {"WebFetch", "WebSearch"})
_WEB_REFUSALS = ("403", "401", "robots", "unable to fetch", "forbidden", "unable to verify", "not allowed")
_PROJECT_BOUND = ("no such file", "cannot find", "does not exist", "enoent", "could not find", "not found")
_PRINTERS = ("cat", "grep", "rg", "sed", "head", "tail", "awk", "diff", "git diff", "git log", "git show", "git grep")
_FILTERS = ("head", "tail", "grep", "sort", "tee", "wc", "cut", "echo", "true")
_ALSO_UNDER_TEST = ("no-credentials", "no-access", "bad-usage", "directory", "no-terminal", "no-setting", "encoding")
_SEPARATORS = "\"'`:/\\(),[]"
_SELF_EVIDENT_WORDS = 5  # such a diagnosis is the same whichever script, task or program relays it
_MANIFESTS = (".toml", ".json", ".mod", ".sum", ".lock", ".yml", ".yaml")  # Cargo.toml speaks of cargo
# Wrappers that release 0.1.0 took for the program, and so named in the signatures of users' rules.
_ONCE_PROGRAMS = (
    "volta fnm nvm direnv pixi hatch dotenvx env-cmd flock taskset chrt strace parallel retry noglob busybox chronic "
    "unbuffer arch proxychains torsocks rtk infisical chamber bws"
).split()
_CLIENTS = ("gh", "kubectl", "docker", "terraform", "tofu", "helm", "go", "cargo", "npm", "systemctl")


class Failure:
    """`signature` is equal for errors with one cause, and empty where there is none to speak of.

    `line` is the diagnosis as written, `cause` its name if it is a familiar one, and `command` the part of a
    command line that failed. A `local` signature means the same only within one project.
    """

    __slots__ = ("cause", "command", "kind", "line", "local", "phrase", "signature")

    def __init__(self, kind: str, signature: str = "", line: str = "", cause: str = "", local: bool = False) -> None:
        self.kind, self.signature, self.line, self.cause, self.local = kind, signature, line, cause, local
        self.command: Command | None = None
        self.phrase = ""  # by which the cause was known


def classify(tool: str, target: str, error_text: str, denial: str | None = None) -> Failure:
    """`target` and `error_text` are the excerpts that the store keeps."""
    error = error_text.replace("<tool_use_error>", "").replace("</tool_use_error>", "").strip()
    error = error.removeprefix("Error: ") if error.startswith("Error: Exit code") else error
    lowered, exited = error.lower(), error.startswith("Exit code ")
    if lowered.startswith("blocked: sleep"):  # the host's advice, which the agent forgets by the next session
        found = Failure(MISTAKE, "blocked sleep", "Blocked: sleep followed by a command", "blocked-sleep")
        found.command = next((command for command in parse(target) if command.program == "sleep"), None)
        return found
    if denial:
        return Failure(REJECTED if "user" in denial else DENIED)
    if "[request interrupted" in lowered:
        return Failure(CANCELLED)
    for kind, phrases in () if exited else _REFUSALS.items():
        if holds(lowered[:300], phrases):
            return Failure(kind)
    if error.startswith("Sprag"):
        return Failure(DENIED)
    if "inputvalidationerror" in lowered or "no such tool available" in lowered:
        return Failure(MECHANICS)
    if tool not in tools.SHELL:
        return _of_tool(tool, target, error)
    if "<tool_use_error>" in error_text or "shell cwd recovered" in lowered:
        return Failure(MECHANICS)
    found = _of_command_line(target, error.partition("\n")[2] if exited else error, error.startswith(HIDDEN))
    # With no exit code, text that sounds like no error may be the user's own words of refusal.
    return found if exited or found.kind != UNCLEAR else Failure(UNCLEAR)


def _of_tool(tool: str, target: str, error: str) -> Failure:
    lowered, first = error.lower(), error.partition("\n")[0]
    if tool in _FILE_TOOLS:
        if lowered.startswith(("eacces", "eperm", "erofs")):
            return Failure(MISTAKE, f"no-access {diagnostics.essence(first)}", first, "no-access", local=True)
        return Failure(MECHANICS)
    if holds(lowered, vocabulary.TRANSIENT):
        return Failure(TRANSIENT)
    if tool == "WebFetch":
        site = target.partition("://")[2].partition("/")[0].rpartition("@")[2].lower().removeprefix("www.")
        if holds(lowered, _WEB_REFUSALS):
            return Failure(MISTAKE, f"site-refuses '{site}'", first, "site-refuses")
        if "404" in lowered or "410" in lowered:
            return Failure(PROBE)
        return Failure(MISTAKE, f"fetch '{site}' {diagnostics.essence(first)}", first)
    if not tool.startswith("mcp__"):
        if holds(first.lower(), ("agent type", "unknown skill", "disable-model-invocation")):
            return Failure(MISTAKE, f"{tool} {diagnostics.essence(first.partition('. ')[0])}", first, "no-helper")
        return Failure(MECHANICS)
    lines = diagnostics.telling_lines(error)
    known = diagnostics.known_cause(lines)
    line = known[2] if known else diagnostics.likeliest(lines) or " ".join(lines[:4])
    if not line:
        return Failure(UNCLEAR)
    if not known and diagnostics.outline(said := diagnostics.essence(line)) == said and said.endswith("not found"):
        return Failure(PROBE, line=line)  # it does not even say what
    # A server that is down or signed out fails in all its tools alike.
    owner = tool.rpartition("__")[0] if known and known[0].name != "bad-usage" else tool
    return Failure(MISTAKE, f"{owner} {diagnostics.essence(line)}", line, known[0].name if known else "")


def _of_command_line(target: str, output: str, hidden: bool) -> Failure:
    commands = [command for command in parse(target) if command.words]
    while hidden and commands[1:] and commands[-1].program in _FILTERS and f"{commands[-1].program}:" not in output:
        commands.pop()  # it is the one that exited 0
    lines, lowered = diagnostics.telling_lines(output), "\n" + output.lower() + "\n"
    if any(programs.shape(command) in _PRINTERS and command.joiner != "|" for command in commands):
        lines = _without_file_contents(lines, commands)
    known = diagnostics.known_cause(lines)
    signers = tuple(f"{name}:" for command in commands for name in (command.program, *command.wrappers))
    line = known[2] if known else diagnostics.likeliest(lines, signers)
    command = _failed_command(commands, line.lower(), lowered)
    if command is None:
        return Failure(UNCLEAR)
    if not line and command is commands[-1]:
        line = _closing_sentence(command, lines, output)
    found = _familiar(command, lines, *known) if known else _unfamiliar(command, line, lowered)
    # A test's own output often sounds like a mistake.
    if found.kind == MISTAKE and found.cause in ("", *_ALSO_UNDER_TEST) and _is_red(output, lowered):
        found = Failure(RED, found.signature, line, found.cause, found.local) if known else Failure(RED)
    if found.kind in (RED, UNCLEAR) and not found.signature:  # a later fix may show it to be a mistake
        finding = line if line and not _counts_findings(line.lower()) else _first_finding(output)  # a tally fits any
        hint = (finding if found.kind == RED else "") or diagnostics.last_word(lines)
        if hint:
            found.line, found.local = hint, found.kind == RED
            found.signature = (
                f"{RED} {diagnostics.essence(_without_place(hint))}" if found.local else _signature(command, hint)
            )
    if found.kind == PROBE and found.line and not holds(found.line.lower(), vocabulary.ABSENT):
        found.signature, found.local = f"{PROBE} {diagnostics.essence(found.line)}", True  # likewise
    found.command, found.phrase = command, known[1] if known else ""
    return found


def _is_red(output: str, lowered: str) -> bool:
    if holds(lowered, vocabulary.RED):
        return True
    speaks_of_tests = "test" in lowered and holds(lowered, ("fail", "errors"))
    if not (speaks_of_tests or _counts_findings(lowered) or holds(lowered, ("fail ", "failures", "failed: "))):
        return False  # spares most mistakes the time to compile patterns
    from sprag.calls import results

    return results.reports_failed_tests(output)


def _closing_sentence(command: Command, lines: list[str], output: str) -> str:
    """A script or a git hook says why it gave up in a last sentence, in whatever words."""
    last = output.rstrip().rpartition("\n")[2].strip()
    words = [word.strip(".,;:") for word in last.split()]
    is_sentence = sum(map(str.isalpha, words)) >= _SELF_EVIDENT_WORDS and sum(map(str.isdecimal, words)) < 2  # no tally
    acts = kinds.of_program(command) in (kinds.RUN, kinds.CHANGE)
    return last if acts and is_sentence and last == diagnostics.last_word(lines) else ""


def _without_file_contents(lines: list[str], commands: list[Command]) -> list[str]:
    """Where a line only reads, its output is files' text, and a diagnosis is signed by a program or the shell."""
    if any(kinds.of_program(command) not in (kinds.LOOKUP, kinds.NEUTRAL) for command in commands):
        return lines
    programs = (form.format(command.program) for command in commands for form in ("{}: ", "{} : ", "'{}' "))
    signers = (*programs, "fatal: ", "error: ", "(eval):", "zsh:", "bash: ", "sh: ")
    return [line for line in lines if line.lower().removeprefix("/usr").removeprefix("/bin/").startswith(signers)]


def _familiar(command: Command, lines: list[str], cause: causes.Cause, phrase: str, line: str) -> Failure:
    if cause.told_by == causes.PROGRAM and _only_asks(command):
        return Failure(PROBE)
    if command.program in ("find", "du", "grep", "rg") and cause.name in ("no-access", "directory"):
        return Failure(PROBE)  # a search that passed over something
    if cause.told_by == causes.NOTHING:
        subject = ""
    elif cause.told_by == causes.PHRASE:
        subject = phrase
    else:
        subject = diagnostics.subject(cause, phrase, line, lines)
    if cause.name in ("bad-usage", "no-credentials", "no-terminal"):
        subject = f"{_signer(command)} {subject}"
    if cause.name == "no-credentials" and phrase in ("e401", "e403", "eneedauth"):
        line = next((each for each in lines[lines.index(line) + 1 :] if "code" not in each), line)  # past `code E401`
    in_source = _is_located(line) and holds(line.lower(), ("error ts", "error cs", "error[e"))
    return Failure(RED if in_source else MISTAKE, f"{cause.name} {subject}".strip(), line, cause.name, cause.local)


def _unfamiliar(command: Command, line: str, lowered: str) -> Failure:
    kind = kinds.of_program(command)
    if holds(line.lower(), vocabulary.TRANSIENT) or lowered.startswith("\ncommand timed out"):
        return Failure(TRANSIENT)
    if kind == kinds.LOOKUP or _only_asks(command):
        asked = not line or holds(line.lower(), vocabulary.ABSENT) or command.program not in _CLIENTS
        if asked:
            return Failure(PROBE, line=line)
    if holds(lowered, vocabulary.RED) or (_is_located(line) and kind in (kinds.CHECK, kinds.BUILD, kinds.RUN)):
        return Failure(RED)
    if holds(lowered, ("nothing to commit", "no changes added", "nothing added to commit")):
        return Failure(PROBE)
    if not line:
        return Failure(RED if kind in (kinds.CHECK, kinds.BUILD) else UNCLEAR)
    if line.startswith("KeyError: '") and line[11:-1].isupper():  # os.environ["NAME"]
        return Failure(MISTAKE, f"no-setting {diagnostics.essence(line)}", line, "no-setting")
    if (
        holds(line, vocabulary.BUGS)
        or line.startswith("panic: runtime")
        or (kind == kinds.CHECK and _counts_findings(lowered))
    ):
        return Failure(RED)
    return Failure(MISTAKE, _signature(command, line), line, local=holds(line.lower(), _PROJECT_BOUND))


def _signer(command: Command) -> str:
    """The program that a signature names."""
    fronts = (wrapper.partition(" ")[0] for wrapper in command.wrappers)
    return next((name for name in fronts if name in _ONCE_PROGRAMS), programs.tool_of(command)[0])


def _signature(command: Command, line: str) -> str:
    program = _signer(command)
    said = diagnostics.innermost(line.removeprefix(f"{program}: "))
    if not holds(line.lower(), (*_PROJECT_BOUND, *vocabulary.ABSENT)):  # or the names say what is missing
        said = diagnostics.without_particulars(said, command.arguments)
    said = diagnostics.essence(said)
    return said if len(said.split()) >= _SELF_EVIDENT_WORDS else f"{program} {said}"


def _failed_command(commands: list[Command], line: str, output: str) -> Command | None:
    """The command that the diagnosis speaks of, else the last one that does something."""
    if len(commands) < 2:
        return commands[0] if commands else None
    if not line and kinds.of_program(commands[-1]) == kinds.LOOKUP and commands[-2].joiner in ("|", ";"):
        return commands[-1]  # the exit code is the last command's: `make | grep error` found none
    in_line, in_output = (_words(text) for text in (line, output))
    in_line.update([word.partition(".")[0] for word in in_line if word.endswith(_MANIFESTS)])

    def weight(command: Command) -> int:
        program, *rest = programs.shape(command).lower().split() or [""]
        rest += [programs.script_of(command).lower()]
        kind = kinds.of_program(command)
        named = 5 * (program in in_line) + 3 * (not in_line.isdisjoint(rest))
        mentioned = (program in in_output) + (not in_output.isdisjoint(rest))
        mentioned += any("." in word[1:] and word.lower().rpartition("/")[2] in in_output for word in command.arguments)
        named += 9 * any(line.endswith((f"found: {word.lower()}", f" {word[1:]} not found")) for word in command.words)
        return named + mentioned + (0 if kind == kinds.NEUTRAL else 1 if kind == kinds.LOOKUP else 4) - command.nested

    return max(reversed(commands[-30:]), key=weight)


def _words(text: str) -> set[str]:
    for separator in _SEPARATORS:  # `translate` is many times slower once a text has a character beyond ASCII
        text = text.replace(separator, " ")
    return set(text.split())


def _only_asks(command: Command) -> bool:
    return command.arguments in (["--version"], ["-V"], ["-v"], ["version"], ["-version"], ["--help"])


def _is_located(line: str) -> bool:
    """Whether a line starts with a place in a source file, as a compiler's findings do."""
    words = diagnostics.unlabelled(line).replace("(", ":").replace("[", "").replace(",", ":").split()
    file, *rest = (words[0] if words else "").split(":")
    return any(part.isdecimal() for part in rest[:2]) and ("." in file or len(file) == 1)


def _counts_findings(lowered: str) -> bool:
    words = lowered.split()
    nouns = ("error", "issue", "problem", "fail", "diagnostic", "warning", "violation", "passed", "deselected")
    return any(count.isdecimal() and noun.startswith(nouns) for count, noun in zip(words, words[1:]))


def _first_finding(output: str) -> str:
    lines = [line.strip() for line in output.split("\n") if not line.startswith("=")]
    if test := next((line for line in lines if line.startswith(("FAILED ", "FAIL: ", "--- FAIL", "not ok "))), ""):
        return test.partition(" - ")[0] if "::" in test else test
    specific = (line for line in lines if holds(line.lower(), ("assert", "fail")) or _is_located(line))
    return next(specific, "")


def _without_place(line: str) -> str:
    return line.partition(" ")[2] if _is_located(line) else line
