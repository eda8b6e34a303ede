"""The table of commands, and those that span features. The shell and `/sprag` share them."""

from __future__ import annotations

from sprag.typed import NamedTuple


class Command(NamedTuple):
    module: str  # has `configure(parser)` and `run(args, context) -> int`; imported only when the command runs
    area: str  # of the message catalogue; the summary is `AREA.help`


COMMANDS = {
    "overview": Command("sprag.app.commands.overview", "overview"),
    "report": Command("sprag.app.commands.report", "report"),
    "waste": Command("sprag.usage.command", "waste"),
    "ratchet": Command("sprag.ratchet.commands", "ratchet"),
    "harness": Command("sprag.harness.command", "harness"),
    "route-scan": Command("sprag.routing.commands", "route_scan"),
    "handoff": Command("sprag.handoff.command", "handoff"),
    "doc2md": Command("sprag.documents.command", "doc2md"),
    "korean": Command("sprag.korean.command", "korean"),
    "install": Command("sprag.statusline.commands.install", "install"),
    "uninstall": Command("sprag.statusline.commands.uninstall", "uninstall"),
    "statusline": Command("sprag.statusline.commands.statusline", "statusline"),
    "mode": Command("sprag.statusline.commands.mode", "mode"),
    "compact-window": Command("sprag.statusline.commands.compact_window", "compact_window"),
    "notices": Command("sprag.app.commands.notices", "notices"),
    "doctor": Command("sprag.app.commands.doctor", "doctor"),
    "scan": Command("sprag.app.commands.scan", "scan"),
    "setup": Command("sprag.app.commands.setup", "setup"),
    "import": Command("sprag.app.commands.import_js", "import_js"),
    "forget": Command("sprag.app.commands.forget", "forget"),
}
