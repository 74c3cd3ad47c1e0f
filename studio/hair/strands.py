"""Turns each wisp into strands."""

from dataclasses import dataclass, fields

import numpy as np
from numba import njit

from pipeline.core.arrays import Array
from pipeline.core.space import noise
from studio.hair.cuts import Texture
from studio.hair.scalp import MM
from studio.hair.wisps import Wisps

WIDTH = 0.00012  # about two real hairs, since there are half as many
BUNDLES = 0.07  # the share of strands that stand for several stuck together; these outlast resampling
FLYAWAY = 0.005  # how far one strays
DULL_ROOTS = (0.8, 0.03)
DARK_ROOTS = ((0.62, 0.12), (0.5, 0.015))  # how much darker, and over what length


@dataclass(frozen=True)
class Hair:
    """All strands end to end: `points` (N, 3), and values (N,) for the segment that starts at each.

    A strand's last point has no width. `tone` scales its pigment's brightness and `gloss` its
    highlights, which `tilt` shifts along it, in radians.
    """

    points: Array
    width: Array
    tone: Array
    gloss: Array
    tilt: Array


def joined(parts: list[Hair]) -> Hair:
    return Hair(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Hair)))


def spin(
    wisps: Wisps, wisp: Array, offsets: Array, fullness: Array, texture: Texture, rng: np.random.Generator
) -> Hair:
    """S strands, rooted `offsets` (S, 3) from their `wisp` (S,), and finer where `fullness` (S,) is low."""
    count = len(wisp)
    escaped = rng.random(count) < texture.flyaways
    lengths = wisps.lengths[wisp] * (
        1 - np.minimum(0.5, 0.05 / wisps.lengths[wisp]) * rng.random(count) ** 1.3
    )
    lengths *= np.where(escaped, rng.uniform(0.1, 1.1, count), 1)
    stray = MM * texture.frizz * rng.lognormal(0, 0.85, count).clip(max=9)
    stray += (
        escaped
        * np.minimum(min(FLYAWAY, 0.1 * MM * texture.crinkle), 0.13 * lengths)
        * rng.lognormal(-0.3, 0.5, count).clip(max=1.8)
    )
    steps = np.minimum(lengths / wisps.step, wisps.paths.shape[1] - 1.001)
    spread = 0.6 * MM * texture.spread * rng.normal(size=(count, 3)) + 0.15 * offsets * (texture.plies == 0)
    waves = (
        rng.uniform(0.3, 1.5, (count, 3))
        * 2
        * np.pi
        * texture.step
        / texture.crinkle
        / np.where(escaped, 1.3, 1)[:, None]
    )
    closing = min(MM * texture.gather, 0.04) / wisps.step
    phases = rng.uniform(0, 2 * np.pi, (count, 3))
    points, strand, share = _follow(wisps.paths, wisp, steps, offsets, spread, closing, stray, waves, phases)
    width = WIDTH * rng.uniform(0.7, 1.25, count) * (0.2 + 0.8 * fullness) * np.where(escaped, 1.1, 1)
    width *= np.where((rng.random(count) < BUNDLES) & ~escaped & (lengths > 0.025), 1 + 2 * fullness, 1)
    tone, gloss, tilt = (value.astype(np.float32)[strand] for value in _looks(wisps, wisp, texture, rng))
    from_root = share * lengths.astype(np.float32)[strand]
    for darkening, reach in DARK_ROOTS:
        tone *= 1 - darkening * np.exp(-from_root / reach)
    gloss *= 1 - DULL_ROOTS[0] * np.exp(-from_root / DULL_ROOTS[1])
    taper = np.where(share < 1, 1 - 0.6 * share**4, 0)
    return Hair(points, width.astype(np.float32)[strand] * taper, tone, gloss, tilt)


def _looks(wisps: Wisps, wisp: Array, texture: Texture, rng: np.random.Generator) -> tuple[Array, ...]:
    """Tone, gloss and tilt (S,), which vary by lock, by wisp and by strand."""

    def varied(by_lock: float, by_wisp: float, by_strand: float) -> Array:
        locks, own = rng.normal(size=(2, len(wisps.lock)))
        return (by_lock * locks[wisps.lock] + by_wisp * own)[wisp] + by_strand * rng.normal(size=len(wisp))

    patches = 0.1 * noise(wisps.paths[:, 0], 0.05, rng)[wisp]
    tone = np.exp(varied(0.11, 0.16, 0.5) + patches)
    return tone, texture.gloss * np.exp(varied(0.15, 0.2, 0.65)), varied(0.03, 0.025, 0.05)


@njit(cache=True, fastmath=True)
def _follow(
    paths: Array,
    wisp: Array,
    steps: Array,
    offsets: Array,
    spread: Array,
    closing: float,
    stray: Array,
    waves: Array,
    phases: Array,
) -> tuple[Array, Array, Array]:
    """Points (N, 3), the strand (N,) that each is on, and its share (N,) of the way to the tip.

    A strand moves from `offsets` to `spread` beside its wisp over `closing` steps, and strays in sine waves.
    """
    total = int(np.ceil(steps).sum()) + len(steps)
    points, strand, share = np.empty((total, 3), "f4"), np.empty(total, "i4"), np.empty(total, "f4")
    n = 0
    for s, w in enumerate(wisp):
        for k in range(int(np.ceil(steps[s])) + 1):
            at = min(k, steps[s])
            whole, closed = int(at), min(at / closing, 1.0)
            loose = stray[s] * min(at / 5, 1.0) * (0.25 + 1.2 * at / steps[s])
            for axis in range(3):
                start, end = paths[w, whole, axis], paths[w, whole + 1, axis]
                beside = offsets[s, axis] * (1 - closed) + spread[s, axis] * closed
                wobble = loose * np.sin(np.float32(waves[s, axis] * at + phases[s, axis]))
                points[n, axis] = start + (end - start) * (at - whole) + beside + wobble
            strand[n], share[n] = s, at / steps[s] if k < steps[s] else 1.0
            n += 1
    return points, strand, share
