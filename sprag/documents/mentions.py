"""The files that a prompt names. A name may hold spaces, and in Korean a particle follows it directly."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence

_MAX_MENTIONS = 50
_MAX_PATH_CHARS = 400


def files(prompt: str, cwd: str, extensions: Sequence[str]) -> list[str]:
    ending = re.compile(f"(?i)(?:{'|'.join(map(re.escape, extensions))})(?![A-Za-z0-9_]|\\.[A-Za-z0-9])")
    found = []
    for _, match in zip(range(_MAX_MENTIONS), ending.finditer(prompt)):
        line = prompt[max(0, match.start() - _MAX_PATH_CHARS) : match.end()].rpartition("\n")[2]
        starts = [0, *(boundary.end() for boundary in re.finditer(r"""[\s"'`@(\[<{=:,;*“‘「『（]""", line))]
        candidates = (path for start in starts for path in _spellings(line[start:], cwd))  # the longest first
        if path := next(filter(os.path.isfile, candidates), ""):
            found.append(path)
    return list(dict.fromkeys(found))


def _spellings(written: str, cwd: str) -> Iterator[str]:
    if written.startswith("file://"):
        from urllib.parse import unquote

        written = unquote(written[len("file://") :])
    if written.startswith(("//", "\\\\")):  # an address; on Windows, looking for it would contact that machine
        return
    for name in dict.fromkeys((written, re.sub(r"\\(\W)", r"\1", written))):  # a dragged file comes shell-escaped
        for form in dict.fromkeys((name, *(unicodedata.normalize(kind, name) for kind in ("NFC", "NFD")))):
            if "\0" not in form:
                yield os.path.join(cwd, os.path.expanduser(form))
