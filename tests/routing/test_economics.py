import pytest
from hypothesis import given
from hypothesis import strategies as st

from sprag.pricing.prices import Prices
from sprag.routing import economics
from sprag.routing.economics import Job, Parent, Target, Work
from tests.support.sandbox import NOW

# Opus 5.5 with a 100k context, a one-hour cache and ten later calls.
PARENT = Parent(100_000, 0.2e-6, 8e-6, 20e-6, 10 * 0.2e-6)
PRICES = Prices()


def net(work, model="claude-haiku-5-5", parent=PARENT, cap=30, **job):
    return economics.expected(parent, Job(work, **job), Target(PRICES, model, NOW), 2.8, cap)


@pytest.mark.parametrize("model", ["claude-haiku-5-5", "claude-haiku-4-5", "claude-sonnet-5-6"])
def test_one_small_command_from_a_100k_context_is_a_loss_at_both_ends(model):
    assert net(Work(1, 1, 50, 350), model).high < 0


def test_inline_cost_is_the_sum_of_the_calls():
    # Four calls read 100k; the first two steps' 1k are read three times in all; 3k is written, then read ten times.
    by_hand = 4 * 0.02 + 3000 * 0.2e-6 + 3000 * 8e-6 + 300 * 20e-6 + 30_000 * 0.2e-6
    assert economics.inline(PARENT, Work(3, 3, 300, 3000)) == pytest.approx(by_hand)


def test_the_parent_pays_for_two_calls_and_for_a_third_in_the_background():
    foreground = economics.handover(PARENT, 200, 300, background=False)
    assert foreground == pytest.approx(2 * 0.02 + 200 * 20e-6 + 500 * 10e-6)
    assert economics.handover(PARENT, 200, 300, background=True) > foreground + 0.02


def test_many_bulky_steps_pay_and_each_charge_lowers_the_figure():
    work = Work(8, 8, 800, 24_000)
    plain = net(work)
    assert 0.25 < plain.low < plain.high < economics.inline(PARENT, work)
    assert net(work, needed_again=6000).low == pytest.approx(plain.low - 0.02 - 6000 * 10e-6)
    assert net(work, cap=4).high < plain.high - 0.04
    assert net(work, parent=PARENT._replace(carry=0)).low < plain.low


def test_a_model_with_dearer_cache_reads_is_not_cheaper():
    opus = PRICES.rates("claude-opus-5-6", NOW)
    assert economics.is_cheaper(PRICES.rates("claude-sonnet-5-6", NOW), opus)
    assert not economics.is_cheaper(PRICES.rates("claude-sonnet-4-6", NOW), opus)


@given(st.integers(0, 60), st.integers(0, 9000), st.integers(0, 900_000), st.integers(0, 400), st.integers(1, 30))
def test_ranges_are_ordered_and_a_failed_run_never_pays(steps, each, context, later, cap):
    parent = PARENT._replace(context=context, carry=later * PARENT.read)
    job = Job(Work(steps, steps, steps * 80, steps * (80 + each)))
    terms = (parent, job, Target(PRICES, "claude-haiku-5-5", NOW), 2.8, cap)
    assert economics.expected(*terms).low < economics.expected(*terms).high
    assert economics.failure(*terms).low < economics.failure(*terms).high < 0


@pytest.mark.parametrize(
    ("steps", "tokens_back", "inline", "nets"),
    [
        (1, 300, 0.049, (-0.033, -0.006, -0.060)),
        (3, 1000, 0.123, (0.033, 0.067, 0)),
        (8, 3000, 0.469, (0.331, 0.409, 0.269)),
    ],
)
def test_the_terms_give_figures_that_were_worked_out_independently(steps, tokens_back, inline, nets):
    """Equal work on both sides, from a cold 20k prompt. The source gives no output per step, hence the tolerance."""
    work = Work(steps, steps, steps * 120, steps * (120 + tokens_back))
    assert economics.inline(PARENT, work) == pytest.approx(inline, abs=0.003)
    kept = economics.inline(PARENT, work) - economics.handover(PARENT, 200, 300, background=False)
    targets = [Target(PRICES, f"claude-{model}", NOW) for model in ("haiku-4-5", "haiku-5-5", "sonnet-5-5")]
    assert [kept - target.bill(work, 20_200, 300) for target in targets] == pytest.approx(nets, abs=0.003)
