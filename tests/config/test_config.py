import pytest

from sprag import config, files
from sprag.config import edit, schema, validity
from sprag.config.defaults import DEFAULTS
from sprag.errors import SpragError

SAVED = "# 내 설정\n[statusline]\n\ticons = false  # plain\n"


def test_schema_and_defaults_name_the_same_settings():
    names = set()
    for section, field in schema.Config.model_fields.items():
        model = field.annotation.__args__[0]
        names |= {f"{section}.{key}" for key in getattr(model, "model_fields", ())} or {section}
    assert names == set(DEFAULTS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_keeps_comments_encoding_and_line_ends(box, encoding, newline):
    box.configure("")
    path = box.state / "config.toml"
    path.write_bytes(SAVED.replace("\n", newline).encode(encoding))
    assert config.get("statusline.icons") is False
    edit.update({"statusline.icons": True})
    assert path.read_bytes() == SAVED.replace("false", "true").replace("\n", newline).encode(encoding)
    assert config.get("statusline.icons") is True


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[prices]\ndiscount = 15", "prices.discount: Input should be less than 1"),
        (b"[prices.models.x]\ninput = 1", "prices.models.x.output: Field required"),
        (b"langauge = 'ko'", "langauge: no such setting"),
        (b"\nlanguage = ko", "line 2"),
        ("\n# 한글".encode("cp949"), "line 2 is not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_left_alone(box, content, cause):
    box.configure("")
    (box.state / "config.toml").write_bytes(content)
    assert cause in box.run("report", code=1).stderr
    with pytest.raises(SpragError):
        edit.update({"language": "ko"})
    assert (box.state / "config.toml").read_bytes() == content


def test_the_last_good_values_hold_while_the_file_is_broken(box):
    edit.update({"harness.gate": True})
    box.configure("[harness\n")
    config.reload()
    assert config.get("harness.gate") is True
    assert "not valid" in validity.problem()


def test_one_bad_value_saves_nothing(box):
    with pytest.raises(SpragError):
        edit.update({"language": "ko", "korean.lint": "loud"})
    assert not (box.state / "config.toml").exists()


def test_a_problem_that_the_first_release_noted_is_still_a_problem(box):
    box.configure("[harness\n")
    copy = {"stamp": files.stamp(config.path()), "values": {"harness.gate": True}, "problem": "not valid"}
    files.write_json(str(box.state / "config.json"), copy)
    assert "not valid" in validity.problem()
    assert config.get("harness.gate") is True
