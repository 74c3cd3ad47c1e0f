"""The page's actions that choose the person and the garments."""

from pipeline.errors import InputError
from pipeline.outfit.look import Look
from pipeline.outfit.plan import CLASHES, plan_outfit
from pipeline.points import Category
from pipeline.ui.listing import ListedExample
from pipeline.ui.session import Session
from pipeline.ui.tryon import dressing, looks
from pipeline.ui.tryon.outfits import OWN, ChosenOutfit, ClothesWork
from pipeline.ui.tryon.wardrobe import WardrobeGarment, read_pieces
from pipeline.ui.turns import one_gpu_call
from pipeline.ui.uploads import Upload

DEMO_GARMENTS = ("garments/top/breton-top", "garments/trousers/blue-jeans", "garments/outerwear/red-bomber")
DEMO_STYLES = ("top:front-tuck", "outerwear:open")


def demo(session: Session) -> ClothesWork:
    """What the page opens on: a favourite outfit from the built-in examples, or the first of a host's."""
    clothes, listed = session.visit.clothes, [entry.id for entry in session.services.listing.garments]
    ids = [id for id in DEMO_GARMENTS if id in listed] or listed[:1]
    clothes.outfit = clothes.outfit.with_garments(ids).with_look(Look(version=1, styles=DEMO_STYLES))
    choose_person(session, clothes.outfit.person)
    clothes.demo = set(ids)
    return clothes


def wardrobe(session: Session) -> list[WardrobeGarment | ListedExample]:
    """The visitor's garments and then the examples, of the category that they have narrowed it to."""
    clothes = session.visit.clothes
    own = [item for item in reversed(session.visit.uploads.values()) if isinstance(item, WardrobeGarment)]
    found: list[tuple[WardrobeGarment | ListedExample, Category | None]] = [
        (piece, piece.garment.category) for piece in own
    ]
    found += [(entry, entry.category) for entry in session.services.listing.garments]
    return [item for item, kind in found if clothes.only in ("", clothes.outfit.kinds.get(item.id, kind))]


def show_only(session: Session, category: str) -> None:
    session.visit.clothes.only = category


def choose_person(session: Session, id: str) -> None:
    """The outfit goes onto them. What their photo has no room for waits, with its edits, for one that has."""
    clothes, is_upload = session.visit.clothes, id in session.visit.uploads
    person = session.subject(id).wearer(session.services.room).framed
    outfit = _without_demo(session, clothes.outfit) if is_upload else clothes.outfit
    if id != outfit.person:
        own = [each.category for each in clothes.controls.values() if each.piece is None]
        outfit = _set_aside(clothes, outfit, outfit.person, own).model_copy(update={"person": id})
        outfit = _with_edits_back(clothes, outfit, id, *[OWN] * is_upload)
    for other in clothes.no_room:
        if other not in outfit.garments and not _rivals(session, outfit, other):
            outfit = _with_edits_back(clothes, outfit.with_garments([*outfit.garments, other]), other)
    no_room = []
    for other in outfit.garments:
        garment = dressing.garment(session, outfit, other)
        try:
            plan_outfit(person, [garment], Look(version=1))
        except InputError as error:
            if other not in clothes.no_room:
                session.notices.append(f"“{session.piece(other).label}” was taken off for now. {error}")
            no_room.append(other)
            outfit = _without(session, _set_aside(clothes, outfit, other, [garment.category]), other)
    _wear(session, outfit)
    clothes.no_room = no_room


def toggle(session: Session, id: str) -> None:
    outfit = session.visit.clothes.outfit
    if id in outfit.garments:
        _wear(session, _without(session, outfit, id))
    else:
        put_on(session, id)


def put_on(session: Session, id: str) -> None:
    """A visitor's own garment is never hidden by the outfit that the page opened with."""
    clothes, is_upload = session.visit.clothes, id in session.visit.uploads
    before = _without_demo(session, clothes.outfit) if is_upload else clothes.outfit
    category = dressing.garment(session, before, id).category
    _wear(session, _with_edits_back(clothes, _with(session, before, id), id, *[category] * is_upload))
    clothes.displaced[id], clothes.selected, clothes.on_model = before, category, []
    clothes.demo.discard(id)


def take_off(session: Session) -> None:
    if (id := dressing.selected(session).piece) is None:
        raise InputError("The clothes in the photo stay on until something from the wardrobe replaces them.")
    toggle(session, id)


