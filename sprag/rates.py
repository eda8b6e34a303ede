"""How far a rate can be trusted that was counted on few cases."""

from math import sqrt

_Z_95 = 1.96


def interval(failures: int, cases: int) -> tuple[float, float]:
    """Wilson's 95% interval for the failure rate."""
    if not cases:
        return 0.0, 1.0
    square = _Z_95**2
    middle = (failures + square / 2) / (cases + square)
    half = _Z_95 * sqrt(failures * (cases - failures) / cases + square / 4) / (cases + square)
    return max(0.0, middle - half), min(1.0, middle + half)
