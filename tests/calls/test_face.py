"""Other folders use only the modules that `sprag.calls` lists."""

import re

import sprag.calls
from tests.test_architecture import MODULES, imports


def test_features_ask_only_the_listed_modules():
    listed = set(re.findall(r"\w+", " ".join(re.findall(r"\? +(.*)", sprag.calls.__doc__))))
    used = {
        imported.rpartition(".")[2]
        for module, imported in imports()
        if imported.startswith("sprag.calls.") and imported in MODULES and not module.startswith("sprag.calls")
    }
    assert "failures" in used
    assert used - listed == set()
