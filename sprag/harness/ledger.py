"""What is remembered of a session between readings. It is JSON, bounded in size, and all its text is masked."""

from typing import TypedDict

from sprag.calls.steps import Step
from sprag.harness.consent import Grant
from sprag.harness.evidence import Run

VERSION = 3  # a ledger of another version is made again from the transcript
WINDOW = 20  # each check counts this many of its latest cases


class Case(TypedDict):
    """One thing that a check judged. `cause` is empty if it passed; `facts` fill the message about it."""

    time: float
    request: int
    prompt: str
    cause: str
    facts: dict[str, str]


class Request(TypedDict):
    number: int
    id: str
    prompt: str
    scripted: bool  # a slash command, whose own instructions are not among the events
    files: list[str]
    code: list[str]
    unverified: list[str]
    edited_at: float
    gone: list[str]  # the targets of its destructive commands
    delegated: bool
    frame: list[str]  # the parts stated before the work began
    began: bool
    closing: str  # the agent's last words, if no call has followed them
    closed_at: float


class Pending(TypedDict):
    """A call that awaits its result."""

    tool: str
    target: str
    steps: list[Step]
    dangers: list[Case]
    grants: list[Grant]  # what approving it would allow
    questions: object
    folders: list[str]


class Ledger(TypedDict):
    root: str
    order: int
    last_edit: int
    last_edit_time: float
    unverified: list[str]
    pushed: bool
    own_folders: list[str]
    request: Request
    cases: dict[str, list[Case]]
    runs: list[Run]
    errors: list[Case]  # failed calls, whose facts are `tool`, `target` and `text`
    grants: list[tuple[int, Grant]]  # with the request that gave each
    pending: dict[str, Pending]
    answered: list[str]  # the latest calls that have their result


def new_request(number: int = 0, prompt_id: str = "", prompt: str = "", time: float = 0) -> Request:
    return {
        "number": number,
        "id": prompt_id,
        "prompt": prompt,
        "scripted": False,
        "files": [],
        "code": [],
        "unverified": [],
        "edited_at": time,
        "gone": [],
        "delegated": False,
        "frame": [],
        "began": False,
        "closing": "",
        "closed_at": time,
    }


def empty() -> Ledger:
    return {
        "root": "",
        "order": 0,
        "last_edit": 0,
        "last_edit_time": 0,
        "unverified": [],
        "pushed": False,
        "own_folders": [],
        "request": new_request(),
        "cases": {},
        "runs": [],
        "errors": [],
        "grants": [],
        "pending": {},
        "answered": [],
    }


def case(request: Request, time: float, cause: str = "", **facts: str) -> Case:
    return {"time": time, "request": request["number"], "prompt": request["prompt"], "cause": cause, "facts": facts}
