"""A conversion or a refusal in words, for the user in their language and for the model in English."""

from sprag import text
from sprag.documents import limits, markdown
from sprag.documents.result import Refusal, Summary
from sprag.messages import translate

_MAX_DETAIL_CELLS = 200


def size(count: int) -> str:
    if count < 1000:
        return f"{count} B"
    return f"{count / 1e3:.1f} kB" if count < 999_950 else f"{count / 1e6:.1f} MB"


def extent(summary: Summary, language: str) -> str:
    """12 slides, 240 lines, 11.9 kB, about 3.1k tokens (estimate)"""
    parts = [translate(language, f"doc2md.count_{summary['unit']}", n=summary["count"])] if summary["unit"] else []
    parts.append(translate(language, "doc2md.count_lines", n=summary["lines"]))
    tokens = translate(language, "doc2md.tokens", tokens=text.count(summary["tokens"]))
    return ", ".join([*parts, size(summary["bytes"]), tokens])


def left_out(summary: Summary, language: str) -> str:
    pages = text.clip(markdown.spell_ranges(summary["scanned_pages"]), _MAX_DETAIL_CELLS)
    parts = [translate(language, f"doc2md.count_{kind}", n=n, pages=pages) for kind, n in summary["omitted"].items()]
    return translate(language, "doc2md.left_out", parts=", ".join(parts)) if parts else ""


def cause(refusal: Refusal, language: str, *, detailed: bool = True) -> str:
    """A parser's own words can quote the file, so the model is not given them."""
    detail = text.clip(text.plain(refusal.detail), _MAX_DETAIL_CELLS)
    sentence = translate(
        language,
        f"doc2md.refused_{refusal.cause}",
        detail=detail,
        memory=limits.MEMORY_BYTES // 1024**3,
        output=limits.OUTPUT_CHARS,
        unpacked=limits.UNPACKED_BYTES // 1024**3,
    )
    return f"{sentence} ({detail})" if detailed and detail and refusal.cause == "damaged" else sentence
