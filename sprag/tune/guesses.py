"""What a history cannot show about a compaction or a fresh start that did not happen. docs/tune.md has the sources."""

from __future__ import annotations

from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.pricing.prices import Rates

_CALL_OUTPUT = 200  # tokens that the model writes to ask for a file


class Guess(NamedTuple):
    kept: int  # tokens above the start-up prompt afterwards
    summary: int  # tokens of output
    reread: int  # tokens that the model then reads again
    reread_calls: int
    start_cached: float  # the share of the start-up prompt that is still in the cache
    survives: float  # how often the one-hour cache is really there after a pause of 5 to 60 minutes
    pauses: float  # such pauses to come, for each one recorded: they are few, and they decide the five-minute cache
    trimmed: float  # of the tokens that a text seems to hold: 1 is four characters to a token, and 0.8 is five

    def start_usd(self, start: int, cached: float, rates: Rates, write: float) -> float:
        """The first call on the new context, and the reading that follows it. `write` is a written token's price."""
        size = start + self.kept
        first_call = cached * rates.cache_read + (size - cached) * write
        return first_call + self.rereading_usd(size + self.reread, rates, write)

    def rereading_usd(self, context: int, rates: Rates, write: float) -> float:
        return self.reread * write + self.reread_calls * (context * rates.cache_read + _CALL_OUTPUT * rates.output)


# The medians of real compactions, and their worse quartiles.
TYPICAL = Guess(
    kept=13_000, summary=3_500, reread=8_000, reread_calls=2, start_cached=0.66, survives=0.9, pauses=1, trimmed=1
)
CAUTIOUS = Guess(
    kept=18_000, summary=6_000, reread=19_000, reread_calls=4, start_cached=0.38, survives=0.8, pauses=2, trimmed=0.8
)
