"""Masks secrets in text before it is stored or shown.

Indexing passes every command through here, so no pattern searches: each is tried only where its clue stands.
"""

from __future__ import annotations

import re
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MASK = "***"

_VALUE = r"""(?P<secret>"[^"\n]{1,4096}"|'[^'\n]{1,4096}'|[^\s"'`&;|<>]+|["'][^\s"']+|`[^\s`]{8,4096}`)"""
_NAME = (
    r"(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?<![a-z])(?:pass|pwd?|auth|sig|signature)|_pat"
    r"|(?:(?<=[_?&-])|(?<=api|app)|(?<=auth)|(?<=access|secret|master)|(?<=private|signing|account|license))"
    r"(?<!sort_)(?<!cache_)(?<!public_)(?<!primary_|foreign_)(?<!partition_)key)"
    r"(?:[_-](?:key|id|value|data|string|base|prod|dev|test|live|staging|b64|base64|\d+)){0,2}"
)
# What stands between a name and its value: in shells, code, JSON and YAML; in XML; in a name and value pair.
_ASSIGNS = (
    r"""(?:\\?["']?\]?(?:=(?!=)| {1,20}:?= | ?=> ?|: (?:str|string) = |: ?(?![:=]))|>(?=[^\s<]{1,4096}</)"""
    r"""|["']?,?\s{1,40}["']?value["']?: ?|(?<=(?-i:[A-Z]))["'], ?(?=["'][^\s"']{0,64}(?-i:[a-z])[^\s"']{0,64}\d))"""
)
_NAME_CLUES = "secret token pass pw credential auth key sig _pat"
_BRANDED = (
    r"(?:sk|xai|pplx|tskey|PMAK|gl[a-z]{2,3})-(?=[a-z_-]{0,64}[A-Z\d])[\w-]{16,}|[sr]k_(?:live|test)_\w{8,}"
    r"|whsec_\w{12,}|gh[pousr]_\w{16,}|github_pat_\w{16,}|AGE-SECRET-KEY-\w{16,}|ATATT[\w=-]{24,}|dapi[0-9a-f]{32}"
    r"|(?:figd|sntry[su]|glsa|nfp|sb_secret)_(?=[a-z_-]{0,64}[A-Z\d])[\w=-]{20,}|(?<=\d:)AA[\w-]{30,}"
    r"|xox[a-z]-[\w-]{11,}|xapp-[\w-]{11,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{16,}|GOCSPX-[\w-]{16,}"
    r"|npm_[A-Za-z0-9]{24,}|pypi-[\w-]{30,}|hf_[A-Za-z0-9]{24,}|do[por]_v1_\w{24,}|dckr_pat_[\w-]{16,}|shp[a-z]{2}_\w{24,}"
    r"|SG\.[\w-]{16,}\.[\w-]{16,}|hvs\.[\w-]{20,}|(?:gsk|sbp|lin_api|ntn|r8|rubygems)_[A-Za-z0-9]{24,}"
    r"|eyJ[\w-]{8,}\.[\w-]{4,}(?:\.[\w-]*)?"
)
# (clues in lower case, pattern that starts at a clue, words of which one must come shortly before the clue)
_RULES = (
    ("key", r"(?s)(?<=PRIVATE )KEY(?: BLOCK)?-----(?P<secret>(?:(?!-----END).)+)", "-----begin"),
    ("://", r"""://[^\s/:@]{0,200}:(?P<secret>[^\s/]{1,400}|(?!\d+/)[\w+=/-]{8,400})@""", ""),
    ("://", r"://(?P<secret>[\w-]{20,400})@", ""),
    ("://", r"://(?:hooks\.slack\.com/services|[\w.]{1,40}/api/webhooks)/(?P<secret>[\w/-]{12,})", ""),
    (
        "auth",
        r"""(?i)authorization["']?\s?[:=]\s?["']?(?:[a-z-]{3,12} |(?![a-z-]{3,12} ))(?P<secret>[^\s"']{6,})""",
        "",
    ),
    ("bearer", r"(?i)bearer (?P<secret>(?=[\w.~+/=-]{0,64}\d)[\w.~+/=-]{8,})", ""),
    ("cookie", r"""(?i)(?:cookie: ?|(?<=--)cookie ["'])(?P<secret>[^\s"'=]{1,80}=[^\n"']+)""", ""),
    (_NAME_CLUES, rf"(?i){_NAME}{_ASSIGNS}(?:\\|(?<= )[br](?=[\"']))?{_VALUE}", ""),
    (
        _NAME_CLUES,
        rf"(?i)(?:(?<=[_-])(?<!show-){_NAME}|(?<=[_-]auth)token"
        rf"|(?:(?<=require)|(?<=store)|(?<=-key))pass) (?!-){_VALUE}",
        "option",
    ),
    ("-u", r"""(?:(?<=\s)-u ?|(?<=\s-)-user[ =])["']?[^\s:"']{0,200}:(?P<secret>[^\s"']+)""", "curl wget http"),
    ("-p", rf"(?<= )-p{_VALUE}", "mysql mariadb 7z unrar"),
    ("-p", rf"(?<= )-p {_VALUE}", "sshpass login twine mongo cypher-shell cqlsh"),
    ("-p", rf"(?<= )-P {_VALUE}", "sqlcmd zip mosquitto"),
    ("secret", rf"secret (?:set|generic) [^\n|;&]{{1,200}}? (?:--body[ =]|-b |--from-literal=[\w.-]+=){_VALUE}", ""),
    ("auth", r"""(?i)auth=?\(["'][^"'\n]{0,200}["'], ?(?P<secret>"[^"\n]{1,400}"|'[^'\n]{1,400}')""", ""),
    ("-a", rf"(?<= )-a {_VALUE}", "redis-cli"),
    ("echo printf", rf"(?:echo|printf)(?: -n)? {_VALUE} ?\|[^\n|;&]{{0,200}}(?:-stdin|--with-token|sudo -S)", ""),
    ("identified pass", r"(?i)(?:identified by|password) (?P<secret>'[^'\n]{1,200}')", ""),
    # In a sentence, only a value that mixes letters and digits: "invalid token 9f8a…", "the password is hunter2".
    (
        "token pass secret key 비밀번호 토큰",
        r"""(?i)(?:\b(?:token|password|secret|(?<=api )key)(?: is| was)?|(?:비밀번호|토큰)[는은:]?) ["'`]?"""
        r"(?P<secret>(?=[\w!@#$%^*+-]{0,64}\d)(?=[\w!@#$%^*+-]{0,64}[a-z])(?a:[\w!@#$%^*+-]){7,})",
        "",
    ),
)
_BY_CLUE = {
    clue: [rule[1:] for rule in _RULES if clue in rule[0].split()] for clues, _, _ in _RULES for clue in clues.split()
}
_PIPE_CLUES = ("echo", "printf")
_CLUES_WITH_OPTIONS = tuple(clue for clue in _BY_CLUE if clue not in _PIPE_CLUES)
_COMMON_CLUES = tuple(clue for clue in _CLUES_WITH_OPTIONS if "-" not in clue)
# Every branded token has a run of 16 word characters; translating marks those with `w`.
_WORD_MARKS = bytes(
    ord("w") if byte < 128 and (chr(byte).isalnum() or chr(byte) in "_-") else 32 for byte in range(256)
)
_LONG_RUN = b"w" * 16
_NOT_A_VALUE = frozenset(
    f"true false null none nil undefined string str required include same-origin await new {MASK}".split()
)
# A variable, a placeholder or a file that holds the secret; and, unless it is quoted, code that fetches it.
_REFERENCE = r"\$(?:[({]|[A-Z_][A-Z0-9_]*$)|id=|%[sqv]$|[*.]+$|<.*>$|\{\{|(?:~|\.\.?|/[a-z]{3,9}|/Users)/"
_CODE = r"[a-z]+[_.A-Z][A-Za-z_.]*[(\[]|[a-z]+\(\)?$|(?:self|this|process\.env|settings|config|args)\.[A-Za-z_.]+\)?$"
_SHORTEST_ECHO = 6
_LOOK_BACK = 200
_pattern = cache(re.compile)  # on first use, and without the checks of the cache in `re`


