import re
from string import Formatter

import pytest

from sprag import messages
from tests.support import ROOT

AREAS = sorted(path.stem for path in (ROOT / "sprag" / "messages" / "en").glob("[a-z]*.py"))


def placeholders(message):
    return {field for _, field, _, _ in Formatter().parse(message) if field} - {"sprag"}


@pytest.mark.parametrize("area", AREAS)
def test_korean_has_every_message_with_the_same_placeholders(area):
    english, korean = messages.catalogue("en", area), messages.catalogue("ko", area)
    general = [key for key in english if not (key.endswith("_one") and key[:-4] in english)]  # Korean has no singular
    assert [key for key in general if key not in korean] == []
    assert [key for key in korean if key not in english] == []
    assert [key for key in general if placeholders(korean[key]) != placeholders(english[key])] == []


def test_every_key_in_the_source_is_in_the_catalogue():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "sprag").rglob("*.py"))
    used = re.findall(r'\bt\(\s*"(\w+)\.([\w.-]+)"', source)
    assert used
    assert [(area, key) for area, key in used if key not in messages.catalogue("en", area)] == []
