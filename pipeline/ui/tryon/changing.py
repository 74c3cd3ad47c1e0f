"""The page's actions that choose the person and the garments."""

from pipeline.errors import InputError
from pipeline.outfit.look import Look
from pipeline.outfit.plan import CLASHES, plan_outfit
from pipeline.points import Category
from pipeline.ui.listing import Entry
from pipeline.ui.session import Session
from pipeline.ui.tryon import dressing, looks
from pipeline.ui.tryon.outfits import OWN, ChosenOutfit, OutfitHistory
from pipeline.ui.tryon.wardrobe import ClosetGarment, read_pieces
from pipeline.ui.turns import one_gpu_call
from pipeline.ui.uploads import Upload

DEMO_GARMENTS = ("garments/top/breton-top", "garments/trousers/blue-jeans", "garments/outerwear/red-bomber")
DEMO_STYLES = ("top:front-tuck", "outerwear:open")


def demo(session: Session) -> OutfitHistory:
    """What the page opens on: a favourite outfit from the built-in examples, or the first of a host's."""
    fitting, listed = session.visit.fitting, [entry.id for entry in session.services.listing.garments]
    ids = [id for id in DEMO_GARMENTS if id in listed] or listed[:1]
    fitting.outfit = fitting.outfit.with_garments(ids).with_look(Look(version=1, styles=DEMO_STYLES))
    choose_person(session, fitting.outfit.person)
    fitting.demo = set(ids)
    return fitting


def wardrobe(session: Session) -> list[ClosetGarment | Entry]:
    """The visitor's garments and then the examples, of the category that they have narrowed it to."""
    fitting = session.visit.fitting
    own = [item for item in reversed(session.visit.shelf.values()) if isinstance(item, ClosetGarment)]
    found: list[tuple[ClosetGarment | Entry, Category | None]] = [
        (piece, piece.garment.category) for piece in own
    ]
    found += [(entry, entry.category) for entry in session.services.listing.garments]
    return [item for item, kind in found if fitting.only in ("", fitting.outfit.kinds.get(item.id, kind))]


def choose_person(session: Session, id: str) -> None:
    """The outfit goes onto them. What their photo has no room for waits, with its edits, for one that has."""
    fitting, is_upload = session.visit.fitting, id in session.visit.shelf
    person = session.subject(id).wearer(session.services.room).framed
    outfit = _without_demo(session, fitting.outfit) if is_upload else fitting.outfit
    if id != outfit.person:
        own = [each.category for each in fitting.controls.values() if each.piece is None]
        outfit = _set_aside(fitting, outfit, outfit.person, own).model_copy(update={"person": id})
        outfit = _with_edits_back(fitting, outfit, id, *[OWN] * is_upload)
    for other in fitting.no_room:
        if other not in outfit.garments and not _rivals(session, outfit, other):
            outfit = _with_edits_back(fitting, outfit.with_garments([*outfit.garments, other]), other)
    no_room = []
    for other in outfit.garments:
        garment = dressing.garment(session, outfit, other)
        try:
            plan_outfit(person, [garment], Look(version=1))
        except InputError as error:
            if other not in fitting.no_room:
                session.notices.append(f"“{session.piece(other).label}” was taken off for now. {error}")
            no_room.append(other)
            outfit = _without(session, _set_aside(fitting, outfit, other, [garment.category]), other)
    _wear(session, outfit)
    fitting.no_room = no_room


def toggle(session: Session, id: str) -> None:
    outfit = session.visit.fitting.outfit
    if id in outfit.garments:
        _wear(session, _without(session, outfit, id))
    else:
        put_on(session, id)


def put_on(session: Session, id: str) -> None:
    """A visitor's own garment is never hidden by the outfit that the page opened with."""
    fitting, is_upload = session.visit.fitting, id in session.visit.shelf
    before = _without_demo(session, fitting.outfit) if is_upload else fitting.outfit
    category = dressing.garment(session, before, id).category
    _wear(session, _with_edits_back(fitting, _with(session, before, id), id, *[category] * is_upload))
    fitting.displaced[id], fitting.selected, fitting.on_model = before, category, []
    fitting.demo.discard(id)


def take_off(session: Session) -> None:
    if (id := dressing.selected(session).piece) is None:
        raise InputError("The clothes in the photo stay on until something from the wardrobe replaces them.")
    toggle(session, id)


