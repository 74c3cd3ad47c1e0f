"""The page's actions that change how the garments are worn."""

import numpy as np
from pydantic import FiniteFloat

from pipeline.errors import InputError
from pipeline.outfit.look import Look, make_look, read_look
from pipeline.outfit.styles import Offset
from pipeline.points import CATEGORIES, Category
from pipeline.ui.tryon import looks
from pipeline.ui.tryon.dresser import Dresser
from pipeline.ui.tryon.outfits import ChosenOutfit, from_link
from pipeline.ui.tryon.sliders import Moves, added


def choose_style(dresser: Dresser, category: Category, name: str) -> None:
    _restyle(dresser, looks.with_style(_look(dresser), category, name))


def clear_style(dresser: Dresser, category: Category, group: str) -> None:
    _restyle(dresser, looks.without_group(_look(dresser), category, group))


def save_style(dresser: Dresser, category: Category, label: str) -> None:
    _restyle(dresser, looks.with_saved_style(_look(dresser), category, label))
    dresser.answer["notice"] = (
        "Saved under “My styles”, for any garment of this kind. It travels with the look."
    )


def slide(dresser: Dresser, category: Category, name: str, value: FiniteFloat) -> None:
    sliders = dresser.controls(category).sliders
    if name not in sliders:
        raise InputError(f"There is no slider {name!r} here. Choose from {', '.join(sliders)}.")
    _move(dresser, category, sliders[name].set(_moves(dresser, category), value))


def drag_point(dresser: Dresser, category: Category, name: str, to: tuple[FiniteFloat, FiniteFloat]) -> None:
    """`to` is in pixels of the framed photo."""
    unit = dresser.wearer(dresser.fitting.outfit.person).framed.body.unit
    step = (np.array(to) - _point(dresser, category, name)) / unit
    _move(dresser, category, added(_moves(dresser, category), {name: step}))


def offset_point(dresser: Dresser, category: Category, name: str, offset: Offset) -> None:
    _point(dresser, category, name)
    others = {other: move for other, move in _moves(dresser, category).items() if other != name}
    _move(dresser, category, added(others, {name: np.array(offset)}))


def reset(dresser: Dresser) -> None:
    _restyle(dresser, looks.plain(_look(dresser), CATEGORIES))


def undo(dresser: Dresser) -> None:
    _step(dresser, dresser.fitting.past, dresser.fitting.future)


def redo(dresser: Dresser) -> None:
    _step(dresser, dresser.fitting.future, dresser.fitting.past)


def upload_look(dresser: Dresser) -> None:
    """Styles saved so far stay on offer."""
    with dresser.upload().as_file() as path:
        look = make_look(path, (), None)
    look = looks.with_own_styles(look, _look(dresser).own_styles | look.own_styles)
    _adopt(dresser, dresser.fitting.outfit.with_look(look))
    if look.models and look.models != dresser.closet.room.models:
        dresser.answer["notice"] = (
            "This look was made with another version, so the picture may differ a little."
        )


def open_link(dresser: Dresser, link: str) -> None:
    _adopt(dresser, from_link(link))


def _look(dresser: Dresser) -> Look:
    return dresser.fitting.outfit.look


def _moves(dresser: Dresser, category: Category) -> Moves:
    return _look(dresser).offsets.get(category, {})


def _point(dresser: Dresser, category: Category, name: str) -> np.ndarray:
    points = dresser.controls(category).points
    if name not in points:
        raise InputError(f"This {category} has no point {name!r}. Choose from {', '.join(points)}.")
    return points[name]


def _restyle(dresser: Dresser, look: Look) -> None:
    dresser.wear(dresser.fitting.outfit.with_look(look))


def _move(dresser: Dresser, category: Category, moves: Moves) -> None:
    """The look keeps the moves that were made, so that the sliders say what the points show."""
    outfit = dresser.fitting.outfit.with_look(looks.with_moves(_look(dresser), category, moves))
    result = dresser.dress(outfit)
    made = read_look(result.look).offsets.get(category, {})
    dresser.wear(outfit.with_look(looks.with_moves(outfit.look, category, made)), result)


def _step(dresser: Dresser, source: list[ChosenOutfit], left: list[ChosenOutfit]) -> None:
    if source:
        dresser.show(source[-1])
        left.append(dresser.fitting.outfit)
        dresser.fitting.outfit = source.pop()


def _adopt(dresser: Dresser, outfit: ChosenOutfit) -> None:
    """Wear a look that was made elsewhere."""
    if not outfit.garments and not outfit.look.styles and not outfit.look.offsets:
        dresser.wear(outfit)
        return
    result = dresser.dress(outfit)
    dresser.wear(outfit.with_look(looks.addressed(read_look(result.look), result.plan.styles)), result)


ACTIONS = (
    choose_style,
    clear_style,
    save_style,
    slide,
    drag_point,
    offset_point,
    reset,
    undo,
    redo,
    upload_look,
    open_link,
)
