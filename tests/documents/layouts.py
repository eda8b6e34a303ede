"""Tables of known content, drawn in many layouts."""

import random
from dataclasses import dataclass

from tests.documents.builders import rule, text

STYLES = ("grid", "header walls", "walls", "rules", "every row", "zebra", "bare")
WORDS = (
    "public health services rural transport water supply income support higher education energy use research staff "
    "local authority housing costs imported goods waste treatment small firms family care coastal regions training"
).split()
LINKS = ("and", "of", "for", "with", "in")
NARROW, WIDE = " ,.:;()-fijlrtI", "mwMW%"


@dataclass
class Cell:
    row: int
    column: int
    text: str
    rows: int = 1
    columns: int = 1
    bold: bool = False
    indent: int = 0


@dataclass
class Table:
    cells: list
    widths: list
    header_rows: int
    is_numeric: bool

    @property
    def rows(self):
        return max(cell.row for cell in self.cells) + 1


def phrase(choose, count):
    words = [choose.choice(LINKS if at % 3 == 2 and at < count - 1 else WORDS) for at in range(count)]
    return " ".join(words).capitalize()


def figures(choose):
    return choose.choice(
        [
            lambda: f"{choose.uniform(0, 99):.1f}",
            lambda: f"{choose.randrange(10 ** choose.randint(1, 6)):,}",
            lambda: f"{choose.randrange(100)}%",
            lambda: f"({choose.uniform(0, 3):.2f})",
            lambda: f"${choose.randrange(9000):,}",
        ]
    )


def numeric_table(choose):
    groups, each = choose.choice([(1, 1), (2, 1), (4, 1), (6, 1), (2, 2), (3, 2), (2, 3)])
    count, top = groups * each, int(each > 1)
    cells = [Cell(0, 0, phrase(choose, 1), rows=top + 1, bold=True)]
    for group in range(groups * top):
        heading = choose.choice([str(2001 + group), phrase(choose, 1), phrase(choose, 2)])
        cells.append(Cell(0, 1 + group * each, heading, columns=each, bold=True))
    cells += [Cell(top, 1 + at, phrase(choose, choose.choice([1, 1, 2, 3])), bold=True) for at in range(count)]
    makers = [figures(choose) for _ in range(count)]
    has_sections, longest, empty = choose.random() < 0.3, choose.choice([2, 2, 8]), choose.choice([0, 0, 0.1])
    for at, row in enumerate(range(top + 1, top + choose.randint(5, 14))):
        if has_sections and at % 4 == 0:
            cells.append(Cell(row, 0, phrase(choose, 2), bold=choose.random() < 0.5))
            continue
        cells.append(Cell(row, 0, phrase(choose, choose.randint(1, longest)), indent=8 * has_sections))
        values = ("-" if choose.random() < 0.05 else make() for make in makers)
        cells += [Cell(row, 1 + n, value) for n, value in enumerate(values) if not n or choose.random() >= empty]
    if cells[-1].column == 0:
        cells.pop()
    return Table(cells, [130] + [choose.choice([56, 60])] * count, top + 1, True)


