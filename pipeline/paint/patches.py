"""Redraws a filled hole with whole patches of the picture (after Wexler, Shechtman and Irani 2007).

Mirroring across the slanting edge of long hair bends every line into the old hair's outline. A patch is only
shifted, so door frames stay upright and leaves stay leaves.
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pipeline.core.arrays import Array, Mask, Pixels, resize, size_of
from pipeline.core.geometry import ramp
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.paint.fill import spread
from pipeline.paint.sprites import blend

SIDE, STRIDE = 10, 5
"""Of the patches, in the cells that they are matched on."""
ROUNDS, RELAXATIONS = 3, 160
LAYERED = (7, 3)
"""The cells that one relaxation averages. Scenes change less across than down."""
MOST_SOURCES, FEWEST_SOURCES = 1200, 12
TRUST = 1.5
"""Cells into the hole at which the guess counts half as much as a known pixel."""
TRAVEL = (20.0, 5.0)
"""The cost, in squared 8-bit levels, of fetching a patch from one side's length above, and beside."""
TEXTURED = 2.5
"""The weight of being as textured as the patches nearby, without which the plainest would win."""
REUSE = 0.12
"""Against tiling: each use of a patch adds this share of its variance, along any lines, to its cost."""
SOFT = (0.45, 0.9)
"""8-bit levels of the finest detail round the hole."""
PLAIN, SEAM = (0.45, 1.1), (3, 7)
"""8-bit levels of fine and of coarse detail. With less of both, only seams show, and are blurred away."""
RELIT = 0.6
"""How much of a difference in mean colour is forgiven, and then corrected."""


def repatched(guess: Array, known: Mask, wanted: Mask, side: float, distant: bool = False) -> Array:
    """The uint8 `guess`, its `wanted` pixels made of patches `side` pixels wide from its `known` ones.

    What is `distant` may be out of focus, and has no regular pattern that the guess could carry far.
    """
    cell = max(1, round(side / SIDE))
    padding = [(0, max(SIDE * cell - n, -n % (STRIDE * cell))) for n in known.shape]
    picture, hole = np.pad(guess, [*padding, (0, 0)], mode="edge"), np.pad(wanted & ~known, padding)
    sure = _cells(np.pad(known, padding) * np.uint8(255), cell) == 255
    unsure = _cells(hole * np.uint8(255), cell) > 0
    sources, targets = _corners(sure, unsure)
    if len(sources) < FEWEST_SOURCES or not len(targets):
        return guess
    small = _cells(picture, cell).astype(np.float32)
    haze = _membrane(small, sure, unsure) if distant else small
    start = blend(small, haze, ramp(distance_to(sure), 2, 6))
    chosen, offsets = _match(start, sure, unsure, sources, targets)
    drawn = _pasted(picture, chosen * cell, targets * cell, offsets, SIDE * cell, sharpness=5)
    drawn = np.where(hole[..., None], drawn + _mismatch(small, drawn, sure, unsure), picture)
    drawn = _unseamed(drawn, hole | np.pad(known, padding), side)
    if distant:
        drawn = blend(drawn, resize(haze, size_of(picture)), _out_of_focus(picture, sure, side))
    cv2.copyTo(cv2.convertScaleAbs(drawn.clip(0)), hole.view(np.uint8), picture)
    return picture[: len(known), : known.shape[1]]


def _corners(sure: Array, hole: Mask) -> tuple[Array, Array]:
    """(Row, column) of each patch that is wholly known, and of those on a grid that overlap the hole."""
    whole = cv2.erode(sure.view(np.uint8), np.ones((SIDE, SIDE)), anchor=(0, 0))[: 1 - SIDE, : 1 - SIDE]
    overlaps = sliding_window_view(hole, (SIDE, SIDE))[::STRIDE, ::STRIDE].any((2, 3))
    return np.argwhere(whole), STRIDE * np.argwhere(overlaps)


def _membrane(values: Array, known: Mask, hole: Mask) -> Array:
    """`spread`, relaxed towards Laplace's equation: alone, it changes fast enough to outline the hole.

    Nothing flows through the person, who is neither known nor hole.
    """
    inside = cv2.merge([grown(known | hole, 1).astype(np.float32)] * 3)
    scale = inside / np.maximum(cv2.blur(inside, LAYERED), 1e-3)
    relaxed: Array = spread(values, known) * inside
    for _ in range(RELAXATIONS):
        relaxed = cv2.copyTo(values, known.view(np.uint8), cv2.multiply(cv2.blur(relaxed, LAYERED), scale))
    return np.where(inside > 0, relaxed, values)


