"""How full the context is, measured against the window at which the host compacts it."""

from __future__ import annotations

from sprag.host import compaction, settings
from sprag.pricing import recent
from sprag.statusline import state
from sprag.statusline.payload import Fields
from sprag.typed import NamedTuple

_SHORT_WINDOW = 200_000
_LONG_FROM = (4, 7)
_LONG_MARKS = ("[1m]", "context-1m", "1m-context")


class Fill(NamedTuple):
    percent: float
    tokens: float
    window: float
    model_window: float
    start: float  # of compaction; 0 if it is switched off


def model_window(model_id: str, layers: compaction.Layers, tokens: int = 0) -> int:
    """For when the host has not said. An id that is not understood is taken for a current model."""
    from sprag.pricing import models

    model = models.parse(model_id)
    names = f"{model_id} {compaction.chosen_model(layers)}".lower()  # a transcript drops the mark
    short = model and model.version < _LONG_FROM and not any(mark in names for mark in _LONG_MARKS)
    return _SHORT_WINDOW if short and tokens <= _SHORT_WINDOW else compaction.LARGEST


def window_in_use(configured: int, largest: int, tokens: int | None, percent: float | None) -> int:
    """The host's percentage gives away a window that no file shows, such as one from `--autocompact`."""
    if not tokens or not percent:
        return configured
    for window in (configured, largest):
        if abs(100 * tokens / window - percent) <= 1:
            return window
    implied = int(round(100 * tokens / percent, -4))
    return implied if percent >= 10 and compaction.SMALLEST <= implied <= largest else configured


def of_session(session_id: str, transcript_path: str, directory: str) -> Fill | None:
    """For a hook, which gets no figures: the statusline's reading, unless the transcript has gone on since."""
    reading = Fields(state.CONTEXT.of(session_id).read())
    offset = int(reading.number("offset", 0, 2**62) or 0)
    if offset > recent.size_of(transcript_path):
        reading, offset = Fields(None), 0
    latest = recent.read(transcript_path, offset)
    window, largest, percent = reading.number("window", 1), reading.number("model_window", 1), reading.number("percent")
    if latest.compacted and not latest.tokens:
        return Fill(0, 0, 0, 0, 0)
    layers, model = settings.in_force(directory), latest.model or reading.text("model")
    if latest.tokens and (not (window and largest) or not reading.text("model").startswith(model)):
        largest = model_window(model, layers, latest.tokens)
        window = compaction.effective(layers, model, largest).tokens
    if window and latest.tokens:
        tokens, percent = float(latest.tokens), 100 * latest.tokens / window
    elif window and percent:
        tokens = reading.number("tokens") or window * percent / 100
    else:
        return None
    configured = compaction.effective(layers, model, int(largest or window))
    start = configured.start if configured.moved_by else window - compaction.HEADROOM
    return Fill(percent, tokens, window, largest or window, start)
