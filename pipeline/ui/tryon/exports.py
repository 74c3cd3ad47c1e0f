"""The page's actions that make something from the outfit and leave it as it is."""

from collections.abc import Iterator

from pipeline import variations
from pipeline.outfit.look import encode_look
from pipeline.photos import encode_picture
from pipeline.points import Category
from pipeline.result import Result
from pipeline.stages import stages
from pipeline.ui.previews import TILE, data_url, no_taller, preview
from pipeline.ui.tryon import looks
from pipeline.ui.tryon.dresser import Dresser
from pipeline.ui.tryon.words import STAGE_WORDS

FILM = 720
"""Its height in the page."""
COLUMNS = 5
FRAME_MS, PAUSE_MS = 70, 700


def download_picture(dresser: Dresser) -> None:
    dresser.offer_picture("fitting-room", dresser.whole_picture())


def download_look(dresser: Dresser) -> None:
    dresser.offer("look.json", encode_look(dresser.dress(dresser.fitting.outfit).look))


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
        dresser.offer("every-style.jpg", encode_picture(grid, ".jpg"))


def animate(dresser: Dresser, category: Category, start: str, end: str) -> None:
    dresser.answer["film"] = data_url(_film(dresser, category, (start, end), FILM), "image/webp")


def download_film(dresser: Dresser, category: Category, start: str, end: str) -> None:
    film = _film(
        dresser, category, (start, end), len(dresser.wearer(dresser.fitting.outfit.person).framed.photo)
    )
    dresser.offer("animation.webp", film)


def show_stages(dresser: Dresser) -> None:
    outfit = dresser.fitting.outfit
    pictures = stages(dresser.dress(outfit)) if outfit.garments else {}
    dresser.answer["stages"] = [
        {"label": STAGE_WORDS.get(name, name), "picture": preview(picture, TILE)}
        for name, picture in pictures.items()
    ]


def _in_every_style(dresser: Dresser) -> Iterator[tuple[str, Result]]:
    outfit = dresser.fitting.outfit
    person = dresser.wearer(outfit.person).framed
    return variations.every_style(
        dresser.closet.room, person, dresser.garments(outfit), outfit.look.model_dump()
    )


def _film(dresser: Dresser, category: Category, names: tuple[str, str], height: int) -> bytes:
    """There and back, for ever. An empty name is the outfit as it is."""
    outfit = dresser.fitting.outfit
    start, end = (
        dresser.dress(outfit.with_look(looks.with_style(outfit.look, category, name)) if name else outfit)
        for name in names
    )
    frames = [no_taller(step.image, height) for step in variations.between(dresser.closet.room, start, end)]
    durations = [PAUSE_MS, *[FRAME_MS] * (len(frames) - 2)] * 2
    later = [*frames[1:], *frames[-2:0:-1]]
    return encode_picture(
        frames[0], ".webp", save_all=True, append_images=later, duration=durations, quality=85
    )


ACTIONS = (download_picture, download_look, every_style, download_grid, animate, download_film, show_stages)