def upload_garment(session: Session, upload: Upload) -> None:
    """A lone garment goes straight on. Of those on a model, the visitor is asked which."""
    with one_gpu_call():
        pieces = read_pieces(session.services.room, upload, upload.label or "Your garment")
    session.visit.add_uploads(pieces)
    if len(pieces) == 1:
        put_on(session, pieces[0].id)
    else:
        session.visit.clothes.on_model = [piece.id for piece in pieces]
        session.effects["reveal"] = "on-model"


def correct_category(session: Session, category: Category) -> None:
    clothes, id = session.visit.clothes, dressing.selected(session).piece
    if id is not None:
        outfit = corrected(session, clothes.outfit, id, category)
        before = _before_correcting(session, clothes.outfit, id)
        _wear(session, outfit)
        clothes.displaced[id], clothes.selected = before, category
        clothes.demo.discard(id)


def corrected(session: Session, outfit: ChosenOutfit, id: str, category: Category) -> ChosenOutfit:
    """With one of its garments worn as another category."""
    if category == dressing.garment(session, outfit, id).category:
        return outfit
    outfit = _before_correcting(session, outfit, id)
    return _with(session, outfit.model_copy(update={"kinds": outfit.kinds | {id: category}}), id)


def _before_correcting(session: Session, worn: ChosenOutfit, id: str) -> ChosenOutfit:
    """Without this garment, and with whatever it displaced."""
    outfit = _without(session, worn, id)
    before = session.visit.clothes.displaced.get(id, outfit)
    for other in before.garments:
        is_here = other != id and not session.visit.has_lost(other)
        if is_here and id in _rivals(session, worn, other) and not _rivals(session, outfit, other):
            edits = looks.only(before.look, [dressing.garment(session, outfit, other).category])
            outfit = _with(session, outfit, other)
            outfit = outfit.with_look(looks.with_edits_of(outfit.look, edits))
    return outfit


def take_off_deleted(session: Session) -> None:
    """A garment comes off, and an example stands in for the person. Their edits wait for the next upload."""
    clothes, chosen = session.visit.clothes, session.visit.chosen
    outfit, lost = clothes.outfit, set(filter(session.visit.has_lost, clothes.outfit.ids))
    if not lost:
        return
    worn = clothes.controls.values()
    for controls in worn:
        if controls.piece in lost:
            outfit = _set_aside(clothes, outfit, controls.category, [controls.category])
    if outfit.person in lost:
        outfit = _set_aside(clothes, outfit, OWN, [each.category for each in worn if each.piece is None])
        outfit = outfit.model_copy(update={"person": session.services.first_person})
    clothes.outfit = outfit.with_garments(id for id in outfit.garments if id not in lost)
    steps = clothes.past, clothes.future
    choose_person(session, outfit.person)
    (clothes.past, clothes.future), session.visit.chosen = steps, chosen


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
    """In place of its rivals. Styles carry over to it; offsets and its size do not."""
    rivals, category = _rivals(session, outfit, id), dressing.garment(session, outfit, id).category
    look = looks.with_moves(outfit.look, category, {})
    look = look.with_sizes({name: size for name, size in look.sizes.items() if name != category})
    return outfit.with_garments([*(other for other in outfit.garments if other not in rivals), id]).with_look(
        look
    )


def _without(session: Session, outfit: ChosenOutfit, id: str) -> ChosenOutfit:
    look = looks.plain(outfit.look, [dressing.garment(session, outfit, id).category])
    return outfit.with_garments(other for other in outfit.garments if other != id).with_look(look)


def _without_demo(session: Session, outfit: ChosenOutfit) -> ChosenOutfit:
    for id in session.visit.clothes.demo & set(outfit.garments):
        outfit = _without(session, outfit, id)
    return outfit


def _set_aside(
    clothes: ClothesWork, outfit: ChosenOutfit, key: str, categories: list[Category]
) -> ChosenOutfit:
    clothes.set_aside[key] = looks.only(outfit.look, categories)
    return outfit.with_look(looks.plain(outfit.look, categories))


def _with_edits_back(clothes: ClothesWork, outfit: ChosenOutfit, *keys: str) -> ChosenOutfit:
    for key in keys:
        if edits := clothes.set_aside.pop(key, None):
            outfit = outfit.with_look(looks.with_edits_of(outfit.look, edits))
    return outfit
