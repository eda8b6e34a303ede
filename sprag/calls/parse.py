"""Splits a shell command line into the simple commands that it runs. Nothing is executed or expanded."""

from __future__ import annotations

import re
from functools import lru_cache

from sprag.calls import wrappers

MAX_DEPTH = 8
_REREADS = 4  # `eval $(eval $(…` is read again at each level, which would double the work each time
_PLAIN = re.compile(r"""[^\s'"\\`$;&|()<>]+""")
_PLAIN_IN_QUOTES = re.compile(r"""[^'"\\`$)}]+""")
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", ">&", "<&", "&>", ">|", "<>", ">", "<")
_JOINERS = ("&&", "||", "|&", ";;", ";", "|", "&")
_SUBCOMMAND_DEPTH = {
    **dict.fromkeys(("gh", "aws", "gcloud", "az"), 2),
    **dict.fromkeys(
        "git npm pnpm yarn bun deno go cargo make just task mise rake rails mix gradle gradlew mvn mvnw dotnet swift "
        "docker docker-compose podman kubectl helm terraform tofu pulumi pip pip3 uv poetry conda gem bundle composer "
        "brew apt apt-get dnf systemctl flutter dart pod bazel sbt prisma alembic vercel fly wrangler".split(),
        1,
    ),
}


class Command:
    """One simple command, with variables, keywords and wrappers such as `sudo` or `npx` taken off its front.

    Whoever parses the same line gets the same commands, so nobody may change one.
    """

    __slots__ = (
        "env",
        "front",
        "joiner",
        "nested",
        "outer",
        "program",
        "quoted",
        "redirects",
        "shell",
        "stdin",
        "words",
        "wrappers",
    )

    def __init__(self, *words: str) -> None:
        self.words = [*words]  # quotes removed; words[0] is the program as written
        self.program = wrappers.program_name(words[0]) if words else ""
        self.quoted: list[bool] = []  # for each word, whether any of it was in quotes
        self.env: list[str] = []  # NAME=value
        self.wrappers: list[str] = []
        self.front: list[str] = []  # all the words that were taken off
        self.redirects: list[tuple[str, str]] = []  # (operator, target); "2>" keeps its number
        self.stdin = ""  # a here-document or here-string
        self.joiner = ""  # what follows it: && || | & ; or nothing
        self.nested = False  # inside $(…) or backticks
        self.shell: tuple[int, ...] = ()  # the subshells that it is in, outermost first
        self.outer: Command | None = None  # the `sh -c` or `eval` whose script it is part of

    @property
    def arguments(self) -> list[str]:
        return self.words[1:]

    @property
    def subcommand_depth(self) -> int:
        """How many words after the program say what it is to do: one for `git push`, two for `gh pr view`."""
        return _SUBCOMMAND_DEPTH.get(self.program, 0)

    @property
    def written_files(self) -> list[str]:
        """Files that a redirect or `tee` writes."""
        targets = [
            target
            for operator, target in self.redirects
            if ">" in operator and not (operator.endswith("&") and (target.isdigit() or target == "-"))
        ]
        if self.program == "tee":
            targets += [word for word in self.arguments if not word.startswith("-")]
        return [target for target in targets if target and not target.startswith("/dev/")]

    def __repr__(self) -> str:
        return f"Command({self.words!r}{' ' + self.joiner if self.joiner else ''})"


def parse(line: str) -> list[Command]:
    """Every command in order, those of `$(…)` and `sh -c '…'` included. Bad syntax gives a best guess."""
    return [*_shared(line)]


def unshared(line: str) -> list[Command]:
    """Like `parse`, for a caller that changes the commands."""
    return _parse(line, 0, [_REREADS * len(line)])


_shared = lru_cache(maxsize=256)(unshared)


def of_tool(tool: str, line: str) -> list[Command]:
    """Like `parse`, in the syntax of the tool's own shell."""
    if tool == "PowerShell":
        from sprag.calls import powershell

        line = powershell.as_sh(line)
    return parse(line)


