import fnmatch
from importlib import import_module

from sprag.app import state
from sprag.clock import HOUR
from sprag.host import kept
from tests.support import FIXTURES, ROOT
from tests.support.sandbox import NOW, wait_until_idle
from tests.support.transcripts import Session
from tests.test_faults import HOOKS

# What the layers below the features keep.
BASE_FILES = (
    "config.toml",
    "config.json",
    "history.db*",
    "forgotten.json",
    *(f"locks/{name}" for name in ("background", "config", "scan", "settings")),
)
COMMANDS = (
    "install",
    "notices off cap",
    "overview",
    "report --html",
    "waste",
    "ratchet candidates",
    "ratchet promote F1 --project",
    "ratchet level 1 remind --project",
    "route-scan",
    "route-scan savings",
    "harness check",
    "handoff",
    "scan --quiet",
    "doctor",
    "overview --demo",
)


def pattern(entry):
    name = "*".join(part and kept.file_name(part) for part in entry.name.split("{}"))
    owner = "*" if entry.place in (kept.SESSION, kept.PROJECT) else ""
    inside = "*" if isinstance(entry, kept.Folder) else ""
    return "/".join(filter(None, (entry.place, owner, name, inside)))


def test_the_list_has_every_entry_of_every_state_module_once():
    paths = (ROOT / "sprag").rglob("state.py")
    modules = [import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)) for path in paths]
    named = [pattern(value) for module in modules for value in vars(module).values() if isinstance(value, kept.Entry)]
    assert sorted(map(pattern, state.entries())) == sorted(set(named))


def test_every_file_that_the_features_leave_is_named(box):
    for number in range(2):
        session = Session(box, number, start=NOW - (2 - number) * HOUR).prompt("Run the tests")
        session.bash("pytest", "sh: pytest: command not found", exit_code=127).bash("uv run pytest").edit("cart.py")
        session.delegate("Explore", "Find the cart", lambda run: run.bash("ls")).say("All tests pass.").save()
    place = {"session_id": session.id, "transcript_path": str(session.path)}
    box.run("forget", "--before", "2026-01-01")
    for command in COMMANDS:
        done = box.run(*command.split(), code=None)
        assert done.returncode == 0 or command in ("harness check", "doctor"), done.stderr
    for script, payload in HOOKS.items():
        box.hook(script, payload, **place)
    box.hook("user_prompt_expansion", {"command_name": "sprag:sprag", "command_args": "help", **place})
    box.run("statusline", stdin=(FIXTURES / "payloads" / "statusline-warm.json").read_text("utf-8"))
    wait_until_idle(box.home)

    left = [path.relative_to(box.state).as_posix() for path in box.state.rglob("*") if path.is_file()]
    assert {"sessions", "projects", "memory", "locks", "shims", "demo"} <= {name.partition("/")[0] for name in left}
    patterns = [*BASE_FILES, *map(pattern, state.entries())]
    assert [name for name in left if not any(fnmatch.fnmatchcase(name, each) for each in patterns)] == []
