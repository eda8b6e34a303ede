"""Small Hangul documents."""

import struct

from tests.documents.builders import deflate, zipped

NONE, END = 0xFFFFFFFF, 0xFFFFFFFE
SECTORS = 8  # for each stream; a shorter one would belong in the container's mini stream


def hwpx(*sections, header=""):
    parts = {f"Contents/section{at}.xml": f"<sec>{content}</sec>" for at, content in enumerate(sections)}
    return zipped({"mimetype": "application/hwp+zip", "Contents/header.xml": f"<head>{header}</head>", **parts})


def record(tag, level, data):
    return struct.pack("<I", tag | level << 10 | len(data) << 20) + data


def control(code):
    return f"{code}\0\0가\0\0\0{code}"


def paragraph(text, level=0, shape=0):
    return record(66, level, struct.pack("<8xH12x", shape)) + record(67, level + 1, f"{text}\r".encode("utf-16-le"))


def table(*cells):
    """Each cell is column, row, width, height and text."""
    lists = (record(72, 2, struct.pack("<H6x4H", 1, *cell[:4])) + paragraph(cell[4], 2) for cell in cells)
    caption = record(72, 2, bytes(22)) + paragraph("표 1", 2)
    return paragraph(control("\x0b")) + record(71, 1, b" lbt") + caption + record(77, 2, bytes(8)) + b"".join(lists)


def hwp(section, flags=1, info=b""):
    streams = [b"HWP Document File".ljust(36, b"\0") + struct.pack("<I", flags), deflate(info), deflate(section)]
    entries = [  # name, kind, right sibling, child, first sector
        ("Root Entry", 5, NONE, 1, END),
        ("DocInfo", 2, 2, NONE, 3 + SECTORS),
        ("BodyText", 1, 3, 4, 0),
        ("FileHeader", 2, NONE, NONE, 3),
        ("Section0", 2, NONE, NONE, 3 + 2 * SECTORS),
    ]
    directory = b"".join(
        name.encode("utf-16-le").ljust(64, b"\0")
        + struct.pack("<HBBIII36xIQ", 2 * len(name) + 2, kind, 1, NONE, right, child, first, 4096 * (kind == 2))
        for name, kind, right, child, first in entries
    )
    chains = [END if at % SECTORS == SECTORS - 1 else at + 4 for at in range(3 * SECTORS)]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<118I", 0, 1, 1, 0, 4096, END, 0, END, 0, 0, *[NONE] * 108)
    allocation = struct.pack("<27I", 0xFFFFFFFD, 2, END, *chains).ljust(512, b"\xff")
    return header + allocation + directory.ljust(1024, b"\0") + b"".join(data.ljust(4096, b"\0") for data in streams)
