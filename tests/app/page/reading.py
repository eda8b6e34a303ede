"""The page that a command wrote, as elements."""

from html.parser import HTMLParser
from pathlib import Path


class Element:
    def __init__(self, name, attributes):
        self.name, self.attributes, self.content = name, dict(attributes), []

    def __iter__(self):
        for child in self.content:
            if isinstance(child, Element):
                yield child
                yield from child

    def all(self, selector):
        """Descendants by `name`, `.class` or `#id`; spaces nest."""
        first, _, rest = selector.partition(" ")
        found = [each for each in self if first in each._selectors()]
        return [inner for each in found for inner in each.all(rest)] if rest else found

    def texts(self, selector):
        return [each.text for each in self.all(selector)]

    @property
    def text(self):
        return " ".join(" ".join(getattr(child, "text", child) for child in self.content).split())

    def _selectors(self):
        classes = self.attributes.get("class", "").split()
        return [self.name, f"#{self.attributes.get('id')}", *(f".{name}" for name in classes)]


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("", {})]

    def handle_starttag(self, name, attributes):
        self.open[-1].content.append(element := Element(name, attributes))
        if name != "meta":
            self.open.append(element)

    def handle_endtag(self, name):
        assert self.open.pop().name == name

    def handle_data(self, data):
        self.open[-1].content.append(data)


def parse(source):
    parser = _Parser()
    parser.feed(source)
    parser.close()
    (root,) = parser.open
    return root


def write(box, *arguments, **options):
    return Path(box.json("report", *arguments, "--html", **options)["output"])


def read(box, *arguments, **options):
    return parse(write(box, *arguments, **options).read_text(encoding="utf-8"))
