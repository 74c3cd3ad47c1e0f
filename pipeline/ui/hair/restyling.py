"""The hairstyle tab's actions, and its pictures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from PIL import Image

from pipeline.errors import InputError
from pipeline.hair.card import encode_card
from pipeline.hair.choices import CORRECTIONS
from pipeline.outfit.styles import checked
from pipeline.ui.hair import advising
from pipeline.ui.hair.haircuts import MOST_STARRED, WISHES, ChosenHaircut, OwnCut
from pipeline.ui.hair.heads import FramedHead
from pipeline.ui.previews import THUMBNAIL, TILE, preview
from pipeline.ui.session import Session
from pipeline.ui.tryon import dressing
from pipeline.ui.tryon.outfits import ChosenOutfit
from pipeline.ui.turns import one_gpu_call
from pipeline.ui.uploads import Item, Upload, new_id

COLUMNS = 4
NUDGES = {"across", "down", "scale"}


def choose_portrait(session: Session, id: str) -> None:
    """Wishes, colour and a style from a photo come along. Nudges and corrections were for the last."""
    haircut = session.visit.hair.haircut
    if id != haircut.portrait:
        style = haircut.style if haircut.style in session.visit.uploads else ""
        kept = haircut.model_dump(exclude={"portrait", "style", "keeps_cut", *NUDGES, *CORRECTIONS})
        haircut = ChosenHaircut(portrait=id, style=style, **kept)
    _show(session, haircut)
    session.visit.chosen = id


def upload_style(session: Session, upload: Upload) -> None:
    id, name = new_id(), upload.label or "Your photo"
    with one_gpu_call():
        style = replace(session.services.advisor.style_from(upload), id=id, name=name)
    session.visit.add_uploads([OwnCut(id, name, "", style)])
    change(session, style=id)


def change(session: Session, **changes: Any) -> None:
    """Set fields of the haircut. If new wishes leave out a suggestion being worn, the nearest is put on."""
    haircut = _changed(session, **({"keeps_cut": False} if "style" in changes else {}) | changes)
    if changes.keys() & WISHES - {"top"} and haircut.style not in session.visit.uploads:
        suggested = [cut.style.id for cut in advising.suggest(session, haircut)[0]]
        if suggested and haircut.style not in suggested:
            haircut = haircut.model_copy(update={"style": suggested[0]})
    _show(session, haircut)
    session.visit.hair.with_clothes = True


def clear_wishes(session: Session) -> None:
    change(session, **_defaults(WISHES - {"top"}))


def reset_nudges(session: Session) -> None:
    change(session, **_defaults(NUDGES))


def list_more(session: Session) -> None:
    change(session, top=advising.longer_list(session))


def set_view(session: Session, view: str) -> None:
    session.visit.hair.view = view


def show_with_clothes(session: Session, is_shown: bool) -> None:
    session.visit.hair.with_clothes = is_shown


def star(session: Session) -> None:
    """Star or unstar the cut being worn."""
    haircut, listed = session.visit.hair.haircut, {cut.style.id for cut in advising.cuts(session)}
    starred = [id for id in haircut.starred if id in listed and id != haircut.style]
    if haircut.style not in haircut.starred:
        starred.append(haircut.style)
    if len(starred) > MOST_STARRED:
        raise InputError(f"Up to {MOST_STARRED} cuts can be compared. Take the star off one first.")
    session.visit.hair.haircut = _changed(session, starred=starred)


def head(session: Session, haircut: ChosenHaircut) -> FramedHead:
    """In their outfit, if they are the person in the Clothes tab."""
    if outfit := _outfit(session, haircut):
        return dressing.dressed_head(session, outfit)
    return session.subject(haircut.portrait).head(session.services.advisor)


def picture(session: Session) -> str:
    """Of the visitor's haircut, drawn again only if something has changed."""
    hair = session.visit.hair
    if hair.picture and hair.picture[0] == (hair.haircut, _outfit(session, hair.haircut)):
        return hair.picture[1]
    return _show(session, hair.haircut)


