import pytest

from sprag.store import database, index
from tests.routing import histories


@pytest.fixture
def indexed(box):
    """A function that gives the store with all that is on disk in it."""
    opened = []

    def open_store():
        opened.append(database.connect())
        index.update(opened[-1])
        return opened[-1]

    yield open_store
    for db in opened:
        db.close()


@pytest.fixture
def ruled(box):
    """The box, with rule 1 handing test runs to haiku-runner in its project."""
    histories.check_requests(box)
    box.run("harness", "promote", "R1", "--project")
    return box
