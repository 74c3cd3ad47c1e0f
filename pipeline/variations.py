"""One outfit worn many ways: every style (the paper's figure 1), and a film between two (figure 7)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from pipeline.cloth.wear import Wear
from pipeline.core.geometry import mix, ramp
from pipeline.outfit.look import LookSource, make_look
from pipeline.outfit.plan import choices
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.result import Result
from pipeline.room import FittingRoom

CAPTION = 0.11
"""Its height, as a share of a tile's width."""


def every_style(
    room: FittingRoom, person: Person, garments: Sequence[Garment], look: LookSource | None = None
) -> Iterator[tuple[str, Result]]:
    """The outfit in each style that applies to it, on top of `look`, with a label."""
    offered = choices(person, garments, make_look(look, (), None))
    labels = [style.label for styles in offered.values() for style in styles.values()]
    for category, styles in offered.items():
        for name, style in styles.items():
            label = style.label if labels.count(style.label) == 1 else f"{style.label} ({category})"
            yield label, room.dress(person, garments, [f"{category}:{name}"], look=look)


def between(room: FittingRoom, start: Result, end: Result, frames: int = 12) -> Iterator[Result]:
    """The same outfit easing from one way of wearing it to another."""
    garments = start.plan.garments | end.plan.garments
    order = [category for category in start.plan.wears if category in garments]
    kept = {category: pieces for category, pieces in start.plan.kept.items() if category in end.plan.kept}
    for share in ramp(np.linspace(0, 1, frames), 0, 1).tolist():
        wears = {
            category: _blended(start.plan.wears[category], end.plan.wears[category], share)
            for category in order
        }
        plan = replace(
            start.plan,
            garments={category: garments[category] for category in order},
            own=start.plan.own | end.plan.own,
            wears=wears,
            kept=kept,
        )
        yield room.render(start.person, plan, (*order, *kept), start.look)


def close_up(result: Result, height: int) -> Image.Image:
    """The person alone, `height` pixels tall."""
    box = result.person.figure.box
    size = (max(1, round(box.size[0] * height / box.size[1])), height)
    return result.image.resize(size, Image.Resampling.LANCZOS, (box.left, box.top, box.right, box.bottom))


def labelled_grid(tiles: Sequence[tuple[str, Image.Image]], columns: int) -> Image.Image:
    width, height = (max(tile.size[axis] for _, tile in tiles) for axis in (0, 1))
    caption = round(CAPTION * width)
    grid = Image.new("RGB", (width * columns, (height + caption) * -(-len(tiles) // columns)), "white")
    draw, font = ImageDraw.Draw(grid), ImageFont.load_default(0.6 * caption)
    for index, (label, tile) in enumerate(tiles):
        left, top = index % columns * width, index // columns * (height + caption)
        grid.paste(tile, (left + (width - tile.width) // 2, top))
        draw.text((left + width / 2, top + height + caption / 2), label, "black", font, anchor="mm")
    return grid


def style_grid(
    room: FittingRoom, rows: Sequence[tuple[Person, Sequence[Garment], Sequence[str]]]
) -> Image.Image:
    """An outfit to a row and a style to a column, from the head to the knees."""
    tiles = []
    for person, garments, styles in rows:
        for style in styles:
            whole = ImageOps.fit(
                close_up(room.dress(person, garments, [style]), 640), (300, 640), centering=(0.5, 0)
            )
            tiles.append((style, whole.crop((0, 0, 300, 470))))
    return labelled_grid(tiles, len(rows[0][2]))


def _blended(first: Wear, second: Wear, share: float) -> Wear:
    def pair(a: Sequence[float], b: Sequence[float]) -> tuple[float, float]:
        x, y = mix(np.array(a), np.array(b), share).tolist()
        return x, y

    still = (0.0, 0.0)
    return Wear(
        tuck=tuple(mix(np.array(first.tuck), np.array(second.tuck), share).tolist()),
        open=float(mix(first.open or 0.0, second.open or 0.0, share)),
        pushed=float(mix(first.pushed, second.pushed, share)),
        lower=float(mix(first.lower, second.lower, share)),
        grading=first.grading,
        offsets={
            name: pair(first.offsets.get(name, still), second.offsets.get(name, still))
            for name in first.offsets | second.offsets
        },
    )
