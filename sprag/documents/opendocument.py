"""Mends an OpenDocument file for anydoc, which runs comments and text boxes into the words beside them."""

import io
import re
import zipfile
from itertools import count

from sprag.documents import markdown
from sprag.documents.ooxml.package import Package

_COMMENT = re.compile(rb"(?s)<office(?:ooo)?:annotation[ >].*?</office(?:ooo)?:annotation>")
_SLIDE_FIELD = re.compile(rb"<text:page-number>[^<]*</text:page-number>")
_FRAME = "<draw:frame><draw:text-box>{}</draw:text-box></draw:frame>"
_SLIDE_HEADING = _FRAME.format('<text:h text:outline-level="1">Slide %d</text:h>').encode()


def repacked(package: Package, name: str) -> bytes:
    """Without its pictures, with each comment in brackets, and with a heading for each slide."""
    content = _COMMENT.sub(lambda found: _comment(found[0], name), package.read("content.xml"))
    if name == "odt":
        content = re.sub(rb"</draw:(?:frame|custom-shape)>", rb"\g<0> ", content)
    elif name == "odp":
        numbers = count(1)
        content = re.sub(rb"<draw:page(?: [^>]*)?(?<!/)>", lambda tag: tag[0] + _SLIDE_HEADING % next(numbers), content)
        content = _SLIDE_FIELD.sub(b"", content)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("content.xml", content)
        for part in package.parts():
            if part == "mimetype" or (part.endswith(".xml") and part != "content.xml"):
                archive.writestr(part, package.read(part))
    return buffer.getvalue()


def _comment(element: bytes, name: str) -> bytes:
    author = re.search("<dc:creator>([^<]*)", source := element.decode())
    spaced = re.sub("<text:(?:p|s|tab|line-break)[ />]", r" \g<0>", source[source.find("<text:") :])
    text = re.sub("<[^>]*>", "", spaced)
    comment = f" [{markdown.comment(author[1] if author else '', text)}] "
    paragraph = f"<text:p>{comment}</text:p>"
    return {"odt": comment, "ods": paragraph, "odp": _FRAME.format(paragraph)}[name].encode()


def margins(package: Package) -> list[str]:
    pages = package.xml("styles.xml").iter("master-page") if package.has("styles.xml") else ()
    found = {}
    for margin in (margin for page in pages for margin in page):
        for space in (child for child in margin.iter() if child.tag in ("s", "tab", "line-break")):
            space.text = " "
        text = markdown.one_line(" ".join("".join(paragraph.itertext()) for paragraph in margin.iter("p")))
        found[text] = "Header" if margin.tag.startswith("header") else "Footer"
    return [f"{kind}: {text}" for text, kind in found.items() if not markdown.is_page_number(text)]
