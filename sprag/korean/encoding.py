"""Reads text as Korean users save it, in a way that writes back byte for byte."""

from __future__ import annotations

from sprag.korean.hangul import is_syllable

_UTF16_MARKS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


def decode(data: bytes) -> tuple[str, str] | None:
    """The text, with any BOM and its own line ends, and the codec. None for a binary or an unknown encoding."""
    if codec := _UTF16_MARKS.get(data[:2]):
        return _strictly(data, codec)
    if b"\0" in data:
        return None
    if decoded := _strictly(data, "utf-8"):
        return decoded
    # UTF-8 with a stray byte, as a cut or a paste leaves it, can pass for CP949 and read as nonsense.
    text = data.decode("utf-8", "surrogateescape")
    if sum(map(is_syllable, text)) > sum("\udc80" <= char <= "\udcff" for char in text):
        return text, "utf-8"
    return _strictly(data, "cp949")


def encode(text: str, codec: str) -> bytes:
    return text.encode(codec, "surrogateescape")


def _strictly(data: bytes, codec: str) -> tuple[str, str] | None:
    try:
        return data.decode(codec), codec
    except UnicodeDecodeError:
        return None
