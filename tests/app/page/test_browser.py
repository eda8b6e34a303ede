"""The page in headless Chromium."""

import math
from itertools import combinations

import pytest

from scripts import chromium, pictures
from tests.app.page import histories
from tests.app.page.reading import write
from tests.support import ROOT, need
from tests.support.sandbox import Sandbox

HISTORIES = {"everything": histories.everything, "one day": histories.one_day, "none": lambda box: None}

OUT_OF_PLACE = """(() => {
  document.querySelectorAll("details").forEach(each => each.open = true);
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  const boxes = all => [...all].map(each => [each, each.getBoundingClientRect()]).filter(([, box]) => box.width);
  for (const card of document.querySelectorAll("section, nav a")) {
    const edge = card.getBoundingClientRect();
    for (const [each, box] of boxes(card.querySelectorAll(":not(.table *)")))
      if (box.left < edge.left || box.right > edge.right) faults.push(`sticks out: ${each.outerHTML.slice(0, 80)}`);
  }
  for (const plot of document.querySelectorAll(".plot")) {
    const labels = boxes(plot.querySelectorAll(".x, .y"));
    if (plot.offsetHeight < 100) faults.push("a flat chart");
    labels.forEach(([one, a], place) => labels.slice(place + 1).forEach(([other, b]) => {
      if (a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom)
        faults.push(`overlap: ${one.textContent}, ${other.textContent}`);
    }));
    for (const slot of plot.querySelectorAll("[tabindex]")) {
      slot.focus({preventScroll: true});
      const tip = slot.firstChild.getBoundingClientRect();
      if (!tip.width || tip.left < 0 || tip.right > innerWidth) faults.push(`tip: ${slot.textContent}`);
    }
  }
  return faults;
})()"""

TEXT_COLOURS = """[...new Set([...document.querySelectorAll("body *")]
  .filter(each => [...each.childNodes].some(node => node.nodeType == Node.TEXT_NODE && node.data.trim()))
  .map(each => {
    let ground = each;
    while (getComputedStyle(ground).backgroundColor.startsWith("rgba") && !ground.matches("html"))
      ground = ground.parentNode;
    return getComputedStyle(each)[each.matches("text") ? "fill" : "color"] + getComputedStyle(ground).backgroundColor;
  }))].map(pair => pair.match(/\\d+/g).map(Number))"""

SERIES_COLOURS = """[...document.querySelectorAll("#cost .shares .swatch rect")]
  .map(each => getComputedStyle(each).fill.match(/\\d+/g).map(Number))"""

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISIONS = {
    "typical": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "protanopia": ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)),
    "deuteranopia": ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)),
    "tritanopia": ((1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)),
}
TO_XYZ = ((0.4339, 0.3762, 0.1899), (0.2126, 0.7152, 0.0722), (0.0177, 0.1095, 0.8728))  # relative to white


@pytest.fixture(scope="module")
def tab():
    need(chromium.find(), "needs Chromium")
    with chromium.launch(chromium.find()) as opened:
        yield opened


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    found = {}
    for name, history in HISTORIES.items():
        box = Sandbox(tmp_path_factory.mktemp("page").resolve())
        history(box)
        for language in ("en", "ko"):
            page = write(box, "--all", env={"SPRAG_LANGUAGE": language})
            found[name, language] = page.rename(page.with_name(f"{language}.html"))
    return found


def linear(rgb):
    return [value / 3294.6 if value <= 10 else ((value / 255 + 0.055) / 1.055) ** 2.4 for value in rgb]


def times(matrix, colour):
    return [min(1, max(0, sum(a * b for a, b in zip(row, colour)))) for row in matrix]


def lab(colour):
    x, y, z = (value ** (1 / 3) if value > 0.008856 else 7.787 * value + 4 / 29 for value in times(TO_XYZ, colour))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def test_it_fetches_nothing_and_breaks_no_rule_of_its_policy(tab, pages):
    page = pages["everything", "en"]
    tab.open(page, 1200)
    assert tab.evaluate("[document.styleSheets.length, document.scripts.length, document.images.length]") == [1, 0, 0]
    assert [event["request"]["url"] for event in tab.events("Network.requestWillBeSent")] == [page.as_uri()]
    assert tab.events("Log.entryAdded") == []
    assert histories.MARKUP in tab.evaluate("document.body.innerText")


def test_the_policy_would_stop_markup_that_got_through(tab, pages, tmp_path):
    (tmp_path / "dot.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>', encoding="utf-8"
    )
    added = "<script>window.ran = true</script><style>h1 { order: 7 }</style><img src=dot.svg></body>"
    source = pages["none", "en"].read_text(encoding="utf-8").replace("</body>", added)
    effects = "[!!window.ran, document.styleSheets.length > 1, document.images[0].naturalWidth > 0]"
    for header, expected in (("Content-Security-Policy", False), ("No-Policy", True)):
        page = tmp_path / f"{header}.html"
        page.write_text(source.replace("Content-Security-Policy", header), encoding="utf-8")
        tab.open(page, 1200)
        assert tab.evaluate(effects) == [expected] * 3


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("history", HISTORIES)
def test_nothing_overflows_or_overlaps_at_any_width(tab, pages, history, language):
    for width in (320, 601, 861, 1280):
        tab.open(pages[history, language], width)
        assert tab.evaluate(OUT_OF_PLACE) == [], width


def test_pointing_at_a_bar_shows_its_figures(tab, pages):
    tab.open(pages["one day", "en"], 1200)
    visible = "[...document.querySelectorAll('.tip')].filter(tip => tip.offsetWidth).map(tip => tip.innerText)"
    assert tab.evaluate(visible) == []
    bar = tab.evaluate("document.querySelector('.bar').getBoundingClientRect().toJSON()")
    tab.call("Input.dispatchMouseEvent", type="mouseMoved", x=bar["x"] + 4, y=bar["y"] + 4)
    (tip,) = tab.evaluate(visible)
    tab.call("Input.dispatchMouseEvent", type="mouseMoved", x=0, y=0)
    assert tip.split()[:4] == ["2026-12-25", "05:00", "Sonnet", "5.6"]


@pytest.mark.parametrize("dark", [False, True])
def test_text_has_contrast_in_the_scheme_that_was_asked_for(tab, pages, dark):
    tab.open(pages["everything", "en"], 1200, dark=dark)
    pairs = tab.evaluate(TEXT_COLOURS)
    assert len(pairs) > 4
    for pair in pairs:
        ink, ground = (times(TO_XYZ, linear(rgb))[1] + 0.05 for rgb in (pair[:3], pair[3:]))
        assert (ink / ground if dark else ground / ink) >= 4.5, pair


@pytest.mark.parametrize("dark", [False, True])
def test_models_can_be_told_apart_with_colour_blindness(tab, pages, dark):
    tab.open(pages["everything", "en"], 1200, dark=dark)
    colours = tab.evaluate(SERIES_COLOURS)
    assert len(colours) == 6
    for vision, matrix in VISIONS.items():
        seen = [lab(times(matrix, linear(rgb))) for rgb in colours]
        assert min(math.dist(*pair) for pair in combinations(seen, 2)) >= 20, vision


def test_the_pictures_can_be_drawn_again_and_stay_small(tab, tmp_path):
    for name, data in pictures.draw(tab, tmp_path.resolve()).items():
        (tmp_path / name).write_bytes(data)
        tab.open(tmp_path / name, 1200)
        assert tab.evaluate("document.images[0].naturalWidth") > 1000
        assert (ROOT / "docs" / "images" / name).stat().st_size <= pictures.MOST_BYTES
