"""Sliders as patterns of offsets.

A slider keeps no value of its own: it reads the share of its pattern in the garment's offsets. So a dragged
point moves the sliders, and a slider keeps whatever else was done to its points.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from pipeline.body.outline import ANKLE, ELBOW, KNEE, WRIST, Body, Limb
from pipeline.core.arrays import Array
from pipeline.core.geometry import across, direction
from pipeline.outfit.styles import FURTHEST
from pipeline.points import BOTTOMS, SIDES, Category, Points

Moves = dict[str, tuple[float, float]]
"""One garment's offsets, in shoulder widths."""
Weights = Mapping[str, float]
"""How far each point goes for one unit of a slider. A name without a side stands for both."""

DOWN = np.array([0.0, 1.0])
DECIMALS = 4

HEM = {"hem": 1, "hem_centre": 1, "front_hem": 1, "side": 0.4, "torso_centre": 0.4, "front_waist": 0.4}
LEG_HEM = {"leg_outer": 1, "leg_inner": 1, "skirt_centre": 1, "knee_outer": 0.45, "knee_inner": 0.45}
WAIST = {"waist": -1, "waist_centre": -1, "hip": -0.4}
OPENING = {"front_chest": 0.6, "front_waist": 0.85, "front_hem": 1}
SLEEVE = {"cuff_outer": 1, "cuff_inner": 1}
LOOSENESS = {
    "side": 0.8,
    "hem": 1,
    "hip": 0.5,
    "knee_outer": 0.8,
    "leg_outer": 1,
    "knee_inner": -0.3,
    "leg_inner": -0.4,
}


@dataclass(frozen=True)
class Slider:
    limits: tuple[float, float]
    """In shoulder widths. Past them a garment would leave the body, or be narrower than it."""
    pattern: Points

    def read(self, moves: Moves) -> float:
        along = sum(step @ moves.get(name, (0, 0)) for name, step in self.pattern.items())
        return float(along / sum(step @ step for step in self.pattern.values()))

    def set(self, moves: Moves, value: float) -> Moves:
        change = value - self.read(moves)
        return added(moves, {name: change * step for name, step in self.pattern.items()})


def added(moves: Moves, steps: Points) -> Moves:
    """Offsets taken further, within what a look can hold. Those that come back to nothing are dropped."""
    total = dict(moves)
    for name, step in steps.items():
        x, y = np.clip(step + moves.get(name, (0, 0)), -FURTHEST, FURTHEST).round(DECIMALS).tolist()
        total[name] = (x, y)
    return {name: move for name, move in total.items() if np.abs(move).max() > 5 * 10**-DECIMALS}


def sliders_for(body: Body, category: Category, names: Collection[str], is_open: bool) -> dict[str, Slider]:
    """Those that can act on a garment with these points. No two of them disturb each other."""

    def down(weights: Weights) -> Points:
        return {name: weight * _down(body, category, name, names) for name, weight in _named(weights, names)}

    def outwards(weights: Weights) -> Points:
        return {name: SIDES[name.partition("_")[0]] * across(step) for name, step in down(weights).items()}

    is_bottom = category in BOTTOMS
    long_sleeved = any("elbow" in name for name in names)
    every = {
        "hem": Slider((-0.35, 0.3), down(LEG_HEM if is_bottom else HEM)),
        "waist": Slider((-0.2, 0.2), down(WAIST) if is_bottom else {}),
        "opening": Slider((-0.15, 0.25), outwards(OPENING) if is_open else {}),
        "sleeves": Slider((-0.3, 0.15) if long_sleeved else (-0.1, 0.3), down(SLEEVE)),
        "looseness": Slider((-0.03, 0.15), outwards(LOOSENESS)),
    }
    return {name: slider for name, slider in every.items() if slider.pattern}


def _named(weights: Weights, names: Collection[str]) -> list[tuple[str, float]]:
    sided = [(f"{side}_{name}", weight) for name, weight in weights.items() for side in SIDES]
    return [(name, weight) for name, weight in [*weights.items(), *sided] if name in names]


def _down(body: Body, category: Category, name: str, names: Collection[str]) -> Array:
    """The way that fabric runs at a point: along its arm or leg, or else down the picture."""
    side, _, place = name.partition("_")
    if place.startswith("cuff"):
        on_forearm = f"{side}_elbow_outer" in names
        return _heading(body.arms[side], *((ELBOW, WRIST) if on_forearm else (0.0, ELBOW)))
    if category == "trousers" and place.startswith(("knee", "leg")):
        return _heading(body.legs[side], KNEE, ANKLE)
    return DOWN


def _heading(limb: Limb, start: float, end: float) -> Array:
    heading = direction(limb.centre(end) - limb.centre(start))
    return heading if heading.any() else DOWN
