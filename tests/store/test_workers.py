import os
from functools import partial

import pytest

from sprag.store import workers
from tests.support.sandbox import processes_of


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)


def fatal_elsewhere():
    """A batch that ends any process but this one, where it gives 0."""
    return partial(eval, f"0 if __import__('os').getpid() == {os.getpid()} else __import__('os')._exit(1)")


def test_results_come_in_order_from_other_processes_and_none_stays(box):
    assert list(workers.in_order([partial(abs, -number) for number in range(40)])) == list(range(40))
    results = workers.in_order([os.getpid] * 40)
    assert next(results) != os.getpid()
    results.close()
    assert processes_of(box.home) == []


def test_a_worker_that_dies_leaves_one_batch_to_this_process_and_the_rest_to_the_other():
    first, *rest = workers.in_order([fatal_elsewhere(), *[os.getpid] * 40])
    assert first == 0 and os.getpid() not in rest


def test_this_process_goes_on_when_every_worker_has_died():
    results = list(workers.in_order([fatal_elsewhere(), fatal_elsewhere(), *[os.getpid] * 40]))
    assert (results[:2], results[-1]) == ([0, 0], os.getpid())


def test_this_process_does_the_work_if_no_other_can_start(monkeypatch):
    monkeypatch.setattr("sys.executable", "/absent/python")
    assert list(workers.in_order([os.getpid] * 3)) == [os.getpid()] * 3
