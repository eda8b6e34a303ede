"""Small documents, built from their parts."""

import io
import struct
import zipfile
import zlib
from xml.sax.saxutils import escape

from sprag.documents import worker

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
NAMESPACES = f'xmlns="urn:main" xmlns:r="{RELATIONSHIPS}"'  # readers match local names, so any namespace will do


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def xml(tag, content, attributes=""):
    return f"<{tag} {NAMESPACES} {attributes}>{content}</{tag}>"


def relations(targets):
    """Id -> (kind, target)."""
    external = {"hyperlink": ' TargetMode="External"'}
    lines = (
        f'<Relationship Id="{key}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"{external.get(kind, "")}/>'
        for key, (kind, target) in targets.items()
    )
    return f"<Relationships xmlns={PACKAGE!r}>{''.join(lines)}</Relationships>"


def part(name, content, links=None, **related):
    """A part with its related parts. A related part's kind is its id too."""
    folder, _, base = name.rpartition("/")
    targets = {kind: (kind, f"/{name}.{kind}.xml") for kind in related}
    parts = {name: content, f"{folder}/_rels/{base}.rels": relations({**targets, **(links or {})})}
    for kind, other in related.items():
        parts.update(other(f"{name}.{kind}.xml") if callable(other) else {f"{name}.{kind}.xml": other})
    return parts


def package(main, parts):
    return zipped({"_rels/.rels": relations({"main": ("officeDocument", main)}), **parts})


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{escape(text)}</t></r>"


def paragraph(text, properties=""):
    return f"<p><pPr>{properties}</pPr>{run(text)}</p>"


def docx(body, links=None, **related):
    main = "word/document.xml"
    return package(main, part(main, xml("document", f"<body>{body}</body>"), links, **related))


def shape(content, x=0, y=0, width=100, height=20, placeholder="", number=0):
    paragraphs = content if content.startswith("<") else paragraph(content)
    return (
        f'<sp><nvSpPr><cNvPr id="{number}"/><nvPr>{placeholder}</nvPr></nvSpPr>'
        f'<spPr><xfrm><off x="{x}" y="{y}"/><ext cx="{width}" cy="{height}"/></xfrm></spPr>'
        f"<txBody>{paragraphs}</txBody></sp>"
    )


def frame(content):
    return f"<graphicFrame><nvGraphicFramePr/><graphic><graphicData>{content}</graphicData></graphic></graphicFrame>"


def slide(shapes, attributes="", **related):
    return lambda name: part(name, xml("sld", f"<cSld><spTree>{shapes}</spTree></cSld>", attributes), **related)


def pptx(*slides, **related):
    """The slides' file names run against their order."""
    names = {f"s{at}": f"slides/slide{len(slides) - at}.xml" for at in range(len(slides))}
    listing = "".join(f'<sldId id="{256 + at}" r:id="{key}"/>' for at, key in enumerate(names))
    main = "ppt/presentation.xml"
    links = {key: ("slide", name) for key, name in names.items()}
    parts = part(main, xml("presentation", f"<sldIdLst>{listing}</sldIdLst>"), links, **related)
    for name, build in zip(names.values(), slides):
        parts.update(build(f"ppt/{name}"))
    return package(main, parts)


