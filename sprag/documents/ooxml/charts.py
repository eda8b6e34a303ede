"""A chart as its title and the table of values that it last drew."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sprag.documents import markdown, tables
from sprag.documents.ooxml import number_formats
from sprag.documents.ooxml.package import NOTHING, find, integer

Points = dict[int, str]


def render(space: Element) -> list[str]:
    chart = find(space, "chart")
    area = find(chart, "plotArea")
    kinds = [plot.tag.removesuffix("Chart").replace("3D", "") for plot in area if plot.tag.endswith("Chart")]
    kinds += [series.get("layoutId", "") for series in area.iter("series")]
    title = _title(chart)
    caption = "Chart" + (f" ({', '.join(dict.fromkeys(kinds))})" if kinds else "") + (f": {title}" if title else "")
    if axes := [name for axis in area if (name := _title(axis))]:
        caption += f"\nAxes: {'; '.join(axes)}"
    if labels := [text for label in area.iter("dLbl") if (text := _typed(label))]:
        caption += f"\nLabels: {'; '.join(dict.fromkeys(labels))}"
    groups: list[tuple[Points, list[tuple[str, Points]]]] = []  # series with the same categories share a table
    for name, categories, values in (*_classic_series(area), *_extended_series(space)):
        if groups and (groups[-1][0] == categories or not categories):
            groups[-1][1].append((name, values))
        else:
            groups.append((categories, [(name, values)]))
    return [caption, *(_table(categories, series) for categories, series in groups)]


def _title(parent: Element) -> str:
    title = find(parent, "title")
    return _typed(title) or markdown.one_line(" ".join(cached.text or "" for cached in title.iter("v")))


def _typed(label: Element) -> str:
    """What someone wrote in a title or a point's label, without fields such as [VALUE]."""
    lines = ("".join(run.findtext("t") or "" for run in line.iter("r")) for line in find(label, "tx").iter("p"))
    return markdown.one_line(" ".join(lines)).strip(" ,;")


def _name(series: Element, number: int) -> str:
    label = find(series, "tx")
    cached = " ".join(text.text or "" for text in label.iter("v"))
    return cached or _reference(label) or f"Series {number}"


def _reference(source: Element) -> str:
    return next((f"={formula.text}" for formula in source.iter("f") if formula.text), "")


def _classic_series(area: Element) -> Iterator[tuple[str, Points, Points]]:
    for number, series in enumerate(area.iter("ser"), 1):
        name = _name(series, number)
        categories = _points(series, "cat") or _points(series, "xVal")
        yield name, categories, _points(series, "val") or _points(series, "yVal")
        if sizes := _points(series, "bubbleSize"):
            yield f"{name} (size)", categories, sizes


def _extended_series(space: Element) -> Iterator[tuple[str, Points, Points]]:
    """Waterfalls, treemaps and the other charts of Office 2016 keep their data apart."""
    data = {entry.get("id"): entry for entry in find(space, "chartData")}
    for number, series in enumerate(space.iter("series"), 1):
        entry = data.get(find(series, "dataId").get("val"), NOTHING)
        yield _name(series, number), _points(entry, "strDim"), _points(entry, "numDim")


def _points(series: Element, tag: str) -> Points:
    """Values by position. Without a stored copy of them, the cells that they come from."""
    source = find(series, tag)
    code = next((found.text or "" for found in source.iter("formatCode")), "")
    points, *outer = (_level(level, code) for level in list(source.iter("lvl")) or [source])
    for level in outer:  # a group is named once, at its first point
        group = ""
        for at in sorted({*points, *level}):
            group = level.get(at, group)
            points[at] = " / ".join(filter(None, (group, points.get(at))))
    if not points and (reference := _reference(source)):
        points[0] = reference
    return points


def _level(level: Element, code: str) -> Points:
    points = {}
    for point in level.iter("pt"):
        text = point.findtext("v") or (point.text or "").strip()
        shown = number_formats.apply(text, point.get("formatCode") or code) if code else text
        points[integer(point.get("idx"))] = shown
    return points


def _table(categories: Points, series: list[tuple[str, Points]]) -> str:
    indexes = sorted({*categories, *(index for _, values in series for index in values)})
    rows = [[categories.get(at, str(at + 1)), *(values.get(at, "") for _, values in series)] for at in indexes]
    return tables.render([["", *(name for name, _ in series)], *rows])
