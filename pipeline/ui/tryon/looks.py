"""Changes to a look, each giving a new one. In the page every style names its garment, as in `top:untuck`."""

import re
from collections.abc import Collection, Mapping

from pipeline.errors import InputError
from pipeline.outfit.look import Look
from pipeline.outfit.styles import Style, built_in_styles, style_from
from pipeline.points import CATEGORIES, FRONT, Category
from pipeline.ui.tryon.sliders import Moves
from pipeline.ui.tryon.words import GROUP_WORDS, OWN_GROUP

MOST_OWN_STYLES = 30
Offered = Mapping[Category, Mapping[str, Style]]


def styles_on(look: Look, category: Category) -> dict[str, Style]:
    prefix = f"{category}:"
    return {
        entry.removeprefix(prefix): look.style(entry)[1] for entry in look.styles if entry.startswith(prefix)
    }


def menu_of(style: Style) -> str:
    return style.group if style.group in GROUP_WORDS else ""


def with_moves(look: Look, category: Category, moves: Moves) -> Look:
    offsets = {name: points for name, points in (look.offsets | {category: moves}).items() if points}
    return look.model_copy(update={"offsets": offsets})


def with_style(look: Look, category: Category, name: str) -> Look:
    """In place of whatever it contradicts. A saved style is a whole edit, so it replaces everything."""
    style = look.style(f"{category}:{name}")[1]
    if name in look.own_styles:
        return _with_styles(with_moves(look, category, {}), category, [name])
    kept = [
        other
        for other, worn in styles_on(look, category).items()
        if worn.group != style.group and not worn.z.keys() & style.z.keys()
    ]
    if style.z.get("open") is False:
        moves = look.offsets.get(category, {})
        look = with_moves(look, category, {point: moves[point] for point in moves if point not in FRONT})
    return _with_styles(look, category, [*kept, name])


def without_group(look: Look, category: Category, group: str) -> Look:
    kept = [name for name, style in styles_on(look, category).items() if menu_of(style) != group]
    return _with_styles(look, category, kept)


def plain(look: Look, categories: Collection[Category]) -> Look:
    """With no style, offset or size on these garments."""
    for category in categories:
        look = with_moves(_with_styles(look, category, []), category, {})
    return look.with_sizes({name: size for name, size in look.sizes.items() if name not in categories})


def only(look: Look, categories: Collection[Category]) -> Look:
    """With no style, offset or size on any other garment."""
    return plain(look, [other for other in CATEGORIES if other not in categories])


def with_edits_of(look: Look, other: Look) -> Look:
    """Each garment that `other` edits is worn as it says."""
    edited = [category for category in CATEGORIES if category in other.offsets or styles_on(other, category)]
    for category in edited:
        look = _with_styles(look, category, list(styles_on(other, category)))
        look = with_moves(look, category, other.offsets.get(category, {}))
    return look.with_sizes(look.sizes | other.sizes)


def applicable(look: Look, offered: Offered) -> Look:
    """Without whatever the outfit no longer has a garment for."""
    entries = {f"{category}:{name}" for category, styles in offered.items() for name in styles}
    return look.model_copy(
        update={
            "styles": tuple(entry for entry in look.styles if entry in entries),
            "offsets": {category: moves for category, moves in look.offsets.items() if category in offered},
        }
    )


def addressed(look: Look, worn: Mapping[Category, list[Style]]) -> Look:
    """A look from elsewhere, with each style that counts naming the garment that it went to."""
    known = built_in_styles() | look.own_styles
    entries = [
        f"{category}:{next(name for name in known if known[name] == style)}"
        for category, styles in worn.items()
        for style in {style.group or index: style for index, style in enumerate(styles)}.values()
    ]
    return look.model_copy(update={"styles": tuple(entries), "models": {}})


def with_saved_style(look: Look, category: Category, label: str) -> Look:
    """With the garment's styles and offsets folded into one named style, which it then wears."""
    label = " ".join(label.split())
    if not label:
        raise InputError("The style needs a name. Type one, then save it.")
    name = re.sub(r"[\s:]+", "-", f"my {category} {label.lower()}")
    if name in look.own_styles:
        raise InputError(f"You already have a style called “{label}”. Give this one another name.")
    style = style_from(label, category, styles_on(look, category).values(), look.offsets.get(category, {}))
    return with_style(
        with_own_styles(look, {name: style.model_copy(update={"group": OWN_GROUP})}), category, name
    )


def with_own_styles(look: Look, styles: Mapping[str, Style]) -> Look:
    own = {**look.own_styles, **styles}
    if len(own) > MOST_OWN_STYLES:
        raise InputError(f"A look holds up to {MOST_OWN_STYLES} saved styles, and this one is full.")
    return look.model_copy(update={"own_styles": own})


def beside_own_styles(look: Look, saved: Mapping[str, Style]) -> Look:
    """A look from elsewhere, with the styles saved here too. One of its own gives up a name that is taken."""
    names = {name: name for name in look.own_styles}
    for name, style in look.own_styles.items():
        while saved.get(names[name], style) != style:
            names[name] += "+"
    own = {names[name]: style for name, style in look.own_styles.items()}
    entries = [
        names[entry] if entry in names else f"{category}{colon}{names.get(name, name)}"
        for entry in look.styles
        for category, colon, name in [entry.partition(":")]
    ]
    return with_own_styles(
        look.model_copy(update={"styles": tuple(entries), "own_styles": {}}), {**saved, **own}
    )


def _with_styles(look: Look, category: Category, names: list[str]) -> Look:
    others = [entry for entry in look.styles if not entry.startswith(f"{category}:")]
    return look.model_copy(update={"styles": (*others, *(f"{category}:{name}" for name in names))})
