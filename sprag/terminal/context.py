"""What a command gets from the outside world."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Sequence

from sprag import clock, messages
from sprag.errors import SpragError
from sprag.host import project

DEFAULT_COLUMNS = 100
_CLAUDE_MARGIN = 6  # Claude Code indents a hook's answer


class Context:
    def __init__(self) -> None:
        self.now = clock.now()
        try:
            self.cwd = os.getcwd()
        except FileNotFoundError:
            raise SpragError(messages.t("cli.folder_gone")) from None
        self.session_id = os.environ.get("CLAUDE_CODE_SESSION_ID", "")

    @property
    def directory(self) -> str:
        """Where the Claude Code session started, or the shell's working directory."""
        return os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd

    @property
    def project(self) -> str:
        return project.root(self.directory)

    @property
    def interactive(self) -> bool:
        return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()

    @property
    def columns(self) -> int:
        named = os.environ.get("COLUMNS", "")
        if named.isdecimal() and int(named) > 0:
            return int(named) - (_CLAUDE_MARGIN if messages.in_claude() else 0)
        return (os.get_terminal_size().columns if sys.stdout.isatty() else 0) or DEFAULT_COLUMNS

    def say(self, text: str = "") -> None:
        print(text)

    def warn(self, text: str) -> None:
        sys.stdout.flush()
        print(text, file=sys.stderr, flush=True)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]], align: str) -> None:
        from sprag.terminal import table

        print(table.render(header, rows, align, self.columns))

    def json(self, value: object) -> None:
        encoded = json.dumps(value, indent=2, ensure_ascii=False)
        # JSON escapes the C0 controls but not these, which some terminals also obey.
        print(encoded.translate({code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}))

    def choose(self, question: str, options: Sequence[str]) -> str | None:
        """Ask on a terminal; an option's first letter is enough. None elsewhere, or without a clear answer."""
        if not self.interactive:
            return None
        try:
            reply = input(f"{question} [{'/'.join(options)}] ").strip().lower()
        except EOFError:
            return None
        return next((option for option in options if reply and option.startswith(reply)), None)