def mask(text: str, *also: str) -> str:
    """Text without its secrets. A value found once is masked wherever it recurs, and so are the values in `also`."""
    return replace(text, [*find(text), *also])


def find(text: str) -> list[str]:
    """The secret values in a text. Pass a command's to `mask` for its output, which may echo them bare."""
    found = _located(text)
    return [value for _, value in found] if found else []


def replace(text: str, values: list[str]) -> str:
    values = sorted(set(values), key=len, reverse=True)
    for value in values:
        if len(value) >= _SHORTEST_ECHO:
            text = text.replace(value, MASK)
    if values and len(values[-1]) < _SHORTEST_ECHO:
        # A short value could be an ordinary word elsewhere, so it is masked only where it is assigned.
        for start, value in sorted(set(_located(text)), reverse=True):
            if text.startswith(value, start):
                text = text[:start] + MASK + text[start + len(value) :]
    return text


def is_distinctive(value: str) -> bool:
    """Whether a secret is unlikely to be an ordinary word or path as well, so that it can be masked everywhere."""
    if len(value) < _SHORTEST_ECHO or value.startswith(("/", "./", "~", "$")) or "(" in value or value.isdigit():
        return False
    return any(char.isdigit() for char in value) or (len(value) >= 12 and "." not in value)


def _located(text: str) -> list[tuple[int, str]]:
    found: list[tuple[int, str]] = []
    # Without one of these, nothing separates a name from its value.
    if " " in text or "=" in text or ":" in text or "\n" in text or ">" in text:
        lowered = text.lower()
        if len(lowered) != len(text):  # İ grows when lowered, which would shift every position
            lowered = text.replace("İ", "I").lower()
        for clue in _CLUES_WITH_OPTIONS if " -" in text or "\n-" in text or "\t-" in text else _COMMON_CLUES:
            if clue in lowered:
                found += _at_clue(clue, text, lowered)
        if "|" in text and ("-stdin" in text or "--with-token" in text or "sudo -S" in text):
            for clue in _PIPE_CLUES:
                found += _at_clue(clue, text, lowered)
    marked = text.encode("ascii", "replace").translate(_WORD_MARKS)
    if _LONG_RUN in marked:
        found += _branded(text, marked)
    return found


