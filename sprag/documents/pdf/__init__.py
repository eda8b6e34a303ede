"""PDF. A file holds placed characters and lines; paragraphs, columns and tables are rebuilt from where they lie."""

from __future__ import annotations

from sprag.documents.result import Document


def read(path: str) -> Document:
    from sprag.documents.pdf import reader

    return reader.read(path)
