"""Masks secrets in text before it is stored or shown.

Indexing passes every command through here, so each pattern runs only if one of its clues is in the text.
"""

from __future__ import annotations

import re

MASK = "***"

_VALUE = r"""(?P<secret>"[^"\n]{1,4096}"|'[^'\n]{1,4096}'|[^\s"'`&;|<>]+|["'][^\s"']+)"""
_SECRET_NAME = (
    r"(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?<![a-z])(?:pass|pwd?|auth|pat|sig|signature|dsn)"
    r"|(?:api|access|private|secret|signing|encryption|license|master|account|auth|app)[_-]?key|[_-]key)"
    r"(?:[_-](?:key|id|value|base|prod|dev|staging|b64|base64|\d+)){0,2}"
)
_NAME_CLUES = ("secret", "token", "pass", "pw", "credential", "auth", "key", "pat=", "sig", "dsn")
_BRANDED = (
    r"sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{8,}|whsec_\w{12,}|gh[pousr]_\w{16,}|github_pat_\w{16,}|gl[a-z]{2,3}-[\w-]{18,}"
    r"|xox[a-z]-[\w-]{8,}|xapp-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{16,}|GOCSPX-[\w-]{16,}"
    r"|npm_[A-Za-z0-9]{24,}|pypi-[\w-]{30,}|hf_[A-Za-z0-9]{24,}|do[por]_v1_\w{24,}|dckr_pat_[\w-]{16,}|shp[a-z]{2}_\w{24,}"
    r"|SG\.[\w-]{16,}\.[\w-]{16,}|hvs\.[\w-]{20,}|(?:gsk|sbp|lin_api|ntn)_[A-Za-z0-9]{24,}"
    r"|eyJ[\w-]{8,}\.[\w-]{4,}(?:\.[\w-]*)?"
)
_BRAND_CLUES = (
    *("sk-", "k_live", "k_test", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "glrt-", "gldt-"),
    *("xox", "xapp-", "akia", "asia", "aiza", "ya29.", "gocspx-", "npm_", "pypi-", "hf_", "_v1_", "shpat_", "shpss_"),
    *("sg.", "hvs.", "gsk_", "sbp_", "lin_api_", "ntn_", "eyj"),
)

# (clues in lower case, pattern). The group `secret` is what gets masked.
_RULES = (
    (("private key",), r"(?s)(?P<secret>-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|\Z))"),
    (_BRAND_CLUES, rf"(?<![A-Za-z0-9])(?P<secret>{_BRANDED})"),
    (("://",), r"://[^\s/:@]{0,200}:(?P<secret>[^\s/]{1,400})@"),
    (("://",), r"://(?P<secret>[\w-]{20,400})@"),
    (("hooks.slack", "/webhooks/"), r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{12,})"),
    (
        ("authorization",),
        r"""(?i)authorization["']?\s?[:=]\s?["']?(?:[a-z-]{3,12} |(?![a-z-]{3,12} ))(?P<secret>[^\s"']{6,})""",
    ),
    (("bearer",), r"(?i)bearer (?P<secret>(?=[\w.~+/=-]{0,64}\d)[\w.~+/=-]{8,})"),
    (("cookie",), r"""(?i)cookie: ?(?P<secret>[^\s"'=]{1,80}=[^\n"']+)"""),
    (_NAME_CLUES, rf"""(?i){_SECRET_NAME}\\?["']?(?:=(?!=)| :?= | ?=> ?|: ?(?![:=]))\\?{_VALUE}"""),
    (_NAME_CLUES, rf"(?i)(?:(?:--[a-z-]{{0,24}}|aws_[a-z_]{{0,16}}|_auth){_SECRET_NAME}|requirepass) (?!-){_VALUE}"),
    (("curl", "wget"), r"""(?:\s-u ?|\s--user[ =])["']?[^\s:"']{0,200}:(?P<secret>[^\s"']+)"""),
    (("mysql", "mariadb"), rf"(?:mysql|mariadb)[^\n|;&]{{0,200}}? -p{_VALUE}"),
    (("sshpass", "login", "mongo"), rf"(?:sshpass|\blogin|mongo)[^\n|;&]{{0,200}}? -p ?{_VALUE}"),
    (("redis-cli",), rf"redis-cli[^\n|;&]{{0,200}}? -a {_VALUE}"),
    (("-stdin", "--with-token"), rf"(?:echo|printf)(?: -n)? {_VALUE} ?\|[^\n|;&]{{0,200}}(?:-stdin|--with-token)"),
    (("identified by", "password '"), r"(?i)(?:identified by|password) (?P<secret>'[^'\n]{1,200}')"),
    # In a sentence, only a value that mixes letters and digits: "invalid token 9f8a…", "the password is hunter2".
    (
        ("token", "password", "secret", "key", "비밀번호", "토큰"),
        r"""(?i)(?:\b(?:token|password|secret|api key)(?: is| was)?|(?:비밀번호|토큰)[는은:]?) ["'`]?"""
        r"(?P<secret>(?=[\w!@#$%^*+-]{0,64}\d)(?=[\w!@#$%^*+-]{0,64}[a-z])(?a:[\w!@#$%^*+-]){7,})",
    ),
)
_ALL_CLUES = tuple({clue: None for clues, _ in _RULES for clue in clues})
_NOT_A_VALUE = frozenset(("true", "false", "null", "none", "nil", "undefined", "string", "str", "required", MASK))
_SHORTEST_ECHO = 6


