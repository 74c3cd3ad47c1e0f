"""Draws a visitor's outfit, with their new haircut if they have one."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from PIL import Image

from pipeline.errors import InputError
from pipeline.hair.portrait import Portrait
from pipeline.outfit.look import Look
from pipeline.outfit.plan import choices
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.photos import read_photo
from pipeline.points import CATEGORIES, Category
from pipeline.result import Result
from pipeline.sizing.reading import read_chart
from pipeline.sizing.sizes import worn_size
from pipeline.ui.hair import advising
from pipeline.ui.hair.haircuts import DressedHead
from pipeline.ui.hair.heads import FramedHead, read_head
from pipeline.ui.people import Wearer
from pipeline.ui.previews import preview
from pipeline.ui.session import Session
from pipeline.ui.tryon import looks
from pipeline.ui.tryon.controls import Controls, controls_of
from pipeline.ui.tryon.outfits import ChosenOutfit, to_link

NO_PHOTO = np.empty((0, 0, 3), np.uint8)


def wearer(session: Session, outfit: ChosenOutfit) -> Wearer:
    return session.subject(outfit.person).wearer(session.services.room)


def garment(session: Session, outfit: ChosenOutfit, id: str) -> Garment:
    return session.piece(id).read_as(session.services.room, outfit.kinds.get(id))


def garments(session: Session, outfit: ChosenOutfit) -> list[Garment]:
    return [garment(session, outfit, id) for id in outfit.garments]


def measured(session: Session, outfit: ChosenOutfit, full_size: bool = False) -> Person:
    """The person, with any measurements. `Workings` knows people and garments by their identity."""
    clothes, who = session.visit.clothes, wearer(session, outfit)
    person, own = who.whole if full_size else who.framed, clothes.measures.people.get(outfit.person)
    if own is None or not own.values:
        return person
    return clothes.workings.of(
        f"measured {full_size}", (person, own.values), lambda: person.with_measurements(own.values)
    )


def charted(session: Session, outfit: ChosenOutfit, id: str) -> Garment:
    clothes, plain = session.visit.clothes, garment(session, outfit, id)
    given = clothes.measures.charts.get(id)
    if given is None or (chart := given.chart) is None:
        return plain
    return clothes.workings.of(
        f"charted {plain.category}",
        (plain, chart, given.stretchy),
        lambda: plain.with_chart(read_chart(chart, stretchy=given.stretchy)),
    )


def sized_look(session: Session, outfit: ChosenOutfit) -> Look:
    """Without any size that cannot be drawn. It waits in the outfit for its chart and a height."""
    sizes = {}
    for one in (charted(session, outfit, id) for id in outfit.garments):
        if size := outfit.look.sizes.get(one.category):
            with suppress(InputError):
                sizes[one.category] = worn_size(measured(session, outfit), one, size).name
    return outfit.look.with_sizes(sizes)


def offered(session: Session, outfit: ChosenOutfit) -> looks.Offered:
    return choices(wearer(session, outfit).framed, garments(session, outfit), outfit.look)


def applicable(session: Session, outfit: ChosenOutfit) -> ChosenOutfit:
    """Without the styles and offsets that it has no garment for."""
    return outfit.with_look(looks.applicable(outfit.look, offered(session, outfit)))


def selected(session: Session) -> Controls:
    """The garment that the menus and sliders act on: by default, the outermost."""
    clothes = session.visit.clothes
    if not clothes.controls:
        raise InputError("Nothing is being tried on. Pick something from the wardrobe first.")
    if clothes.selected not in clothes.controls:
        clothes.selected = max(clothes.controls, key=CATEGORIES.index)
    return clothes.controls[clothes.selected]


def selected_piece(session: Session) -> tuple[str, Category]:
    """The id and category of the garment whose size is being chosen."""
    controls = selected(session)
    if controls.piece is None:
        raise InputError("The clothes in the photo have no other size. Select one from the wardrobe.")
    return controls.piece, controls.category


def selected_point(session: Session) -> str:
    names = list(selected(session).points)
    usual = next((name for name in names if "hem" in name or "leg" in name), names[0])
    return session.visit.clothes.point if session.visit.clothes.point in names else usual


def dress(session: Session, outfit: ChosenOutfit, full_size: bool = False) -> Result:
    return session.services.room.dress(
        measured(session, outfit, full_size),
        [charted(session, outfit, id) for id in outfit.garments],
        look=sized_look(session, outfit).model_dump(),
        workings=None if full_size else session.visit.clothes.workings,
    )


def has_haircut(session: Session, outfit: ChosenOutfit) -> bool:
    haircut = session.visit.hair.haircut
    return haircut.portrait == outfit.person and bool(haircut.style)


def with_haircut(session: Session, outfit: ChosenOutfit, image: Image.Image) -> Image.Image:
    """A framed picture of this outfit, or of one much like it, with the new hair drawn over it."""
    hair = session.visit.hair
    if hair.with_clothes and has_haircut(session, outfit):
        with suppress(InputError):  # The face is too small at this size.
            unmoved = outfit.with_look(outfit.look.model_copy(update={"offsets": {}}))
            portrait = replace(dressed_head(session, unmoved, "framed").whole, photo=np.array(image))
            return advising.restyled(session, portrait, hair.haircut)
    return image


def dressed_head(session: Session, outfit: ChosenOutfit, photo: str = "whole") -> FramedHead:
    """The head in the "whole" or the "framed" picture of an outfit. The body is never read from that.

    The picture itself is not kept with it, since it may be huge.
    """
    kept, id = session.visit.hair.dressed, to_link(outfit)
    if photo not in kept or kept[photo].id != id:
        face = session.subject(outfit.person).face
        if face and photo == "framed":
            face = wearer(session, outfit).in_frame(face)
        kept.pop(photo, None)
        head = read_head(session.services.advisor, _image(session, outfit, photo == "whole"), face)
        kept[photo] = DressedHead(id, "", "", replace(head, whole=replace(head.whole, photo=NO_PHOTO)))
    return kept[photo].head


def dressed_portrait(session: Session, outfit: ChosenOutfit) -> Portrait:
    """At the full size of the photo."""
    portrait = dressed_head(session, outfit).whole
    return replace(portrait, photo=read_photo(_image(session, outfit, full_size=True))[0])


def whole_picture(session: Session) -> Image.Image:
    outfit, hair = session.visit.clothes.outfit, session.visit.hair
    if hair.with_clothes and has_haircut(session, outfit):
        return advising.restyled(session, dressed_portrait(session, outfit), hair.haircut)
    return _image(session, outfit, full_size=True)


def picture(session: Session) -> str:
    """Of the visitor's outfit, drawn again only if something has changed."""
    clothes = session.visit.clothes
    if clothes.picture and clothes.picture[0] == _drawn_from(session, clothes.outfit):
        return clothes.picture[1]
    return show(session, clothes.outfit)


