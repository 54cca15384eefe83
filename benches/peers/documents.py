"""documents.py make|folder|large|wide|size|scale: inputs for reads, and Pillow's side of them."""

import base64
import io
import json
import random
import sys
import time
import zipfile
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


def write_office(name: str, main: str, parts: dict[str, str], others: list[str]) -> None:
    """`main` is the part that the package points to. It points to `others`, as r0, r1 and so on."""
    schemas = "http://schemas.openxmlformats.org"
    types = f"{schemas}/officeDocument/2006/relationships"
    markup = {"docx": "wordprocessingml", "pptx": "presentationml", "xlsx": "spreadsheetml"}
    spaces = f'xmlns="{schemas}/{markup[name[-4:]]}/2006/main" xmlns:r="{types}"'
    spaces += f' xmlns:a="{schemas}/drawingml/2006/main"'

    def links(kind: str, targets: list[str]) -> str:
        items = "".join(
            f'<Relationship Id="r{index}" Type="{types}/{kind}" Target="/{target}"/>'
            for index, target in enumerate(targets)
        )
        space = f"{schemas}/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{items}</Relationships>'

    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("[Content_Types].xml", "<Types/>")
        package.writestr("_rels/.rels", links("officeDocument", [main]))
        kind = "slide" if name.endswith("pptx") else "worksheet"
        package.writestr(main.replace("/", "/_rels/") + ".rels", links(kind, others))
        for path, xml in parts.items():
            package.writestr(path, xml.replace(">", f" {spaces}>", 1))


def office(size: str, pages: list[list[str]]) -> None:
    lines = [line for page in pages for line in page]
    body = "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)
    main = "word/document.xml"
    write_office(f"{size}.docx", main, {main: f"<document><body>{body}</body></document>"}, [])

    slides = {}
    for index, page in enumerate(pages):
        text = "".join(f"<a:p><a:r><a:t>{line}</a:t></a:r></a:p>" for line in page)
        shape = f"<sp><txBody>{text}</txBody></sp>"
        slides[f"ppt/slides/{index}.xml"] = f"<sld><cSld><spTree>{shape}</spTree></cSld></sld>"
    ids = "".join(f'<sldId r:id="r{index}"/>' for index in range(len(pages)))
    main = "ppt/presentation.xml"
    deck = {main: f"<presentation><sldIdLst>{ids}</sldIdLst></presentation>"}
    write_office(f"{size}.pptx", main, deck | slides, list(slides))

    cells = '<row><c t="inlineStr"><is><t>{}</t></is></c>' + "<c><v>12.5</v></c>" * 8 + "</row>"
    main, sheet = "xl/workbook.xml", "xl/worksheets/sheet1.xml"
    parts = {
        main: '<workbook><sheets><sheet name="A" sheetId="1" r:id="r0"/></sheets></workbook>',
        sheet: f"<worksheet><sheetData>{''.join(map(cells.format, lines))}</sheetData></worksheet>",
    }
    write_office(f"{size}.xlsx", main, parts, [sheet])


def wide(size: str, count: int) -> None:
    """Writes a file of each kind, and a catalog of tools, with `count` pages' worth in each."""
    words = random.Random(3)
    pages = [[" ".join(words.choices(WORDS, k=9)) for _ in range(50)] for _ in range(count)]
    lines = [line for page in pages for line in page]
    if size == "small":
        Path("small.log").write_text("\n".join(lines * 4))
    write_pdf(f"{size}.pdf", count, words)
    office(size, pages)
    photo = grainy_photo(400, 300) if size == "small" else grainy_photo(3000, 2000)
    photo.save(f"{size}.jpg", quality=90)
    photo.save(f"{size}.png", compress_level=1)
    cells = [{"cell_type": "code", "source": line, "outputs": []} for line in lines]
    Path(f"{size}.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}))
    schema = {"type": "object", "properties": {"port": {"type": "string"}}}
    tools = [
        {"server": "bench", "name": f"tool_{index}", "description": line, "inputSchema": schema}
        for index, line in enumerate(lines[:2000])
    ]
    Path(f"{size}.json").write_text(json.dumps(tools))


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
elif sys.argv[1] == "wide":
    wide("small", 1)
    wide("large", 200)
elif sys.argv[1] == "size":
    print(json.dumps([str(side) for side in Image.open(next(Path().glob("1.*"))).size]))
else:
    print(json.dumps([scale(draft=False), scale(draft=True)]))