def mask(text: str, *also: str) -> str:
    """Text without its secrets. A value found once is masked wherever it recurs, and so are the values in `also`."""
    return replace(text, [*find(text), *also])


def find(text: str) -> list[str]:
    """The secret values in a text. Pass a command's to `mask` for its output, which may echo them bare."""
    lowered = text.lower()
    present = {clue for clue in _ALL_CLUES if clue in lowered}
    if not present:
        return []
    return [
        value
        for clues, pattern in _RULES
        if not present.isdisjoint(clues)
        for match in re.finditer(pattern, text)
        if (value := _secret_in(match))
    ]


def replace(text: str, values: list[str]) -> str:
    for value in sorted(set(values), key=len, reverse=True):
        if len(value) >= _SHORTEST_ECHO:
            text = text.replace(value, MASK)
        else:  # a short value could be an ordinary word elsewhere, so it is masked only where it is assigned
            for _, pattern in _RULES:
                text = re.sub(pattern, _mask_match, text)
            break
    return text


def _mask_match(match: re.Match[str]) -> str:
    value = _secret_in(match)
    if not value:
        return match[0]
    start, end = (position - match.start() for position in match.span("secret"))
    return match[0][:start] + match["secret"].replace(value, MASK) + match[0][end:]


def _secret_in(match: re.Match[str]) -> str:
    raw = match["secret"]
    value = raw.strip("\"'").rstrip("\\,")
    is_reference = re.match(r"\$(?:[({]|[A-Z_][A-Z0-9_]*$)|%s$|<.*>$|\{\{", value) and not raw.startswith("'$")
    if is_reference or value.lower() in _NOT_A_VALUE:
        return ""
    # "Unexpected token: expected …" and "PASS: name" are prose, not assignments.
    lead = match[0][: match.start("secret") - match.start()]
    in_prose = lead.endswith(": ") and lead[-3] not in "\"'" and raw[0] not in "\"'"
    if in_prose and not any(name in lead.lower() for name in ("passw", "authorization", "cookie", "key")):
        return value if len(value) >= _SHORTEST_ECHO and any(char.isdigit() for char in value) else ""
    return value


def is_distinctive(value: str) -> bool:
    """Whether a secret is unlikely to be an ordinary word or path as well, so that it can be masked everywhere."""
    if len(value) < _SHORTEST_ECHO or value.startswith(("/", "./", "~", "$")) or "(" in value or value.isdigit():
        return False
    return any(char.isdigit() for char in value) or (len(value) >= 12 and "." not in value)
