"""The net change to a session's code. Each file has a number, which is 0 while its code is as the session found it."""

from typing import TypedDict

from sprag.calls import steps

_MOST_FILES = 200


class Code(TypedDict):
    """Each `since_` has the files that differ from that moment, with the number that they had then."""

    version: int  # equal at two moments if the code is
    files: dict[str, int]
    since_run: dict[str, int]
    since_request: dict[str, int]
    since_commit: dict[str, int]
    copies: dict[str, int]
    stashed: bool  # what runs now is the code before the change


def untouched() -> Code:
    return Code(version=0, files={}, since_run={}, since_request={}, since_commit={}, copies={}, stashed=False)


def apply(code: Code, step: steps.Step) -> None:
    files, code["stashed"] = code["files"], step.does == steps.STASH
    if step.does == steps.EDIT:
        _set(code, step.what, files.get(step.what, 0) + step.change)
    elif step.does == steps.COPY and step.other in code["copies"] and step.what in files:  # a backup is put back
        _set(code, step.what, code["copies"][step.other])
    elif step.does == steps.COPY:
        code["copies"] = dict([*code["copies"].items(), (step.what, files.get(step.other, 0))][-_MOST_FILES:])
    elif step.does == steps.COMMIT:
        code["since_commit"] = {}
    elif step.does == steps.REVERT:
        for path, committed in list(code["since_commit"].items()):
            if step.what == "*" or f"{path}/".startswith(f"{step.what}/"):
                _set(code, path, committed)
                code["since_run"].pop(path, None)


def _set(code: Code, path: str, number: int) -> None:
    before = code["files"].pop(path, 0)
    code["files"][path] = number
    code["version"] += number - before
    if len(code["files"]) > 2 * _MOST_FILES:
        del code["files"][next(iter(code["files"]))]
    for changed in (code["since_run"], code["since_request"], code["since_commit"]):
        then = changed.pop(path, before)
        if then != number and len(changed) < _MOST_FILES:
            changed[path] = then
    if not number:
        code["since_run"].pop(path, None)
