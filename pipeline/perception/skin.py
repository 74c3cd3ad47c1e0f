"""Paints the skin that the old clothes hid, in the person's own tone and light."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.arrays import Array, resize, size_of
from pipeline.fill import spread
from pipeline.geometry import SUBPIXEL_BITS, Box, curve, fixed_point, mix, polygon, ramp
from pipeline.masks import blurred, distance_to, grown
from pipeline.perception.body import ARMPIT, ELBOW, FINGERTIPS, HIP, KNEE, WRIST, Body, Limb
from pipeline.perception.extremities import hand, missing_shoes
from pipeline.perception.figure import Figure
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.light import LUMA, Light
from pipeline.perception.zones import Zone, Zones, limb_mask
from pipeline.points import SIDES
from pipeline.sprites import Sprite, box_around

PAINTED_AT = 2.5
"""Pixels to a centimetre at which shading is worked out."""
WARMTH = np.array([0.85, 1.08, 1.2], np.float32)
"""Skin's shadows are redder than its highlights: brightness is raised to these powers."""
FACE_TO_BODY = np.array([0.97, 1.02, 1.02])
"""Faces are a little redder than limbs."""
NEUTRAL_TONE = (190, 145, 120)
MOST_TINT = 0.16
"""Real skin that is further off the tone, as a log ratio, is reflecting the old clothes."""
SMALLEST_HAND = 10
"""Square centimetres."""

Stroke = tuple[Array, float, float]
"""A line of light or shade: its points, its width in centimetres, and the change of brightness."""


@dataclass(frozen=True)
class Skin:
    trunk: Sprite
    legs: tuple[Sprite, ...]
    """The farther first."""
    arms: dict[str, Sprite]
    hands: dict[str, Array | None]
    """Where an arm's sprite has a made-up hand."""
    shoes: tuple[Sprite, ...]
    feet: Array
    """Where the made-up shoes are."""
    collar: Array
    """What the parser took for the neck, but is the wrong colour for it."""


def paint_skin(figure: Figure, body: Body, zones: Zones, light: Light) -> Skin:
    canvas, labels = figure.canvas, figure.labels
    real = grown(labels == Label.SKIN, -max(1, 0.5 * body.cm))
    face = polygon(body.head, size_of(labels))
    painter = _Painter(canvas, body.cm, light, _tone(canvas, real, face))
    collar = _collar(figure, zones, painter) & ~face
    real &= ~grown(collar | any_of(labels, *CLOTHES), 1.8 * body.cm)
    on_arms = zones.limbs["left"] | zones.limbs["right"]
    own = real & ~face & ~on_arms
    legs = [
        painter.part(painter.within(zones.legs[side], labels), 6.0, own, _leg_strokes(body, side))
        for side in body.legs_back_to_front
    ]
    arms = {
        side: _arm(painter, arm, zones.limbs[side], real, labels, SIDES[side])
        for side, arm in body.arms.items()
    }
    caps = [limb_mask(arm, body.arm_root(side), 10, size_of(labels)) for side, arm in body.arms.items()]
    jaw = polygon(mix(body.head.mean(0), body.head, np.array([0.75, 0.95])), size_of(labels))
    torso = blurred(zones.trunk | jaw | caps[0] | caps[1], 1.5 * body.cm) > 0.5
    shoes, feet = missing_shoes(figure, body, light), np.zeros_like(real)
    for shoe in shoes:
        shoe.cover(feet)
    sprites, hands = (
        {side: arm[0] for side, arm in arms.items()},
        {side: arm[1] for side, arm in arms.items()},
    )
    return Skin(
        painter.part(torso, 4.5, own, _trunk_strokes(body)),
        tuple(legs),
        sprites,
        hands,
        tuple(shoes),
        feet,
        collar,
    )


def _tone(canvas: Array, real: Array, face: Array) -> Array:
    """The colour of evenly lit skin: between that of the face and that of the rest."""
    tones, weights = [], []
    for mask, most, tint in ((real & face, 0.01, FACE_TO_BODY), (real & ~face, 0.02, 1)):
        pixels = canvas[mask][::3]
        if len(pixels) > 8:
            brightness = pixels @ LUMA
            low, high = np.percentile(brightness, [35, 85])
            tones.append(pixels[(brightness >= low) & (brightness <= high)].mean(0) * tint)
            weights.append(min(mask.mean(), most))
    return np.array(np.average(tones, 0, weights) if tones else NEUTRAL_TONE, np.float32)


