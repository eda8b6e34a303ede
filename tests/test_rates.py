import pytest

from sprag import rates


@pytest.mark.parametrize(
    ("failures", "cases", "expected"),
    [(0, 0, (0, 1)), (0, 5, (0, 0.4345)), (5, 10, (0.2366, 0.7634)), (20, 100, (0.1334, 0.2888))],
)
def test_the_interval_is_wilsons(failures, cases, expected):
    assert rates.interval(failures, cases) == pytest.approx(expected, abs=1e-4)
