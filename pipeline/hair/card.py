"""A card for the hairdresser: before and after, side and back, lengths, what to ask for, and upkeep."""

import io
import unicodedata
from dataclasses import astuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from pipeline.core.arrays import size_of
from pipeline.hair.briefing import Briefing
from pipeline.hair.choices import Colour
from pipeline.hair.dye import dyed
from pipeline.hair.portrait import Portrait
from pipeline.hair.style import Hairstyle, read_rgba
from pipeline.photos import EDITED, encode_picture

PAGE, DPI = (1654, 2339), 200
"""A4."""
MARGIN, GAP = 100, 40
COLUMN = (PAGE[0] - 2 * MARGIN - GAP) // 2
PHOTO_HEIGHT = 800
TITLE, HEADING, BODY, SMALL = 76, 36, 31, 26
INK, FAINT, PAPER = "#1c1b1a", "#62605c", "#f3f1ed"
FOOTNOTE = (
    "The pictures are simulated and the lengths are a guide. Your hairdresser can judge your hair better."
)


def draw_card(portrait: Portrait, after: Image.Image, briefing: Briefing, colour: Colour) -> Image.Image:
    card = Image.new("RGB", PAGE, "white")
    card.info["dpi"] = (DPI, DPI)
    right, whole = MARGIN + COLUMN + GAP, 2 * COLUMN + GAP
    size = min(TITLE, TITLE * whole / (_font(TITLE).getlength(briefing.name) + TITLE))
    _write(card, briefing.name, (MARGIN, MARGIN - 20), whole, size)
    top = _write(card, briefing.summary, (MARGIN, MARGIN + TITLE), whole, BODY, FAINT) + GAP // 2
    for left, caption, picture in ((MARGIN, "Now", Image.fromarray(portrait.photo)), (right, "After", after)):
        bust = picture.crop(astuple(portrait.face.box))
        card.paste(ImageOps.pad(bust, (COLUMN, PHOTO_HEIGHT), Image.Resampling.LANCZOS, PAPER), (left, top))
        _write(card, caption, (left, top + PHOTO_HEIGHT + 8), COLUMN, SMALL, FAINT)
    top += PHOTO_HEIGHT + 2 * GAP
    views = ImageOps.contain(_views(briefing.shown, colour), (COLUMN, COLUMN), Image.Resampling.LANCZOS)
    card.paste(views, (MARGIN, top))
    below = _write(card, briefing.views_caption, (MARGIN, top + views.height + 8), COLUMN, SMALL, FAINT) + GAP
    for left, y, sections in ((MARGIN, below, briefing.sections[:1]), (right, top, briefing.sections[1:])):
        for heading, lines in sections:
            y = _write(card, heading, (left, y), COLUMN, HEADING, bold=True)
            for line in lines:
                y = _write(card, line, (left, y), COLUMN, BODY)
            y += GAP
    _write(card, FOOTNOTE, (MARGIN, PAGE[1] - MARGIN), whole, SMALL, FAINT)
    return card


def encode_card(card: Image.Image, suffix: str) -> bytes:
    """As a picture, or as one page of A4 for `.pdf`."""
    if suffix != ".pdf":
        return encode_picture(card, suffix)
    undated = {"creationDate": None, "modDate": None}
    card.save(data := io.BytesIO(), "PDF", resolution=DPI, quality=92, subject=EDITED, **undated)
    return data.getvalue()


def _views(cut: Hairstyle, colour: Colour) -> Image.Image:
    assert isinstance(cut.pictures, tuple)
    folder = cut.pictures[0].parent
    body, hair = (read_rgba(folder / name) for name in ("mannequin.png", f"{cut.id}-views.webp"))
    picture = Image.new("RGBA", size_of(body), PAPER)
    for layer in (body, np.dstack([dyed(hair[..., :3], colour), hair[..., 3]])):
        picture.alpha_composite(Image.fromarray(layer))
    return picture.convert("RGB")


def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _write(
    card: Image.Image,
    text: str,
    at: tuple[int, int],
    width: int,
    size: float,
    ink: str = INK,
    bold: bool = False,
) -> int:
    """Wrapped to a width, without the accents that Pillow's font lacks. Returns the y below it."""
    font, lines = _font(size), [""]
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    for word in plain.split():
        if lines[-1] and font.getlength(f"{lines[-1]} {word}") > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    draw, leading = ImageDraw.Draw(card), round(1.38 * size)
    for number, line in enumerate(lines):
        draw.text((at[0], at[1] + number * leading), line, ink, font, stroke_width=0.6 * bold)
    return at[1] + len(lines) * leading
