"""Separates what a prompt asks from what it quotes, and turns the asking part into words.

Words are lower case. Whatever must not be read as language becomes a placeholder, so `deleteUser`, `deploy/` and a
pasted log cannot sway the verdict. A shell command becomes `$ACT`. Punctuation is reduced to `.`, `?` and `,`.
"""

import re

from sprag.routing.judge import shell

PATH, NAME, QUOTE, TEXT, NUMBER, SECRET, ADDRESS = "<path>", "<name>", "<quote>", "<text>", "<n>", "<secret>", "<url>"
TEST_PATH = "<tests>"
PATHS = frozenset((PATH, TEST_PATH))
NAMES = PATHS | {NAME, QUOTE}
MAX_ASKED = 600  # characters; a longer request is a specification, and has more in it than its verbs show


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PIECE = re.compile(
    r"""`[^`\n]+`|"[^"]*"|(?<![!-~])'[^'\n]*'(?![a-z])|<text>|[!#-_a-~]+(?<![,;:?!])|[,;:?!\n]|[^\x00-\x7f\s]+"""
)
_TYPOGRAPHY = {
    **dict.fromkeys(map(ord, "“”「」『』"), '"'),
    **dict.fromkeys(map(ord, "‘’"), "'"),
    **dict.fromkeys(map(ord, "—–，·"), " , "),
    **dict.fromkeys(map(ord, "。…"), ". "),
    **dict.fromkeys(map(ord, "\ufeff\u200b"), ""),
    ord("？"): "?",
    ord("："): ":",
    ord("→"): " -> ",
}
_SIGNS = {"?": "?", "!": ".", ";": ".", ":": ",", "\n": ".", ",": ",", "-": ",", "--": ",", "/": ",", "&": "and"}
_SIGNS.update({"&&": "then", "+": "and", "->": "to", "=>": "to", "*": ",", TEXT: TEXT})
_WELL_KNOWN_FILES = words("readme makefile dockerfile changelog gemfile procfile justfile jenkinsfile codeowners src")
_PRODUCTS = words(
    "n+1 flake8 jsdoc junit mypy eslint python3 sqlite nodejs fastapi e2e s3 k8s ec2 i18n oauth2 github gitlab grpc "
    "typescript javascript postgresql mysql mongodb graphql openapi macos ios commonjs node_modules __pycache__ tl;dr "
    "centos md5 sha1 argon2 node.js next.js vue.js react.js nuxt.js express.js three.js d3.js tcp/ip ci/cd i/o and/or "
    "e.g i.e"
)
_EXTENSIONS = words(
    "py pyi js jsx mjs cjs ts tsx json jsonl yml yaml toml ini cfg conf md mdx rst txt csv tsv log lock go mod rs java "
    "kt kts gradle xml html css scss less vue svelte c h cc cpp hpp cs rb php swift sh bash sql proto tf ipynb example "
    "properties dart scala ex exs lua pdf"
)
_SECRET_FILES = (".env", ".env.local", ".env.production", ".pem", ".key", "id_rsa", "id_ed25519", "credentials")
# A line that asks for one of these and then has a colon is followed by the material to work on.
_TAKES_MATERIAL = tuple(
    "uppercase lowercase translat summar tl;dr tldr reformat format pretty prettif minif convert turn "
    "sort alphabeti extract table list count "
    "번역 요약 변환 표로 정렬 포맷 정리 영어로 한국어로 한글로 일본어로 바꿔 뽑아 추출".split()
)
_POINTS_AT_MATERIAL = tuple(
    "this these following below 다음 아래 이거 이걸 영어로 한국어로 json csv yaml markdown 표로 요약 summar".split()
)
_SEQUELS = ("then ", "and then ", "also ", "after that", "afterwards", "그리고 ", "그다음", "그 다음", "그런 다음")
_PROSE_SIGNS = frozenset(" ,.'?!-")


class Request:
    __slots__ = ("korean", "leaves_project", "too_long", "words")

    def __init__(self, asked: str) -> None:
        self.too_long = len(asked) > MAX_ASKED
        self.words = _to_words(asked[: 3 * MAX_ASKED])
        self.leaves_project = any(_is_absolute(word) for word in asked[:MAX_ASKED].split())
        self.korean = any("가" <= word[0] <= "힣" or "ㄱ" <= word[0] <= "ㅣ" for word in self.words)


def _is_absolute(word: str) -> bool:
    path = word.strip("`\"'(")
    return len(path) > 1 and (path.startswith(("/", "~/", "../", "$HOME")) or path[1:3] == ":\\")


def read(text: str) -> Request:
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", text)
        for sign, plain in _TYPOGRAPHY.items():
            text = text.replace(chr(sign), plain)
    return Request(_without_material(text.strip()))


def _without_material(text: str) -> str:
    if "```" in text:
        text = f"\n{TEXT}\n".join(text.split("```")[::2])
    lines = [line for line in text.splitlines() if line.strip()]
    if not lines:
        return ""
    lead, rest = _split_at_material(lines[0], more=len(lines) > 1)
    if lead:
        return f"{lead} {TEXT} . {_sequel([rest, *lines[1:]] if rest else lines[1:])}"
    asked: list[str] = []
    size = 0
    for line in lines:
        if line == TEXT or (len(lines) > 2 and _is_pasted(line)):
            if asked[-1:] != [TEXT]:
                asked.append(TEXT)
        else:
            asked.append(line)
            size += len(line)
            if size > 3 * MAX_ASKED:
                break
    joined = "\n".join(asked)
    return joined.replace(f"\n{TEXT}", f" {TEXT}").replace(f"{TEXT}\n", f"{TEXT} ", joined.startswith(TEXT))


