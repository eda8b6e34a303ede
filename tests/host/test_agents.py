import pytest

from sprag.host import agents
from tests.routing.histories import write_agent


@pytest.mark.parametrize(
    "content",
    [
        "---\nname: tester\nmodel: haiku\ntools: Read, Bash\n---\nbody",
        "\ufeff---\r\nname: 'tester'\r\nmodel: \"haiku\"  # cheap\r\ntools:\r\n  - Read\r\n  - Bash\r\n---",
        "---\nname: tester\ndescription: Use it when: tests: fail\nmodel: haiku\ntools: [Read, Bash]\n---\n",
        "---\ndescription: |\n  model: opus\nname: tester\nmodel: haiku\ntools: Read,Bash\n---\nname: other\n---\n",
    ],
)
def test_front_matter_as_people_write_it(box, content):
    write_agent(box.config, content)
    write_agent(box.config, "---\nname: [unclosed\n---\n", "broken.md")
    write_agent(box.config, "# Notes on our agents\n", "README.md")
    assert [agent[:3] for agent in agents.find(None).values()] == [("tester", "haiku", ["Read", "Bash"])]
