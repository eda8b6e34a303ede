"""`sprag notices`: switch each kind of notice on or off."""

from argparse import ArgumentParser, Namespace

from sprag import config
from sprag.config import edit, validity
from sprag.config.defaults import NOTICES
from sprag.errors import UsageError
from sprag.messages import t
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("switch", nargs="?", choices=("on", "off"), help=t("notices.switch"))
    parser.add_argument("kind", nargs="?", choices=(*NOTICES, "all"), metavar="KIND", help=t("notices.kind"))
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    if args.switch:
        if not args.kind:
            raise UsageError(t("notices.which", kinds=", ".join(NOTICES)))
        validity.require_valid()
        named, off = set(NOTICES if args.kind == "all" else [args.kind]), set(config.get("notices.off"))
        edit.update({"notices.off": sorted(off | named if args.switch == "off" else off - named)})
    if args.json:
        context.json({"notices": {kind: config.notice_on(kind) for kind in NOTICES}})
    else:
        rows = [(kind, "on" if config.notice_on(kind) else "off", t(f"notices.about_{kind}")) for kind in NOTICES]
        context.table((), rows, "lll")
    return 0
