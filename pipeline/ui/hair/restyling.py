"""The hairstyle tab's actions."""

from collections.abc import Iterator
from typing import Any

from PIL import Image

from pipeline.errors import InputError
from pipeline.outfit.styles import checked
from pipeline.photos import encode_picture
from pipeline.ui.hair.sittings import MOST_STARRED, WISHES, Sitting
from pipeline.ui.hair.stylist import Stylist
from pipeline.ui.previews import THUMBNAIL, TILE, preview
from pipeline.variations import labelled_grid

DRAWN_AT_ONCE = 3
"""The page asks again for the rest, so that an edit need not wait for them all."""
COLUMNS = 4


def choose_portrait(stylist: Stylist, id: str) -> None:
    """Wishes, colour and a style from a photo come along. Nudges were for the last face."""
    sitting = stylist.sitting
    style = sitting.style if sitting.style in stylist.visit.shelf else ""
    kept = sitting.model_dump(exclude={"portrait", "style", "across", "down", "scale"})
    stylist.seat(Sitting(portrait=id, style=style, **kept))


def upload_portrait(stylist: Stylist) -> None:
    sitter = stylist.shop.salon.read_sitter(stylist.upload(), "Your photo")
    stylist.visit.shelve([sitter])
    choose_portrait(stylist, sitter.id)


def upload_style(stylist: Stylist) -> None:
    cut = stylist.shop.salon.read_cut(stylist.upload())
    stylist.visit.shelve([cut])
    change(stylist, {"style": cut.id})


def change(stylist: Stylist, changes: dict[str, Any]) -> None:
    """Set fields of the sitting. If new wishes leave out the style being worn, the nearest is put on."""
    sitting = _changed(stylist.sitting, changes)
    if changes.keys() & WISHES - {"top"}:
        suggested = [cut.style.id for cut in stylist.suggest(sitting)[0]]
        if suggested and sitting.style not in suggested:
            sitting = sitting.model_copy(update={"style": suggested[0]})
    stylist.seat(sitting)


def star(stylist: Stylist, id: str) -> None:
    """Or unstar."""
    listed = {cut.style.id for cut in stylist.cuts()}
    starred = [other for other in stylist.sitting.starred if other in listed]
    starred = [other for other in starred if other != id] if id in starred else [*starred, id]
    if len(starred) > MOST_STARRED:
        raise InputError(f"Up to {MOST_STARRED} cuts can be compared. Take the star off one first.")
    stylist.visit.sitting = _changed(stylist.sitting, {"starred": starred})


def draw_cuts(stylist: Stylist) -> None:
    sitter, colour = stylist.sitter, stylist.sitting.colour
    for cut in [cut for cut in stylist.cuts() if stylist.picture_id(cut) not in stylist.has][:DRAWN_AT_ONCE]:
        plain = Sitting(portrait=sitter.id, style=cut.style.id, colour=colour)
        stylist.pictures[stylist.picture_id(cut)] = preview(
            stylist.restyled(sitter.near, plain, sitter.bust), THUMBNAIL
        )


def side_by_side(stylist: Stylist) -> None:
    stylist.answer["tiles"] = [
        {"id": id, "label": label, "picture": preview(picture, TILE)}
        for id, label, picture in _lined_up(stylist)
    ]


def download_side_by_side(stylist: Stylist) -> None:
    tiles = [(label, picture) for _, label, picture in _lined_up(stylist)]
    stylist.offer("hairstyles.jpg", encode_picture(labelled_grid(tiles, min(COLUMNS, len(tiles))), ".jpg"))


def download_picture(stylist: Stylist) -> None:
    stylist.offer_picture("hairstyle", stylist.restyled(stylist.sitter.whole, stylist.sitting))


def _changed(sitting: Sitting, changes: dict[str, Any]) -> Sitting:
    return checked(Sitting, sitting.model_dump() | changes, "The choice")


def _lined_up(stylist: Stylist) -> Iterator[tuple[str | None, str, Image.Image]]:
    """The photo as it is, then the starred cuts, or the first listed if none is."""
    sitter, sitting, styles = stylist.sitter, stylist.sitting, [cut.style for cut in stylist.cuts()]
    yield None, "Now", Image.fromarray(sitter.near.photo[sitter.bust.slices])
    for style in [style for style in styles if style.id in sitting.starred] or styles[:MOST_STARRED]:
        worn = sitting.model_copy(update={"style": style.id})
        yield (
            style.id,
            style.name[:1].upper() + style.name[1:],
            stylist.restyled(sitter.near, worn, sitter.bust),
        )


ACTIONS = (
    choose_portrait,
    upload_portrait,
    upload_style,
    change,
    star,
    draw_cuts,
    side_by_side,
    download_side_by_side,
    download_picture,
)
