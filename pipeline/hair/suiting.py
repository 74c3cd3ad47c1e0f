"""Section 3's rule: a style suits a face if it makes it look more oval. Where its hair lies decides."""

from collections.abc import Sequence

from pipeline.core.arrays import Array
from pipeline.hair.shape import Shape
from pipeline.hair.style import Hairstyle

TALL, CLOSE, WIDE, AT_JAW, BELOW_CHIN = 2.0, 0.75, 3.0, 2.4, 4.0
"""Centimetres: see `Lie`."""
OPEN = 0.2
"""The covered share of a forehead."""

HELPS: dict[Shape, dict[str, str]] = {
    "round": {
        "tall and close": "height on top with close sides makes it look longer",
        "past the chin": "hair that falls past the chin makes it look longer and slimmer",
        "curtain": "a fringe that parts and flows to the sides makes it look longer",
        "swept": "hair that sweeps across the forehead breaks up the roundness",
        "close": "close sides make it look slimmer",
        "open": "a clear forehead makes it look longer",
    },
    "triangle": {
        "at the chin": "fullness beside the jaw fills it out",
        "curtain": "a parted fringe narrows the forehead to match",
        "full fringe": "a full fringe takes width from the forehead to match",
        "swept": "hair that sweeps across the forehead narrows it to match",
        "past the chin": "hair that hangs beside the jaw fills it out",
        "close": "close sides keep the temples from looking any wider",
    },
    "home base": {
        "past the chin": "hair that falls past it softens the corners",
        "curls at the jaw": "the movement beside it softens the corners",
        "curtain": "a parted fringe sets soft lines against it",
        "swept": "hair that sweeps across the forehead sets a soft line against it",
        "tall": "height on top balances it",
        "soft": "fullness at the temples balances it",
        "close": "close sides show it off",
    },
    "oval": {
        "full fringe": "a full fringe draws attention to the eyes without upsetting its balance",
        "curtain": "a parted fringe frames the eyes and cheekbones",
        "past the chin": "hair that falls past the chin frames it without hiding its shape",
        "at the chin": "hair that ends near the jaw shows off its line",
        "swept": "hair that sweeps across the forehead draws attention to the eyes",
        "tall": "it can carry height on top",
        "close": "close sides show off its even proportions",
        "soft": "fullness at the temples keeps its balance",
    },
}
HINDERS: dict[Shape, dict[str, str]] = {
    "round": {
        "full fringe": "a full fringe makes it look shorter, so ask for a lighter one",
        "wide above the chin": "fullness at the sides makes it look wider, so ask for them narrower",
    },
    "triangle": {"wide above the jaw": "fullness at the temples adds to that, so ask for less there"},
    "home base": {"blunt at the jaw": "a blunt line level with it makes it squarer, so ask for softer ends"},
    "oval": {},
}
FACES: dict[Shape, tuple[str, str]] = {
    "oval": ("Your face is oval", "Your face is nearly oval"),
    "round": ("Your face is round", "Your face is slightly round"),
    "triangle": ("Your face narrows to the chin", "Your face narrows a little to the chin"),
    "home base": ("Your jaw is square", "Your jaw is fairly square"),
}
"""Of a face that has the shape, and of one that is between it and another."""
RATIOS_OF: dict[Shape, list[int]] = {"oval": [0, 1], "round": [0], "triangle": [1], "home base": [1]}
DESCRIPTIONS = {
    "past the chin": "This cut frames the face and falls past the chin.",
    "at the chin": "This cut frames the face and ends near the jaw.",
    "tall": "This cut adds height on top.",
    "close": "This cut lies close at the sides.",
    "soft": "This cut leaves some fullness at the temples.",
}


def traits(style: Hairstyle) -> set[str]:
    """What is true of its hair, as the tables name it."""
    lie = style.lie
    at_jaw, tall, close = lie.jaw >= AT_JAW, lie.height >= TALL, lie.width <= CLOSE
    at_chin, past_chin = at_jaw and lie.drop < BELOW_CHIN, at_jaw and lie.drop >= BELOW_CHIN
    # A matte shows how much a fringe covers, and not which way it is combed.
    fringe = "swept" if lie.fringe != "none" and style.fringe == "swept" else lie.fringe
    true = {
        "tall": tall,
        "close": close,
        "soft": not close,
        "tall and close": tall and close,
        "at the chin": at_chin,
        "past the chin": past_chin,
        "curls at the jaw": at_jaw and style.texture != "straight",
        "blunt at the jaw": at_chin and style.texture == "straight" and fringe == "blunt",
        "wide above the chin": lie.width >= WIDE and not past_chin,
        "wide above the jaw": lie.width >= WIDE and not at_jaw,
        "full fringe": fringe == "blunt",
        "curtain": fringe == "curtain",
        "swept": fringe == "swept" and style.fringe != "blunt",
        "open": max(lie.forehead) < OPEN,
    }
    return {name for name, holds in true.items() if holds}


def why_it_suits(style: Hairstyle, shape: Shape) -> str | None:
    """What the style does for a face of this shape, or None if it does nothing or works against it."""
    return None if _first(HINDERS[shape], style) else _first(HELPS[shape], style)


def reason_for(style: Hairstyle, shapes: Sequence[Shape], weights: Array) -> str:
    """One sentence. It says nothing of a shape whose ratio has no weight."""
    weighed = [shape for shape in shapes if weights[RATIOS_OF[shape]].all()]
    for shape in sorted(weighed, key=lambda shape: shape == "oval"):
        face = FACES[shape][len(shapes) > 1]
        if effect := _first(HINDERS[shape], style) or _first(HELPS[shape], style):
            return f"{face}, and {effect}."
    return _first(DESCRIPTIONS, style) or ""


def _first(table: dict[str, str], style: Hairstyle) -> str | None:
    true = traits(style)
    return next((words for trait, words in table.items() if trait in true), None)
