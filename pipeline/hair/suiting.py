"""Section 3's rule: a style suits a face if it makes it look more oval."""

from pipeline.hair.shape import Shape
from pipeline.hair.style import Hairstyle

Rule = tuple[str, tuple[str, ...], str]
"""A style's attribute, its values, and what they do."""

HELPS: dict[Shape, tuple[Rule, ...]] = {
    "oval": (),
    "round": (
        ("fringe", ("swept", "curtain"), "a fringe that flows to the side makes it look longer"),
        ("sides", ("close",), "close sides make it look narrower"),
        ("length", ("long",), "hair that falls past the jaw makes it look longer"),
        ("fringe", ("none",), "an open forehead makes it look longer"),
    ),
    "triangle": (
        ("fringe", ("swept", "curtain", "blunt"), "a fringe narrows the forehead to match the jaw"),
        ("length", ("medium", "long"), "hair beside the jaw fills it out"),
        ("sides", ("close",), "close sides keep the temples from looking wider"),
    ),
    "home base": (
        ("length", ("medium", "long"), "hair beside the jaw softens its corners"),
        ("fringe", ("swept", "curtain"), "a slanting fringe softens its corners"),
        ("top", ("medium", "high"), "height on the crown balances the jaw"),
        ("texture", ("wavy", "curly", "coily"), "its texture softens the corners"),
    ),
}
HINDERS: dict[Shape, tuple[dict[str, str], ...]] = {
    "oval": (),
    "round": ({"fringe": "blunt"}, {"sides": "full", "length": "short"}, {"sides": "full", "top": "high"}),
    "triangle": ({"sides": "full", "length": "short"},),
    "home base": ({"fringe": "blunt"},),
}


def why_it_suits(style: Hairstyle, shape: Shape) -> str | None:
    """How the style makes a face of this shape look more oval, or None if it does not."""
    if any(all(getattr(style, key) == value for key, value in rule.items()) for rule in HINDERS[shape]):
        return None
    if shape == "oval":
        return "an oval face needs no balancing"
    return next((effect for key, values, effect in HELPS[shape] if getattr(style, key) in values), None)
