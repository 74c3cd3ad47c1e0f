"""The vocabulary of garments: categories, parts and the 49 control points (the paper's K)."""

from enum import IntEnum
from typing import Literal, get_args

from pipeline.core.arrays import Array

Category = Literal["trousers", "skirt", "top", "dress", "outerwear"]
CATEGORIES: tuple[Category, ...] = get_args(Category)
"""Innermost first."""
BOTTOMS = ("trousers", "skirt")

Points = dict[str, Array]
SIDES = {"left": 1, "right": -1}
"""The direction in the picture, along x, of each of the wearer's sides."""


class Part(IntEnum):
    BACKGROUND = 0
    TORSO = 1
    LEFT_SLEEVE = 2
    RIGHT_SLEEVE = 3
    LEFT_LEG = 4
    RIGHT_LEG = 5
    LINING = 6
    HANGER = 7


def both(*names: str) -> tuple[str, ...]:
    return tuple(f"{side}_{name}" for name in names for side in SIDES)


NECK = ("neck_back", "neck_front", *both("neck", "collar"))
TORSO = ("torso_centre", "hem_centre", *both("shoulder", "armpit", "side", "hem"))
SLEEVES = both("arm_outer", "arm_inner", "elbow_outer", "elbow_inner", "cuff_outer", "cuff_inner")
FRONT = both("front_chest", "front_waist", "front_hem")
HIPS = ("waist_centre", "crotch", *both("waist", "hip"))
LEGS = ("skirt_centre", *both("knee_outer", "knee_inner", "leg_outer", "leg_inner"))
NAMES = (*NECK, *TORSO, *SLEEVES, *FRONT, *HIPS, *LEGS)

SLEEVE_STATIONS = {"arm": 0.28, "elbow": 0.55, "cuff": 1.0}
"""How far down each edge of a sleeve its points stand in a garment's photo."""

POINTS_OF: dict[Category, tuple[str, ...]] = {
    "top": (*NECK, *TORSO, *SLEEVES),
    "dress": (*NECK, *TORSO, *SLEEVES, *both("hip")),
    "outerwear": (*NECK, *TORSO, *SLEEVES, *FRONT),
    "trousers": (*HIPS, *LEGS[1:]),
    "skirt": ("waist_centre", "skirt_centre", *both("waist", "hip", "knee_outer", "leg_outer")),
}


def mirrored_name(name: str) -> str:
    side, _, rest = name.partition("_")
    return {"left": f"right_{rest}", "right": f"left_{rest}"}.get(side, name)


def facing_name(name: str) -> str:
    """The point across the same sleeve, leg or body."""
    rest, _, edge = name.rpartition("_")
    return {"outer": f"{rest}_inner", "inner": f"{rest}_outer"}.get(edge, mirrored_name(name))


_BODICE = (Part.TORSO, Part.LEFT_SLEEVE, Part.RIGHT_SLEEVE, Part.LINING)
PARTS_OF: dict[Category, tuple[Part, ...]] = {
    "top": _BODICE,
    "dress": _BODICE,
    "outerwear": _BODICE,
    "trousers": (Part.LEFT_LEG, Part.RIGHT_LEG, Part.LINING),
    "skirt": (Part.TORSO, Part.LINING),
}
