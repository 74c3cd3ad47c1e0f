"""Finds the garment in a photo, turns it upright, and reads its parts and points."""

from dataclasses import dataclass

import cv2
import numpy as np
from torch.nn import functional as F

from pipeline.core.arrays import Array, Mask, Pixels, resize, shrink_to, size_of
from pipeline.core.geometry import Box, direction, length, ramp
from pipeline.core.masks import blurred, large_islands, opened, refined
from pipeline.errors import InputError
from pipeline.networks.reader import KINDS, SIDE, Reading, garment_chance, locate
from pipeline.perception.category import choose, describe
from pipeline.perception.colours import colour_bins, interior, likelihood
from pipeline.perception.perceiver import Perceiver
from pipeline.points import NAMES, PARTS_OF, POINTS_OF, SIDES, SLEEVES, Category, Part, Points, both

LONGEST_SIDE = 1600
"""The most pixels of a garment that are kept."""
REFINE_SIDE = 640
DOUBT, COLOUR_WEIGHT = 0.02, 0.9
MARGIN = 0.065
MIDWAY = both("side", "hip", "knee_outer", "arm_outer", "arm_inner", "elbow_outer", "elbow_inner")
UNSURE = 0.45
"""A point on the way down an edge is left out if its chance is below this: the edge is traced anyway."""
TIE = 0.06
"""Half the width, as a share of the garment's size, of a hanging tie: its end is not the hem."""
LOPSIDED = 0.14
"""As a share of the chest's width."""
BLANK = 3
"""8-bit levels."""
SMALLEST = 0.008
"""The least share of the square round a photo that its garment may fill."""
NO_GARMENT = "no garment was found. Photograph one garment, whole and spread out, on a floor, bed or hanger."


@dataclass(frozen=True)
class Outline:
    """A garment alone and upright."""

    category: Category
    picture: Pixels
    parts: Array
    points: Points


def glance(photo: Pixels, perceiver: Perceiver) -> Reading:
    return perceiver.read(_squared(photo))


def may_be_worn(reading: Reading) -> bool:
    return bool(reading.kind.softmax(0)[KINDS.index("worn")] > 0.08)


def read_outline(
    photo: Pixels, alpha: Array | None, first: Reading, category: Category | None, perceiver: Perceiver
) -> tuple[Outline, Array]:
    """From a `glance`, the garment and its mask in the photo. A cut-out's own alpha bounds the mask."""
    box = _box(first, photo)
    crop = shrink_to(photo[box.slices], LONGEST_SIDE)
    turns, second = _upright(crop, int(first.turns.argmax()), perceiver)
    if KINDS[int((first.kind + second.kind).argmax())] == "nothing":
        raise InputError(NO_GARMENT)
    picture = _turned(crop, -turns)
    inner = _in_square(picture)
    logits = F.interpolate(second.parts[None], (SIDE, SIDE), mode="bilinear")[0]
    logits = logits[:, inner.slices[0], inner.slices[1]]
    mask = _mask(
        picture, garment_chance(logits).numpy(), None if alpha is None else _turned(alpha[box.slices], -turns)
    )
    places, chances = (values.numpy().astype(float) for values in locate(second.heat))
    places = (places * SIDE - inner.corner) * len(picture) / inner.size[1] - 0.5
    every = {
        name: place
        for name, place, chance in zip(NAMES, places, chances, strict=True)
        if chance > UNSURE or name not in MIDWAY
    }
    if category is None:
        chance = garment_chance(second.parts)
        category = choose(
            second.kind,
            perceiver.probe(describe(second.features, chance > 0.5 * chance.max())),
            every,
            mask,
            is_cut_out(picture, mask),
        )
    parts = _parts(logits.numpy(), mask, category)
    whole = np.zeros(photo.shape[:2], bool)
    whole[box.slices] = resize(_turned(mask, turns) * np.uint8(255), box.size) > 127
    points = _on_their_parts(every, category, parts)
    if "left_armpit" in points:
        points |= _level_armpits(points)
    return Outline(category, picture, parts, points), whole


def _level_armpits(points: Points) -> Points:
    """An armpit far above the other was mistaken for the foot of a strap, and is brought down."""
    top, hem = ((points[f"left_{name}"] + points[f"right_{name}"]) / 2 for name in ("shoulder", "hem"))
    doubted, sure = sorted(both("armpit"), key=lambda name: points[name][1])
    down, span = direction(hem - top), points[doubted] - points[sure]
    return (
        {doubted: points[doubted] - down * (span @ down)}
        if abs(span @ down) > LOPSIDED * length(span)
        else {}
    )


def is_cut_out(picture: Pixels, mask: Mask) -> bool:
    """Whether the garment is on a shop's blank, pale backdrop."""
    backdrop = picture[::8, ::8][~mask[::8, ::8]].min(1)
    return bool(
        backdrop.size and np.ptp(np.percentile(backdrop, [20, 80])) <= BLANK and backdrop.mean() > 200
    )


