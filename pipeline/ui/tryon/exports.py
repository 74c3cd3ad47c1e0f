"""The page's actions that make something from the outfit and leave it as it is."""

from collections.abc import Iterator
from dataclasses import replace

from PIL import Image

from pipeline import variations
from pipeline.errors import InputError
from pipeline.outfit.look import encode_look, read_look
from pipeline.photos import encode_picture
from pipeline.result import Result
from pipeline.sizing.comparing import MOST_SHOWN, side_by_side
from pipeline.stages import keyed_stages
from pipeline.ui.previews import TILE, data_url, no_taller, preview
from pipeline.ui.session import Session
from pipeline.ui.tryon import dressing, looks
from pipeline.ui.tryon.outfits import ChosenOutfit, PicturePanel
from pipeline.ui.tryon.words import CATEGORY_WORDS, STAGE_WORDS
from pipeline.ui.uploads import Item

NO_STYLES = "No style applies to this outfit. Use the sliders, or drag its points."
NO_LINK = (
    "Links are for the built-in people and clothes, since your photos stay private. Use “Save look” instead."
)
FILM = 720
"""Its height in the page."""
FRAMES, FRAME_MS, PAUSE_MS = 12, 70, 700
Labelled = list[tuple[str, Image.Image]]


def download_picture(session: Session) -> None:
    session.offer_picture("fitting-room", dressing.whole_picture(session))


def download_comparison(session: Session) -> None:
    outfit = _outfit(session)
    before = Image.fromarray(dressing.wearer(session, outfit).framed.photo)
    session.offer_grid("before-and-after", [("Before", before), ("After", _dressed(session, outfit).image)])


def download_look(session: Session) -> None:
    outfit = _outfit(session)
    corrected = {session.piece(id).key: outfit.kinds[id] for id in outfit.garments if id in outfit.kinds}
    look = read_look(dressing.dress(session, outfit).look).with_categories(corrected)
    session.offer("look.json", encode_look(look.model_dump(mode="json")))


def copy_link(session: Session) -> None:
    if session.visit.link is None:
        raise InputError(NO_LINK)
    session.visit.clothes.copied_link = session.visit.link
    session.effects["copy"] = shared_link(session)


def shared_link(session: Session) -> str:
    """The address that was last copied, for as long as it opens the outfit on show."""
    link = session.visit.clothes.copied_link
    return f"{session.keys.address}?look={link}" if link == session.visit.link else ""


def style_labels(session: Session) -> dict[str, str]:
    """For each style that applies, by its name with its garment's, as in `top:untuck`."""
    found = [
        (controls.category, name, style.label)
        for controls in session.visit.clothes.controls.values()
        for name, style in controls.in_order()
    ]
    labels = [label for *_, label in found]
    return {
        f"{category}:{name}": label
        if labels.count(label) == 1
        else f"{label} ({CATEGORY_WORDS[category].lower()})"
        for category, name, label in found
    }


def show_every_style(session: Session) -> None:
    tiles = [Item(entry, label, preview(picture, TILE)) for entry, label, picture in _in_every_style(session)]
    _show(session, "styles", tiles)


def show_sizes(session: Session) -> None:
    tiles = [Item(label, label, preview(picture, FILM)) for label, picture in _in_each_size(session)]
    outfit, piece = _outfit(session), dressing.selected_piece(session)[0]
    has_advice = (
        dressing.charted(session, outfit, piece).chart and dressing.measured(session, outfit).measured
    )
    _show(
        session, "coloured sizes" if has_advice and session.visit.clothes.measures.overlay else "sizes", tiles
    )


def show_film(session: Session, start: str | None = None, end: str | None = None) -> None:
    """By default it runs from the first style of the selected garment's first menu to the last."""
    if start is None or end is None:
        start, end = _usual_ends(session)
    film = data_url(_film(session, (start, end), FILM), "image/webp")
    session.visit.clothes.film = start, end
    _show(session, "film", [Item("film", "The outfit moving between two styles", film)])


def start_film_at(session: Session, entry: str) -> None:
    show_film(session, entry, session.visit.clothes.film[1])


def end_film_at(session: Session, entry: str) -> None:
    show_film(session, session.visit.clothes.film[0], entry)


