import random
import string

import pytest

from sprag import datafile, secrets

VALUE = "Zq81kVm3Lp0wXy7TbN4c"
HEX = "9f8a1c0b7e6d5a4f3c2b1a09d8e7f6c5"
KINDS = datafile.read(secrets.KINDS)


def examples(key):
    lines = [(kind.name, line) for kind in KINDS if key in kind for line in kind[key].split("\n")]
    return [pytest.param(name, line.replace("⏎", "\n"), id=line) for name, line in lines]


def test_every_kind_has_an_example():
    assert [kind.name for kind in KINDS if {"clues", "words"} & set(kind) and "masks" not in kind] == []


@pytest.mark.parametrize(("kind", "example"), examples("masks"))
def test_masks(kind, example):
    value = VALUE if kind == "random" else HEX  # which does not look random, so that the kind itself must find it
    for text in (example, example.replace("\n", "\r\n")):
        masked = secrets.mask(text.replace("§", value))
        assert value[-10:] not in masked
        assert secrets.MASK in masked
        assert secrets.mask(masked) == masked


@pytest.mark.parametrize(("kind", "example"), examples("leaves"))
def test_leaves_ordinary_text(kind, example):
    assert secrets.mask(example) == example


def test_output_that_echoes_a_commands_secret_is_masked():
    assert secrets.mask(f"rejected {VALUE}", *secrets.find(f"login --token={VALUE}")) == "rejected ***"


def test_a_short_value_is_masked_only_where_it_is_assigned():
    assert secrets.mask("PASSWORD=test npm test") == "PASSWORD=*** npm test"


@pytest.mark.parametrize("password", ["Winter2026", "hunter22", "P@ssw0rd!", "my-Dog#2026"])
def test_a_password_that_a_person_made_up_is_masked_in_a_loose_place(password):
    assert secrets.mask(f"DB_PASSWORD_PRODUCTION={password} ./run") == "DB_PASSWORD_PRODUCTION=*** ./run"


@pytest.mark.parametrize(("template", "least"), [("API_KEY_WEATHER={}", 0.99), ("tool sync {}", 0.95)])
def test_nearly_all_random_values_are_told_from_words(template, least):
    rng = random.Random(1)
    values = ["7" + "".join(rng.choices(string.ascii_letters + string.digits, k=15)) for _ in range(1000)]
    assert sum(value not in secrets.mask(template.format(value)) for value in values) >= least * len(values)


@pytest.mark.parametrize("template", ["API_KEY_WEATHER={} ./run", "token:      {}", "비번은 {} 이야"])
def test_a_named_key_without_a_digit_is_masked_and_a_name_is_not(template):
    assert secrets.mask(template.format("dYquqTfwkHbwhcHpeVzt")) == template.format("***")
    assert secrets.mask(template.format("getUserByIdOrName")) == template.format("getUserByIdOrName")