def text_table(choose):
    count = choose.randint(2, 4)
    longest = [choose.choice([2, 4]), *(choose.choice([2, 8, 16]) for _ in range(count - 1))]
    cells = [Cell(0, at, phrase(choose, choose.randint(1, 2)), bold=True) for at in range(count)]
    for row in range(1, choose.randint(4, 7)):
        cells += [Cell(row, at, phrase(choose, choose.randint(1 + most // 3, most))) for at, most in enumerate(longest)]
    return Table(cells, [95] + [380 // max(2, count - 1)] * (count - 1), 1, False)


def table(choose):
    return numeric_table(choose) if choose.random() < 0.7 else text_table(choose)


def width_of(words, size):
    """Near enough to Helvetica's, and exact for figures."""
    return size * sum(0.29 if x in NARROW else 0.85 if x in WIDE else 0.7 if x.isupper() else 0.556 for x in words)


def wrapped(words, room, size):
    lines = []
    for word in words.split():
        if lines and width_of(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def prose(choose, y, count):
    lines = wrapped(phrase(choose, 18 * count), 490, 10)[:count]
    return "".join(text(60, y + 12 * at, line + "." * (at == count - 1)) for at, line in enumerate(lines))


def draw(choose, drawn, style):
    """A page with the table under its caption, between two paragraphs."""
    size, padding, sink = choose.choice([7, 8]), choose.choice([1, 3, 6]), choose.choice([0, 0.5, 1])
    sink *= drawn.is_numeric
    step = 1.2 * size
    xs = [60 + sum(drawn.widths[:at]) for at in range(len(drawn.widths) + 1)]
    lines = [wrapped(x.text, xs[x.column + x.columns] - xs[x.column] - 12 - x.indent, size) for x in drawn.cells]
    ys = [130]
    for row in range(drawn.rows):
        tallest = max(len(own) for cell, own in zip(drawn.cells, lines) if cell.row == row and cell.rows == 1)
        ys.append(ys[-1] + tallest * step + padding + 1)
    lean = choose.choice([0.5, 1]) if drawn.is_numeric else 0
    placed = []
    for cell, own in zip(drawn.cells, lines):
        room = ys[cell.row + cell.rows] - ys[cell.row] - len(own) * step - padding - 1
        top = ys[cell.row] + padding / 2 + size + room * (1 if cell.row < drawn.header_rows else sink)
        for at, line in enumerate(own):
            slack = xs[cell.column + cell.columns] - xs[cell.column] - 8 - width_of(line, size)
            x = xs[cell.column] + 4 + cell.indent + slack * (0.5 if cell.columns > 1 else lean * bool(cell.column))
            placed.append((round(top + at * step, 2), round(x, 2), line, "B" if cell.bold else "F"))
    if choose.random() < 0.5:
        placed.sort()  # line by line, not cell by cell
    page = prose(choose, 60, 3) + text(60, 120, f"Table 4. {phrase(choose, 6)}", 9, "B") + _lines(drawn, style, xs, ys)
    page += "".join(text(x, y, line, size, font) for y, x, line, font in placed)
    return page + text(60, ys[-1] + 12, f"Source: {phrase(choose, 5)}.", 7) + prose(choose, ys[-1] + 36, 3)


def _lines(drawn, style, xs, ys):
    head, last = drawn.header_rows, drawn.rows
    if style == "zebra":
        bands = [(0, head), *((row, row + 1) for row in range(head + 1, last, 2))]
        shades = (f"{xs[0]} {792 - ys[end]} {xs[-1] - xs[0]} {ys[end] - ys[start]} re f\n" for start, end in bands)
        return f"0.9 g {''.join(shades)}0 g\n"
    across = {"bare": (), "rules": (0, head, last), "walls": (0, head, last)}.get(style, (0, *range(head, last + 1)))
    page = "".join(rule(xs[0], ys[row], xs[-1], ys[row]) for row in across)
    for cell in drawn.cells if across else ():
        if cell.columns > 1:
            inset = 4 * (style in ("rules", "every row"))
            page += rule(xs[cell.column] + inset, ys[1], xs[cell.column + cell.columns] - inset, ys[1])
    if style in ("grid", "header walls", "walls"):
        spanned = {at for cell in drawn.cells for at in range(cell.column + 1, cell.column + cell.columns)}
        bottom = ys[head if style == "header walls" else last]
        page += "".join(rule(x, ys[at in spanned], x, bottom) for at, x in enumerate(xs))
    return page


def page(seed, style):
    choose = random.Random(seed)
    drawn = table(choose)
    return drawn, draw(choose, drawn, style)


def jumble(choose):
    """Cells and lines on a coarse raster, so that their edges often meet exactly."""
    pieces = ("12", "1,500", "-", "$", "(3)", "2007", "Total", "and more", "•", "a)", "......", "------", "Table 1")
    font, step = choose.choice("MFB"), choose.choice([6, 12, 18])
    xs = [60 + 6 * at for at in sorted(choose.sample(range(60), choose.randint(2, 7)))]
    ys = [100 + step * at for at in range(choose.randint(2, 12))]
    places = [(x + 6 * choose.choice([0, 0, 0, 1, -2]), y) for y in ys for x in xs if choose.random() < 0.8]
    page = text(60, 60, "Results") + "".join(text(x, y, choose.choice(pieces), font=font) for x, y in places)
    for _ in range(choose.choice([0, 3, 12])):
        x, y = choose.choice(xs) - 3, choose.choice(ys) + 3
        page += rule(choose.choice([57, x]), y, 480, y) + rule(x, 88, x, choose.choice([y, ys[-1] + 3]))
    return page


def body(drawn):
    """The rows below the header."""
    rows = [[""] * len(drawn.widths) for _ in range(drawn.rows)]
    for cell in drawn.cells:
        rows[cell.row][cell.column] = cell.text
    return rows[drawn.header_rows :]
