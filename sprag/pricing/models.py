"""Reads the family and exact version out of a model id, however a provider or gateway spells it."""

from __future__ import annotations

from sprag.typed import NamedTuple

FAMILIES = ("haiku", "sonnet", "opus", "fable", "mythos")
_REGIONS = ("us", "eu", "apac", "au", "jp", "ca", "in", "us-gov")
_HARMLESS_SUFFIXES = ("latest", "default", "fast", "thinking", "1m")


class Model(NamedTuple):
    family: str
    version: tuple[int, ...]  # (5, 5), or (5,) where there is no minor
    regional: bool


def parse(model_id: str) -> Model | None:
    """None unless the id names a Claude family and version, and nothing that could change its price."""
    prefix, found, rest = model_id.lower().rpartition("claude")
    if not found:
        return None
    words = "".join(char if char.isalnum() else " " for char in rest.partition(":")[0]).split()
    families = [word for word in words if word in FAMILIES]
    numbers = [word for word in words if word.isdecimal() and len(word) <= 2]
    unexplained = [
        word
        for word in words
        if word not in (*FAMILIES, *_HARMLESS_SUFFIXES) and not word.removeprefix("v").isdecimal()
    ]
    if len(families) != 1 or not 1 <= len(numbers) <= 2 or unexplained:
        return None
    version = tuple(int(number) for number in numbers)
    regional = prefix.rpartition("/")[2].removesuffix(".anthropic.") in _REGIONS
    return Model(families[0], version[:1] if version[1:] == (0,) else version, regional)


def same_version(model_id: str, model: Model) -> bool:
    other = parse(model_id)
    return other is not None and (other.family, other.version) == (model.family, model.version)


def price_name(model: Model) -> str:
    return "-".join([model.family, *map(str, model.version)])


def label(model_id: str) -> str:
    """`Opus 5.5`, or the id itself if it is not understood."""
    model = parse(model_id)
    return f"{model.family.title()} {'.'.join(map(str, model.version))}" if model else model_id