def show_stages(session: Session) -> None:
    _show(
        session, "stages", [Item(label, label, preview(picture, FILM)) for label, picture in _stages(session)]
    )


def panel(session: Session) -> PicturePanel | None:
    """The stages follow the outfit. The other panels close when it changes."""
    clothes = session.visit.clothes
    if clothes.panel and clothes.panel.outfit != clothes.outfit:
        name, clothes.panel = clothes.panel.name, None
        if name == "stages" and clothes.outfit.garments:
            show_stages(session)
    return clothes.panel


def close_panel(session: Session) -> None:
    session.visit.clothes.panel = None


def download_panel(session: Session) -> None:
    clothes = session.visit.clothes
    match clothes.panel and clothes.panel.name:
        case "styles":
            session.offer_grid("every-style", [tile[1:] for tile in _in_every_style(session)])
        case "sizes" | "coloured sizes":
            session.offer_grid("sizes", list(_in_each_size(session)))
        case "stages":
            session.offer_grid(
                "stages", [(label.partition(":")[0], stage) for label, stage in _stages(session)]
            )
        case "film":
            height = len(dressing.wearer(session, clothes.outfit).framed.photo)
            session.offer("animation.webp", _film(session, clothes.film, height))


def _outfit(session: Session) -> ChosenOutfit:
    return session.visit.clothes.outfit


def _show(session: Session, name: str, pictures: list[Item]) -> None:
    session.visit.clothes.panel = PicturePanel(name, _outfit(session), pictures)


def _in_style(session: Session, entry: str) -> ChosenOutfit:
    """The outfit that choosing the style gives."""
    outfit = _outfit(session)
    for category in session.visit.clothes.controls:
        if entry.startswith(f"{category}:"):
            return outfit.with_look(looks.with_style(outfit.look, category, entry.partition(":")[2]))
    return outfit


def _dressed(session: Session, outfit: ChosenOutfit) -> Result:
    result = dressing.dress(session, outfit)
    return replace(result, image=dressing.with_haircut(session, _outfit(session), result.image))


def _in_every_style(session: Session) -> Iterator[tuple[str, str, Image.Image]]:
    if not (labels := style_labels(session)):
        raise InputError(NO_STYLES)
    for done, (entry, label) in enumerate(labels.items()):
        session.progress(done / len(labels), label)
        result = _dressed(session, _in_style(session, entry))
        yield entry, label, variations.close_up(result, result.person.figure.box.size[1])


def _in_each_size(session: Session) -> Iterator[tuple[str, Image.Image]]:
    outfit = _outfit(session)
    tiles = side_by_side(
        session.services.room,
        dressing.measured(session, outfit),
        [dressing.charted(session, outfit, id) for id in outfit.garments],
        dressing.selected_piece(session)[1],
        dressing.sized_look(session, outfit).model_dump(),
        session.visit.clothes.measures.overlay,
    )
    for done, (size, picture) in enumerate(tiles, 1):
        session.progress(done / MOST_SHOWN, size)
        yield size, picture


def _stages(session: Session) -> Labelled:
    pictures = keyed_stages(dressing.dress(session, _outfit(session)))
    return [(STAGE_WORDS.get(name, name), picture) for name, picture in pictures.items()]


def _usual_ends(session: Session) -> tuple[str, str]:
    for controls in [dressing.selected(session), *session.visit.clothes.controls.values()]:
        for options, _ in controls.menus(_outfit(session).look).values():
            entries = [f"{controls.category}:{name}" for _, name in options]
            return entries[0] if len(entries) > 1 else "", entries[-1]
    raise InputError(NO_STYLES)


def _film(session: Session, entries: tuple[str, str], height: int) -> bytes:
    """There and back, for ever."""
    start, end = (dressing.dress(session, _in_style(session, entry)) for entry in entries)
    frames = []
    for step in variations.between(session.services.room, start, end, FRAMES):
        frames.append(no_taller(dressing.with_haircut(session, _outfit(session), step.image), height))
        session.progress(len(frames) / FRAMES, "Drawing the frames")
    durations = [PAUSE_MS, *[FRAME_MS] * (len(frames) - 2)] * 2
    later = [*frames[1:], *frames[-2:0:-1]]
    return encode_picture(
        frames[0], ".webp", save_all=True, append_images=later, duration=durations, quality=85
    )