def _mismatch(small: Array, drawn: Array, sure: Array, hole: Mask) -> Array:
    """What the patches lack where they overlap the hole's rim, carried smoothly inwards."""
    cells = _cells(drawn, len(drawn) // len(sure))
    rim = sure & grown(hole, 1.5) & (cells[..., 0] != 0)
    if not rim.any():
        return np.zeros_like(drawn)
    nearness = np.exp(distance_to(rim) / -SIDE)[..., None]
    return resize(blurred(spread(small - cells, rim), 0.8) * nearness, size_of(drawn))


def _unseamed(drawn: Array, valid: Array, side: float) -> Array:
    """Where there is no detail, only faint seams would show, and they are blurred away. The grain stays."""
    drawn = np.where(valid[..., None], drawn, spread(drawn, valid, max(1, round(side / SIDE))))
    grey = cv2.cvtColor(drawn, cv2.COLOR_RGB2GRAY)
    detail = blurred(np.abs(grey - blurred(grey, side / 50)), side / 4)
    step = blurred(np.abs(grey - blurred(grey, side / 6)), side / 8)
    evened: Array = blurred(drawn, side / 4) + drawn - blurred(drawn, 1.2)
    return blend(drawn, evened, ramp(detail, *PLAIN[::-1]) * ramp(step, *SEAM[::-1]))


def _out_of_focus(picture: Pixels, sure: Array, side: float) -> Array:
    """From 0 to 1, where nothing nearby is sharp. There a haze is better than patches."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    energy = _cells(np.square(blurred(grey, 0.6) - blurred(grey, side / 40)), len(picture) // len(sure))
    nearby = blurred(spread(energy, grown(sure, -1)), SIDE / 2)
    return resize(ramp(np.sqrt(nearby), *SOFT[::-1]), size_of(picture))


def _cells(picture: Pixels, cell: int) -> Array:
    return cv2.resize(picture, np.floor_divide(size_of(picture), cell).tolist(), interpolation=cv2.INTER_AREA)


def _match(small: Array, sure: Array, hole: Mask, sources: Array, targets: Array) -> tuple[Array, Array]:
    """For each target, the corner of the patch that is most like it, and the colour to add to that."""
    if len(sources) > MOST_SOURCES:
        near = distance_to(hole)[tuple((sources + SIDE // 2).T)]
        sources = sources[np.argsort(near * np.random.default_rng(0).random(len(near)))[:MOST_SOURCES]]
    trust = ((sure | hole) / (1 + np.square(distance_to(sure) / TRUST))).astype(np.float32)
    weights = sliding_window_view(trust, (SIDE, SIDE))[tuple(targets.T)].reshape(len(targets), -1)
    weights /= weights.sum(1, keepdims=True)
    stock = _windows(small, sources)
    means = (weights @ stock.reshape(-1, SIDE**2).T).reshape(len(targets), -1, 3)
    travel = np.hypot(*(TRAVEL[n] / SIDE * np.subtract.outer(targets[:, n], sources[:, n]) for n in (0, 1)))
    fixed = weights @ np.square(stock).sum(1).T + travel - RELIT * np.einsum("tsc,tsc->ts", means, means)
    squares = stock.reshape(-1, 3, SIDE, SIDE)
    texture = np.sqrt(np.minimum(*(squares.var(axis).sum(1).mean(1) for axis in (2, 3))))
    nearness = (travel + np.mean(TRAVEL)) ** -4
    usual = np.expm1(nearness @ np.log1p(texture) / nearness.sum(1))
    fixed += TEXTURED * np.square(texture - usual[:, None])
    for _ in range(ROUNDS):
        weighted = _windows(small, targets) * weights[:, None]
        own = weighted.sum(2)
        # The weighted squared difference, less the forgiven part, without the terms that all sources share.
        centred = weighted - RELIT * own[..., None] * weights[:, None]
        costs = fixed - 2 * centred.reshape(len(targets), -1) @ stock.reshape(len(sources), -1).T
        best = _varied(costs, sources, REUSE * texture**2)
        offsets = RELIT * (own - means[np.arange(len(best)), best])
        small = np.where(hole[..., None], _pasted(small, sources[best], targets, offsets, SIDE, 1), small)
    return sources[best], offsets


def _varied(costs: Array, sources: Array, tolls: Array) -> Array:
    """The cheapest source for each target in turn. Those that nearly coincide share their uses."""
    places = np.unique(sources // STRIDE @ (1 << 16, 1), return_inverse=True)[1]
    uses, best = np.zeros(places.max() + 1, np.float32), np.zeros(len(costs), int)
    for target, row in enumerate(costs):
        best[target] = np.argmin(row + tolls * uses[places])
        uses[places[best[target]]] += 1
    return best


def _windows(small: Array, corners: Array) -> Array:
    """`(N, 3, SIDE * SIDE)`."""
    windows = sliding_window_view(small, (SIDE, SIDE, 1))[tuple(corners.T)]
    return windows.reshape(len(corners), 3, -1)


def _pasted(
    picture: Pixels, sources: Array, targets: Array, offsets: Array, side: int, sharpness: int
) -> Array:
    """float32. The sharper the window, the narrower the seams in which patches are averaged."""
    fade = np.sin(np.pi * (np.arange(side) + 0.5) / side) ** sharpness + 1e-4
    window = np.dstack([np.outer(fade, fade)] * 3).astype(np.float32)
    total, weight = np.zeros(picture.shape, np.float32), np.full(picture.shape, 1e-12, np.float32)
    for (row, column), (top, left), offset in zip(
        sources.tolist(), targets.tolist(), offsets[:, None].astype(float), strict=True
    ):
        patch = cv2.add(picture[row : row + side, column : column + side], offset, dtype=cv2.CV_32F)
        total[top : top + side, left : left + side] += patch * window
        weight[top : top + side, left : left + side] += window
    return total / weight
