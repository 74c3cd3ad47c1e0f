"""Where a guess's control points should be: exact in the studio, and on the garment's outline in a photo."""

import numpy as np

from pipeline.body.outline import Body
from pipeline.core.arrays import Array
from pipeline.core.geometry import length, sampled
from pipeline.networks.regressor import frames, in_order
from pipeline.outfit.drape import Drape
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.points import FRONT, NAMES, NECK, SIDES, Points, both, facing_name
from training.sources import Pair

FURTHEST, MOST_SIDEWAYS, SEARCH, INSIDE_END = 16.0, 8.0, 5.0, 2.5
"""Centimetres: the longest true move, the longest across the body, how far an outline is looked for, and how
far up from a hem or cuff."""
WITHIN = (*NECK, *FRONT, *both("armpit", "arm_inner"))
"""The points that are not on the outline."""
HEM = ("hem_centre", *both("hem"))
ENDS = ("hem", "cuff", "leg")


def true_moves(pair: Pair, guess: Drape, body: Body, labels: Array) -> tuple[Array, Array]:
    """`(49, 2)` centimetres, and whether each is sure enough to learn from, across and along the body."""
    truth = pair.points if pair.corner is None else _in_place(guess, pair.corner)
    shared = {name: truth[name] - point for name, point in guess.points.items() if name in truth}
    exact = bool(pair.landings)
    for name in shared.keys() & FRONT:  # How far a coat opens is chosen, so only the middle of it is true.
        middle = np.mean([truth[one] - guess.points[one] for one in (name, facing_name(name))], axis=0)
        shared[name] = middle * (exact, 0)
    axes = frames(guess.points, body)
    moves = np.einsum("nk,nak->na", in_order(shared, np.zeros(2), body.cm), axes)
    present = np.array([name in shared for name in NAMES]) & (np.abs(moves[:, 0]) < MOST_SIDEWAYS)
    moves *= (present * np.minimum(1, FURTHEST / (length(moves) + 1e-6)))[:, None]
    moves[np.isin(NAMES, HEM) & bool(pair.wear.tuck and any(pair.wear.tuck)), 1] = 0
    sure = np.isin(NAMES, (*NECK, "torso_centre", "hem_centre", "waist_centre")), np.isin(NAMES, NECK)
    known = present[:, None] & (exact | np.column_stack(sure))
    for index, name in enumerate(() if exact else NAMES):
        on_edge = name in guess.points and name not in WITHIN and name.startswith(tuple(SIDES))
        found = _to_outline(name, guess.points[name], axes[index] * body.cm, labels) if on_edge else None
        if found is not None:
            known[index] = found != 0
            moves[index] = np.where(known[index], found, moves[index])
    return np.einsum("na,nak->nk", moves, axes), known


def _in_place(guess: Drape, corner: Array) -> Points:
    """A lifted garment's points are where its picture has them. The torso's count before a sleeve's."""
    return {
        name: pin + corner for sheet in reversed(guess.sheets.values()) for name, pin in sheet.pins.items()
    }


def _to_outline(name: str, point: Array, axes: Array, labels: Array) -> Array | None:
    """The centimetres on `axes` to where clothes meet the background, if they do nearby."""
    sign = SIDES[name.partition("_")[0]] * (-1 if name.endswith("inner") else 1)
    outward = np.array([0.6 * sign, -0.8]) if name.endswith("shoulder") else np.array([sign, 0.0])
    start = point - INSIDE_END * axes[1] * any(end in name for end in ENDS)
    steps = np.arange(-SEARCH, SEARCH, 0.2) + 0.05
    ray = start + steps[:, None] * (outward @ axes)
    seen = sampled(labels + np.uint8(1), ray) - np.uint8(1)
    edges = steps[:-1][any_of(seen[:-1], *CLOTHES).ravel() & (seen[1:] == Label.BACKGROUND)] + 0.1
    return outward * edges[np.abs(edges).argmin()] if len(edges) else None
