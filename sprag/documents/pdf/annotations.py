"""What lies on top of a page: the values of its form fields, and comments."""

import ctypes
from typing import Any

import pypdfium2.raw as pdfium

from sprag.documents import markdown
from sprag.documents.reading_order import Box

_NOT_COMMENTS = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_WIDGET)
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_PASSWORD_FLAG = 1 << 13


class Annotations:
    def __init__(self, page: Any, form: Any) -> None:
        self.values: list[tuple[str, Box]] = []  # to be placed among the page's words, beside their labels
        self.fields: list[str] = []
        self.comments: list[str] = []
        for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
            annotation = pdfium.FPDFPage_GetAnnot(page, index)
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            if kind == pdfium.FPDF_ANNOT_WIDGET:
                self._field(annotation, form)
            elif kind not in _NOT_COMMENTS and (text := _entry(annotation, b"Contents")):
                self.comments.append(markdown.comment(_entry(annotation, b"T"), text))
            pdfium.FPDFPage_CloseAnnot(annotation)

    def _field(self, widget: Any, form: Any) -> None:
        if not form:  # merging files often leaves the fields on their pages without a form
            name, shown = _entry(widget, b"T"), _entry(widget, b"V")
            stored = shown
        else:
            kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget)
            name = _string(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, widget)
            name = name or _string(pdfium.FPDFAnnot_GetFormFieldName, form, widget).rpartition(".")[2]
            shown = stored = _string(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)
            if kind in _TICKED:
                shown, stored = ("☒", stored) if pdfium.FPDFAnnot_IsChecked(form, widget) else ("☐", "")
            elif kind in _CHOSEN:
                options = range(pdfium.FPDFAnnot_GetOptionCount(form, widget))
                chosen = (at for at in options if pdfium.FPDFAnnot_IsOptionSelected(form, widget, at))
                labels = (_string(pdfium.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen)
                shown = stored = ", ".join(labels) or stored
            elif pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD_FLAG:
                return
        if shown:
            box = pdfium.FS_RECTF()
            pdfium.FPDFAnnot_GetRect(widget, box)
            (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            self.values.append((shown, (left, bottom, right, top)))
        if stored:
            self.fields.append(f"- {name}: {stored}")


def _entry(annotation: Any, key: bytes) -> str:
    return _string(pdfium.FPDFAnnot_GetStringValue, annotation, key)


def _string(getter: Any, *arguments: Any) -> str:
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2 + 1))()
    getter(*arguments, buffer, length)
    return markdown.one_line(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0"))
