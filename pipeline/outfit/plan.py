"""Decides what comes off, what stays on, and how each garment is worn."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pipeline.body.outline import ARMPIT, CROTCH, ELBOW, HIP
from pipeline.body.zones import Zone
from pipeline.cloth.sleeves import has_long_sleeves
from pipeline.cloth.wear import Wear
from pipeline.errors import InputError
from pipeline.outfit.look import Look
from pipeline.outfit.styles import Style, built_in_styles, combine
from pipeline.perception.garment import Garment
from pipeline.perception.tracing import loosen, trace_worn
from pipeline.perception.worn import Worn
from pipeline.person import Person
from pipeline.points import BOTTOMS, CATEGORIES, Category
from pipeline.sizing.sizes import WornSize, worn_size

NEEDS_TO_SEE = {
    "trousers": (CROTCH, 8),
    "skirt": (CROTCH, 2),
    "dress": (HIP - 6, 0),
    "top": (ARMPIT, 0),
    "outerwear": (ARMPIT, 0),
}
"""The photo must reach this level and then this many centimetres, which count straight down if they sit."""
LONG_COAT = CROTCH + 10
"""A level."""
SPOKEN = {
    "top": "a top",
    "outerwear": "outerwear",
    "dress": "a dress",
    "skirt": "a skirt",
    "trousers": "trousers",
}
CLASHES = (("dress", "skirt"), ("skirt", "trousers"), ("dress", "trousers"), ("dress", "top"))
Kept = dict[Category, tuple[Worn, ...]]


@dataclass(frozen=True)
class Plan:
    """Garments by category, innermost first."""

    garments: dict[Category, Garment]
    """Those passed, and any of the person's own that is worn differently."""
    own: frozenset[Category]
    """Which of them are the person's."""
    wears: dict[Category, Wear]
    kept: Kept
    """The person's own that stay as they are."""
    styles: dict[Category, list[Style]]
    """The look's styles, by the garment that each went to."""
    sizes: dict[Category, WornSize] = field(default_factory=dict)

    def keeps(self, worn: Worn | None) -> bool:
        return any(worn is piece for pieces in self.kept.values() for piece in pieces)

    def staying(self, *clothes: Worn | None) -> list[Worn]:
        """Those of the person's own that they have, and keep as they are."""
        return [worn for worn in clothes if worn is not None and self.keeps(worn)]


def plan_outfit(person: Person, garments: Sequence[Garment], look: Look) -> Plan:
    _check(person, garments)
    new = {garment.category: garment for garment in garments}
    own = _not_replaced(person, new)
    styles: dict[Category, list[Style]] = {category: [] for category in CATEGORIES}
    for entry in look.styles:
        category, style = _wearer_of(entry, look, person, new, own)
        styles[category].append(style)
    edited = {category for category in CATEGORIES if styles[category] or look.offsets.get(category)}
    if absent := [category for category in edited if category not in new and category not in own]:
        raise InputError(
            f"There are offsets for {absent[0]}, but the outfit has none. It has {', '.join([*new, *own])}."
        )
    if absent := [category for category in look.sizes if category not in new]:
        raise InputError(
            f"There is a size for {absent[0]}, but only {', '.join(new)} is being tried on. Leave it out."
        )
    sizes = {category: worn_size(person, new[category], size) for category, size in look.sizes.items()}
    wears = {category: combine(styles[category], look.offsets.get(category, {})) for category in CATEGORIES}
    wears |= {category: replace(wears[category], grading=size.grading) for category, size in sizes.items()}
    wears = {category: _by_default(wear, person, category, new) for category, wear in wears.items()}
    if wears["outerwear"].off:
        own = _not_replaced(person, new, coat_off=True)
    lifted = {
        category: loosen(trace_worn(person, category, pieces), person)
        for category, pieces in own.items()
        if category in edited
    }
    kept = {
        category: pieces
        for category, pieces in own.items()
        if category not in edited and not _comes_off(person, category, new)
    }
    every = new | lifted
    return Plan(
        {category: every[category] for category in CATEGORIES if category in every},
        frozenset(lifted),
        wears,
        kept,
        styles,
        sizes,
    )


def choices(person: Person, garments: Sequence[Garment], look: Look) -> dict[Category, dict[str, Style]]:
    """For each garment, new or the person's own, the styles that can act on it."""
    new = {garment.category: garment for garment in garments}
    known = built_in_styles() | look.own_styles
    return {
        category: {
            name: style for name, style in known.items() if _fits(style, category, person, new.get(category))
        }
        for category in [*new, *_not_replaced(person, new)]
    }


