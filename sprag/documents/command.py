"""`sprag doc2md`: documents become Markdown."""

import os
from argparse import ArgumentParser, Namespace

from sprag import config, text
from sprag.documents import child, conversions, limits, state, wording
from sprag.documents.result import Refusal, Summary
from sprag.errors import SpragError, UsageError
from sprag.host import gate, paths
from sprag.messages import t
from sprag.packages import build
from sprag.terminal import parser as options
from sprag.terminal.context import Context


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help=t("doc2md.files"))
    target = parser.add_mutually_exclusive_group()
    target.add_argument("-o", "--output", metavar="PATH", help=t("doc2md.output"))
    target.add_argument("--stdout", action="store_true", help=t("doc2md.stdout"))
    parser.add_argument("--force", action="store_true", help=t("doc2md.force"))
    options.add_json(parser)


def run(args: Namespace, context: Context) -> int:
    if args.files in ([], ["on"], ["off"], ["status"]):
        return _switch(args, context)
    if args.output is not None and len(args.files) > 1 and not _is_folder(args.output):
        raise UsageError(t("doc2md.several_outputs"))
    results: list[dict[str, object]] = []
    for name in args.files:
        source = os.path.abspath(os.path.expanduser(name))
        try:
            summary = _convert(source, args, context)
        except Refusal as refusal:
            cause = wording.cause(refusal, config.language())
            context.warn(f"sprag: {text.plain(name)}: {cause}")
            results.append({"source": source, "output": None, "refused": refusal.cause, "error": cause})
            continue
        results.append({"source": source, "output": None, **summary})
        if not args.json:
            _show(name, summary, context, several=len(args.files) > 1)
    if args.json:
        context.json(results[0] if len(results) == 1 else {"files": results})
    return int(any("refused" in result for result in results))


def _switch(args: Namespace, context: Context) -> int:
    if args.stdout or args.output is not None:
        raise UsageError(t("doc2md.no_file"))
    if args.files in (["on"], ["off"]):
        from sprag.config import edit

        edit.update({"doc2md.enabled": args.files == ["on"]})
    enabled = config.get("doc2md.enabled")
    if args.json:
        context.json({"enabled": enabled})
    else:
        context.say(t("doc2md.is_on") if enabled else t("doc2md.is_off"))
    return 0


def _convert(source: str, args: Namespace, context: Context) -> Summary:
    try:
        return _deliver(source, args, context)
    except Refusal as refusal:
        if refusal.cause != "packages":
            raise
        group = refusal.detail
    try:
        build.require(group)
    except SpragError as error:  # the other files may need no packages
        raise Refusal("no_packages", str(error).partition("\n")[0]) from None
    return _deliver(source, args, context)


def _deliver(source: str, args: Namespace, context: Context) -> Summary:
    conversions.require_unlinked(source, context.directory)
    if not args.stdout and args.output is None:
        return conversions.ensure(source, context.directory, limits.SECONDS)
    summary, markdown = child.convert(source, limits.SECONDS)
    if args.stdout:
        return {**summary, "reused": False, "markdown": markdown.decode()}
    target = os.path.abspath(os.path.expanduser(args.output))
    conversions.require_unlinked(target, context.directory)
    if _is_folder(args.output):
        names = (os.path.join(target, name) for name in conversions.names(source))
        target = next(path for path in names if _may_write(path, source, markdown))
    elif os.path.exists(target) and os.path.samefile(source, target):
        raise Refusal("is_source")
    elif not (_may_write(target, source, markdown) or (args.force and os.path.isfile(target))):
        raise Refusal("exists", _shown(target, context))
    _write(target, source, markdown, context.directory)
    return {**summary, "output": target, "reused": False}


def _is_folder(path: str) -> bool:
    return path.endswith(("/", os.sep)) or os.path.isdir(os.path.expanduser(path))


def _may_write(target: str, source: str, markdown: bytes) -> bool:
    """Only over an untouched conversion of the same source."""
    if not os.path.lexists(target):
        return True
    found = conversions.digest_of(target)
    return found == conversions.digest(markdown) or state.OUTPUT.of(target).read() == [source, found]


def _write(target: str, source: str, markdown: bytes, directory: str) -> None:
    try:
        gate.write(target, markdown, directory, durable=False)
    except OSError as error:
        raise Refusal("unwritable", f"{target}: {error.strerror}") from None
    try:
        state.OUTPUT.of(target).write([source, conversions.digest(markdown)])
    except OSError:
        pass  # the next conversion to this path will ask for --force


def _show(name: str, result: Summary, context: Context, *, several: bool) -> None:
    language = config.language()
    left_out = wording.left_out(result, language)
    if "markdown" in result:
        label = f"<!-- {text.plain(name)} -->\n\n" if several else ""
        context.say(label + (result["markdown"] if several else result["markdown"].removesuffix("\n")))
        if left_out:
            context.warn(f"{text.plain(name)}: {left_out}")
        return
    reused = f" {t('doc2md.reused')}" if result["reused"] else ""
    context.say(
        f"{text.plain(name)} ({wording.size(result['source_bytes'])}) → {_shown(result['output'], context)}{reused}"
    )
    outline = t("doc2md.outline", n=result["outline_lines"]) if result["outline_lines"] else ""
    for line in filter(None, (wording.extent(result, language), outline, left_out)):
        context.say(f"  {line}")


def _shown(path: str, context: Context) -> str:
    return text.plain(paths.tilde(path.removeprefix(os.path.join(context.cwd, ""))))
