"""Every command, for the shell and for `/sprag`. A command's module is imported only when it is needed."""

from __future__ import annotations

from sprag.messages import t

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Protocol

    from sprag.terminal.context import Context

    class Command(Protocol):
        def configure(self, parser: ArgumentParser, /) -> None: ...
        def run(self, args: Namespace, context: Context, /) -> int: ...


# In the order of `sprag help`.
COMMANDS = (
    "overview",
    "week",
    "report",
    "waste",
    "tune",
    "ratchet",
    "learn",
    "harness",
    "route-scan",
    "handoff",
    "doc2md",
    "korean",
    "install",
    "uninstall",
    "statusline",
    "mode",
    "compact-window",
    "notices",
    "doctor",
    "scan",
    "setup",
    "export",
    "import",
    "forget",
)


def summary(name: str) -> str:
    area = "import_js" if name == "import" else name.replace("-", "_")
    return t(f"{area}.help")


def load(name: str) -> Command:
    command: Command
    if name == "overview":
        from sprag.app.commands import overview as command
    elif name == "week":
        from sprag.app.commands import week as command
    elif name == "report":
        from sprag.app.commands import report as command
    elif name == "waste":
        from sprag.usage import command
    elif name == "tune":
        from sprag.tune import command
    elif name == "ratchet":
        from sprag.ratchet import commands as command
    elif name == "learn":
        from sprag.ratchet.commands import learn as command
    elif name == "harness":
        from sprag.harness import command
    elif name == "route-scan":
        from sprag.routing import commands as command
    elif name == "handoff":
        from sprag.handoff import command
    elif name == "doc2md":
        from sprag.documents import command
    elif name == "korean":
        from sprag.korean import command
    elif name == "install":
        from sprag.statusline.commands import install as command
    elif name == "uninstall":
        from sprag.statusline.commands import uninstall as command
    elif name == "statusline":
        from sprag.statusline.commands import statusline as command
    elif name == "mode":
        from sprag.statusline.commands import mode as command
    elif name == "compact-window":
        from sprag.statusline.commands import compact_window as command
    elif name == "notices":
        from sprag.app.commands import notices as command
    elif name == "doctor":
        from sprag.app.commands import doctor as command
    elif name == "scan":
        from sprag.app.commands import scan as command
    elif name == "setup":
        from sprag.app.commands import setup as command
    elif name == "export":
        from sprag.app.commands import export as command
    elif name == "import":
        from sprag.app.commands import import_js as command
    elif name == "forget":
        from sprag.app.commands import forget as command
    else:
        raise KeyError(name)
    return command
