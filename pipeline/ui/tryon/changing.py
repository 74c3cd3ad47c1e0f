"""The page's actions that choose the person and the garments."""

from pipeline.outfit.plan import CLASHES
from pipeline.points import Category
from pipeline.ui.tryon import looks
from pipeline.ui.tryon.dresser import Dresser
from pipeline.ui.tryon.outfits import OWN, ChosenOutfit
from pipeline.ui.tryon.words import CATEGORY_WORDS


def choose_person(dresser: Dresser, id: str) -> None:
    _wear(dresser, dresser.moved_to(id), OWN if id in dresser.visit.shelf else None)


def upload_person(dresser: Dresser) -> None:
    wearer = dresser.closet.read_wearer(dresser.upload(), "Your photo")
    dresser.visit.shelve([wearer])
    choose_person(dresser, wearer.id)


def put_on(dresser: Dresser, id: str) -> None:
    _put_on(dresser, dresser.fitting.outfit, id)


def take_off(dresser: Dresser, id: str) -> None:
    _wear(dresser, _without(dresser, id))


def upload_garment(dresser: Dresser) -> None:
    """A lone garment goes straight on. Of those on a model, the visitor is asked which."""
    photo = dresser.upload()
    pieces = dresser.closet.read_pieces(photo, photo.label or "Your garment", None)
    dresser.visit.shelve(pieces)
    if len(pieces) == 1:
        put_on(dresser, pieces[0].id)
    else:
        dresser.answer["choose"] = [
            {"id": piece.id, "label": CATEGORY_WORDS[piece.garment.category]} for piece in pieces
        ]


def correct_category(dresser: Dresser, id: str, category: Category) -> None:
    wrong = dresser.piece(id)
    right = dresser.closet.read_pieces(wrong.photo, wrong.label, category)[0]
    dresser.visit.shelve([right], made_from=[id])
    _put_on(dresser, _without(dresser, id), right.id)


def _without(dresser: Dresser, id: str) -> ChosenOutfit:
    outfit = dresser.fitting.outfit
    if id not in outfit.garments:
        return outfit
    look = looks.plain(outfit.look, [dresser.piece(id).garment.category])
    return ChosenOutfit(
        person=outfit.person, garments=tuple(other for other in outfit.garments if other != id), look=look
    )


def _put_on(dresser: Dresser, outfit: ChosenOutfit, id: str) -> None:
    """In place of whatever it cannot be worn with. Styles carry over to it; offsets do not."""
    category = dresser.piece(id).garment.category
    rivals = {category, *(name for pair in CLASHES if category in pair for name in pair)}
    kept = [other for other in outfit.garments if dresser.piece(other).garment.category not in rivals]
    look = looks.with_moves(outfit.look, category, {})
    _wear(
        dresser,
        ChosenOutfit(person=outfit.person, garments=(*kept, id), look=look),
        category if id in dresser.visit.shelf else None,
    )
    dresser.answer["select"] = category


def _wear(dresser: Dresser, outfit: ChosenOutfit, added: str | None = None) -> None:
    """`added` is the key in `Fitting.set_aside` of an upload that is new to the outfit."""
    if added and (edits := dresser.fitting.set_aside.pop(added, None)):
        outfit = outfit.with_look(looks.with_edits_of(outfit.look, edits))
    dresser.wear(dresser.applicable(outfit))


ACTIONS = (choose_person, upload_person, put_on, take_off, upload_garment, correct_category)
