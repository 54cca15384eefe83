"""Writes a document that is hard to search and outline: worst.py NAME SCALE."""

import json
import sys
import zipfile
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/package/2006/relationships"
DOCUMENT = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"


def wrapped_pdf(name: str, scale: int) -> None:
    """Every line is hyphenated, so each could join the next."""
    canvas = Canvas(name)
    for _ in range(30 * scale):
        for line in range(60):
            canvas.drawString(50, 800 - 12 * line, "low wa-")
        canvas.showPage()
    canvas.drawString(50, 800, "kiwi")
    canvas.save()


def typographic_docx(name: str, scale: int) -> None:
    """Headings in which nearly every character has a plainer spelling."""
    style = '<w:pPr><w:outlineLvl w:val="0"/></w:pPr>'
    text = "a\u00ad\u2019\u00a0\ufb01" * 10
    # The numbers keep the archive from looking like a zip bomb.
    numbers = (number * 2654435761 % 2**32 for number in range(5000 * scale))
    body = "".join(f"<w:p>{style}<w:r><w:t>{text}{it}</w:t></w:r></w:p>" for it in numbers)
    last = "<w:p><w:r><w:t>kiwi</w:t></w:r></w:p>"
    relation = f'<Relationship Id="a" Type="{DOCUMENT}" Target="word/document.xml"/>'
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("[Content_Types].xml", "<Types/>")
        package.writestr(
            "_rels/.rels", f'<Relationships xmlns="{RELATIONS}">{relation}</Relationships>'
        )
        package.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{WORD}"><w:body>{body}{last}</w:body></w:document>',
        )


def cells_notebook(name: str, scale: int) -> None:
    """Tiny cells, each with metadata that the text form leaves out."""
    cell = {"cell_type": "code", "source": "a", "metadata": {"tags": ["b"]}, "outputs": []}
    cells = [cell] * (5000 * scale) + [cell | {"source": "kiwi"}]
    Path(name).write_text(json.dumps({"nbformat": 4, "metadata": {}, "cells": cells}))


if __name__ == "__main__":
    writers = {".pdf": wrapped_pdf, ".docx": typographic_docx, ".ipynb": cells_notebook}
    writers[Path(sys.argv[1]).suffix](sys.argv[1], int(sys.argv[2]))
