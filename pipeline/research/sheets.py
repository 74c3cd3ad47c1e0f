"""Contact sheets, for looking at. They show the data's photos, so keep them out of the project."""

from collections.abc import Sequence

from PIL import Image, ImageOps

from pipeline.output_folder import OutputFolder
from pipeline.perception.garment import Garment
from pipeline.result import Result
from pipeline.variations import close_up, labelled_grid

TUCKS = ("untuck", "full-tuck", "front-tuck", "side-tuck", "half-tuck")
FRONTS = ("closed", "open", "open-wide", "draped")
TILE = (300, 560)
INPUT = (104, 140)
"""Pixels."""


def head_to_foot(result: Result, size: tuple[int, int] = TILE) -> Image.Image:
    """The person at the tile's full height: a wide photo loses its sides, and a narrow one gains margins."""
    tile, picture = Image.new("RGB", size, "white"), close_up(result, size[1])
    tile.paste(picture, ((size[0] - picture.width) // 2, 0))
    return tile


def with_inputs(result: Result, garments: Sequence[Garment]) -> Image.Image:
    """A result, with the person's photo and the garments' in a strip beside it."""
    tile = Image.new("RGB", (TILE[0] + INPUT[0], TILE[1]), "white")
    tile.paste(head_to_foot(result), (INPUT[0], 0))
    for index, photo in enumerate(
        [result.person.figure.canvas, *(garment.outline.picture for garment in garments)]
    ):
        tile.paste(ImageOps.contain(Image.fromarray(photo), INPUT), (0, index * INPUT[1]))
    return tile


def save_pages(
    tiles: Sequence[tuple[str, Image.Image]], out: OutputFolder, stem: str, columns: int = 5, rows: int = 2
) -> None:
    """Write labelled tiles as `stem-1.jpg`, `stem-2.jpg` and so on."""
    for page, first in enumerate(range(0, len(tiles), columns * rows), 1):
        sheet = labelled_grid(tiles[first : first + columns * rows], columns)
        out.save_picture(f"{stem}-{page}.jpg", sheet)