def upload_garment(session: Session, upload: Upload) -> None:
    """A lone garment goes straight on. Of those on a model, the visitor is asked which."""
    with one_gpu_call():
        pieces = read_pieces(session.services.room, upload, upload.label or "Your garment")
    session.visit.shelve(pieces)
    if len(pieces) == 1:
        put_on(session, pieces[0].id)
    else:
        session.visit.fitting.on_model = [piece.id for piece in pieces]


def correct_category(session: Session, category: Category) -> None:
    """Whatever the selected garment displaced under the wrong category goes back on."""
    fitting, controls = session.visit.fitting, dressing.selected(session)
    id = controls.piece
    if id is None or category == controls.category:
        return
    outfit = _without(session, fitting.outfit, id)
    before = fitting.displaced.get(id, outfit)
    for other in before.garments:
        is_here = other != id and not session.visit.has_lost(other)
        if is_here and id in _rivals(session, fitting.outfit, other) and not _rivals(session, outfit, other):
            edits = looks.only(before.look, [dressing.garment(session, outfit, other).category])
            outfit = _with(session, outfit, other)
            outfit = outfit.with_look(looks.with_edits_of(outfit.look, edits))
    corrected = outfit.model_copy(update={"kinds": outfit.kinds | {id: category}})
    _wear(session, _with(session, corrected, id))
    fitting.displaced[id], fitting.selected = outfit, category
    fitting.demo.discard(id)


def take_off_deleted(session: Session) -> None:
    """A garment comes off, and an example stands in for the person. Their edits wait for the next upload."""
    fitting, chosen = session.visit.fitting, session.visit.chosen
    outfit, lost = fitting.outfit, set(filter(session.visit.has_lost, fitting.outfit.ids))
    if not lost:
        return
    worn = fitting.controls.values()
    for controls in worn:
        if controls.piece in lost:
            outfit = _set_aside(fitting, outfit, controls.category, [controls.category])
    if outfit.person in lost:
        outfit = _set_aside(fitting, outfit, OWN, [each.category for each in worn if each.piece is None])
        outfit = outfit.model_copy(update={"person": session.services.first_person})
    fitting.outfit = outfit.with_garments(id for id in outfit.garments if id not in lost)
    steps = fitting.past, fitting.future
    choose_person(session, outfit.person)
    (fitting.past, fitting.future), session.visit.chosen = steps, chosen


def _wear(session: Session, outfit: ChosenOutfit) -> None:
    dressing.wear(session, dressing.applicable(session, outfit))


def _rivals(session: Session, outfit: ChosenOutfit, id: str) -> list[str]:
    """Those of the outfit's garments that this one cannot be worn with."""
    category = dressing.garment(session, outfit, id).category
    clashing = {category, *(name for pair in CLASHES if category in pair for name in pair)}
    return [
        other for other in outfit.garments if dressing.garment(session, outfit, other).category in clashing
    ]


def _with(session: Session, outfit: ChosenOutfit, id: str) -> ChosenOutfit:
    """In place of its rivals. Styles carry over to it; offsets do not."""
    rivals = _rivals(session, outfit, id)
    look = looks.with_moves(outfit.look, dressing.garment(session, outfit, id).category, {})
    return outfit.with_garments([*(other for other in outfit.garments if other not in rivals), id]).with_look(
        look
    )


def _without(session: Session, outfit: ChosenOutfit, id: str) -> ChosenOutfit:
    look = looks.plain(outfit.look, [dressing.garment(session, outfit, id).category])
    return outfit.with_garments(other for other in outfit.garments if other != id).with_look(look)


def _without_demo(session: Session, outfit: ChosenOutfit) -> ChosenOutfit:
    for id in session.visit.fitting.demo & set(outfit.garments):
        outfit = _without(session, outfit, id)
    return outfit


def _set_aside(
    fitting: OutfitHistory, outfit: ChosenOutfit, key: str, categories: list[Category]
) -> ChosenOutfit:
    fitting.set_aside[key] = looks.only(outfit.look, categories)
    return outfit.with_look(looks.plain(outfit.look, categories))


def _with_edits_back(fitting: OutfitHistory, outfit: ChosenOutfit, *keys: str) -> ChosenOutfit:
    for key in keys:
        if edits := fitting.set_aside.pop(key, None):
            outfit = outfit.with_look(looks.with_edits_of(outfit.look, edits))
    return outfit
