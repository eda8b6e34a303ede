"""The auto-compact window: how large a context grows before the host summarises it, and who decided that."""

from __future__ import annotations

import os

from sprag.host import settings
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Layers = list[tuple[str, dict[str, Any]]]  # as `settings.in_force` gives them

KEY = "autoCompactWindow"
VARIABLE = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
PERCENT_VARIABLE = "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"
SMALLEST, LARGEST = 100_000, 1_000_000
DEFAULT = 400_000
ADVISED = 500_000
WARN_ABOVE = 700_000
HEADROOM = 33_000  # compaction starts about this far below the window
_RESERVED = 20_000  # a percentage is of the window less this
_SWITCH = "autoCompactEnabled"
_OFF_VARIABLES = ("DISABLE_COMPACT", "DISABLE_AUTO_COMPACT")


class Window(NamedTuple):
    tokens: int  # `asked`, or the model's own window where that is smaller
    asked: int
    source: str  # variable, model-setting, setting or default
    path: str  # the file that asks for it, if one does
    start: int = 0  # the context at which compaction starts; 0 if it never does
    moved_by: str = ""  # the variable or key that switches compaction off, or moves its start

    @property
    def too_large(self) -> bool:
        return self.start + HEADROOM > WARN_ABOVE


def effective(layers: Layers, model_id: str, model_window: int) -> Window:
    window = _from_variable(layers) or _from_files(layers, model_id)
    if switch := _switched_off_by(layers):
        return window._replace(tokens=model_window, moved_by=switch)
    share = _share(layers)
    tokens = model_window if share and window.source == "default" else min(window.asked, model_window)
    if share:
        start = min(tokens - HEADROOM, round(share * (tokens - _RESERVED)))
        return window._replace(tokens=tokens, start=start, moved_by=PERCENT_VARIABLE)
    return window._replace(tokens=tokens, start=tokens - HEADROOM)


def overriding(layers: Layers) -> list[str]:
    """The variables and other keys that keep a top-level window from deciding when compaction starts."""
    names = [VARIABLE] if _from_variable(layers) else []
    names += filter(None, [effective(layers, "", LARGEST).moved_by])
    return names + [f"modelSettings.{model}.{KEY}" for _, content in layers for model in by_model(content)]


def lowest_replaced(layers: Layers, path: str) -> int:
    """The smallest window that a top-level key in `path` would replace, given that file and the weaker ones."""
    models = {"", *(model for _, content in layers for model in by_model(content))}
    windows = (_from_files(layers, model) for model in models)
    return min(window.asked for window in windows if (window.source, window.path) != ("model-setting", path))


def by_model(content: dict[str, Any]) -> dict[str, object]:
    """What `/autocompact` wrote in one file."""
    entries = _table(content, "modelSettings")
    return {model: entry[KEY] for model, entry in entries.items() if isinstance(entry, dict) and KEY in entry}


def accepted(value: object) -> int | None:
    """A setting's value, if the host takes it. It ignores anything else without a word."""
    return int(value) if isinstance(value, (int, float)) and SMALLEST <= value < 2**53 and value % 1 == 0 else None


def chosen_model(layers: Layers) -> str:
    """The model that a new session would start with, if the user named one."""
    named = (os.environ.get("ANTHROPIC_MODEL"), *(content.get("model") for _, content in layers))
    return next((name for name in named if name and isinstance(name, str)), "")


def parse_size(word: str) -> int | None:
    """`600k`, `1m`, `0.6M`, `600,000`; a bare number up to 1000 counts thousands."""
    word = word.strip().lower().replace(",", "").replace("_", "")
    unit = {"k": 1000, "m": 1_000_000}.get(word[-1:], 0)
    digits = word[:-1] if unit else word
    if len(digits) > 12 or not (digits.isascii() and digits.replace(".", "", 1).isdecimal()):
        return None
    return round(float(digits) * (unit or (1000 if float(digits) <= 1000 else 1)))


def _switched_off_by(layers: Layers) -> str:
    if next((content[_SWITCH] for _, content in layers if _SWITCH in content), True) is False:
        return _SWITCH
    return next((name for name in _OFF_VARIABLES if settings.is_switched_on(layers, name)), "")


def _share(layers: Layers) -> float:
    try:
        percent = float(settings.variable(layers, PERCENT_VARIABLE)[1].strip().removesuffix("%"))
    except ValueError:
        return 0
    return percent / 100 if 0 < percent <= 100 else 0


def _from_variable(layers: Layers) -> Window | None:
    path, value = settings.variable(layers, VARIABLE)
    size = parse_size(value)
    if not size:
        return None
    size = max(size, SMALLEST)
    return Window(size, size, "variable", path)


def _from_files(layers: Layers, model_id: str) -> Window:
    for path, content in layers:
        for model, value in by_model(content).items():
            if _same_model(model, model_id) and (size := DEFAULT if value == "auto" else accepted(value)):
                return Window(size, size, "model-setting", path)
        if size := accepted(content.get(KEY)):
            return Window(size, size, "setting", path)
    return Window(DEFAULT, DEFAULT, "default", "")


def _same_model(name: str, model_id: str) -> bool:
    """Dated, provider-prefixed and `[1m]` spellings are the same model; a longer version number is not."""
    _, found, rest = model_id.lower().partition(name.lower().removesuffix("[1m]") or "\0")
    dated = len(rest) > 8 and rest[1:9].isdecimal()
    return bool(found) and (not rest or dated or rest.startswith(("[", "@", ":", "-v")))


def _table(content: dict[str, Any], key: str) -> dict[str, Any]:
    value = content.get(key)
    return value if isinstance(value, dict) else {}
