"""documents.py make|size|scale: the inputs of the read benchmarks, and Pillow's side of them."""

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


def make() -> None:
    """Writes 15 pages of two-column text in an embedded font, and a grainy 12-megapixel JPEG."""
    words = random.Random(1)
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    canvas = Canvas("made.pdf", pagesize=(612, 792))
    for _ in range(15):
        canvas.setFont("Vera", 9)
        for left in (40, 320):
            for row in range(60):
                canvas.drawString(left, 750 - 12 * row, " ".join(words.choices(WORDS, k=7)))
        canvas.showPage()
    canvas.save()
    coarse = [Image.effect_noise((200, 150), 60) for _ in range(3)]
    scene = Image.merge("RGB", coarse).resize((4000, 3000), Image.Resampling.BICUBIC)
    grain = Image.effect_noise(scene.size, 4).convert("RGB")
    ImageChops.add(scene, grain, offset=-128).save("photo.jpg", quality=92)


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
elif sys.argv[1] == "size":
    print(json.dumps([str(side) for side in Image.open(next(Path().glob("1.*"))).size]))
else:
    print(json.dumps([scale(draft=False), scale(draft=True)]))