@dataclass(frozen=True)
class _Painter:
    canvas: Array
    cm: float
    light: Light
    tone: Array

    def part(self, mask: Array, radius: float, real: Array, strokes: list[Stroke]) -> Sprite:
        """A mask shaded as a body with edges of `radius` centimetres, meeting the `real` skin's colour."""
        box = box_around(mask, 2 * self.cm + 2)
        if box.empty or not mask.any():
            return Sprite.nothing()
        size = (
            max(2, round(box.size[0] * PAINTED_AT / self.cm)),
            max(2, round(box.size[1] * PAINTED_AT / self.cm)),
        )
        inside = box.cut(mask.astype(np.float32), size) > 0.5
        brightness = self._roundness(resize(distance_to(~mask[box.slices]), size) / self.cm, radius) * _drawn(
            strokes, box, size
        )
        colours = self.tone * brightness[..., None] ** WARMTH
        known = (box.cut(real.astype(np.float32), size) > 0.9) & inside
        if known.any():
            ratio = (
                np.log((box.cut(self.canvas, size) + 8.0) / (colours + 8)).astype(np.float32).clip(-0.9, 0.5)
            )
            lightness = ratio.mean(2, keepdims=True)
            ratio = lightness + (ratio - lightness).clip(-MOST_TINT, MOST_TINT)
            gap = distance_to(known)[..., None] / PAINTED_AT
            colours *= np.exp(spread(ratio, known) * (0.35 + 0.65 * np.exp(-gap / 8)))
        grain = np.random.default_rng(0).standard_normal(box.size[::-1], np.float32)
        texture = 1 + 0.03 * blurred(grain, 0.6) + 0.012 * self.cm * blurred(grain, 0.6 * self.cm)
        painted = cv2.multiply(resize(colours, box.size), cv2.merge([texture] * 3), dtype=cv2.CV_8U)
        return Sprite(box, painted, ramp(blurred(mask[box.slices], max(1.5, 0.2 * self.cm)), 0.2, 0.8))

    def within(self, limb: Array, labels: Array) -> Array:
        """A limb held inside the person's outline, so that it narrows smoothly to meet its own real part."""
        where, held = box_around(limb, 3 * self.cm).slices, limb.copy()
        if not limb.any():
            return limb
        inside = limb[where] & grown(labels[where] > 0, -0.15 * self.cm)
        held[where] = blurred(inside | grown(limb[where], -0.7 * self.cm), self.cm) > 0.52
        return held

    def _roundness(self, depth: Array, radius: float) -> Array:
        """From each pixel's centimetres to the edge."""
        depth = blurred(depth.clip(max=30), 0.5 * PAINTED_AT)
        thickness = blurred(cv2.dilate(depth, np.ones((15, 15))), PAINTED_AT).clip(1.5, radius)
        lean = np.clip(1 - depth / (1.1 * thickness), 0, 0.97)
        down, right = (-PAINTED_AT * slope * lean for slope in np.gradient(depth))
        facing = np.sqrt(np.maximum(1 - down**2 - right**2, 0.02))
        return 0.45 + 0.55 * facing + 0.24 * self.light.side * right - 0.22 * down + 0.07 * facing**14


def _collar(figure: Figure, zones: Zones, painter: _Painter) -> Array:
    neck = (
        (figure.labels == Label.SKIN) & zones.trunk & (zones.zone == Zone.TRUNK) & (zones.level < int(ARMPIT))
    )
    ratio = np.log((figure.canvas[neck] + 12.0) / (painter.tone + 12))
    neck[neck] = (ratio[:, 2] - ratio[:, 0] > 0.2) & (ratio.mean(1) > -0.7)
    return neck


def _drawn(strokes: list[Stroke], box: Box, size: tuple[int, int]) -> Array:
    brightness = np.ones(size[::-1], np.float32)
    for line, width, change in strokes:
        mark = np.zeros(size[::-1], np.uint8)
        points = fixed_point(box.to_cut(line, size))
        cv2.polylines(mark, [points], False, (1,), max(1, round(width * PAINTED_AT)), shift=SUBPIXEL_BITS)
        brightness *= 1 + change * blurred(mark, 0.5 * width * PAINTED_AT)
    return brightness