def sheet(cells, after="", before="", hidden_rows=(), **related):
    """`cells` maps A1 to text, a number, or a tuple of attributes and content."""
    rows = {}
    for reference, content in cells.items():
        if isinstance(content, str):
            content = ('t="inlineStr"', f"<is><t>{escape(content)}</t></is>")
        attributes, inner = content if isinstance(content, tuple) else ("", f"<v>{content}</v>")
        number = int(reference.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        rows.setdefault(number, []).append(f'<c r="{reference}" {attributes}>{inner}</c>')
    data = "".join(f'<row r="{n}" hidden="{int(n in hidden_rows)}">{"".join(rows[n])}</row>' for n in sorted(rows))
    return lambda name: part(name, xml("worksheet", f"{before}<sheetData>{data}</sheetData>{after}"), **related)


def grid(rows, top=1):
    return {
        f"{chr(65 + column)}{number}": content
        for number, row in enumerate(rows, top)
        for column, content in enumerate(row)
        if content is not None
    }


def xlsx(sheets, hidden=(), properties="", after="", **related):
    states = dict.fromkeys(hidden, 'state="hidden"')
    listing = "".join(f'<sheet name="{name}" r:id="s{at}" {states.get(name, "")}/>' for at, name in enumerate(sheets))
    links = {f"s{at}": ("worksheet", f"worksheets/sheet{at}.xml") for at in range(len(sheets))}
    main = "xl/workbook.xml"
    parts = part(
        main, xml("workbook", f"<workbookPr {properties}/><sheets>{listing}</sheets>{after}"), links, **related
    )
    for at, build in enumerate(sheets.values()):
        parts.update(build(f"xl/worksheets/sheet{at}.xml"))
    return package(main, parts)


def text(x, y, words, size=10, font="F"):
    """PDF drawing commands; y counts from the top. The fonts are F, B (bold) and M (fixed width)."""
    escaped = words.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {x} {792 - y} Td ({escaped}) Tj ET\n"


def lines(x, y, texts, step=12, **options):
    return "".join(text(x, y + at * step, words, **options) for at, words in enumerate(texts) if words)


def rule(x1, y1, x2, y2):
    return f"{x1} {792 - y1} m {x2} {792 - y2} l S\n"


SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def pdf(*pages, annotations=(), trailer=""):
    """The annotations lie on the first page; its widgets are the form's fields."""
    fonts = " ".join(
        f"/{key} <</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in (("F", "Helvetica"), ("B", "Helvetica-Bold"), ("M", "Courier"))
    )
    first = 3 + len(annotations)
    listed = " ".join(f"{number} 0 R" for number in range(3, first))
    kids = " ".join(f"{first + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{f'/AcroForm<</Fields[{listed}]>>' if listed else ''}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        *(f"<</Type/Annot{entry}>>" for entry in annotations),
    ]
    for at, content in enumerate(pages):
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R/Annots[{'' if at else listed}]>>"
        )
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010d} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + end).encode("cp1252")


def compound(*streams, content=b""):
    """An OLE container whose root holds streams of these names. The first has the content; the others are empty."""
    none, end = 0xFFFFFFFF, 0xFFFFFFFE
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16) + struct.pack("<5H", 62, 3, 0xFFFE, 9, 6) + bytes(6)
    header += struct.pack("<9I", 0, 1, 1, 0, 4096, end, 0, end, 0) + struct.pack("<109I", 0, *[none] * 108)
    directory = b""
    for at, name in enumerate(("Root Entry", *streams)):
        right, child = (none, 1) if at == 0 else (at + 1 if at < len(streams) else none, none)
        directory += name.encode("utf-16-le").ljust(64, b"\0")
        directory += struct.pack("<HBBIII", 2 * len(name) + 2, 2 if at else 5, 1, none, right, child) + bytes(36)
        directory += struct.pack("<IQ", *((2, 4096) if at == 1 and content else (end, 0)))
    table = struct.pack("<128I", 0xFFFFFFFD, end, *range(3, 10), end, *[none] * 118)
    return header + table + directory.ljust(512, b"\0") + content.ljust(4096, b"\0")


def deflate(data):
    packer = zlib.compressobj(wbits=-15)
    return packer.compress(data) + packer.flush()


def convert(folder, data):
    """The summary and the Markdown of a file that has no extension to go by."""
    path = folder / "document"
    path.write_bytes(data)
    return worker.convert(str(path))


def table_rows(markdown):
    rows = [line for line in markdown.split("\n") if line.startswith("|") and not line.startswith("|-")]
    return [[cell.strip() for cell in row[1:-1].split("|")] for row in rows]