def _parse(line: str, depth: int, allowance: list[int]) -> list[Command]:
    """`allowance` holds how many characters of inner scripts may still be read."""
    scanner = _Scanner(line)
    scanner.scan(depth, "")
    commands = []
    for position, command in enumerate(scanner.commands):
        script = wrappers.unwrap(command)
        allowance[0] -= len(script)
        inner = _parse(script, depth + 1, allowance) if script and depth < MAX_DEPTH and allowance[0] >= 0 else []
        if inner:
            inner[-1].joiner = command.joiner
            inner[-1].redirects += command.redirects
            for each in inner:
                each.nested, each.outer = each.nested or command.nested, each.outer or command
                each.shell = (*command.shell, -position, *each.shell)
            commands += inner
        elif commands and command.redirects and not command.words and not commands[-1].joiner:
            commands[-1].redirects += command.redirects  # (a; b) 2>&1
            commands[-1].joiner = command.joiner
        elif command.words or command.redirects or command.env:
            commands.append(command)
    return commands


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.commands: list[Command] = []
        self._heredocs: list[tuple[Command, str, bool]] = []  # with the delimiter, and whether that was quoted
        self._shell: tuple[int, ...] = ()

    def scan(self, depth: int, closer: str) -> None:
        text, command, open_groups = self.text, Command(), 0
        while self.at < len(text):
            char = text[self.at]
            if char == " ":
                self.at += 1
            elif char != "#" and (end := self._bare_word_end()):  # as most are, which spares them the tests below
                self._add_word(command, text[self.at : end], False)
                self.at = end + 1
            elif char == closer and (closer == "`" or not open_groups):
                self.at += 1
                break
            elif char == "\n":
                self.at += 1
                command = self._finish(command, ";", closer)
                self._read_heredocs(depth)
            elif char.isspace():
                self.at += 1
            elif text.startswith("\\\n", self.at):
                self.at += 2
            elif char == "#":
                self.at = self._find("\n", self.at)
            elif text.startswith("((", self.at):
                self.at = self._find("))", self.at) + 2
            elif char in "()":
                self.at += 1
                is_case_pattern = char == ")" and not open_groups
                command = Command() if is_case_pattern else self._finish(command, "", closer)
                if not is_case_pattern:
                    open_groups += 1 if char == "(" else -1
                    self._shell = (*self._shell[-MAX_DEPTH:], self.at) if char == "(" else self._shell[:-1]
            elif char in "<>" and text.startswith("(", self.at + 1):
                self._add_word(command, self._substitution(depth, 2, ")"), False)
            elif char in "<>" or text.startswith("&>", self.at):
                self._redirect(command, "", depth, closer)
            elif char in ";&|":
                joiner = self._take(_JOINERS)
                command = self._finish(command, {"|&": "|", ";;": ";"}.get(joiner, joiner), closer)
            else:
                word, quoted = self._word(depth, closer)
                if word.isdigit() and not quoted and text[self.at : self.at + 1] in ("<", ">"):
                    self._redirect(command, word, depth, closer)
                else:
                    self._add_word(command, word, quoted)
        self._finish(command, "", closer)

    def _bare_word_end(self) -> int:
        """Where the word that starts here ends, if it is all plain and a space or nothing follows it; else 0."""
        end = plain.end() if (plain := _PLAIN.match(self.text, self.at)) else 0
        return end if self.text[end : end + 1] in ("", " ") else 0

    def _finish(self, command: Command, joiner: str, closer: str) -> Command:
        if command.words or command.redirects:
            command.joiner, command.nested, command.shell = joiner, bool(closer), self._shell
            self.commands.append(command)
        elif self.commands and not self.commands[-1].joiner:
            self.commands[-1].joiner = joiner  # after a closing parenthesis
        return Command()

    @staticmethod
    def _add_word(command: Command, word: str, quoted: bool) -> None:
        command.words.append(word)
        command.quoted.append(quoted)

    def _take(self, operators: tuple[str, ...]) -> str:
        """The longest that stands here."""
        ahead = self.text[self.at : self.at + 3]
        operator = ahead if ahead in operators else ahead[:2] if ahead[:2] in operators else ahead[0]
        self.at += len(operator)
        return operator

    def _find(self, needle: str, start: int) -> int:
        position = self.text.find(needle, start)
        return len(self.text) if position < 0 else position

    def _redirect(self, command: Command, descriptor: str, depth: int, closer: str) -> None:
        operator = self._take(_REDIRECTS)
        while self.text[self.at : self.at + 1] in (" ", "\t"):
            self.at += 1
        start = self.at
        target, quoted = self._word(depth, closer)
        if operator == "<<<":
            command.stdin = target
        elif operator.startswith("<<"):
            self._heredocs.append((command, target, quoted or "\\" in self.text[start : self.at]))
        else:
            command.redirects.append((descriptor + operator, target))

    def _read_heredocs(self, depth: int) -> None:
        for command, delimiter, is_literal in self._heredocs:
            start = end = self.at
            while self.at < len(self.text):
                line_end = self._find("\n", self.at)
                line = self.text[self.at : line_end].strip()
                if line == delimiter:
                    self.at = line_end + 1
                    break
                if line.startswith(delimiter + ")"):  # $(cat <<EOF … EOF)
                    self.at = self._find(")", self.at)
                    break
                self.at = end = line_end + 1
            command.stdin = self.text[start:end]
            if not is_literal and ("`" in command.stdin or "$(" in command.stdin):
                body = _Scanner(command.stdin)
                body._escapable_string(depth, "")
                self.commands[-1:-1] = body.commands  # they run before the command that reads them
        self._heredocs = []

    def _word(self, depth: int, closer: str) -> tuple[str, bool]:
        text, parts, quoted = self.text, [], False
        while self.at < len(text):
            char = text[self.at]
            if plain := _PLAIN.match(text, self.at):
                parts.append(plain[0])
                self.at = plain.end()
            elif char == "'":
                end = self._find("'", self.at + 1)
                parts.append(text[self.at + 1 : end])
                self.at, quoted = end + 1, True
            elif char == '"' or text.startswith("$'", self.at):
                self.at += 1 if char == '"' else 2
                parts.append(self._escapable_string(depth, '"' if char == '"' else "'"))
                quoted = True
            elif char == "\\":
                parts.append(text[self.at + 1 : self.at + 2].replace("\n", ""))
                self.at += 2
            elif char in "$`" and char != closer:
                parts.append(self._expansion(depth))
            elif char == "(" and text[self.at - 1] == "=" and parts:  # an array
                parts.append(self._up_to(depth, ")"))
            else:
                break
        return "".join(parts), quoted

    def _up_to(self, depth: int, closer: str) -> str:
        """Data, as written; commands substituted into it are recorded."""
        start, self.at = self.at, self.at + 1
        if depth < MAX_DEPTH:
            self._escapable_string(depth + 1, closer)
        return self.text[start : self.at]

    def _escapable_string(self, depth: int, quote: str) -> str:
        text, parts = self.text, []
        while self.at < len(text) and (char := text[self.at]) != quote:
            if plain := _PLAIN_IN_QUOTES.match(text, self.at):
                parts.append(plain[0])
                self.at = plain.end()
            elif char == "\\" and text[self.at + 1 : self.at + 2] in (quote, "\\", "$", "`"):
                parts.append(text[self.at + 1 : self.at + 2])
                self.at += 2
            elif char in "$`" and quote != "'":
                parts.append(self._expansion(depth))
            else:
                parts.append(char)
                self.at += 1
        self.at += 1
        return "".join(parts)

    def _expansion(self, depth: int) -> str:
        """`$…` or a backtick, as written; commands inside it are recorded."""
        start = self.at
        if self.text.startswith("$((", start):
            self.at += 2
            self._up_to(depth, ")")
            self.at = self._find("))", self.at - 1) + 2
        elif self.text.startswith("$(", start):
            return self._substitution(depth, 2, ")")
        elif self.text.startswith("${", start):
            return self._up_to(depth, "}")
        elif self.text[start] == "`":
            return self._substitution(depth, 1, "`")
        else:
            self.at += 1
        return self.text[start : self.at]

    def _substitution(self, depth: int, opener_length: int, closer: str) -> str:
        start = self.at
        self.at += opener_length
        if depth < MAX_DEPTH:
            outside, self._shell = self._shell, (*self._shell, self.at)
            self.scan(depth + 1, closer)
            self._shell = outside
        else:
            self.at = self._find(closer, self.at) + 1
        return self.text[start : self.at]