def _split_at_material(line: str, more: bool) -> tuple[str, str]:
    """`Translate this: …` as its request and the start of its material; two empty strings for any other line."""
    lead, colon, rest = line.partition(": ")
    if not (colon or more) or len(lead) > MAX_ASKED or lead.count('"') % 2 or lead.count("`") % 2:
        return "", ""
    said = lead.lower().replace("-", " ").split()
    announced = bool(colon) or lead.rstrip().endswith(":")
    translates = any(word.startswith(("translat", "번역")) for word in said)
    points = any(word.startswith(_POINTS_AT_MATERIAL) or word == "이" for word in said)
    works_on_text = any(word.startswith(_TAKES_MATERIAL) for word in said)
    if (announced and (translates or (works_on_text and points))) or (translates and points):
        return lead.rstrip(":.? "), rest.strip()
    return "", ""


def _sequel(lines: list[str]) -> str:
    """What is asked after the material, if anything."""
    if not lines:
        return ""
    last = lines[-1].strip()
    closer = {'"': '"', "{": "}", "[": "]", "`": "`"}.get(lines[0].lstrip()[:1])
    if closer and closer in last[1:]:
        return last.rpartition(closer)[2]
    if len(lines) > 1 and not _is_pasted(last) and all(line == TEXT or _is_pasted(line) for line in lines[-3:-1]):
        return "" if last == TEXT else last
    if len(lines) > 1 and last.lower().startswith(_SEQUELS):
        return last
    tail = last[-MAX_ASKED:]
    starts = [at for sequel in _SEQUELS for mark in ".,!?" if (at := tail.lower().find(f"{mark} {sequel}")) >= 0]
    return tail[min(starts) + 1 :] if starts else ""


def _is_pasted(line: str) -> bool:
    """Whether a line looks like a program's output or code. An item of a list is the user's own."""
    start = line[:200]
    stripped = start.strip()
    first, _, after = stripped.partition(" ")
    if after and (first in ("-", "*") or (first[:-1].isdecimal() and first[-1] in ".)")):
        return False
    if start.startswith(("  ", "\t")) or stripped[:1] in "[{}<>$#|+=@" or stripped[:2].isdecimal():
        return True
    if (len(first) > 3 and first.isupper()) or first.endswith(("Error:", "Exception:", "error:", "warning:")):
        return True
    if stripped.startswith(("Traceback ", "npm ERR", "npm WARN", "npm warn", "npm error")) or first.count(":") > 1:
        return True
    signs = sum(not char.isalpha() and char not in _PROSE_SIGNS for char in stripped)
    return signs * 4 > len(stripped) or stripped.endswith(("{", ");")) or (" " not in stripped and "," in stripped)


def _to_words(asked: str) -> list[str]:
    pieces = _PIECE.findall(asked)
    found: list[str] = []
    at = 0
    while at < len(pieces):
        act, end = shell.command_at(pieces, at)
        if act:
            found.append(f"${act}")
            if pieces[end - 1].endswith(".") and pieces[end - 1].strip("./"):
                found.append(".")
            at = end
        else:
            found += _words_of(pieces[at], first=not found)
            at += 1
    return found


def _words_of(piece: str, first: bool) -> list[str]:
    if piece in _SIGNS:
        return [_SIGNS[piece]]
    if piece[0] in "\"'":
        return [QUOTE]
    if not piece.isascii() and piece[0] != "`":
        letters = "".join(filter(str.isalpha, piece))
        return [letters] if letters else []
    if piece[0] == "`":
        return [_placeholder(piece[1:-1]) or NAME]
    if first and piece[0] == "/" and piece.count("/") == 1:
        return ["<slash>"]
    opens, closes = piece[0] == "(", piece.rstrip(".").endswith(")") and "(" not in piece[1:]
    core = piece.lstrip("(").rstrip(".)" if closes else ".").rstrip("~")
    if core.startswith("**") and core.endswith("**"):
        core = core.strip("*")
    middle = [_placeholder(core) or core.lower().replace("'", "")] if core else []
    if middle == [NUMBER] and piece[-1] in ".)" and not opens:
        middle = [NUMBER, "."]
    return [","] * opens + middle + [","] * closes + ["."] * piece.endswith(".")


def _placeholder(word: str) -> str:
    lower = word.lower()
    if lower in _PRODUCTS:
        return ""
    if lower.startswith(("http://", "https://", "localhost:", "127.0.0.1")):
        return ADDRESS
    if lower.endswith(_SECRET_FILES) and lower not in ("credentials", "process.env", "import.meta.env"):
        return SECRET
    if lower.lstrip("#v").replace(".", "").replace(",", "").rstrip("%x").isdecimal():
        return NUMBER
    if lower.startswith("console."):
        return NAME
    stem, dot, extension = word.rpartition(".")
    is_file = dot and extension.isalnum() and extension.islower() and (extension in _EXTENSIONS or not stem)
    if is_file or "/" in word or "\\" in word or lower in _WELL_KNOWN_FILES or word[0] == "@":
        return TEST_PATH if "test" in lower or "spec" in lower else PATH
    if lower.startswith("test_"):
        return TEST_PATH
    plain = word.replace("-", "").replace("'", "")
    camel = not (plain[1:].islower() or plain.removesuffix("s").isupper() or len(plain) == 1) and "-" not in word
    return NAME if not plain.isalpha() or camel or word[0] == "-" else ""