def _fits(style: Style, category: Category, person: Person, garment: Garment | None) -> bool:
    """Whether a style can act on a garment; None is the person's own of that category."""
    if style.z.get("off"):
        return garment is None and category == "outerwear"
    if category not in style.fits or "pushed" not in style.z:
        return category in style.fits
    if garment is not None:
        return has_long_sleeves(garment)
    forearms = (person.zones.zone >= Zone.LEFT_ARM) & (person.zones.station > ELBOW + 12)
    return any(
        (piece.mask & forearms).sum() > 60 * person.body.cm**2
        for piece in _not_replaced(person, {}).get(category, ())
    )


def category_doubt(garment: Garment) -> str:
    """A sentence, or nothing if its category is sure."""
    if garment.outline.rival is None:
        return ""
    found, rival = (SPOKEN[name] for name in (garment.category, garment.outline.rival))
    return f"A garment was taken for {found}, but may be {rival}. If it is, correct its category."


def _check(person: Person, garments: Sequence[Garment]) -> None:
    """Where a doubtful category may be the cause, that is said, and not that the photo is wrong."""
    categories = [garment.category for garment in garments]
    doubts = {garment.category: category_doubt(garment) for garment in garments if garment.outline.rival}
    if not categories:
        raise InputError("There is no garment to try on. Add at least one.")
    for category in categories:
        if categories.count(category) > 1:
            advice = doubts.get(category, "Take one off, or correct its category.")
            raise InputError(f"Two garments are both {category}. {advice}")
        level, more = NEEDS_TO_SEE[category]
        if person.body.trunk.place(level)[1] + more * person.body.cm > len(person.face):
            if category in doubts:
                raise InputError(f"{doubts[category]} If not, it needs a photo that reaches the knees.")
            raise InputError(
                f"The legs are out of frame, so there is nowhere to put the {category}. "
                "Use a photo that reaches the knees."
            )
    for first, second in CLASHES:
        if first in categories and second in categories:
            advice = doubts.get(first) or doubts.get(second, "Take one off, or correct its category.")
            raise InputError(f"The {first} and the {second} cannot be worn together. {advice}")


def _not_replaced(person: Person, new: dict[Category, Garment], coat_off: bool = False) -> Kept:
    """The person's own clothes that nothing new stands in for. Half a dress counts as a top or a skirt."""
    own = person.attire.clothes
    upper, lower = "top" in new or "dress" in new, "dress" in new or any(name in new for name in BOTTOMS)
    if "dress" in own and (upper or lower):
        skirt, top = own.pop("dress")
        own = {"skirt": (skirt,), "top": (top,), **own}
    replaced = {"top": upper, "trousers": lower, "skirt": lower, "outerwear": coat_off or "outerwear" in new}
    own = {category: pieces for category, pieces in own.items() if not replaced.get(category)}
    return own if lower else _with_tail(person, own, new)


def _with_tail(person: Person, own: Kept, new: dict[Category, Garment]) -> Kept:
    """A long top or coat comes off only down to the waist. The rest joins what is worn on the legs."""
    tail = person.attire.tail
    staying = [piece for name, pieces in own.items() if not _comes_off(person, name, new) for piece in pieces]
    if tail is None or any((piece.mask & tail.mask).sum() > 0.5 * tail.mask.sum() for piece in staying):
        return own
    category = next((name for name in BOTTOMS if name in own), tail.category)
    return own | {category: (tail, *own.get(category, ()))}


def _comes_off(person: Person, category: Category, new: dict[Category, Garment]) -> bool:
    """A closed coat would hide a new top or dress, and a long one a new skirt or trousers."""
    coat = person.attire.coat
    if category != "outerwear" or coat is None:
        return False
    hides_top = not person.attire.coat_open and ("top" in new or "dress" in new)
    return hides_top or (coat.hem > LONG_COAT and any(name in new for name in BOTTOMS))


def _wearer_of(
    entry: str, look: Look, person: Person, new: dict[Category, Garment], own: Kept
) -> tuple[Category, Style]:
    named, style = look.style(entry)
    present = [category for category in reversed(CATEGORIES) if category in new or category in own]
    for category in sorted(
        present, key=lambda category: category not in new and _comes_off(person, category, new)
    ):
        if named in (None, category) and _fits(style, category, person, new.get(category)):
            return category, style
    needs = " or ".join(style.fits) + (" with long sleeves" if "pushed" in style.z else "")
    needs += " that the person wears in their photo" * style.z.get("off", False)
    raise InputError(
        f"The style {entry!r} is for {needs}, and fits nothing in this outfit ({', '.join(present)}). "
        "Leave it out."
    )


def _by_default(wear: Wear, person: Person, category: Category, new: dict[Category, Garment]) -> Wear:
    """A top is tucked if the person's was, unless it is to show its true length.

    New outerwear opens to show a new garment under it.
    """
    if wear.tuck is None:
        tucked = category == "top" and person.attire.tucked and not wear.grading.is_to_scale
        wear = replace(wear, tuck=(float(tucked),) * 4)
    if wear.open is None:
        wear = replace(
            wear,
            open=float("top" in new or "dress" in new if "outerwear" in new else person.attire.coat_open),
        )
    return wear
