"""What is remembered of a session between readings. It is JSON, bounded in size, and all its text is masked."""

from typing import Any, TypedDict

from sprag.harness import code
from sprag.harness.consent import Grant
from sprag.harness.evidence import Run

VERSION = 7  # a ledger of another version is made again from the transcript
WINDOW = 20  # each check counts this many of its latest cases
KEPT = 60  # of anything else


class Case(TypedDict):
    """One thing that a check judged. `cause` is empty if it passed; `facts` fill the message about it."""

    time: float
    request: int
    request_id: str
    prompt: str
    cause: str
    facts: dict[str, str]


class Request(TypedDict):
    number: int
    id: str
    prompt: str
    scripted: bool  # a slash command whose own text was not seen
    files: list[str]
    left_before: list[str]  # code that was already unverified when the last answer was given
    answered_request: int  # the latest earlier one that ended in an answer
    edited_at: float
    gone: list[str]  # the targets of its destructive commands
    rebased: bool
    delegated: bool
    frame: list[str]  # the parts stated before the work began
    began: bool
    closing: str  # the agent's last words, if no call has followed them
    closed_at: float


class Pending(TypedDict):
    """A call that awaits its result."""

    tool: str
    target: str
    steps: list[Any]  # each a `Step`, or its fields once saved
    dangers: list[Case]
    grants: list[Grant]  # what approving it would allow
    questions: object
    makes: list[str]
    starts: bool  # it leaves a process running


class Ledger(TypedDict):
    root: str
    whole: bool  # false if the session's start was not read
    code: code.Code
    last_edit_time: float
    reworded: list[str]  # unverified files in which only log statements and text have changed
    pushed: bool
    rebase_asked: bool  # by the user, at any time
    own: list[str]  # see `destructive.made_by`
    started: list[list[str]]  # the words and ports of each process that the agent left running
    request: Request
    cases: dict[str, list[Case]]
    runs: list[Run]
    # Failed calls. Their facts are `tool`, `target`, `text`, and which of the `rules` in force the call `breaks`.
    errors: list[Case]
    grants: list[tuple[int, Grant]]  # with the request that gave each
    orders: list[Grant]  # of skills and commands, which hold for the session
    pending: dict[str, Pending]
    answered: list[str]  # the latest calls that have their result


def new_request(number: int = 0, prompt_id: str = "", prompt: str = "", time: float = 0) -> Request:
    return {
        "number": number,
        "id": prompt_id,
        "prompt": prompt,
        "scripted": False,
        "files": [],
        "left_before": [],
        "answered_request": -1,
        "edited_at": time,
        "gone": [],
        "rebased": False,
        "delegated": False,
        "frame": [],
        "began": False,
        "closing": "",
        "closed_at": time,
    }


def empty(root: str = "", whole: bool = True) -> Ledger:
    return {
        "root": root,
        "whole": whole,
        "code": code.untouched(),
        "last_edit_time": 0,
        "reworded": [],
        "pushed": False,
        "rebase_asked": False,
        "own": [],
        "started": [],
        "request": new_request(),
        "cases": {},
        "runs": [],
        "errors": [],
        "grants": [],
        "orders": [],
        "pending": {},
        "answered": [],
    }


def case(request: Request, time: float, cause: str = "", **facts: str) -> Case:
    number, prompt = request["number"], request["prompt"]
    return Case(time=time, request=number, request_id=request["id"], prompt=prompt, cause=cause, facts=facts)


def add_cases(book: Ledger, check: str, cases: list[Case]) -> None:
    book["cases"][check] = [*book["cases"].get(check, []), *cases][-WINDOW:]
