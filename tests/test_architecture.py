"""Imports follow the arrows backwards only, and the core needs nothing but Python."""

import ast
import json
import re
import subprocess
import sys
from importlib import import_module

import pytest

from tests.support import FIXTURES, ROOT
from tests.test_faults import HOOKS

LAYERS = [
    "clock config errors faults files host messages packages secrets shell text __init__",
    "transcript documents korean",
    "store",
    "usage ratchet routing harness handoff",
    "commands statusline live page doctor demo legacy",
    "cli start __main__",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
THIRD_PARTY = {
    "pydantic": "sprag/config/",
    "tomlkit": "sprag/config/",
    "msgspec": "sprag/transcript/records.py",
    "ruamel": "sprag/host/agents.py",
    "office_oxide": "sprag/documents/",
    "pypdfium2": "sprag/documents/",
    "backports": "sprag/documents/",
}
SLOW_TO_IMPORT = {"typing", "pathlib", "dataclasses", "argparse", "subprocess", *THIRD_PARTY}
ON_EVERY_CALL = ("pre_tool_use", "post_tool_use", "post_tool_batch", "user_prompt_submit")


def imports():
    for path in sorted((ROOT / "sprag").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, (ast.Import, ast.ImportFrom)) else []
            for name in names:
                yield path.relative_to(ROOT), f"{node.module}.{name}" if isinstance(node, ast.ImportFrom) else name


def test_imports_follow_the_arrows_backwards():
    against = [
        f"{path} imports {name}"
        for path, name in imports()
        if name.startswith("sprag.")
        and name != "sprag.__version__"
        and LEVEL[name.split(".")[1]] > LEVEL[path.parts[1].removesuffix(".py")]
    ]
    assert against == []


def test_each_package_is_imported_only_where_it_belongs():
    homes = [(path, THIRD_PARTY.get(name.partition(".")[0], "")) for path, name in imports()]
    assert [path for path, home in homes if not path.as_posix().startswith(home)] == []


@pytest.mark.parametrize("script", ON_EVERY_CALL)
def test_a_hook_on_every_call_imports_nothing_slow(box, script):
    box.run("ratchet", "promote", "Export the token first", "--on", "Bash(npm publish*)", "--project")
    payload = {**json.loads((FIXTURES / "payloads" / f"{HOOKS[script]}.json").read_bytes()), "cwd": str(box.project)}
    command = [sys.executable, "-I", "-S", "-X", "importtime", ROOT / "sprag" / "__main__.py", "hook", script]
    for _ in range(2):  # the first call may build a cache
        done = subprocess.run(command, input=json.dumps(payload), env=box.environment(), capture_output=True, text=True)
    loaded = set(re.findall(r"\| +([\w.]+)$", done.stderr, re.MULTILINE))
    assert "sprag.host.hook" in loaded
    assert loaded & SLOW_TO_IMPORT == set()


def test_every_hook_is_registered_cannot_block_and_names_real_handlers():
    registered = {}
    for event, groups in json.loads((ROOT / "hooks" / "hooks.json").read_bytes())["hooks"].items():
        for hook in (hook for group in groups for hook in group["hooks"]):
            registered[
                re.fullmatch(r'sh "\$\{CLAUDE_PLUGIN_ROOT\}/bin/sprag" hook (\w+) \|\| true', hook["command"])[1]
            ] = event
    assert set(registered) == {path.stem for path in (ROOT / "hooks").glob("[a-z]*.py")}
    for script, event in registered.items():
        call = ast.parse((ROOT / "hooks" / f"{script}.py").read_bytes()).body[-1].value
        named_event, *features = (argument.value for argument in call.args)
        assert named_event == event
        for feature in features:
            assert hasattr(import_module(f"sprag.live.{feature}"), re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower())