def _branded(text: str, marked: bytes) -> Iterator[tuple[int, str]]:
    """Tokens known by their prefix. One starts a long run, or stands before a dot in front of one."""
    branded, run = _pattern(_BRANDED), marked.find(_LONG_RUN)
    while run >= 0:
        starts = [run]
        if run > 1 and text[run - 1] == ".":
            starts.append(marked.rfind(b" ", 0, run - 1) + 1)
        if run and text[run - 1] == "\\":  # an escaped newline, then the token
            starts.append(run + 1)
        for start in starts:
            if match := branded.match(text, start):
                yield start, match[0]
        end = marked.find(b" ", run)
        run = marked.find(_LONG_RUN, end) if end >= 0 else -1


def _at_clue(clue: str, text: str, lowered: str) -> Iterator[tuple[int, str]]:
    rules = _rules_for(clue)
    position = lowered.find(clue)
    while position >= 0:
        for pattern, preceded_by in rules:
            match = pattern.match(text, position)
            if match and _is_preceded(lowered, position, preceded_by) and (value := _secret_in(match)):
                yield text.index(value, match.start("secret")), value
        position = lowered.find(clue, position + 1)


@cache
def _rules_for(clue: str) -> list[tuple[re.Pattern[str], str]]:
    return [(_pattern(source), words) for source, words in _BY_CLUE[clue]]


def _is_preceded(lowered: str, position: int, words: str) -> bool:
    if not words:
        return True
    before = lowered[max(0, position - _LOOK_BACK) : position]
    if words == "option":  # `--api-key VALUE` names a secret; "the api_key argument" does not
        earlier, _, name = before.rpartition(" ")
        is_set = earlier.rpartition("\n")[2] == "env" or earlier.endswith(("setx", "setenv", "set -x", "set -gx"))
        return name.startswith(("-", "aws_", "require")) or name.endswith(("_auth", "-auth")) or is_set
    command = re.split(r"[|;&]|(?<!\\)\n", before)[-1]
    return any(word in command for word in words.split())


def _secret_in(match: re.Match[str]) -> str:
    raw = match["secret"]
    value = raw.strip("\"'`").rstrip("\\,")
    is_reference = _pattern(_REFERENCE).match(value) and not raw.startswith("'$")
    if is_reference or value.lower().rstrip("):") in _NOT_A_VALUE or _pattern(_CODE).match(raw.rstrip(",")):
        return ""
    lead = match[0][: match.start("secret") - match.start()]
    if lead.endswith("= ") and _pattern(r"[A-Za-z_]+[.(\[]\D*$").match(raw):  # `token := parts[i]`
        return ""
    if lead == "PASS: " and match.string[match.start() - 1 : match.start()] != "_":  # a test runner's verdict
        return ""
    # "Unexpected token: expected …" is prose, not an assignment.
    in_prose = lead.endswith(": ") and lead[-3] not in "\"'" and raw[0] not in "\"'"
    if in_prose and not any(name in lead.lower() for name in ("password", "authorization", "cookie", "key")):
        return value if len(value) >= _SHORTEST_ECHO and any(char.isdigit() for char in value) else ""
    return value
