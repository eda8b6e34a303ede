"""Bytes to text. Everything is UTF-8; `Saved` is the one exception, for the encodings that release 0.1.0 read."""

BOM = "\ufeff"
_UTF16_MARKS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}  # what Windows PowerShell's `>` writes
_PARTICLES = "은는이가을를의에로와과도만시후전"  # written straight after a Latin word: `npm을`, `commit시`


class NotUtf8(ValueError):
    """`key` is the message that names the cause. It takes `path`, `line` and `column`."""

    def __init__(self, data: bytes, position: int) -> None:
        lines = decode(data[:position], replace=True).split("\n")
        self.line, self.column = len(lines), len(lines[-1]) + 1
        self.key = "encoding.zero_bytes" if b"\0" in data else "encoding.not_utf8"


def decode(data: bytes, *, replace: bool = False) -> str:
    """UTF-8, without its byte-order mark. Raises NotUtf8, or with `replace` reads bad bytes as Claude Code does."""
    if not replace and b"\0" in data:  # UTF-16 without a mark would pass for UTF-8
        raise NotUtf8(data, data.index(0))
    try:
        return data.decode("utf-8", "replace" if replace else "strict").removeprefix(BOM)
    except UnicodeDecodeError as error:
        raise NotUtf8(data, error.start) from None


def read(path: str, limit: int = -1) -> str:
    """The first `limit` bytes of a file that Sprag never writes back, with `\\n` line ends. Raises only OSError."""
    with open(path, "rb") as file:
        return decode(file.read(limit), replace=True).replace("\r\n", "\n").replace("\r", "\n")


def bom(data: bytes) -> bytes:
    """The UTF-8 byte-order mark, if the data starts with one, for writing it back."""
    return data[:3] if data.startswith(BOM.encode()) else b""


class Saved:
    """A file as an editor saved it. `encode(text)` gives the same bytes back.

    Bytes that are not text stay in `text` as lone surrogates. Without `cp949`, so do those of a Windows code page.
    """

    def __init__(self, data: bytes, *, cp949: bool = False) -> None:
        self.is_utf16 = data[:2] in _UTF16_MARKS and len(data) % 2 == 0
        if self.is_utf16:
            self._codec = (_UTF16_MARKS[data[:2]], "surrogatepass")
        else:
            self._codec = ("cp949" if cp949 and "cp949" in _readings(data) else "utf-8", "surrogateescape")
        content = data.decode(*self._codec)
        self.bom = BOM if content.startswith(BOM) else ""
        self.text = content[len(self.bom) :]

    def encode(self, text: str) -> bytes:
        return (self.bom + text).encode(*self._codec)

    def is_readable(self) -> bool:
        """False for a binary, or an encoding that was not asked for."""
        return self.is_utf16 or ("\0" not in self.text and _is_text(self.text))

    def readable(self, line: str) -> str:
        """One line of `text`, read as CP949 or cp1252 if need be.

        By line, because Sprag adds UTF-8 lines to a rule file whatever the rest is in.
        """
        if not _stray_bytes(line):
            return line
        readings = {} if self.is_utf16 else _readings(line.encode(*self._codec))
        if _is_korean(readings.get("cp949", "")):
            return readings["cp949"]
        return readings.get("cp1252") or line.encode("utf-8", "replace").decode()


def _readings(data: bytes) -> dict[str, str]:
    """The text in each Windows code page that the bytes fit. Empty if they are UTF-8."""
    if _is_text(data.decode("utf-8", "surrogateescape")):
        return {}
    attempts = {codec: data.decode(codec, "replace") for codec in ("cp949", "cp1252")}
    return {codec: text for codec, text in attempts.items() if "\ufffd" not in text}


def _stray_bytes(text: str) -> int:
    return 0 if text.isascii() else len(text.encode("utf-8", "replace")) - len(text.encode("utf-8", "ignore"))


def _is_text(text: str) -> bool:
    """Korean UTF-8 with a stray byte, as a cut or a paste leaves it, counts: it can pass for CP949 too."""
    stray = _stray_bytes(text)
    return not stray or stray < sum("가" <= char <= "힣" for char in text)


def _is_korean(text: str) -> bool:
    """Western accents also decode as CP949, but to rare syllables, or to one in a Latin word: `AÇÃO` is `A플O`."""
    for before, char, after in zip(" " + text, text, text[1:] + " "):
        if _is_common_syllable(char) and (_is_common_syllable(after) or _is_a_word(before, char, after)):
            return True
    return False


def _is_a_word(before: str, syllable: str, after: str) -> bool:
    signs = syllable.encode("cp949").decode("cp1252")
    is_western = _is_latin(before) or signs[0] == signs[1] or signs == "»«"  # `PÄÄ`, `¿¿`, a pair of quotes
    return not _is_latin(after) and (syllable in _PARTICLES or not is_western)


def _is_common_syllable(char: str) -> bool:
    """One of the 2,350 that EUC-KR has."""
    return "가" <= char <= "힣" and min(char.encode("cp949")) > 0xA0


def _is_latin(char: str) -> bool:
    return char.isascii() and char.isalpha()
