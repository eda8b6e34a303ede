"""`sprag mode`: how the statusline looks, and Sprag's language."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace

from sprag import config, text
from sprag.config import edit, validity
from sprag.config.defaults import DEFAULTS
from sprag.errors import UsageError
from sprag.messages import t
from sprag.statusline import totals
from sprag.statusline.commands.statusline import SWITCHES
from sprag.statusline.segments import SEGMENTS
from sprag.store import database
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json

_KEYS = ("language", *(key for key in DEFAULTS if key.startswith("statusline.")))
_LONGEST_HOURS = 24 * 366


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help=t("mode.words"))
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    changes: dict[str, object] = {}
    for word in args.words:
        changes.update(_meaning(word))
    if changes:
        edit.update(changes)
        if "statusline.window_hours" in changes and (db := database.peek()):
            totals.renew(db, context.now)
    else:
        validity.require_valid()
    if args.json:
        context.json({key.removeprefix("statusline."): config.get(key) for key in _KEYS})
    elif changes:
        context.say(t("mode.saved", words=_current()))
    else:
        context.say(t("mode.current", words=_current(), choices=t("mode.words")))
    return 0


def _meaning(given: str) -> dict[str, object]:
    word = given.lower()
    name, _, value = word.partition("=")
    if word in SWITCHES:
        return {f"statusline.{SWITCHES[word][0]}": SWITCHES[word][1]}
    if word in ("en", "ko"):
        return {"language": word}
    if word == "reset":
        return dict.fromkeys(_KEYS)
    if span := re.fullmatch(r"([0-9]{1,6})([hd])", word):
        hours = int(span[1]) * (24 if span[2] == "d" else 1)
        if not 1 <= hours <= _LONGEST_HOURS:
            raise UsageError(t("mode.bad_window", word=word))
        return {"statusline.window_hours": hours}
    if name == "ttl" and value in ("auto", "5m", "1h"):
        return {"statusline.ttl": value}
    if name == "budget":
        return {"statusline.monthly_budget_usd": _budget(value)}
    if name == "segments" and value:
        return {"statusline.segments": _segments(value)}
    raise UsageError(t("mode.unknown", word=text.plain(given), choices=t("mode.words")))


def _budget(value: str) -> float | None:
    if value == "off":
        return None
    # A comma only groups thousands: `1,5` might mean one and a half.
    amount = re.fullmatch(r"\$?((?:[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})(?:\.[0-9]{1,2})?)", value)
    if not amount or not (usd := float(amount[1].replace(",", ""))):
        raise UsageError(t("mode.bad_budget", value=text.plain(value)))
    return usd


def _segments(value: str) -> list[str] | None:
    if value == "all":
        return None
    names = value.strip(",").split(",")
    if unknown := [name for name in names if name not in SEGMENTS]:
        raise UsageError(t("mode.bad_segment", name=text.plain(unknown[0]), names=", ".join(SEGMENTS)))
    return names


def _current() -> str:
    """As the words that would set it."""
    words = [word for word, (name, value) in SWITCHES.items() if config.get(f"statusline.{name}") == value]
    hours, budget = config.get("statusline.window_hours"), config.get("statusline.monthly_budget_usd")
    words += [
        config.language(),
        f"{hours // 24}d" if hours > 24 and hours % 24 == 0 else f"{hours}h",
        f"ttl={config.get('statusline.ttl')}",
        f"budget={f'{budget:.2f}'.removesuffix('.00') if budget else 'off'}",
        f"segments={text.plain(','.join(config.get('statusline.segments'))) or 'all'}",
    ]
    return " ".join(words)