def _trunk_strokes(body: Body) -> list[Stroke]:
    """The chin's shadow, the collarbones with the hollows above them, and the navel."""
    jaw = body.head[2:15] + (0, 0.6 * body.cm)
    strokes: list[Stroke] = [
        (jaw, 3.2, -0.3),
        (body.trunk.place(np.array([44.5, 45.2]), body.turn), 0.8, -0.4),
    ]
    for side, sign in SIDES.items():
        notch = body.trunk.place(6.0, body.turn + sign * 2 * body.cm)
        end = body.on_shoulder(side, 15.0) + (0, 2.2 * body.cm)
        bone = curve(np.array([notch, (notch + end) / 2 + (0, 0.4 * body.cm), end]), 8)
        strokes += [
            (bone, 1.1, 0.07),
            (bone[1:6] - (0, 1.6 * body.cm), 1.6, -0.13),
            (bone[2:] + (0, 1.7 * body.cm), 1.6, -0.05),
        ]
    return strokes


def _leg_strokes(body: Body, side: str) -> list[Stroke]:
    """The kneecap, the shade under and beside it, the shin's shine and the inner thigh's shade."""
    leg, inner = body.legs[side], -SIDES[side]
    return [
        (leg.centre(np.array([KNEE - 3, KNEE])), 3.2, 0.06),
        (
            np.array([leg.edge(KNEE + drop, share) for drop, share in ((1, -0.6), (4.5, 0), (1, 0.6))]),
            1.8,
            -0.13,
        ),
        (leg.edge(np.array([KNEE - 9, KNEE - 4]), 0.45 * inner), 2.0, -0.07),
        (leg.centre(np.linspace(KNEE + 9, KNEE + 30, 4)), 1.6, 0.07),
        (leg.edge(np.linspace(HIP + 8, KNEE - 8, 5), 0.9 * inner), 4.5, -0.16),
    ]


def _arm(
    painter: _Painter, arm: Limb, shown: Array, real: Array, labels: Array, sign: int
) -> tuple[Sprite, Array | None]:
    """An arm that fades into the shoulder, and the mask of its hand if the photo shows none."""
    size, cm = size_of(real), painter.cm
    mask, made_up = painter.within(limb_mask(arm, 5, WRIST + 1, size), labels), None
    strokes: list[Stroke] = [
        (np.array([arm.edge(ELBOW, -0.7 * sign), arm.edge(ELBOW + 1, 0.1 * sign)]), 1.5, -0.1),
        (arm.edge(np.linspace(10, ELBOW - 3, 4), -0.9 * sign), 3.0, -0.17),
        (arm.edge(np.array([12.0, 16]), 0.5 * sign), 2.4, -0.05),
    ]
    sprite = painter.part(mask, 4.6, real & shown, strokes)
    if (shown & limb_mask(arm, WRIST + 1, WRIST + 12, size, 2 * cm)).sum() < SMALLEST_HAND * cm**2:
        grey, made_up = hand(arm, sign, cm, size), np.zeros_like(mask)
        grey.cover(made_up)
        sprite = _with_hand(sprite, grey, limb_mask(arm, WRIST - 8, WRIST, size, -0.5 * cm))
    y, x = np.ogrid[sprite.box.slices]
    root = np.hypot(x - arm.centres[0, 0], y - arm.centres[0, 1], dtype=np.float32) / cm
    fade = np.maximum(ramp(root, 7, 13), limb_mask(arm, ELBOW, FINGERTIPS, size, 2 * cm)[sprite.box.slices])
    return replace(sprite, alpha=sprite.alpha * fade), made_up


def _with_hand(arm: Sprite, grey: Sprite, near_wrist: Array) -> Sprite:
    """A hand in the colour of the forearm."""
    forearm, solid = arm.colours[near_wrist[arm.box.slices]], grey.colours[grey.alpha > 0.5]
    if not forearm.size or not solid.size:
        return arm
    shade = grey.colours[..., :1] / np.percentile(solid, 55)
    colours = (np.median(forearm, axis=0) * shade ** (1.4 * WARMTH)).clip(0, 255).astype(np.uint8)
    return arm.under(replace(grey, colours=colours))
