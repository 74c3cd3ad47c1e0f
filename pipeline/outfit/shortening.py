"""Shortens the offsets that cannot be made, and no others. It knows point names, and nothing of cloth."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum

import numpy as np

from pipeline.points import SLEEVES, Category

Moves = Mapping[str, tuple[float, float]]
HALVINGS = 5
DECIMALS = 4
MANY_PARTS = 4


class Fault(Enum):
    FOLDS = "the fabric would fold over"
    BARES = "it would uncover too much of the body"


@dataclass(frozen=True)
class Shortened:
    offset: tuple[float, float]
    """What is left of it."""
    fault: Fault


def shorten(offsets: Moves, fault_of: Callable[[Moves], Fault | None]) -> dict[str, Shortened]:
    """The offsets that must give way. With them in place `fault_of` finds nothing, as with no offsets.

    All are first shortened alike. Then each part of the garment, and each point, gets its whole offset
    back if it can. The rest go as far as they can, part by part.
    """
    if fault_of(offsets) is None:
        return {}
    made = _furthest(dict.fromkeys(offsets, (0.0, 0.0)), offsets, fault_of)
    whole_move = _whole_move(offsets)
    others = {name: offset for name, offset in offsets.items() if name not in whole_move}
    parts = [
        {name: offset for name, offset in others.items() if _part(name) == part}
        for part in dict.fromkeys(map(_part, others))
    ] + [whole_move]
    for whole in [*parts, *({name: offset} for name, offset in others.items())]:
        if made | whole != made and fault_of(made | whole) is None:
            made |= whole
    for part in parts:
        made = _furthest(made, part, fault_of)
    shortened: dict[str, Shortened] = {}
    for part in parts:
        if short := [name for name in part if made[name] != offsets[name]]:
            fault = fault_of(made | part) or fault_of(offsets) or Fault.FOLDS
            shortened |= {name: Shortened(made[name], fault) for name in short}
    return shortened


def warnings_of(category: Category, shortened: Mapping[str, Shortened]) -> list[str]:
    """A sentence for each cause."""
    sentences = []
    for fault in Fault:
        names = [name.replace("_", " ") for name, short in shortened.items() if short.fault is fault]
        if names:
            points = ", ".join(names) if len(names) <= 4 else f"{len(names)} points"
            sentences.append(f"The move of the {category} ({points}) was shortened, because {fault.value}.")
    return sentences


def _furthest(
    start: Moves, wanted: Moves, fault_of: Callable[[Moves], Fault | None]
) -> dict[str, tuple[float, float]]:
    """Bisect the way from `start`, which has no fault, to the `wanted` offsets."""
    good = dict(start)
    bad = {name: offset for name, offset in wanted.items() if offset != start[name]}
    for _ in range(HALVINGS if bad else 0):
        middle = {name: _halfway(good[name], offset) for name, offset in bad.items()}
        if fault_of(good | middle) is None:
            good |= middle
        else:
            bad = middle
    return good


def _halfway(first: tuple[float, float], second: tuple[float, float]) -> tuple[float, float]:
    x, y = np.mean([first, second], axis=0).round(DECIMALS).tolist()
    return x, y


def _whole_move(offsets: Moves) -> dict[str, tuple[float, float]]:
    """An offset shared by many parts slides the garment. It is one move: split up, it would distort it."""
    for shared in dict.fromkeys(offsets.values()):
        alike = {name: offset for name, offset in offsets.items() if offset == shared}
        if any(shared) and len(set(map(_part, alike))) >= MANY_PARTS:
            return alike
    return {}


def _part(name: str) -> str:
    """Points that are usually moved together, such as those of one cuff or of the hem, share a part."""
    words = name.split("_")
    if name in SLEEVES or words[-1] in ("outer", "inner"):
        return "_".join(words[:2])
    return next((word for word in ("hem", "neck", "waist") if word in words), words[-1])
