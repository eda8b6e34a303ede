import pytest

from sprag.routing import routes, wording
from sprag.transcript import hints
from tests.routing.histories import BIG_JOB, RUNNER, run_checks, session
from tests.support import ROOT
from tests.support.sandbox import NOW

ROUTE = routes.Route("request", "haiku", "run", "", RUNNER, 0, 8, 1500, number=1)
UNTAGGED = "Sprag rule 1 (run; on trial, no runs yet): hand this request to `sprag:haiku-runner`."  # as 0.1.0 wrote it
WITHDRAWN = wording.withdrawn(ROUTE._replace(number=12))
TEXTS = [
    (UNTAGGED, [1]),
    (f"{WITHDRAWN}\n{UNTAGGED.replace('1', '34')}\nSprag: something else", [34]),
    (WITHDRAWN, []),
    (f"Sprag rule: never write {UNTAGGED}", []),
    ("Sprag rule 0x1 (run)", []),
]


def hinted(box, text):
    """The prompt matches no rule, so only the hint can explain the run."""
    thread = session(box, NOW + 60).prompt(BIG_JOB).hook_context("UserPromptSubmit", text)
    return thread.delegate(RUNNER, "Run the checks", run_checks).say().save()


def causes(box):
    return [run["rule"] for run in box.json("route-scan", "savings")["runs"]]


def migrate_from_0_1_0(db):
    db.execute("DELETE FROM mark WHERE kind = ?", (hints.MARK,))
    db.executescript((ROOT / "sprag/store/migrations/004_route_hints.sql").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "hint", [wording.request_hint([ROUTE], "on trial"), wording.stretch_hint(ROUTE, 2, "on trial")]
)
def test_a_hint_names_its_rule_whatever_its_words(hint):
    assert hints.routes_in(hint) == hints.routes_in(hint.replace("rule 1 (", "suggests (")) == [1]


@pytest.mark.parametrize(
    ("text", "cause"), [(f"Sprag suggests a subagent. {hints.tag(1)}", 1), (UNTAGGED, 1), (WITHDRAWN, None)]
)
def test_a_run_is_credited_to_the_hinted_rule(ruled, text, cause):
    hinted(ruled, text)
    assert causes(ruled) == [cause]


def test_a_hint_that_0_1_0_stored_is_credited_without_its_transcript(ruled, indexed):
    thread = hinted(ruled, UNTAGGED)
    migrate_from_0_1_0(indexed())
    thread.path.unlink()
    assert causes(ruled) == [1]


@pytest.mark.parametrize(("text", "numbers"), TEXTS)
def test_the_migration_stores_what_indexing_does(box, indexed, text, numbers):
    hinted(box, text)
    db = indexed()
    marks = "SELECT * FROM mark ORDER BY id"
    by_indexing = db.execute(marks).fetchall()
    assert [int(mark["text"]) for mark in by_indexing if mark["kind"] == hints.MARK] == numbers
    migrate_from_0_1_0(db)
    assert db.execute(marks).fetchall() == by_indexing
