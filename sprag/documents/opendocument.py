"""Mends an OpenDocument file for anydoc, which runs comments and text boxes into the words beside them."""

import io
import re
import zipfile
from itertools import count

from sprag.documents import markdown
from sprag.documents.ooxml.package import Package

_COMMENT = re.compile(rb"(?s)<office(?:ooo)?:annotation[ >].*?</office(?:ooo)?:annotation>")
_SLIDE_FIELD = re.compile(rb"<text:page-number>[^<]*</text:page-number>")
_CHANGE = re.compile(rb'(?s)<text:changed-region [^>]*?id="([^"]*)"[^>]*>\s*<text:(del|ins)(.*?)</text:changed-region>')
_CHANGE_MARK = re.compile(rb'<text:change(-start|-end|) text:change-id="([^"]*)"\s*/>')
# With the picture of it that follows, for which the library would give the frame's text again.
_OBJECT = re.compile(rb'(?s)<draw:object [^>]*?href="(?:\./)?([^"]*?)/?".*?(?=<svg:|</draw:frame>)')
_CHART_TEXT = re.compile(rb"(?s)<chart:title[ >].*?(<text:p[ >].*?)</chart:title>|(<table:table .*?</table:table>)")
_FRAME = "<draw:frame><draw:text-box>{}</draw:text-box></draw:frame>"
_SLIDE_HEADING = _FRAME.format('<text:h text:outline-level="1">Slide %d</text:h>').encode()


def repacked(package: Package, name: str) -> bytes:
    """Without its pictures, with comments, tracked changes and charts as text, and with a heading for each slide."""
    content = _COMMENT.sub(lambda found: _comment(found[0], name), package.read("content.xml"))
    if name != "ods":  # a sheet's chart only repeats its cells
        content = _OBJECT.sub(lambda found: _chart(package, found[1].decode()) or found[0], content)
    if name == "odt":
        content = re.sub(rb"</draw:(?:frame|custom-shape)>", rb"\g<0> ", _with_changes(content))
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
    text = _flat(source[source.find("<text:") :])
    comment = f" [{markdown.comment(author[1] if author else '', text)}] "
    paragraph = f"<text:p>{comment}</text:p>"
    return {"odt": comment, "ods": paragraph, "odp": _FRAME.format(paragraph)}[name].encode()


def _chart(package: Package, folder: str) -> bytes:
    """Its titles and its table of data, if the embedded object is a chart."""
    source = package.read(part) if package.has(part := f"{folder}/content.xml") else b""
    if b"<office:chart" not in source:
        return b""
    source = re.sub(rb"(?s)<draw:g>.*?</draw:g>", b"", source)  # the addresses that the data came from
    return b"<draw:text-box>%s</draw:text-box>" % b"".join(map(b"".join, _CHART_TEXT.findall(source)))


def _flat(source: str) -> str:
    """The text of some XML, still escaped."""
    return re.sub("<[^>]*>", "", re.sub("<text:(?:p|h|s|tab|line-break)[ />]", r" \g<0>", source))


def _with_changes(content: bytes) -> bytes:
    """Deleted text is stored apart from the place that it was deleted from."""
    changes = {found[1]: (found[2], found[3]) for found in _CHANGE.finditer(content)}

    def marked(mark: re.Match[bytes]) -> bytes:
        if mark[2] not in changes:
            return b""
        kind, stored = changes[mark[2]]
        start, end = b"&lt;%s&gt;" % kind, b"&lt;/%s&gt;" % kind
        if mark[1]:
            return start if mark[1] == b"-start" else end
        text = _flat(stored.rpartition(b"</office:change-info>")[2].decode()).strip()
        return start + text.encode() + end if text else b""

    return _CHANGE_MARK.sub(marked, content) if changes else content


def margins(package: Package) -> list[str]:
    pages = package.xml("styles.xml").iter("master-page") if package.has("styles.xml") else ()
    found = {}
    for margin in (margin for page in pages for margin in page):
        for space in (child for child in margin.iter() if child.tag in ("s", "tab", "line-break")):
            space.text = " "
        text = markdown.one_line(" ".join("".join(paragraph.itertext()) for paragraph in margin.iter("p")))
        found[text] = "Header" if margin.tag.startswith("header") else "Footer"
    return [f"{kind}: {text}" for text, kind in found.items() if not markdown.is_page_number(text)]
