"""Respells PowerShell as sh, closely enough for `parse` to find its commands and their words."""

from __future__ import annotations

import re

_TOKEN = r"""(?sx)
    (?P<blank>      <\#.*?(?:\#>|\Z) | (?<![^\s;])\#[^\n]* | `\r?\n )
  | @'\r?\n (?P<here>.*?) (?:\n'@|\Z)
  | @"\r?\n (?P<expanding_here>.*?) (?:\n"@|\Z)
  | ' (?P<literal>(?:[^']+|'')*) '?
  | " (?P<expanding>(?:[^"`]+|`.|"")*) "?
  | `(?P<escaped>.)
  | (?P<assignment> \$(?!env:)[\w:.]+ [ \t]* \+?= )
  | (?P<block>      [{}] )
  | \$\{[^{}]*\} | [\\(]
"""


def as_sh(line: str) -> str:
    return re.sub(_TOKEN, _respelled, line)


def _respelled(token: re.Match[str]) -> str:
    kind = token.lastgroup
    if kind is None:
        return {"\\": "\\\\", "(": "( "}.get(token[0], token[0])  # `((` would read as arithmetic
    content = token[kind]
    if kind in ("here", "literal", "escaped"):
        return "'" + content.replace("''", "'").replace("'", "'\\''") + "'"
    if kind.startswith("expanding"):
        return '"' + re.sub(r'(?s)`(.?)|""?|\\', _escaped, content) + '"'
    return " " if kind == "blank" else " ; "


def _escaped(found: re.Match[str]) -> str:
    char = found[0][-1]
    return "\\" + char if char in '"\\$`' else char
