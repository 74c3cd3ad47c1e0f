"""Contact sheets, for looking at. They show the data's photos, so keep them out of the project."""

from collections.abc import Sequence

from PIL import Image, ImageOps

from pipeline.perception.garment import Garment
from pipeline.perception.person import Person
from pipeline.result import Result
from pipeline.room import FittingRoom
from pipeline.variations import close_up, labelled_grid

TILE = (300, 560)
INPUT = (104, 140)


def with_inputs(result: Result, garments: Sequence[Garment]) -> Image.Image:
    """A result, with the person's photo and the garments' in a strip beside it."""
    tile = Image.new("RGB", (TILE[0] + INPUT[0], TILE[1]), "white")
    tile.paste(ImageOps.fit(close_up(result, TILE[1]), TILE), (INPUT[0], 0))
    for index, photo in enumerate(
        [result.person.figure.canvas, *(garment.outline.picture for garment in garments)]
    ):
        tile.paste(ImageOps.contain(Image.fromarray(photo), INPUT), (0, index * INPUT[1]))
    return tile


def style_grid(
    room: FittingRoom, outfits: Sequence[tuple[Person, Sequence[Garment]]], styles: Sequence[str]
) -> Image.Image:
    """As in the paper's figures 1 and 2: an outfit to a row, a style to a column."""
    results = [
        (style, room.dress(person, garments, [style])) for person, garments in outfits for style in styles
    ]
    return labelled_grid([(style, _head_to_knee(result)) for style, result in results], len(styles))


def _head_to_knee(result: Result) -> Image.Image:
    whole = ImageOps.fit(close_up(result, TILE[1]), TILE)
    return whole.crop((0, 0, TILE[0], round(0.72 * TILE[1])))
