"""What a user may ask of the advisor. Imports nothing heavy."""

import re
from typing import Literal, get_args

from pipeline.errors import InputError

Length = Literal["short", "medium", "long"]
Volume = Literal["small", "medium", "large"]
Hardness = Literal["soft", "medium", "hard"]
Fringe = Literal["none", "swept", "curtain", "blunt"]
Texture = Literal["straight", "wavy", "curly", "coily"]
WornBy = Literal["women", "men", "anyone"]
Hairline = Literal["full", "receding", "bald"]
Form = Literal["barbered", "grown out", "cropped", "hanging", "tied"]
"""A family of cuts: clipped sides, the same grown long, a scissor crop, bobs and long hair, or put up."""
Colour = tuple[int, int, int]

LENGTHS: tuple[Length, ...] = get_args(Length)
VOLUMES: tuple[Volume, ...] = get_args(Volume)
HARDNESSES: tuple[Hardness, ...] = get_args(Hardness)
FRINGES: tuple[Fringe, ...] = get_args(Fringe)
TEXTURES: tuple[Texture, ...] = get_args(Texture)
WORN_BY: tuple[WornBy, ...] = get_args(WornBy)
HAIRLINES: tuple[Hairline, ...] = get_args(Hairline)
FORMS: tuple[Form, ...] = get_args(Form)
CORRECTIONS: dict[str, tuple[str, ...]] = {
    "own_length": LENGTHS,
    "own_texture": TEXTURES,
    "hairline": HAIRLINES,
}
"""These, and `volume`, replace what was read of the user's own hair."""
FILTERS: dict[str, tuple[str, ...]] = {
    "length": LENGTHS,
    "volume": VOLUMES,
    "hardness": HARDNESSES,
    "fringe": FRINGES,
    "texture": TEXTURES,
    "worn_by": WORN_BY,
}
COLOURS: dict[str, Colour] = {
    "black": (30, 27, 27),
    "dark brown": (58, 42, 33),
    "brown": (92, 66, 47),
    "light brown": (120, 91, 64),
    "auburn": (96, 48, 32),
    "copper": (140, 76, 42),
    "blonde": (168, 138, 98),
    "platinum": (196, 183, 160),
    "grey": (132, 129, 126),
    "burgundy": (88, 30, 42),
}
RATIOS = (
    "width to length",
    "jaw to cheeks",
    "forehead to cheeks",
    "forehead's share of the length",
    "chin's share of the length",
    "chin's length to jaw",
)
"""What each of the six ratios, and so each weight, stands for."""
MOST_SUGGESTIONS = 60
FURTHEST_SHIFT = 0.5
"""In face widths."""
SMALLEST_SCALE, LARGEST_SCALE = 0.5, 2.0


def colour_named(name: str) -> Colour:
    """A name in `COLOURS`, or `#rrggbb`."""
    plain = re.sub(r"[\s_-]+", " ", str(name).strip().lower())
    if re.fullmatch(r"#[0-9a-f]{6}", plain):
        red, green, blue = bytes.fromhex(plain[1:])
        return red, green, blue
    if plain not in COLOURS:
        raise InputError(f"There is no colour {name!r}. Choose from {', '.join(COLOURS)}, or give #rrggbb.")
    return COLOURS[plain]
