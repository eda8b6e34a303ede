"""The lowest tier that may take a prompt, judged from its text alone.

A prompt is cut into clauses and each clause is read as one act. Work goes to a cheaper tier only if every clause was
understood, so a gap in the word lists costs money and never safety.
"""

from sprag.routing.judge import reading

# In order of precedence. A clause with one of these acts keeps the whole prompt with the main model.
VETOES = ("irreversible", "security", "diagnosis", "review", "design", "conversation", "knowledge")
_HAIKU_WORK = ("translate", "paste", "run", "check", "explore", "read")
# A step changes local state and can stand alone (an install); an errand makes sense only within a flow (a restart).
_CHANGES = ("build", "step", "errand")


class Verdict:
    """`reason` is a message key. `veto` says that `main` is certain, where otherwise it is only the safe answer."""

    __slots__ = ("category", "reason", "tier", "veto")

    def __init__(self, tier: str, category: str, reason: str) -> None:
        self.tier = tier
        self.category = category
        self.reason = f"judge.{reason}"
        self.veto = reason in VETOES


def judge(text: str) -> Verdict:
    request = reading.read(text)
    if request.korean:
        from sprag.routing.judge.korean import acts
    else:
        from sprag.routing.judge.english import acts
    found = [act for act in acts(request.words) if act]
    for veto in VETOES:
        if veto in found:
            return Verdict("main", "", veto)
    if request.too_long:
        return Verdict("main", "", "long")
    if reading.TEXT in request.words and "translate" not in found and "paste" not in found:
        return Verdict("main", "", "unsure")  # what was pasted matters to the work, and it was not read
    if request.leaves_project and not {"step", "edit", "port", "refactor"}.isdisjoint(found):
        return Verdict("main", "", "unsure")  # version control cannot undo a change out there
    return _tier_of_work(found)


def _tier_of_work(acts: list[str]) -> Verdict:
    work = [act for act in acts if act != "gate"]
    checked = "gate" in acts or "run" in acts or "build" in acts
    # An edit is mechanical only if something checks it or it accompanies one that is.
    loose = "edit" in acts and not checked and "port" not in acts and "refactor" not in acts
    if not work or "unsure" in acts or loose or set(work) == {"errand"}:
        return Verdict("main", "", "unsure")
    for category in ("port", "refactor"):
        if category in work:
            return Verdict("sonnet", category, category)
    if set(work) - {"explore", "read", "check"} == {"build"}:
        return Verdict("sonnet", "build", "build")
    if any(act in _CHANGES for act in work):
        return Verdict("sonnet", "run", "step") if acts == ["step"] else Verdict("sonnet", "chain", "chain")
    if "edit" in work:
        return Verdict("sonnet", "refactor", "refactor")
    if "gate" in acts:  # "get the tests passing" with no edit named is a repair
        return Verdict("main", "", "unsure")
    category = next(category for category in _HAIKU_WORK if category in work)
    return Verdict("haiku", category, category)
