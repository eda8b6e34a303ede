"""A file for each command; the shell and `/sprag` share them.

A command's module has `configure(parser)` and `run(args, context) -> int`. Its summary is the message `AREA.help`.
"""

# Command -> its module here, which is also its message area.
COMMANDS = {
    "overview": "overview",
    "report": "report",
    "waste": "waste",
    "ratchet": "ratchet",
    "harness": "harness",
    "route-scan": "route_scan",
    "handoff": "handoff",
    "doc2md": "doc2md",
    "korean": "korean",
    "install": "install",
    "uninstall": "uninstall",
    "statusline": "statusline",
    "mode": "mode",
    "compact-window": "compact_window",
    "notices": "notices",
    "doctor": "doctor",
    "scan": "scan",
    "setup": "setup",
    "import": "import_js",
    "forget": "forget",
}
