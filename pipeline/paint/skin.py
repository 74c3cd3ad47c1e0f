"""Paints the skin that the old clothes hid, in the person's own tone and light."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.body.model import body_model
from pipeline.body.outline import ARMPIT, CROTCH, ELBOW, FINGERTIPS, KNEE, SHOULDER, WRIST, Body
from pipeline.body.skeleton import BONES, REST
from pipeline.body.zones import LEG, Zone, Zones, limb_mask
from pipeline.core.arrays import Array, Labels, Mask, Pixels, resize, size_of
from pipeline.core.geometry import Box, curve, mix, polygon, ramp
from pipeline.core.masks import blurred, distance_to, grown, smooth_edged
from pipeline.core.space import norm
from pipeline.paint.complexion import WARMTH, Stroke, collarbone, pores, relief
from pipeline.paint.fill import spread
from pipeline.paint.flesh import modelled, skin_brightness, surface_map
from pipeline.paint.shading import DepthMap
from pipeline.paint.shoes import missing_shoes
from pipeline.paint.sprites import Sprite
from pipeline.perception.figure import Figure
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.light import LUMA, Light
from pipeline.points import SIDES

FACE_TO_BODY = np.array([0.97, 1.02, 1.02])
"""Faces are a little redder than limbs."""
NEUTRAL_TONE = (190, 145, 120)
MOST_TINT = 0.16
"""Real skin that is further off the tone, as a log ratio, is reflecting the old clothes."""
FAR_SHARE = 0.2
"""The share of the real skin's difference from the model that lasts far from it."""
JOIN = 5.0
"""Centimetres from old clothes within which a painted leg takes in the real one's outline."""
CUFF_CORNER = (0.6, 2.5)
"""Centimetres: the least from the arm, and the most from the sleeve."""
SMALLEST_HAND = 10
"""Square centimetres."""


@dataclass(frozen=True)
class Skin:
    trunk: Sprite
    legs: tuple[Sprite, ...]
    """The farther first."""
    arms: dict[str, Sprite]
    hands: dict[str, Array | None]
    """Where an arm's sprite has a made-up hand."""
    shoes: tuple[Sprite, ...]
    feet: Mask
    """Where the made-up shoes are."""
    mistaken: Mask
    """Clothes that the parser took for skin: the wrong colour for a neck, or the wrong shape for an arm."""
    surface: Array
    """The body's `surface_map`."""


def paint_skin(figure: Figure, body: Body, zones: Zones, light: Light, depths: DepthMap) -> Skin:
    canvas, labels, model = figure.canvas, figure.labels, body_model()
    real = grown(labels == Label.SKIN, -max(1, 0.5 * body.cm))
    face = polygon(body.head, size_of(labels))
    painter = _SkinPainter(canvas, body, skin_brightness(body.form, depths, light), _tone(canvas, real, face))
    cuffs = _cuffs(labels, zones, body.cm)
    mistaken = (_collar(figure, zones, painter) | cuffs) & ~face
    gap = distance_to(mistaken | any_of(labels, *CLOTHES))
    real &= gap > np.where(zones.zone >= Zone.LEFT_ARM, 2.6, 1.8) * body.cm
    own = real & ~face & ~zones.limbs["left"] & ~zones.limbs["right"]
    joining = (labels == Label.SKIN) & (gap < JOIN * body.cm)
    legs = [
        painter.part(
            model.parts[f"{side}_leg"] > 0.1,
            own,
            _leg_strokes(body, side),
            labels,
            joining & (zones.zone == LEG[side]),
        )
        for side in body.legs_back_to_front
    ]
    arms = {side: _arm(painter, side, zones.limbs[side] & ~cuffs, real, labels) for side in SIDES}
    jaw = polygon(mix(body.head.mean(0), body.head, np.array([0.72, 0.95])), size_of(labels))
    upper = (model.points[:, 1] < CROTCH) & (model.weights[:, BONES.index("neck")] < 0.9)
    for side in SIDES:
        upper &= (model.parts[f"{side}_arm"] < 0.5) | (norm(model.points - REST[f"{side}_shoulder"]) < 16)
    shoes, feet = missing_shoes(figure, body, light), np.zeros_like(real)
    for shoe in shoes:
        shoe.cover(feet)
    neck = (zones.trunk | (labels == Label.SKIN) & (zones.zone <= Zone.TRUNK)) & (zones.level <= 1)
    trunk = painter.part(upper, own, _trunk_strokes(body), also=jaw | neck)
    return Skin(
        trunk.within(np.maximum(blurred(labels > 0, 1), zones.level > SHOULDER)),
        tuple(legs),
        {side: sprite for side, (sprite, _) in arms.items()},
        {side: hand for side, (_, hand) in arms.items()},
        tuple(shoes),
        feet,
        mistaken,
        surface_map(body.form, size_of(labels)),
    )


