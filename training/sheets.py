"""Contact sheets, for looking at. They show the data's photos, so keep them out of the project."""

from collections.abc import Sequence

from PIL import Image, ImageOps

from pipeline.perception.garment import Garment
from pipeline.result import Result
from pipeline.variations import close_up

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
