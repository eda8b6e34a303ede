"""HTML in which a plain string is always text: only what `tag` built counts as markup."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Union

from sprag import secrets, text


class Html(str):
    """Markup that needs no escaping. Any string operation on it gives a plain string again."""


Content = Union[str, None, Iterable["Content"]]


def tag(name: str, /, *content: Content, **attributes: object) -> Html:
    """`tag("p.note", "Hello", aria_label="Greeting")`. An attribute of None is left out."""
    element, *classes = name.split(".")
    named = {"class": " ".join(filter(None, classes)) or None, **attributes}
    given = {key.replace("_", "-"): value for key, value in named.items() if value is not None}
    written = "".join(f' {key}="{escape(str(value))}"' for key, value in given.items())
    return Html(f"<{element}{written}>" + ("" if element == "meta" else f"{join(content)}</{element}>"))


def join(content: Content) -> Html:
    if isinstance(content, str):
        return content if isinstance(content, Html) else Html(escape(content, quote=False))
    return Html("".join(map(join, content or ())))


def shown(untrusted: str, cells: int = 60) -> str:
    """Text from a transcript or a rule file. It is masked before it is cut, as half a secret would not be known."""
    return text.clip(secrets.mask(text.plain(untrusted)), cells)


def prose(sentence: str) -> Html:
    """With `commands` set as code."""
    parts = sentence.split("`")
    if len(parts) % 2 == 0:
        parts[-2:] = ["`".join(parts[-2:])]
    return join(tag("code", part) if position % 2 else part for position, part in enumerate(parts))


def section(name: str, title: str, lead: str, *content: Content) -> Html:
    head = tag("h2", title, id=f"{name}-title"), tag("p.lead", prose(lead)) if lead else None
    return tag("section", head, *content, id=name, aria_labelledby=f"{name}-title")


def empty(sentence: str) -> Html:
    return tag("p.empty", prose(sentence))


def note(*sentences: str) -> Html:
    return tag("p.note", prose(" ".join(filter(None, sentences))))


def folded(summary: str, *content: Content) -> Html:
    return tag("details", tag("summary", summary), *content)


def table(header: Sequence[str], rows: Iterable[Sequence[Content]], align: str) -> Html:
    """`align` has an `l` or an `r` for each column. A phone shows each row as a block, with `data-label` as names."""
    head = tag("tr", (tag(f"th.{side}", name, scope="col") for name, side in zip(header, align)))
    body = []
    for first, *rest in rows:
        cells = [tag(f"td.{side}", cell, data_label=name) for name, cell, side in zip(header[1:], rest, align[1:])]
        body.append(tag("tr", tag("th.l", first, scope="row"), cells))
    return tag("div.table", tag("table", tag("thead", head), tag("tbody", body)))
