"""Respells PowerShell as sh, closely enough for `parse` to find its commands and their words."""

from __future__ import annotations

import re

_TOKEN = r"""(?sx)
    (?P<blank>      <\#.*?(?:\#>|\Z) | (?<![^\s;])\#[^\n]* | `\r?\n | (?<![^\s;{])return\b | (?:^|(?<=[;\n]))[ ]?\.[ ] )
  | @'\r?\n (?P<here>.*?) (?:\n'@|\Z)
  | @"\r?\n (?P<expanding_here>.*?) (?:\n"@|\Z)
  | ' (?P<literal>(?:[^']+|'')*) '?
  | " (?P<expanding>(?:[^"`]+|`.|"")*) "?
  | `(?P<escaped>.)
  | \$env: (?P<variable>\w+) [ \t]* \+?= [ \t]*
  | (?P<assignment> \$[\w:.]+ (?:\[[^\]\n]{0,80}\])? [ \t]* \+?= )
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
    if kind == "variable":
        return f"{content}="
    if kind in ("blank", "block"):
        return " " if kind == "blank" else " ; "
    if kind == "assignment":
        return " ; echo " if token.string[token.end() : token.end() + 20].lstrip()[:1] in ("'", '"', "$") else " ; "
    # A string that starts a statement is only printed.
    before = token.string[max(0, token.start() - 40) : token.start()].rstrip(" \t")
    is_statement = kind != "escaped" and before[-1:] in ("", *";\n{(") and not before.rstrip().endswith("`")
    printer = "echo " if is_statement else ""
    if kind in ("here", "literal", "escaped"):
        return printer + "'" + content.replace("''", "'").replace("'", "'\\''") + "'"
    return printer + '"' + re.sub(r'(?s)`(.?)|""?|\\', _escaped, content) + '"'


def _escaped(found: re.Match[str]) -> str:
    char = found[0][-1]
    return "\\" + char if char in '"\\$`' else char
