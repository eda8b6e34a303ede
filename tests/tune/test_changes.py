import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sprag.host import paths
from sprag.host.settings import Unusable
from sprag.tune import changes, state

DENY = ["permissions", "deny"]
CHANGES = [
    [(DENY, ["Workflow", "ListAgents"])],
    [(DENY, ["Agent(reviewer)"])],
    [(["skillOverrides", "dataviz"], "user-invocable-only"), (["enabledPlugins", "a@b"], False)],
    [(["deniedMcpServers"], [{"serverName": "db"}])],
    [(["autoCompactWindow"], 200_000)],
]
FILES = [
    None,
    "",
    "{ }",
    '{"permissions": {}}\n',
    '{\n    "permissions" : {"deny": ["Workflow"], "allow": []},\n    "enabledPlugins": {"a@b": true}\n}\n',
    '\ufeff{\r\n\t"autoCompactWindow": 3e5,\r\n\t"skillOverrides": {},\r\n\t"name": "\\ud55c"\r\n}',
]


def apply(file, number):
    proposal = {"id": f"T{number}", "key": str(number), "changes": CHANGES[number]}
    changes.apply(proposal, None, str(file), 1)


@settings(max_examples=60)
@given(st.sampled_from(FILES), st.permutations(range(5)), st.permutations(range(5)))
def test_any_order_of_undoing_gives_the_file_back(box, content, applied, undone):
    file = box.config / "settings.json"
    file.unlink(missing_ok=True)
    if content is not None:
        file.write_bytes(content.encode())
    for number in applied:
        apply(file, number)
    assert sorted(json.loads(file.read_bytes())["permissions"]["deny"]) == ["Agent(reviewer)", "ListAgents", "Workflow"]
    levers = state.active()
    for at in undone:
        changes.undo(levers[at], 2)
    assert (file.read_bytes().decode() if file.exists() else None) == content


def test_what_the_user_added_meanwhile_stays(box):
    file = box.config / "settings.json"
    file.write_text('{"permissions": {"deny": ["Workflow"]}}')
    apply(file, 0)
    file.write_text('{"permissions": {"deny": ["Workflow", "ListAgents", "Read(.env)"]}, "model": "opus"}')
    changes.undo(state.active()[0], 2)
    assert json.loads(file.read_text()) == {"permissions": {"deny": ["Workflow", "Read(.env)"]}, "model": "opus"}


@pytest.mark.parametrize("content", ['{"permissions": []}', '{"permissions": {"deny": "Workflow"}}'])
def test_a_value_of_another_shape_is_refused(box, content):
    file = box.config / "settings.json"
    file.write_text(content)
    with pytest.raises(Unusable):
        apply(file, 0)
    assert file.read_text() == content and state.active() == []


def test_managed_settings_and_variables_that_win_are_named(box, monkeypatch):
    monkeypatch.setattr(paths, "managed_dir", lambda: str(box.home))
    (box.home / "managed-settings.json").write_text('{"promptCacheTtl": "5m", "env": {"FORCE_PROMPT_CACHING_5M": "1"}}')
    lever = {
        "kind": "cache-lifetime",
        "facts": {"thread": "main", "ttl": "1h"},
        "changes": [(["promptCacheTtl"], "1h")],
    }
    found = changes.overriding(lever, str(box.config / "settings.json"), str(box.project))
    assert found == ["FORCE_PROMPT_CACHING_5M", "promptCacheTtl (~/managed-settings.json)"]
