"""The tag by which a delegation hint names its rule. Claude Code keeps a hook's text in the transcript."""

import re

MARK = "route-hint"  # the kind of a stored mark whose text is a hinted rule's number
# Hints of release 0.1.0 have no tag, and are known by how they begin.
_HINT = r"(?m)^Sprag(?:.* \[sprag:route=(\d{1,9})\]$| rule (\d{1,9}) \()"


def tag(number: int) -> str:
    """To end the hint's line."""
    return f"[sprag:route={number}]"


def routes_in(hook_text: str) -> list[int]:
    return [int(tagged or untagged) for tagged, untagged in re.findall(_HINT, hook_text)]
