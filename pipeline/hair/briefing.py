"""The words on the card."""

from dataclasses import dataclass

import numpy as np

from pipeline.hair.choices import TEXTURES
from pipeline.hair.gallery import studio
from pipeline.hair.lengths import Lengths
from pipeline.hair.portrait import Face
from pipeline.hair.search import Match
from pipeline.hair.style import Hairstyle

GUARDS = {"0": 0.0, "0.5": 0.15, "1": 0.3, "2": 0.6, "3": 1.0, "4": 1.3, "5": 1.6, "6": 1.9}
"""Clipper grades, and the centimetres that each leaves."""
LONGEST_CLIPPED = 2.0


@dataclass(frozen=True)
class Briefing:
    name: str
    summary: str
    shown: Hairstyle
    """The rendered cut whose side and back are shown."""
    views_caption: str
    sections: list[tuple[str, list[str]]]
    """Headings and their paragraphs, the lengths first."""


def brief(match: Match, face: Face, colour: str | None = None, highlights: str | None = None) -> Briefing:
    """A photographed style has no side or back, so it borrows those of the likest rendered cut."""
    style = match.style
    shown = style if style.notes else likest_cut(style)
    assert shown.notes
    ask, caption, heading = [shown.notes.ask], "From the side and the back", "Lengths"
    if shown is not style:
        ask = [f"The cut in the picture. The nearest standard cut is: {shown.name}.", *ask]
        caption, heading = f"A similar cut from the side and the back: {shown.name}", "Lengths, estimated"
    ask += [f"{part}: {name}." for part, name in (("Colour", colour), ("Highlights", highlights)) if name]
    lengths = [
        f"{part.capitalize()}: {in_words(cm)}"
        for part, cm in zip(Lengths._fields, style.lengths, strict=True)
    ]
    if style.texture in ("curly", "coily"):
        lengths.append("As it lies, not pulled straight.")
    visits = "week" if shown.notes.weeks == 1 else f"{shown.notes.weeks} weeks"
    sections = [
        (heading, lengths),
        ("What to ask for", ask),
        ("Upkeep", [f"A visit every {visits}.", shown.notes.care]),
        ("For your face", [match.reason]),
        ("Your hair now", [f"{str(face.own).capitalize()}."]),
    ]
    return Briefing(style.name, str(match.prospect), shown, caption, sections)


def in_words(cm: float) -> str:
    """Such as "12 cm" or "6 mm, clipper grade 2"."""
    if cm > LONGEST_CLIPPED:
        return f"{round(cm)} cm"
    grade = min(GUARDS, key=lambda grade: abs(GUARDS[grade] - cm))
    return (
        f"{10 * GUARDS[grade]:g} mm, clipper grade {grade}" if GUARDS[grade] else "clipper grade 0, no guard"
    )


def likest_cut(style: Hairstyle) -> Hairstyle:
    def outline(one: Hairstyle) -> list[float]:
        lie, curl = one.lie, TEXTURES.index(one.texture)
        return [lie.height, lie.width, lie.jaw / 2, lie.drop / 2, *np.sort(lie.forehead) * 3, 3 * curl]

    def unlikeness(cut: Hairstyle) -> tuple[bool, float]:
        return style.form not in (None, cut.form), float(
            np.abs(np.subtract(outline(cut), outline(style))).sum()
        )

    return min(studio().cuts.values(), key=unlikeness)
