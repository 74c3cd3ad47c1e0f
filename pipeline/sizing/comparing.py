"""Sizes side by side, and where each is tight or loose. No measurement is written on a picture."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from pipeline.body.zones import Zone
from pipeline.core.geometry import mix
from pipeline.outfit.look import LookSource
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.points import CATEGORIES, Category
from pipeline.result import Result, whole_photo
from pipeline.room import FittingRoom
from pipeline.sizing.advice import SizeAdvice
from pipeline.sizing.sizes import FITS, LEVELS
from pipeline.variations import close_up

COLOURS = {"tight": (230, 97, 0), "good": (255, 255, 255), "loose": (0, 114, 220)}
"""Orange and blue stay apart for those who confuse red and green."""
KEY = "Orange is tight, white is a good fit, and blue is loose."
TINT, BAND = 0.7, 5.0
"""The overlay's opacity, and the centimetres that it reaches above and below each place."""
MOST_SHOWN = 5


def side_by_side(
    room: FittingRoom,
    person: Person,
    garments: Sequence[Garment],
    category: Category,
    look: LookSource | None = None,
    overlay: bool = True,
) -> Iterator[tuple[str, Image.Image]]:
    """The outfit with one garment in each size near its best. With no chart or height: close to oversized."""
    garment = next(one for one in garments if one.category == category)
    advice = room.advise_size(person, garment) if garment.chart and person.measured else None
    for size in sizes_near(advice) if advice else FITS:
        result = room.dress(person, garments, look=look, sizes={category: size})
        if advice and overlay:
            result = replace(result, image=with_overlay(result, category, advice.verdicts[size]))
        yield size, close_up(result, person.figure.box.size[1])


def sizes_near(advice: SizeAdvice) -> list[str]:
    sizes = list(advice.ease)
    first = max(0, min(sizes.index(advice.nearest) - MOST_SHOWN // 2, len(sizes) - MOST_SHOWN))
    return sizes[first : first + MOST_SHOWN]


def with_overlay(result: Result, category: Category, verdicts: dict[str, str]) -> Image.Image:
    """A band of colour across the garment at each girth that was compared."""
    person, canvas = result.person, result.picture.canvas.copy()
    shown = result.picture.owners == 1 + CATEGORIES.index(category)
    rows, columns = np.nonzero(shown & (person.zones.zone < Zone.LEFT_ARM))
    levels = person.body.trunk.locate(np.column_stack([columns, rows]).astype(np.float32))[0]
    for place in (place for place in LEVELS if place in verdicts and len(levels)):
        middle = min(max(LEVELS[place], levels.min() + BAND / 2), levels.max() - BAND / 2)
        share = TINT * ((BAND - np.abs(levels - middle)) / 1.5).clip(0, 1)[:, None]
        canvas[rows, columns] = mix(canvas[rows, columns], np.array(COLOURS[verdicts[place]]), share).round()
    return whole_photo(person, canvas)
