"""The child process that converts one file. It prints a line of JSON, then the Markdown."""

import gc
import json
import os
import re
import sys
import unicodedata
from contextlib import suppress

from sprag import packages
from sprag.documents import detect, limits, markdown, outline
from sprag.documents.result import Document, Refusal, Summary

# The packages that each format needs. Office's zips and hwpx need none.
_GROUPS = {
    **{name: name for name in ("pdf", "fig", "hwp")},
    **dict.fromkeys(("doc", "xls", "ppt"), "legacy"),
    **dict.fromkeys(("odt", "ods", "odp", "rtf", "epub"), "anydoc"),
}
_LONGEST_LINE = 1_900  # file viewers, the model's included, may cut longer lines
# Controls could repaint a terminal; the rest are invisible and only cost tokens.
_UNWANTED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]")


def main() -> None:
    path, seconds = sys.argv[1:]
    _limit_this_process(int(float(seconds)) + 1)
    gc.set_threshold(100_000)  # a reader makes many objects and few cycles
    try:
        summary, text = convert(path)
        first_line = json.dumps(summary)
    except Refusal as refusal:
        first_line, text = json.dumps({"refused": refusal.cause, "detail": refusal.detail}), ""
    sys.stdout.buffer.write(first_line.encode() + b"\n")
    sys.stdout.buffer.write(text.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()
    os._exit(0)  # freeing the objects and libraries one by one would only keep the parent waiting


def convert(path: str) -> tuple[Summary, str]:
    """A file's summary and Markdown. Raises nothing but Refusal."""
    try:
        name = detect.format_of(path)
        return _finish(name, _read(name, path), os.path.getsize(path))
    except Refusal:
        raise
    except MemoryError:
        raise Refusal("memory") from None
    except PermissionError:
        raise Refusal("unreadable") from None
    except ImportError as error:
        raise Refusal("broken_packages", str(error)) from None
    except Exception as error:  # each parser raises its own errors on a damaged file
        raise Refusal("damaged", f"{type(error).__name__}: {error}") from error


def _read(name: detect.Format, path: str) -> Document:
    """Imports only the reader that is needed."""
    group = _GROUPS.get(name)
    if group and not packages.is_supported(group):
        raise Refusal("python", name)
    if group and not packages.activate(group):
        raise Refusal("packages", group)
    if name == "docx":
        from sprag.documents.docx import read
    elif name == "pptx":
        from sprag.documents.pptx import read
    elif name == "xlsx":
        from sprag.documents.xlsx import read
    elif name == "xlsb":
        from sprag.documents.xlsb import read
    elif name == "pdf":
        from sprag.documents.pdf.reader import read
    elif name == "fig":
        from sprag.documents.fig import read
    elif name == "hwpx":
        from sprag.documents.hangul import read_hwpx as read
    elif name == "hwp":
        from sprag.documents.hangul_records import read
    elif group == "legacy":
        from sprag.documents import legacy

        return legacy.read(path, name)
    else:
        from sprag.documents import open_formats

        return open_formats.read(path, name)
    return read(path)


def _finish(name: str, document: Document, source_bytes: int) -> tuple[Summary, str]:
    text = markdown.join(document.blocks)
    document.blocks.clear()
    text = _UNWANTED.sub("", _LINE_BREAK.sub("\n", text)).replace("\xa0", " ")
    if not text.isascii():
        text = re.sub("[\uf020-\uf0ff]", lambda symbol: symbol[0].translate(markdown.SYMBOLS), text)
        text = unicodedata.normalize("NFC", text)
    if not text.replace(markdown.PICTURE, "").strip():
        raise Refusal("only_pictures" if document.omitted["pictures"] else "no_text")
    lines = [piece for line in text.split("\n") for piece in _wrapped(line.rstrip())]
    head = outline.of(lines)
    text = "\n".join([*head, *lines, ""])
    summary: Summary = {
        "format": name,
        "unit": document.unit or None,
        "count": document.count if document.unit else None,
        "lines": len(head) + len(lines),
        "outline_lines": max(0, len(head) - 1),
        "tokens": estimate_tokens(text),
        "omitted": dict(+document.omitted),
        "scanned_pages": document.scanned_pages,
        "bytes": len(text.encode("utf-8", "replace")),
        "source_bytes": source_bytes,
    }
    return summary, text


def estimate_tokens(text: str) -> int:
    """A rule of thumb: four letters a token, but two digits or signs, and one character outside ASCII."""
    plain = text.encode("ascii", "ignore")
    dense = len(plain.translate(None, b" abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    return max(1, round((len(plain) - dense) / 4 + dense / 2 + len(text) - len(plain)))


def _wrapped(line: str) -> list[str]:
    if len(line) <= _LONGEST_LINE or line.startswith(("|", "#")):
        return [line]
    pieces, start = [], 0
    while len(line) - start > _LONGEST_LINE and (cut := line.rfind(" ", start + 1, start + _LONGEST_LINE)) > 0:
        pieces.append(line[start:cut])
        start = cut + 1
    return [*pieces, line[start:]]


def _limit_this_process(seconds: int) -> None:
    """The parent keeps the time too, but it may be killed first. Windows has neither of these limits."""
    if sys.platform == "win32":
        return
    import resource
    import signal

    for kind, value in (
        (resource.RLIMIT_DATA, limits.MEMORY_BYTES),
        (resource.RLIMIT_CPU, seconds + 5),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError, OSError):  # a stricter limit is in force
            resource.setrlimit(kind, (value, value))
    if sys.platform == "darwin":  # which accepts a memory limit but does not apply it

        def check_memory(*_: object) -> None:
            if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > limits.MEMORY_BYTES:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                raise MemoryError

        signal.signal(signal.SIGVTALRM, check_memory)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.2, 0.2)
