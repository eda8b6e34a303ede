"""Days on which the cache did markedly worse than usual."""

from sprag.pricing.totals import Totals

FEWEST_RESPONSES = 5
DROP = 0.15
_FEWEST_DAYS, _MOST_DAYS = 3, 7


def hit_rate_drops(days: dict[str, Totals]) -> list[str]:
    """Of days in order, those more than 15 points below the mean of the 3 to 7 active days before."""
    drops, earlier = [], list[float]()
    for day, totals in days.items():
        if totals.hit_rate is None:
            continue
        usual = earlier[-_MOST_DAYS:]
        comparable = totals.responses >= FEWEST_RESPONSES and len(usual) >= _FEWEST_DAYS
        if comparable and totals.hit_rate < sum(usual) / len(usual) - DROP:
            drops.append(day)
        earlier.append(totals.hit_rate)
    return drops
