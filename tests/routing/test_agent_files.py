import pytest

from sprag.routing import routes
from tests.support import ROOT


@pytest.mark.parametrize("name", routes.DEFAULT_CAPS)
def test_sprags_agents_are_short_and_their_turn_limit_lies_behind_every_cap(name):
    from ruamel.yaml import YAML

    _, head, prompt = (ROOT / "agents" / f"{name.split(':')[1]}.md").read_text(encoding="utf-8").split("---\n")
    fields = YAML(typ="safe").load(head)
    assert name == f"sprag:{fields['name']}"
    assert fields["name"].startswith(fields["model"])
    assert fields["effort"] in ("low", "medium")
    assert fields["maxTurns"] >= max(routes.DEFAULT_CAPS[name][0], 30) + 2
    assert "same error twice" in prompt
    assert len(prompt) < 750
