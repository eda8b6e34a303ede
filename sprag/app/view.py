"""`sprag view COMMAND` runs a command only if it changes nothing.

Claude Code approves a prefix with any words after it, so this is the one prefix that the Skill has approved in advance.
A new action or option is refused until it is listed here.
"""

from argparse import ArgumentParser, Namespace

from sprag.errors import UsageError
from sprag.messages import t

# For each command, the ways of calling it that only report.
REPORTS = {
    "overview": [""],
    "week": [""],
    "report": [""],
    "waste": [""],
    "tune": [""],
    "ratchet": ["", "candidates", "list", "show 1", "check", "evidence"],
    "harness": ["", "check"],
    "route-scan": ["", "rules", "savings", "agents", "explain PROMPT"],
    "statusline": ["explain"],
    "compact-window": [""],
    "notices": [""],
    "doctor": [""],
}
# Arguments, by argparse's `dest`, that only choose what is shown, and how.
_PERIOD = ("days", "hours", "since", "until", "all")
_SUBJECT = ("project", "scope", "session", "number", "prompt", "dismissed")
_LAYOUT = ("json", "format", "by", "top", "page", "threshold")


def require_report(command: str, parser: ArgumentParser, args: Namespace) -> None:
    reports = (parser.parse_args(words.split()) for words in REPORTS.get(command, ()))
    if _effect(args) not in map(_effect, reports):
        raise UsageError(t("cli.view_refused"))


def _effect(args: Namespace) -> dict[str, object]:
    return {name: value for name, value in vars(args).items() if name not in (*_PERIOD, *_SUBJECT, *_LAYOUT)}
