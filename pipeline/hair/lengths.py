"""How long hair is, and how long it takes to grow into a cut."""

import math
from typing import NamedTuple

import numpy as np

from pipeline.hair.choices import Form, Hairline, Length, Texture
from pipeline.hair.lie import Lie


class Lengths(NamedTuple):
    """Centimetres from root to tip, as the hair lies: a curl is not pulled straight."""

    front: float
    top: float
    sides: float
    back: float


CHIN_LENGTH = Lengths(22, 24, 14, 12)
"""Hair that is cut level with the chin."""
USUAL: dict[Length, Lengths] = {
    "short": Lengths(6, 6, 3, 3),
    "medium": Lengths(24, 26, 16, 14),
    "long": Lengths(38, 40, 30, 28),
}
TIED = Lengths(32, 34, 28, 28)
"""Hair that is put up cannot be measured, but is about this long."""
EAR_LOBES, SHOULDERS = -6.0, 6.5
"""Centimetres below the chin at which medium and long hair begin."""
BARE_AREA, AREA_A_CENTIMETRE = 15, 14
"""Square centimetres of short hair that are seen: with none on top, and for each centimetre there."""
MONTHLY = 1.25
SHRINKAGE: dict[Texture | None, float] = {"curly": 0.75, "coily": 0.5}
"""The share of the growth that shows."""
SLACK = (1.15, 1.0)
"""A cut that is this factor and these centimetres longer than the hair can be had now, a little shorter."""


def estimate_lengths(lie: Lie, form: Form | None) -> Lengths:
    """Hanging hair by where it ends, and short hair by how much of it is seen."""
    if form == "tied":
        return Lengths(*np.maximum(TIED, np.add(CHIN_LENGTH, lie.drop)).tolist())
    top = max(0.0, (lie.area - BARE_AREA) / AREA_A_CENTIMETRE)
    if lie.drop > EAR_LOBES and form != "barbered":
        return Lengths(*np.add(CHIN_LENGTH, lie.drop).tolist())
    sides = min(top, 1 + 2 * lie.width)
    return Lengths(top, top, sides, sides)


def length_in_words(lie: Lie, form: Form | None) -> Length:
    if form == "tied":
        return "long"
    if lie.drop <= EAR_LOBES or form == "barbered":
        return "short"
    return "long" if lie.drop > SHOULDERS else "medium"


def hairlines_for(length: Length) -> tuple[Hairline, ...]:
    """For a photographed style, of which no more is known."""
    return ("full", "receding") if length == "short" else ("full",)


def months_to_grow(have: Lengths, need: Lengths, texture: Texture | None) -> int:
    """0 if it can be cut now. Months past a year are given to the next three."""
    if (np.array(need) <= np.multiply(have, SLACK[0]) + SLACK[1]).all():
        return 0
    months = math.ceil(np.subtract(need, have).max() / (MONTHLY * SHRINKAGE.get(texture, 1)))
    return months if months <= 12 else 3 * math.ceil(months / 3)
