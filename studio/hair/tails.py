"""Hair beyond a tie: ponytails, plaits, buns and puffs."""

from dataclasses import replace

import numpy as np
from scipy.interpolate import CubicSpline

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import unit
from studio.figures.mesh import X, Y
from studio.hair.cuts import Tail
from studio.hair.scalp import MM
from studio.hair.sitter import SKULL_CENTRE
from studio.hair.strands import Hair, spin
from studio.hair.texture import textured
from studio.hair.wisps import Wisps, nearest

WISPS, STRANDS = 2200, 16_000
TONE = 0.6  # The exposure suits the darker hair near the roots.
BUN_TURNS = 0.8  # round the bun's axis, for each wisp


def reach_of(tail: Tail) -> float:
    """The length of hair that it takes beyond the tie. A bun needs half a turn."""
    if tail.spine:
        return MM * float(np.linalg.norm(np.diff([(0, 0, 0), *tail.spine], axis=0), axis=1).sum())
    return MM * tail.radius[0] * (np.pi if tail.kind == "bun" else 0.6)


def tail_hair(tail: Tail, rng: np.random.Generator) -> Hair:
    wisps, wisp = _wisps(tail, rng), rng.integers(WISPS, size=STRANDS)
    hair = spin(wisps, wisp, MM * rng.normal(size=(STRANDS, 3)), np.ones(STRANDS), tail.texture, rng)
    return replace(hair, tone=TONE * hair.tone, gloss=TONE * hair.gloss)


def _wisps(tail: Tail, rng: np.random.Generator) -> Wisps:
    step = MM * tail.texture.step
    paths, lengths = {"tail": _hanging, "bun": _bun, "puff": _puff}[tail.kind](tail, step, rng)
    middles = paths[:, paths.shape[1] // 2]
    lock = nearest(middles[: tail.texture.locks], middles)
    hank = nearest(middles[: max(tail.texture.locks // 5, 1)], middles[lock])
    lengths = lengths[lock] * rng.uniform(0.9, 1, WISPS)
    return textured(Wisps(MM * np.array(tail.tie) + paths, lengths, lock, step), hank, tail.texture, rng)


def _hanging(tail: Tail, step: float, rng: np.random.Generator) -> tuple[Array, Array]:
    knots = MM * np.array([(0, 0, 0), *tail.spine])
    reached = np.r_[0, np.linalg.norm(np.diff(knots, axis=0), axis=1).cumsum()]
    along = np.arange(0, reached[-1], step)
    radius = MM * np.interp(along, np.linspace(0, reached[-1], len(tail.radius)), tail.radius)
    offsets = unit(rng.normal(size=(WISPS, 1, 3))) * rng.random((WISPS, 1, 1)) ** 0.4
    shortfall = 0.35 * rng.random(WISPS) ** 2 * (tail.texture.plies == 0)
    return CubicSpline(reached, knots)(along) + radius[:, None] * offsets, along[-1] * (1 - shortfall)


def _bun(tail: Tail, step: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Wisps that wind round and through a lumpy ring."""
    radius, axis = MM * tail.radius[0], unit(MM * np.array(tail.tie) - SKULL_CENTRE)
    length = 2 * np.pi * radius * BUN_TURNS
    t = np.arange(0, length, step) / length
    around = 2 * np.pi * (rng.random((WISPS, 1)) + 0.5 * BUN_TURNS * t)
    through = rng.uniform(-2.6, -1.2, (WISPS, 1)) + 4.6 * t
    tube = 0.55 * radius * rng.uniform(0.75, 1.05, (WISPS, 1)) * (1 + 0.13 * np.sin(3 * around - through))
    reach = 0.45 * radius + tube * np.cos(through)
    height = 0.55 * radius + 1.25 * tube * np.sin(through) + 0.12 * reach * np.cos(around)
    first = unit(np.cross(axis, Y + 0.1 * X))
    local = np.stack([reach * np.cos(around), reach * np.sin(around), height], axis=-1)
    return local @ np.stack([first, np.cross(axis, first), axis]), np.full(WISPS, length - step)


def _puff(tail: Tail, step: float, rng: np.random.Generator) -> tuple[Array, Array]:
    radius, axis = MM * tail.radius[0], unit(MM * np.array(tail.tie) - SKULL_CENTRE)
    directions = unit(rng.normal(size=(WISPS, 3)))
    along = np.arange(0.35 * radius, radius + step, step)
    lengths = 0.65 * radius * rng.uniform(0.92, 1, WISPS) * (0.8 + 0.2 * ramp(abs(directions @ axis), 1, 0))
    return 0.45 * radius * axis + directions[:, None] * along[:, None], lengths