def before(session: Session) -> str:
    shown = head(session, session.visit.hair.haircut)
    return preview(Image.fromarray(shown.near.photo[shown.frame.slices]), session.height)


def thumbnails(session: Session, cuts: list[advising.ListedCut]) -> list[str]:
    hair, drawn = session.visit.hair, dict[object, str]()
    shown, outfit = head(session, hair.haircut), repr(_outfit(session, hair.haircut))
    for cut in cuts:
        plain = ChosenHaircut(
            style=cut.style.id, **hair.haircut.model_dump(include={"portrait", "colour", "highlights"})
        )
        drawn[plain, outfit] = hair.thumbnails.get((plain, outfit)) or preview(
            advising.restyled(session, shown.near, plain, shown.bust), THUMBNAIL
        )
    hair.thumbnails = drawn
    return list(drawn.values())


def show_lineup(session: Session) -> None:
    session.visit.hair.lineup = [
        Item(id, label, preview(image, TILE)) for id, label, image in _lined_up(session)
    ]


def close_lineup(session: Session) -> None:
    session.visit.hair.lineup = []


def download_lineup(session: Session) -> None:
    session.offer_grid("hairstyles", [(label, image) for _, label, image in _lined_up(session)], COLUMNS)


def download_comparison(session: Session) -> None:
    haircut = session.visit.hair.haircut
    shown = head(session, haircut)
    tiles = [
        ("Before", Image.fromarray(shown.near.photo[shown.frame.slices])),
        ("After", advising.restyled(session, shown.near, haircut, shown.frame)),
    ]
    session.offer_grid("before-and-after", tiles)


def download_picture(session: Session) -> None:
    haircut = session.visit.hair.haircut
    outfit = _outfit(session, haircut)
    portrait = (
        dressing.dressed_portrait(session, outfit) if outfit else advising.own_portrait(session, haircut)
    )
    session.offer_picture("hairstyle", advising.restyled(session, portrait, haircut))


def download_card(session: Session) -> None:
    session.offer("haircut-card.pdf", encode_card(advising.card(session, session.visit.hair.haircut), ".pdf"))


def _outfit(session: Session, haircut: ChosenHaircut) -> ChosenOutfit | None:
    outfit = session.visit.clothes.outfit
    return outfit if outfit.person == haircut.portrait and outfit.garments else None


def _defaults(names: set[str]) -> dict[str, Any]:
    return ChosenHaircut(portrait="").model_dump(include=names)


def _changed(session: Session, **changes: Any) -> ChosenHaircut:
    return checked(ChosenHaircut, session.visit.hair.haircut.model_dump() | changes, "The choice")


def _show(session: Session, haircut: ChosenHaircut) -> str:
    """If it cannot be drawn, nothing changes."""
    if not haircut.style:
        unfiltered = ChosenHaircut(portrait=haircut.portrait)
        suggested = advising.suggest(session, haircut)[0] or advising.suggest(session, unfiltered)[0]
        haircut = haircut.model_copy(update={"style": suggested[0].style.id})
    hair, shown = session.visit.hair, head(session, haircut)
    url = preview(advising.restyled(session, shown.near, haircut, shown.frame), session.height)
    hair.haircut, hair.picture, hair.lineup = haircut, ((haircut, _outfit(session, haircut)), url), []
    return url


def _lined_up(session: Session) -> Iterator[tuple[str, str, Image.Image]]:
    """The photo as it is, then the starred cuts, or the first listed if none is."""
    haircut, cuts = session.visit.hair.haircut, advising.cuts(session)
    shown = head(session, haircut)
    yield haircut.style, "Now", Image.fromarray(shown.near.photo[shown.bust.slices])
    for cut in [cut for cut in cuts if cut.style.id in haircut.starred] or cuts[:MOST_STARRED]:
        worn = haircut.model_copy(update={"style": cut.style.id, "keeps_cut": False})
        yield cut.style.id, cut.label, advising.restyled(session, shown.near, worn, shown.bust)