def _tone(canvas: Pixels, real: Mask, face: Mask) -> Array:
    """The colour of evenly lit skin: between that of the face and that of the rest."""
    tones, weights = [], []
    for mask, most, tint in ((real & face, 0.01, FACE_TO_BODY), (real & ~face, 0.02, 1)):
        pixels = canvas[::2, ::2][mask[::2, ::2]]
        if len(pixels) > 8:
            brightness = pixels @ LUMA
            low, high = np.percentile(brightness, [42, 88])
            tones.append(pixels[(brightness >= low) & (brightness <= high)].mean(0) * tint)
            weights.append(min(mask.mean(), most))
    return np.array(np.average(tones, 0, weights) if tones else NEUTRAL_TONE, np.float32)


@dataclass(frozen=True)
class _SkinPainter:
    canvas: Pixels
    body: Body
    lit: Array
    """The brightness of each vertex."""
    tone: Array

    @property
    def cm(self) -> float:
        return self.body.cm

    def part(
        self,
        vertices: Array,
        real: Mask,
        strokes: list[Stroke],
        held_by: Array | None = None,
        also: Array | None = None,
        rounding: float = 0.9,
    ) -> Sprite:
        """A part of the body, and `also` a mask, in the colour of the `real` skin where it meets that."""
        drawn = modelled(self.body.form, vertices, self.lit, size_of(real))
        if drawn is None:
            return Sprite.nothing()
        box, mask = drawn.box, drawn.mask if also is None else drawn.mask | also
        if held_by is not None:
            mask = self._within(mask, box, held_by)
        size = size_of(drawn.brightness)
        scale = self.cm * size[0] / box.size[0]
        inside = box.cut(mask * np.uint8(255), size) > 127
        strokes = [(box.to_cut(line, size), width, change) for line, width, change in strokes]
        brightness: Array = drawn.brightness * relief(strokes, size, scale)
        colours: Array = cv2.merge(
            [cv2.pow(brightness, float(power)) * tone for power, tone in zip(WARMTH, self.tone, strict=True)]
        )
        known = (box.cut(real * np.uint8(255), size) > 230) & inside
        if known.any():
            ratio = np.log((box.cut(self.canvas, size) + np.float32(8)) / (colours + 8)).clip(-0.9, 0.3)
            gap, ratio = distance_to(known)[..., None] / scale, spread(ratio, known, 2)
            lightness, near = cv2.transform(ratio, np.full((3, 3), 1 / 3)), np.exp(-gap / 5)
            tint = (ratio - lightness).clip(-MOST_TINT, MOST_TINT) * mix(FAR_SHARE, 1, near)
            # Real skin that is brighter than modelled lies in a shadow of the model, which ends nearby.
            colours *= np.exp(tint + lightness * np.where(lightness > 0, near, mix(FAR_SHARE, 1, near)))
        colours *= np.minimum(1, 250 / colours[..., :1])  # Clipping one channel would yellow it.
        texture = pores(box.size, self.cm)
        painted = cv2.multiply(resize(colours, box.size), cv2.merge([texture] * 3), dtype=cv2.CV_8U)
        return Sprite(box, painted, smooth_edged(mask[box.slices], max(1.2, rounding * self.cm)))

    def _within(self, limb: Array, box: Box, labels: Labels) -> Array:
        """A limb held inside the person's outline, so that it narrows smoothly to meet its own real part."""
        where, held = box.slices, limb.copy()
        inside = limb[where] & grown(labels[where] > 0, -0.1 * self.cm)
        held[where] &= blurred(inside | grown(limb[where], -0.6 * self.cm), 0.8 * self.cm) > 0.45
        return held


