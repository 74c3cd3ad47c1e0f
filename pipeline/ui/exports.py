"""The page's actions that make something from the outfit and leave it as it is."""

import io
import mimetypes
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from pipeline import variations
from pipeline.outfit.look import write_look
from pipeline.photos import DESCRIPTION_TAG, EDITED, save_picture
from pipeline.points import Category
from pipeline.result import Result
from pipeline.stages import stages
from pipeline.ui import looks
from pipeline.ui.dresser import Dresser
from pipeline.ui.previews import data_url, no_taller, preview
from pipeline.ui.words import STAGE_WORDS

LARGEST_PNG = 4_000_000
"""Pixels. A larger picture is downloaded as a JPEG."""
TILE, FILM = 480, 720
"""Heights in the page."""
COLUMNS = 5
FRAME_MS, PAUSE_MS = 70, 700


def download_picture(dresser: Dresser) -> None:
    image = dresser.dress(dresser.visit.outfit, full_size=True).image
    suffix = "png" if image.width * image.height <= LARGEST_PNG else "jpg"
    _download(dresser, f"fitting-room.{suffix}", lambda path: save_picture(image, path))


def download_look(dresser: Dresser) -> None:
    look = dresser.visit.outfit.look.model_copy(update={"models": dresser.closet.room.models})
    _download(dresser, "look.json", lambda path: write_look(look.model_dump(mode="json"), path))


def every_style(dresser: Dresser) -> None:
    tiles = dresser.answer["tiles"] = []
    for label, result in _in_every_style(dresser):
        category, _, name = result.look["styles"][-1].partition(":")
        picture = preview(variations.close_up(result, TILE), TILE)
        tiles.append({"label": label, "category": category, "name": name, "picture": picture})


def download_grid(dresser: Dresser) -> None:
    tiles = [
        (label, variations.close_up(result, len(result.picture.canvas)))
        for label, result in _in_every_style(dresser)
    ]
    if tiles:
        grid = variations.labelled_grid(tiles, min(COLUMNS, len(tiles)))
        _download(dresser, "every-style.jpg", lambda path: save_picture(grid, path))


def animate(dresser: Dresser, category: Category, start: str, end: str) -> None:
    dresser.answer["film"] = data_url(_film(dresser, category, (start, end), FILM), "image/webp")


def download_film(dresser: Dresser, category: Category, start: str, end: str) -> None:
    film = _film(
        dresser, category, (start, end), len(dresser.wearer(dresser.visit.outfit.person).framed.photo)
    )
    _download(dresser, "animation.webp", lambda path: path.write_bytes(film))


def show_stages(dresser: Dresser) -> None:
    outfit = dresser.visit.outfit
    pictures = stages(dresser.dress(outfit)) if outfit.garments else {}
    dresser.answer["stages"] = [
        {"label": STAGE_WORDS.get(name, name), "picture": preview(picture, TILE)}
        for name, picture in pictures.items()
    ]


def _in_every_style(dresser: Dresser) -> Iterator[tuple[str, Result]]:
    outfit = dresser.visit.outfit
    person = dresser.wearer(outfit.person).framed
    return variations.every_style(
        dresser.closet.room, person, dresser.garments(outfit), outfit.look.model_dump()
    )


def _film(dresser: Dresser, category: Category, names: tuple[str, str], height: int) -> bytes:
    """There and back, for ever. An empty name is the outfit as it is."""
    outfit = dresser.visit.outfit
    start, end = (
        dresser.dress(outfit.with_look(looks.with_style(outfit.look, category, name)) if name else outfit)
        for name in names
    )
    frames = [no_taller(step.image, height) for step in variations.between(dresser.closet.room, start, end)]
    exif, film = Image.Exif(), io.BytesIO()
    exif[DESCRIPTION_TAG] = EDITED
    durations = [PAUSE_MS, *[FRAME_MS] * (len(frames) - 2)] * 2
    later = [*frames[1:], *frames[-2:0:-1]]
    frames[0].save(
        film, "webp", save_all=True, append_images=later, duration=durations, quality=85, exif=exif
    )
    return film.getvalue()


def _download(dresser: Dresser, name: str, write: Callable[[Path], object]) -> None:
    with TemporaryDirectory() as folder:
        write(Path(folder) / name)
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        dresser.answer["download"] = {"name": name, "url": data_url((Path(folder) / name).read_bytes(), kind)}


ACTIONS = (download_picture, download_look, every_style, download_grid, animate, download_film, show_stages)
