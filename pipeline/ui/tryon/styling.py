"""The page's actions that change how the selected garment is worn, and that open a look."""

import numpy as np

from pipeline.errors import InputError
from pipeline.outfit.look import Look, make_look, read_look
from pipeline.outfit.plan import plan_outfit
from pipeline.points import CATEGORIES, Points
from pipeline.result import Result
from pipeline.ui.session import Session
from pipeline.ui.tryon import changing, dressing, looks
from pipeline.ui.tryon.outfits import ChosenOutfit, from_link
from pipeline.ui.tryon.sliders import added
from pipeline.ui.tryon.words import CATEGORY_WORDS
from pipeline.ui.uploads import Upload


def choose_style(session: Session, group: str, name: str) -> None:
    """An empty name takes off the style of that menu."""
    look, category = _look(session), dressing.selected(session).category
    _edit(
        session,
        looks.with_style(look, category, name) if name else looks.without_group(look, category, group),
    )


def wear_style(session: Session, entry: str) -> None:
    """`entry` names its garment, as in `top:untuck`."""
    category, _, name = entry.partition(":")
    select(session, category)
    choose_style(session, "", name)


def select(session: Session, category: str) -> None:
    clothes = session.visit.clothes
    clothes.selected = next((each for each in clothes.controls if each == category), clothes.selected)


def set_view(session: Session, view: str) -> None:
    session.visit.clothes.view = view


def save_style(session: Session, label: str) -> None:
    _edit(session, looks.with_saved_style(_look(session), dressing.selected(session).category, label))
    session.notices.append("Saved under “My styles”, for any garment of this kind. It travels with the look.")


def slide(session: Session, name: str, value: float) -> None:
    """`value` is in shoulder widths, and counts what the garment's styles have moved already."""
    controls = dressing.selected(session)
    if name not in controls.sliders:
        raise InputError(f"This garment has no slider for the {name}.")
    slider = controls.sliders[name]
    change = value - slider.read(controls.moves(_look(session)))
    _move(session, {point: change * step for point, step in slider.pattern.items()})


def drag_point(session: Session, name: str, to: tuple[float, float] | None) -> None:
    """`to` is in pixels of the framed photo. With none, the point is only chosen."""
    clothes = session.visit.clothes
    clothes.point, clothes.drags = name, clothes.drags + 1
    if name != dressing.selected_point(session):
        raise InputError(f"This garment has no point {name!r}.")
    if to is None:
        return
    unit = dressing.wearer(session, clothes.outfit).framed.body.unit
    _move(session, {name: (np.array(to, float) - dressing.selected(session).points[name]) / unit})


def offset_point(session: Session, axis: int, value: float) -> None:
    """Set the selected point's offset across (0) or down (1), in shoulder widths."""
    name, step = dressing.selected_point(session), np.zeros(2)
    step[axis] = value - dressing.selected(session).moves(_look(session)).get(name, (0, 0))[axis]
    _move(session, {name: step})


def reset(session: Session) -> None:
    dressing.wear(session, session.visit.clothes.outfit.with_look(looks.plain(_look(session), CATEGORIES)))


def undo(session: Session) -> None:
    _step(session, session.visit.clothes.past, session.visit.clothes.future)


def redo(session: Session) -> None:
    _step(session, session.visit.clothes.future, session.visit.clothes.past)


def upload_look(session: Session, upload: Upload) -> None:
    with upload.as_file() as path:
        look = make_look(path, (), None)
    outfit = session.visit.clothes.outfit
    for id in outfit.garments if look.categories else ():
        if id in outfit.garments and (category := look.categories.get(session.piece(id).key)):
            outfit = changing.corrected(session, outfit, id, category)
    _adopt(session, outfit.with_look(look))
    if look.models and look.models != session.services.room.models:
        session.notices.append("This look was made with another version, so the picture may differ a little.")


def open_link(session: Session, link: str) -> None:
    """Once only, so that a reload keeps what was done since."""
    if link != session.visit.clothes.opened_link:
        _adopt(session, from_link(link))
        session.visit.clothes.opened_link, session.visit.tab = link, "clothes"


def _look(session: Session) -> Look:
    return session.visit.clothes.outfit.look


def _edit(session: Session, look: Look, result: Result | None = None) -> None:
    clothes = session.visit.clothes
    dressing.wear(session, clothes.outfit.with_look(look), result)
    clothes.demo.discard(dressing.selected(session).piece or "")


def _move(session: Session, steps: Points) -> None:
    """The look keeps the moves that were made, so that the sliders say what the points show."""
    look, category = _look(session), dressing.selected(session).category
    look = looks.with_moves(look, category, added(look.offsets.get(category, {}), steps))
    result = dressing.dress(session, session.visit.clothes.outfit.with_look(look))
    _edit(session, looks.with_moves(look, category, read_look(result.look).offsets.get(category, {})), result)


def _step(session: Session, source: list[ChosenOutfit], left: list[ChosenOutfit]) -> None:
    if source:
        dressing.show(session, source[-1])
        left.append(session.visit.clothes.outfit)
        session.visit.clothes.outfit = source.pop()
        session.visit.chosen = session.visit.clothes.outfit.person


def _adopt(session: Session, outfit: ChosenOutfit) -> None:
    """Wear what fits of a look that was made elsewhere. Styles saved here stay on offer."""
    look = outfit.look.with_categories({})  # In the page, `outfit.kinds` holds them.
    outfit = outfit.with_look(looks.beside_own_styles(look, _look(session).own_styles))
    look, left_out = _what_fits(session, outfit)
    outfit, result = outfit.with_look(look), None
    if outfit.garments:
        result = dressing.dress(session, outfit)
        outfit = outfit.with_look(looks.addressed(read_look(result.look), result.plan.styles))
    dressing.wear(session, outfit, result)
    session.visit.clothes.demo.clear()
    if left_out:
        session.notices.append(f"Left out, as nothing in this outfit suits it: {', '.join(left_out)}.")


def _what_fits(session: Session, outfit: ChosenOutfit) -> tuple[Look, list[str]]:
    """The look less what the outfit has no garment for, and that in the shopper's words."""
    look, styles, left_out = outfit.look, [], []
    person, garments = dressing.wearer(session, outfit).framed, dressing.garments(session, outfit)
    for entry in look.styles:
        label = look.style(entry)[1].label
        try:
            plan_outfit(
                person, garments, look.model_copy(update={"styles": (entry,), "offsets": {}, "sizes": {}})
            )
            styles.append(entry)
        except InputError:
            left_out.append(f"“{label}”")
    worn = dressing.offered(session, outfit) if garments else {}
    offsets = {category: moves for category, moves in look.offsets.items() if category in worn}
    left_out += [
        f"the changes to the {CATEGORY_WORDS[name].lower()}" for name in look.offsets if name not in worn
    ]
    sizes = dressing.sized_look(session, outfit).sizes
    left_out += [
        f"size {size} of the {CATEGORY_WORDS[name].lower()}"
        for name, size in look.sizes.items()
        if name not in sizes
    ]
    return look.with_sizes(sizes).model_copy(update={"styles": tuple(styles), "offsets": offsets}), left_out