def _turned(picture: Pixels, turns: int) -> Array:
    return np.ascontiguousarray(np.rot90(picture, turns))


def _upright(crop: Array, turns: int, perceiver: Perceiver) -> tuple[int, Reading]:
    """Turn it until it reads as upright: the reader tells up from down better than left from right."""
    small, readings = shrink_to(crop, SIDE), {}
    while turns not in readings:
        readings[turns] = perceiver.read(_squared(_turned(small, -turns)))
        turns = (turns + int(readings[turns].turns.argmax())) % 4
    return max(readings.items(), key=lambda pair: float(pair[1].turns.softmax(0)[0]))


def _mask(picture: Pixels, chance: Array, alpha: Array | None) -> Array:
    guide = shrink_to(picture, REFINE_SIDE)
    chance, colours = resize(chance, size_of(guide)), colour_bins(guide)
    wide = blurred(chance, 0.01 * max(guide.shape))
    inside, outside = (np.take(likelihood(colours, interior(share)), colours) for share in (wide, 1 - wide))
    # Colour has a say only near the outline: further in, it is the print.
    say = ramp(wide, 0.999, 0.95)
    odds = ((chance + DOUBT) / (1 - chance + DOUBT)) * (inside / outside) ** (COLOUR_WEIGHT * say)
    chance = resize(refined((odds / (1 + odds)).astype(np.float32), guide, 2), size_of(picture))
    mask = large_islands(
        chance > 0.5 if alpha is None else _cut_out(chance, resize(alpha, size_of(picture))), 0.1
    )
    if not mask.any():
        raise InputError(NO_GARMENT)
    return mask


def _in_square(picture: Pixels) -> Box:
    """Where a picture lies in the middle of the reader's square."""
    width, height = (max(1, round(side * SIDE / max(size_of(picture)))) for side in size_of(picture))
    left, top = (SIDE - width) // 2, (SIDE - height) // 2
    return Box(left, top, left + width, top + height)


def _squared(picture: Pixels) -> Array:
    box = _in_square(picture)
    margins = (box.top, SIDE - box.bottom), (box.left, SIDE - box.right), (0, 0)
    return np.pad(resize(picture, box.size), margins, "edge")


def _box(reading: Reading, photo: Pixels) -> Box:
    """A square round the largest garment, as far as the photo reaches."""
    mask = large_islands(garment_chance(reading.parts).numpy() > 0.5)
    if mask.mean() < SMALLEST:
        raise InputError(NO_GARMENT)
    size = np.array(size_of(photo))
    found = Box.of_mask(mask)
    corners = (
        np.array([found.corner, found.corner + found.size]) * size.max() / len(mask) - (size.max() - size) / 2
    )
    corners = corners.clip(0, size)
    reach = (0.5 + MARGIN) * np.ptp(corners, axis=0).max()
    box = Box.of_points(corners.mean(0) + np.array([[-reach], [reach]])).within(size_of(photo))
    if min(box.size) < 16:
        raise InputError(NO_GARMENT)
    return box


def _cut_out(chance: Array, opacity: Array) -> Array:
    """Trust the alpha's edge if it is the garment's, and not, say, a rounded corner of the photo."""
    shown, mask = opacity > 0.5 * opacity.max(), chance > 0.5
    return shown & (chance > 0.02) if (shown & mask).sum() > 0.85 * shown.sum() else shown & mask


def _parts(logits: Array, mask: Mask, category: Category) -> Array:
    allowed = np.array(PARTS_OF[category], np.uint8)
    small = shrink_to(mask.view(np.uint8), REFINE_SIDE)
    best = resize(
        blurred(np.ascontiguousarray(logits[allowed].transpose(1, 2, 0)), 2), size_of(small)
    ).argmax(2)
    parts = cv2.resize(allowed[best], size_of(mask), interpolation=cv2.INTER_NEAREST_EXACT)
    return np.where(mask, parts, np.uint8(Part.BACKGROUND))


def _on_their_parts(every: Points, category: Category, parts: Array) -> Points:
    """The category's points, with any that lies far off its part moved to that part's nearest pixel."""
    points, step = (
        {name: every[name] for name in POINTS_OF[category] if name in every},
        max(1, len(parts) // 200),
    )
    small, size = parts[::step, ::step], np.sqrt((parts > 0).sum())
    torso = small == Part.TORSO
    groups = [(both("shoulder", "armpit"), torso, 0.05), (both("hem"), opened(torso, TIE * size / step), 0.1)]
    groups += [
        (
            tuple(name for name in SLEEVES if name.startswith(side)),
            small == Part[f"{side.upper()}_SLEEVE"],
            0.12,
        )
        for side in SIDES
    ]
    for names, part, allowed in groups:
        pixels = np.argwhere(part)[:, ::-1] * float(step)
        for name in points.keys() & names if len(pixels) else ():
            gaps = length(pixels - points[name])
            if gaps.min() > allowed * size:
                points[name] = pixels[gaps.argmin()]
    return points