def before(session: Session) -> str:
    photo = wearer(session, session.visit.clothes.outfit).framed.photo
    return preview(Image.fromarray(photo), session.height)


def show(session: Session, outfit: ChosenOutfit, result: Result | None = None) -> str:
    """Draw an outfit, and find its controls. If it cannot be worn, nothing changes."""
    clothes, controls, warnings = session.visit.clothes, {}, []
    if outfit.garments:
        result = result or dress(session, outfit)
        pieces = {garment(session, outfit, id).category: id for id in outfit.garments}
        controls, warnings = controls_of(result, offered(session, outfit), pieces), result.warnings
    image = result.image if result else _image(session, outfit, full_size=False)
    url = preview(with_haircut(session, outfit, image), session.height)
    session.notices += [warning for warning in warnings if warning not in clothes.warnings]
    clothes.controls, clothes.warnings = controls, warnings
    clothes.picture = _drawn_from(session, outfit), url
    return url


def wear(session: Session, outfit: ChosenOutfit, result: Result | None = None) -> None:
    """Show an outfit, as a step that can be undone."""
    show(session, outfit, result)
    session.visit.clothes.advance(outfit)
    session.visit.chosen = outfit.person


def _image(session: Session, outfit: ChosenOutfit, full_size: bool) -> Image.Image:
    if outfit.garments:
        return dress(session, outfit, full_size).image
    who = wearer(session, outfit)
    return Image.fromarray((who.whole if full_size else who.framed).photo)


def _drawn_from(session: Session, outfit: ChosenOutfit) -> object:
    hair = session.visit.hair
    return outfit, hair.haircut if hair.with_clothes and has_haircut(session, outfit) else None