def _collar(figure: Figure, zones: Zones, painter: _SkinPainter) -> Array:
    neck = (
        (figure.labels == Label.SKIN) & zones.trunk & (zones.zone == Zone.TRUNK) & (zones.level < int(ARMPIT))
    )
    ratio = np.log((figure.canvas[neck] + 12.0) / (painter.tone + 12))
    neck[neck] = (ratio[:, 2] - ratio[:, 0] > 0.3) & (ratio.mean(1) > -0.7)
    return neck


def _cuffs(labels: Labels, zones: Zones, cm: float) -> Array:
    """The corners of a pale sleeve, which stand out from the arm beside the rest of it."""
    on_arms = (labels == Label.SKIN) & (zones.zone >= Zone.LEFT_ARM) & (zones.station < ELBOW)
    body = grown(zones.arms["left"] | zones.arms["right"] | zones.trunk, CUFF_CORNER[0] * cm)
    return on_arms & ~body & grown(any_of(labels, *CLOTHES), CUFF_CORNER[1] * cm)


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
        strokes += collarbone(notch, end, body.cm)
    return strokes


def _leg_strokes(body: Body, side: str) -> list[Stroke]:
    """The kneecap and the hollows round it, the muscles above, and the shin beside the calf."""
    leg, inner = body.legs[side], -SIDES[side]

    def line(*places: tuple[float, float]) -> Array:
        """Through places so far below the knee, and so far from the middle to the inner edge."""
        return curve(np.array([leg.edge(KNEE + drop, share * inner) for drop, share in places]), 8)

    return [
        (line((-3, 0), (0, 0)), 3.0, -0.03),
        (line((0, -0.6), (4.5, 0), (1, 0.6)), 1.5, -0.17),
        (line((-4, -0.5), (-6, 0), (-4.5, 0.5)), 1.3, -0.12),
        (line((-18, 0.75), (-9, 0.3), (-3, 0.6)), 2.0, -0.1),
        (line((-22, -0.6), (-12, -0.65), (-3, -0.6)), 1.6, -0.07),
        (line((8, -0.1), (20, -0.05), (33, 0)), 1.3, 0.03),
        (line((7, 0.35), (17, 0.3), (25, 0.6)), 1.8, -0.09),
    ]


def _arm(
    painter: _SkinPainter, side: str, shown: Mask, real: Mask, labels: Labels
) -> tuple[Sprite, Array | None]:
    """An arm that fades into the shoulder, and the mask of its hand if the photo shows none."""
    size, cm, arm, model = size_of(real), painter.cm, painter.body.arms[side], body_model()
    vertices, made_up = model.parts[f"{side}_arm"] > 0.3, None
    crease = np.array([arm.edge(ELBOW, -0.7 * SIDES[side]), arm.edge(ELBOW + 1, 0.1 * SIDES[side])])
    strokes, core = [(crease, 1.5, -0.08)], limb_mask(arm, 10, WRIST, size, -0.7 * cm) | shown
    if (shown & limb_mask(arm, WRIST + 1, WRIST + 12, size, 2 * cm)).sum() < SMALLEST_HAND * cm**2:
        sprite, made_up = (
            painter.part(vertices, real & shown, strokes, also=core, rounding=0.15),
            np.zeros_like(real),
        )
        sprite.within(limb_mask(arm, WRIST + 5, FINGERTIPS, size, 2.5 * cm)).cover(made_up)
    else:
        vertices &= model.weights[:, BONES.index(f"{side}_hand")] < 0.9
        sprite = painter.part(vertices, real & shown, strokes, labels, core)
    y, x = np.ogrid[sprite.box.slices]
    root = np.hypot(x - arm.centres[0, 0], y - arm.centres[0, 1], dtype=np.float32) / cm
    fade = np.maximum(ramp(root, 7, 13), limb_mask(arm, ELBOW, FINGERTIPS, size, 2 * cm)[sprite.box.slices])
    return replace(sprite, alpha=sprite.alpha * fade), made_up
