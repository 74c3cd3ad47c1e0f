"""Gathers combed wisps into locks, and waves, curls, coils or plaits them."""

from dataclasses import replace

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import noise, unit
from studio.figures.mesh import X, Y, blend
from studio.hair.cuts import Texture
from studio.hair.scalp import MM
from studio.hair.wisps import Wisps, wander

BRAID_FLATNESS = 0.55


def textured(wisps: Wisps, hank: Array, texture: Texture, rng: np.random.Generator) -> Wisps:
    """`hank` (W,) names the leader of each wisp's bunch of locks."""
    paths = _gathered(wisps, hank, texture, rng)
    sideways, outward = _frames(paths[: wisps.lock.max() + 1])
    bend = _plait if texture.plies else _wave
    first, second = bend(wisps, texture, rng)
    onset = ramp(wisps.along, 0, MM * texture.straight)[:, None]
    paths += onset * (first[..., None] * sideways[wisps.lock] + second[..., None] * outward[wisps.lock])
    if texture.coil[0]:
        paths += _coil(wisps, texture, sideways[wisps.lock], outward[wisps.lock], rng)
    return replace(wisps, paths=paths)


def _gathered(wisps: Wisps, hank: Array, texture: Texture, rng: np.random.Generator) -> Array:
    """Wisps close on their lock, locks on their hank, and each of the three wanders."""
    along, lock, count = wisps.along, wisps.lock, len(wisps.lock)
    leaders = lock.max() + 1
    closing = ramp(along, -0.15 * MM * texture.gather, MM * texture.gather) * (along > 0)
    free = MM * texture.mess * ramp(along, 0, min(0.06, along[-1]))[:, None]
    if texture.plies:
        paths = blend(wisps.paths, wisps.paths[lock], texture.clump * closing)
        return paths + free * wander(leaders, along, 0.12, rng)[lock]
    paths = blend(wisps.paths, wisps.paths[hank], 0.3 * texture.clump * closing)
    paths += free * (wander(leaders, along, 0.16, rng)[hank] + 0.7 * wander(leaders, along, 0.1, rng)[lock])
    grip = texture.clump ** (rng.uniform(0.5, 1.6, leaders)[lock] * (1 + 5 * rng.random(count) ** 8))
    tips = ramp(along / wisps.lengths[:, None], 0.5, 1)
    paths = blend(paths, paths[lock], (grip[:, None] + 0.4 * (grip * (1 - grip))[:, None] * tips) * closing)
    return paths + 0.7 * free * rng.random((count, 1, 1)) ** 3 * wander(count, along, 0.08, rng)


def _frames(paths: Array) -> tuple[Array, Array]:
    """Two directions (W, K, 3) across each path that twist as little as possible along it."""
    tangents = unit(np.gradient(paths, axis=1))
    sideways, last = np.empty_like(paths), X + 0.3 * Y * np.sign(paths[:, -1, :1])
    for k in reversed(range(paths.shape[1])):
        last = sideways[:, k] = unit(last - tangents[:, k] * (last * tangents[:, k]).sum(1, keepdims=True))
    return sideways, np.cross(tangents, sideways)


def _wave(wisps: Wisps, texture: Texture, rng: np.random.Generator) -> tuple[Array, Array]:
    """Offsets (W, K) along the two frame directions. Waves in unison crest at the same heights."""
    count, lock, loose = wisps.lock.max() + 1, wisps.lock, 1 - texture.unison
    radius, period = MM * np.array(texture.wave)
    roots, drift = wisps.paths[:count, 0], wander(count, wisps.along, 2.5 * period, rng)
    start = -roots[:, 2] + 0.6 * np.abs(roots[:, 0])
    turns = (wisps.along * np.exp(0.26 * loose * rng.normal(size=(count, 1))) + start[:, None]) / period
    turns += (0.16 * noise(roots, 0.12, rng) + 0.4 * loose * rng.normal(size=count))[:, None]
    phase = 2 * np.pi * (turns + 0.16 * loose * drift[..., 0])[lock]
    phase += (0.12 + 0.08 * loose) * rng.standard_t(2, (len(lock), 1))
    size = (radius * rng.uniform(0.6, 1.2, (count, 1)) * (1 + 0.2 * drift[..., 1]))[lock]
    size = size * rng.uniform(0.8, 1.15, (len(lock), 1))
    hand = np.where(rng.random(count) < 0.5 * loose, -1, 1)[lock, None]
    mirror = np.sign(wisps.paths[lock, -1, :1])
    return mirror * size * np.sin(phase), hand * texture.spiral * size * np.cos(phase)


def _plait(wisps: Wisps, texture: Texture, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each wisp joins one ply of its lock: one ply is a loc, two twist, and three trace a figure of eight."""
    count, lock = len(wisps.lock), wisps.lock
    radius, period = MM * np.array(texture.wave)
    ply = rng.integers(texture.plies, size=(count, 1)) / texture.plies
    phase = 2 * np.pi * (wisps.along / period + ply + rng.random(count)[lock, None])
    lumps = 1 + 0.12 * wander(lock.max() + 1, wisps.along, 0.025, rng)[lock, :, 0]
    size = radius * lumps * rng.uniform(0.85, 1.15, count)[lock, None]
    size *= 0.55 + 0.45 * ramp(wisps.lengths[:, None] - wisps.along, 0, 6 * radius)
    if texture.plies == 1:
        phase = phase + 2.5 * wander(count, wisps.along, period, rng)[..., 0]
        size = size * rng.random((count, 1)) ** 0.3
    depth = BRAID_FLATNESS * np.sin(2 * phase) if texture.plies == 3 else np.cos(phase)
    within = 0.34 * (texture.plies > 1) * rng.normal(size=(2, count, 1)).clip(-1.6, 1.6)
    return size * (np.sin(phase) + within[0]), size * (depth + within[1])


def _coil(wisps: Wisps, texture: Texture, first: Array, second: Array, rng: np.random.Generator) -> Array:
    count = len(wisps.lock)
    radius, period = MM * np.array(texture.coil)
    rate = rng.choice([-1, 1], (count, 1)) * rng.uniform(0.7, 1.3, (count, 1)) / period
    kinks = wander(count, wisps.along, 2 * period, rng)
    phase = 2 * np.pi * (rate * wisps.along + rng.random((count, 1)) + 0.15 * kinks[..., 0])[..., None]
    spiral = first * np.cos(phase) + second * np.sin(phase) + 0.4 * kinks
    return radius * rng.uniform(0.6, 1.3, (count, 1, 1)) * spiral * ramp(wisps.along, 0, period / 2)[:, None]
