"""Office equations as LaTeX."""

from xml.etree.ElementTree import Element

from sprag.documents.ooxml.package import find, is_true, value

_SHAPES = {
    "f": ("\\frac{{{}}}{{{}}}", "num", "den"),
    "sSup": ("{}^{{{}}}", "e", "sup"),
    "sSub": ("{}_{{{}}}", "e", "sub"),
    "sSubSup": ("{}_{{{}}}^{{{}}}", "e", "sub", "sup"),
    "sPre": ("{{}}_{{{}}}^{{{}}}{}", "sub", "sup", "e"),
    "limLow": ("{}_{{{}}}", "e", "lim"),
    "limUpp": ("{}^{{{}}}", "e", "lim"),
    "func": ("{} {}", "fName", "e"),
    "bar": ("\\overline{{{}}}", "e"),
}


def render(equation: Element) -> str:
    text = _latex(equation).strip()
    return f"${text}$" if text else ""


def _latex(element: Element) -> str:
    def part(tag: str) -> str:
        return _latex(find(element, tag))

    tag = element.tag
    if tag == "t":
        return element.text or ""
    if tag == "del":
        return ""
    if tag == "f" and value(element, "fPr", "type") == "noBar":
        return f"{{{part('num')} \\atop {part('den')}}}"
    if tag in _SHAPES:
        shape, *parts = _SHAPES[tag]
        return shape.format(*map(part, parts))
    if tag == "rad":
        degree = "" if is_true(value(element, "radPr", "degHide")) else part("deg")
        return f"\\sqrt{f'[{degree}]' if degree else ''}{{{part('e')}}}"
    if tag == "nary":
        bounds = "".join(f"{sign}{{{text}}}" for sign, name in (("_", "sub"), ("^", "sup")) if (text := part(name)))
        return f"{value(element, 'naryPr', 'chr') or '∫'}{bounds} {part('e')}"
    if tag == "acc":
        return part("e") + (value(element, "accPr", "chr") or "\u0302")
    if tag == "d":
        begin, between, end = (
            find(element, "dPr", name).get("val", default)
            for name, default in (("begChr", "("), ("sepChr", "|"), ("endChr", ")"))
        )
        return begin + between.join(map(_latex, element.findall("e"))) + end
    if tag == "m":
        rows = " \\\\ ".join(" & ".join(map(_latex, row.findall("e"))) for row in element.findall("mr"))
        return f"\\begin{{matrix}}{rows}\\end{{matrix}}"
    if tag == "eqArr":
        return " \\\\ ".join(map(_latex, element.findall("e")))
    return "".join(map(_latex, element))
