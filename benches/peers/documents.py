"""documents.py make|folder|large|size|scale: inputs for reads, and Pillow's side of them."""

import base64
import io
import json
import random
import sys
import time
from pathlib import Path

from PIL import Image, ImageChops, ImageOps
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

TEXT = "tide harbour the of and mooring chart depth a beacon current to shoal in estuary"
WORDS = TEXT.split()
LIMITS = (1182, 886)


def write_pdf(name: str, pages: int, words: random.Random) -> None:
    """Two columns of text in an embedded font."""
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    canvas = Canvas(name, pagesize=(612, 792))
    for _ in range(pages):
        canvas.setFont("Vera", 9)
        for left in (40, 320):
            for row in range(60):
                canvas.drawString(left, 750 - 12 * row, " ".join(words.choices(WORDS, k=7)))
        canvas.showPage()
    canvas.save()


def grainy_photo(width: int, height: int) -> Image.Image:
    coarse = [Image.effect_noise((200, 150), 60) for _ in range(3)]
    scene = Image.merge("RGB", coarse).resize((width, height), Image.Resampling.BICUBIC)
    grain = Image.effect_noise(scene.size, 4).convert("RGB")
    return ImageChops.add(scene, grain, offset=-128)


def make() -> None:
    """Writes a PDF of 15 pages, and a 12-megapixel JPEG."""
    write_pdf("made.pdf", 15, random.Random(1))
    grainy_photo(4000, 3000).save("photo.jpg", quality=92)


def folder() -> None:
    """Writes 100 PDFs of 1 to 20 pages."""
    words = random.Random(2)
    for index in range(100):
        write_pdf(f"{index}.pdf", words.randint(1, 20), words)


def large() -> None:
    """Writes 24-megapixel images, legal-size scans at 600 dpi, and a notebook of 16 photos."""
    photo = grainy_photo(6000, 4000)
    photo.save("large.png", compress_level=1)
    photo.convert("RGBA").save("alpha.png", compress_level=1)
    photo.save("progressive.jpg", quality=90, progressive=True)
    photo.save("large.webp", method=0)
    scan = grainy_photo(5100, 8400)
    scan.save("scan.pdf", resolution=600)
    scan.convert("L").save("grey-scan.pdf", resolution=600)
    plot = io.BytesIO()
    grainy_photo(1200, 900).save(plot, "PNG")
    data = {"image/png": base64.b64encode(plot.getvalue()).decode()}
    outputs = [{"output_type": "display_data", "data": data}]
    cells = [{"cell_type": "code", "source": "plot()", "outputs": outputs}] * 16
    Path("plots.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}))


def scale(*, draft: bool) -> float:
    """The milliseconds to bring the photo within the limits."""
    start = time.perf_counter()
    photo = Image.open("photo.jpg")
    if draft:
        photo.draft("RGB", LIMITS)
    photo.thumbnail(LIMITS, Image.Resampling.LANCZOS)
    ImageOps.exif_transpose(photo, in_place=True)
    photo.save(io.BytesIO(), "JPEG", quality=85)
    return (time.perf_counter() - start) * 1e3


if sys.argv[1] == "make":
    make()
elif sys.argv[1] == "folder":
    folder()
elif sys.argv[1] == "large":
    large()
elif sys.argv[1] == "size":
    print(json.dumps([str(side) for side in Image.open(next(Path().glob("1.*"))).size]))
else:
    print(json.dumps([scale(draft=False), scale(draft=True)]))
