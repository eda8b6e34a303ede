"""Imports go down only and never in a circle, features keep apart, and the core needs nothing but Python."""

import ast
import json
import re
from graphlib import TopologicalSorter

import pytest

from tests.support import FIXTURES, ROOT
from tests.test_faults import HOOKS

FEATURES = "ratchet routing harness handoff usage tune statusline documents korean".split()
LAYERS = [
    [
        *"__init__ backups clock config datafile encoding errors faults files".split(),
        *"host messages packages quickjson rates secrets text typed".split(),
    ],
    ["transcript"],
    ["store"],
    ["calls"],
    ["pricing"],
    ["terminal"],
    FEATURES,
    ["app"],
    ["start", "__main__"],
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}

# A feature may import another's `state.py`. These are the only other ways from one feature to another.
EDGES = {
    ("harness", "sprag.ratchet.rules"): "the first check asks whether rules are in force",
    ("harness", "sprag.ratchet.relapse"): "the first check fails when a rule's mistake is made again",
    ("handoff", "sprag.harness.session"): "the note says what is verified, which only the checks know",
    ("handoff", "sprag.harness.consent"): "a bare yes is not the session's goal, and the words for yes live there",
    ("tune", "sprag.handoff.saving"): "a fresh start after a held prompt needs the session's note",
}
THIRD_PARTY = {
    "pydantic": "sprag.config",
    "tomlkit": "sprag.config",
    "msgspec": "sprag.transcript.records",
    "ruamel": "sprag.host.agents",
    "office_oxide": "sprag.documents",
    "pypdfium2": "sprag.documents",
    "olefile": "sprag.documents",
    "anydoc": "sprag.documents",
    "backports": "sprag.documents",
}
SLOW_TO_IMPORT = {"typing", "pathlib", "dataclasses", "argparse", "subprocess", *THIRD_PARTY}
ON_EVERY_CALL = ("pre_tool_use", "post_tool_use", "post_tool_batch", "user_prompt_submit")


MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "sprag").rglob("*.py"))
}


def statements(node, typing_too):
    """Every import in a file, those inside functions too."""
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        yield node
    only_for_typing = isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"
    for child in node.orelse if only_for_typing and not typing_too else ast.iter_child_nodes(node):
        yield from statements(child, typing_too)


def imports(typing_too=True):
    """Pairs of a module of Sprag's and a module that it imports."""
    for module, path in MODULES.items():
        for node in statements(ast.parse(path.read_bytes()), typing_too):
            for alias in node.names:
                name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                yield module, name if name in MODULES else getattr(node, "module", name)


def folder(module):
    return [*module.split("."), "__init__"][1]


def test_imports_go_down_only():
    upward = [(a, b) for a, b in imports() if b in MODULES and LEVEL[folder(b)] > LEVEL[folder(a)]]
    assert sorted(set(upward)) == []


def test_no_import_runs_in_a_circle():
    graph = TopologicalSorter()
    for module, imported in imports(typing_too=False):
        if imported in MODULES and imported != module:
            graph.add(module, imported)
    assert set(graph.static_order()) <= set(MODULES)  # raises CycleError, naming the circle


def test_features_meet_only_through_their_state_and_the_listed_edges():
    crossings = {
        (folder(a), b)
        for a, b in imports()
        if b in MODULES and folder(a) != folder(b) and {folder(a), folder(b)} <= set(FEATURES)
    }
    assert sorted(edge for edge in crossings if not edge[1].endswith(".state")) == sorted(EDGES)


def test_each_package_is_imported_only_where_it_belongs():
    homes = [(module, THIRD_PARTY.get(name.partition(".")[0], "")) for module, name in imports()]
    assert [module for module, home in homes if not module.startswith(home)] == []


@pytest.mark.parametrize("script", ON_EVERY_CALL)
def test_a_hook_on_every_call_imports_nothing_slow(box, script):
    box.run("ratchet", "promote", "Export the token first", "--on", "Bash(npm publish*)", "--project")
    loaded = box.imported(script, json.loads((FIXTURES / "payloads" / f"{HOOKS[script]}.json").read_bytes()))
    assert "sprag.host.hook" in loaded
    assert loaded & SLOW_TO_IMPORT == set()


def test_every_hook_is_registered_for_its_event_and_cannot_block():
    registered = {}
    for event, groups in json.loads((ROOT / "hooks" / "hooks.json").read_bytes())["hooks"].items():
        for hook in (hook for group in groups for hook in group["hooks"]):
            registered[
                re.fullmatch(
                    r'sh "\$\{CLAUDE_PLUGIN_ROOT\}/bin/sprag" hook (\w+)(?: --if-needed)? \|\| true', hook["command"]
                )[1]
            ] = event
    run_by_the_mod = re.findall(r'"hook", "(\w+)"', (ROOT / "hooks" / "register.js").read_text(encoding="utf-8"))
    assert {*registered, *run_by_the_mod} == {path.stem for path in (ROOT / "hooks").glob("[a-z]*.py")}
    for script, event in registered.items():
        assert f'with Hook("{event}") as hook' in (ROOT / "hooks" / f"{script}.py").read_text(encoding="utf-8")
