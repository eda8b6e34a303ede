"""`sprag statusline`: draw the line from the payload on stdin, or explain it."""

from __future__ import annotations

import os
import sys

from sprag import clock, messages
from sprag.host import paths
from sprag.messages import t
from sprag.statusline import layout, payload
from sprag.statusline.segments import SEGMENTS
from sprag.statusline.view import Options, View

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from sprag.terminal.context import Context

# Flag -> the option that it sets. `sprag mode` takes the same words.
SWITCHES = {
    "icon": ("icons", True),
    "text": ("icons", False),
    "verbose": ("verbose", True),
    "compact": ("verbose", False),
    "timer": ("timer", True),
    "no-timer": ("timer", False),
    "color": ("color", True),
    "no-color": ("color", False),
}
_ALWAYS_ON = ("--narrow", "--single-line")  # flags of the JavaScript Sprag


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["explain"], help=t("statusline.explain"))
    parser.add_argument("--segments", metavar="A,B", help=t("statusline.segments", names=", ".join(SEGMENTS)))
    for word in SWITCHES:
        parser.add_argument(f"--{word}", action="store_true", help=t(f"statusline.flag_{word}"))
    parser.add_argument("--json", action="store_true", help=t("cli.json"))


def run_quickly(arguments: list[str]) -> int | None:
    """Draws the line. A mistyped flag is named on stderr, because any exit code but 0 would blank the line."""
    if "-h" in arguments or "--help" in arguments or "explain" in arguments:
        return None
    if arguments and not arguments[0].startswith("-"):
        return None
    try:
        _draw(_options(arguments), "--json" in arguments)
    except BrokenPipeError:
        raise
    except Exception:
        from sprag import faults

        faults.log("statusline")
    return 0


def run(args: Namespace, context: Context) -> int:
    """`explain`; everything else is answered by `run_quickly`."""
    from sprag.statusline import legend

    names = [name for name in _segment_names(args.segments or "") if name in SEGMENTS] or list(SEGMENTS)
    if args.json:
        context.json({"segments": legend.entries(names)})
    else:
        context.say(legend.render(names, context.columns))
    return 0


def _draw(options: Options, as_json: bool) -> None:
    piped = sys.stdin is not None and not sys.stdin.isatty()
    view = View(payload.decode(sys.stdin.buffer.read() if piped else b""), options, clock.now())
    if view.plugin_disabled and os.path.isdir(os.path.join(paths.PLUGIN_ROOT, ".claude-plugin")):
        return  # without its hooks the figures would go stale
    try:
        view.leave_for_hooks()
    except OSError:
        pass  # a read-only or full disk costs the warnings, not the line
    pieces = layout.pieces_of(view)
    forms = layout.fit(pieces, layout.room())
    if as_json:
        from sprag.terminal.context import Context

        every = [{"name": name, "text": piece.forms[-1], "color": piece.color} for name, piece in pieces.items()]
        Context().json({"line": layout.join(pieces, forms, False), "segments": every, "context_tokens": view.tokens})
    elif forms:
        # Under `/sprag`, nothing comes on stdin and the answer is not a statusline.
        print(layout.join(pieces, forms, options.color and not messages.in_claude()))


def _options(arguments: list[str]) -> Options:
    options, words = Options(), iter(arguments)
    for word in words:
        flag, has_value, value = word.partition("=")
        if flag == "--segments":
            options.segments = _segment_names(value if has_value else next(words, ""))
        elif word.startswith("--") and word[2:] in SWITCHES:
            setattr(options, *SWITCHES[word[2:]])
        elif word not in (*_ALWAYS_ON, "--json"):
            print(t("statusline.unknown_flag", flag=ascii(word)), file=sys.stderr)
    for name in options.segments:
        if name not in SEGMENTS:
            print(t("statusline.unknown_segment", name=ascii(name), names=", ".join(SEGMENTS)), file=sys.stderr)
    return options


def _segment_names(listed: str) -> list[str]:
    return listed.replace(",", " ").split()
