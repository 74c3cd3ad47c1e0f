"""Paints the skin that the old hair covered, from the skin that it did not."""

import cv2
import numpy as np

from pipeline.arrays import Array
from pipeline.fill import spread
from pipeline.geometry import ramp
from pipeline.hair.bare import Bare
from pipeline.hair.ears import brow_matte, ear_shading
from pipeline.hair.head import Head
from pipeline.hair.mesh import BROWS, CHEEKS, EYES
from pipeline.masks import blurred, distance_to, grown
from pipeline.perception.labels import Label
from pipeline.perception.light import LUMA
from pipeline.sprites import blend

HEAD_RIM, NECK_RIM, JAW_SHADOW = 0.2, 0.16, 0.25
"""How much darker skin is where it turns away from the camera, and under the jaw."""
CLEAR, SHADOWED = 1.0, 2.6
"""Centimetres from the hair within which skin is repainted, and within which it is if it is too dark."""
DARKEST = 0.62
"""Beside hair, skin darker than this share of the cheeks is in the hair's shadow."""


def cheek_colour(head: Head) -> Array:
    cheeks = head.mesh.mask(CHEEKS, head.size)
    return np.median(head.canvas[cheeks], axis=0).astype(np.float32)


def paint_skin(head: Head, bare: Bare, brow_colour: Array) -> tuple[Array, Array]:
    """A uint8 picture, valid on `bare.skin` and a little beyond it, and how much of it to use."""
    cm, cheek = head.cm, cheek_colour(head)
    brows, away = head.mesh.mask(BROWS, head.size), _from_hair(head, bare)
    marks = grown(brows, 0.2 * cm) | grown(head.mesh.mask(EYES, head.size), 0.8 * cm) | bare.features
    marks |= grown(bare.worn, 0.3 * cm)
    from_head, grey = distance_to(bare.head), cv2.cvtColor(head.canvas, cv2.COLOR_RGB2GRAY)
    ears = ~bare.head & (bare.below < 0.25)
    usable = bare.skin & (head.labels == Label.SKIN) & ~grown(marks, 0.25 * cm) & ~ears & (away > CLEAR)
    usable &= ((grey > DARKEST * (cheek @ LUMA)) | (away > SHADOWED)) & grown(bare.skin, -0.25 * cm)
    head_shade = 1 - HEAD_RIM * np.exp(distance_to(~bare.head) / (-1.1 * cm))
    neck_shade = 1 - NECK_RIM * np.exp(distance_to(~bare.person) / (-1.0 * cm))
    neck_shade *= 1 - JAW_SHADOW * np.exp(from_head / (-1.5 * cm))
    face = _continued(head, usable & bare.head, head_shade, cheek)
    body = _continued(head, usable & (from_head > 0.4 * cm), neck_shade, 0.92 * cheek)
    picture = blend(body, face, blurred(bare.head, 0.1 * cm))
    darker = ramp(blurred(grey, 0.7) / (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) + 1), 1.0, 0.85)
    share = np.maximum(ramp(away, CLEAR, 0.2), darker * ramp(away, SHADOWED, CLEAR))
    delicate = blurred(marks | ears, 0.12 * cm)
    share = np.maximum(share * (1 - delicate), ramp(distance_to(bare.gone) / cm, 0.3, 0.05))
    for side, ear in bare.ears.items():
        drawn = (0.5 * face / head_shade[..., None] + 0.5 * cheek) * ear_shading(head.mesh, side, head.size)
        matte = blurred(grown(ear, 2) & ~bare.head, 0.08 * cm)
        picture, share = blend(picture, drawn.astype(np.float32), matte), np.maximum(share, matte)
    if (share[brows] > 0.5).any():
        picture = blend(picture, np.full_like(picture, brow_colour), brow_matte(head.mesh, head.size))
    return cv2.convertScaleAbs(picture * _mottle(head, usable & bare.head)[..., None]), share


def _from_hair(head: Head, bare: Bare) -> Array:
    """Centimetres. Below the ears only hanging hair counts, or a sideburn would take the beard with it."""
    hanging, any_hair = distance_to(bare.gone & (bare.below > 0.2)), distance_to(bare.gone)
    return np.minimum(hanging, any_hair + 3 * head.cm * ramp(bare.below, -0.22, -0.05)) / head.cm


def _continued(head: Head, known: Array, shade: Array, usual: Array) -> Array:
    """The known skin's colour, tending to the `usual` one far from it, under the shading."""
    plain = np.full(head.canvas.shape, usual, np.float32)
    if known.any():
        nearby = spread(head.canvas / shade[..., None], known, max(1, round(head.cm / 2.5)))
        plain = blend(nearby, plain, 0.4 * ramp(distance_to(known), head.cm, 7 * head.cm))
    return plain * shade[..., None]


def _mottle(head: Head, known: Array) -> Array:
    """Pores and unevenness, as strong as those of the face."""
    grey = cv2.cvtColor(head.canvas, cv2.COLOR_RGB2GRAY).astype(np.float32) + 4
    detail = (grey / blurred(grey, 0.2 * head.cm) - 1)[known]
    strength = min(0.035, 1.2 * float(np.median(np.abs(detail)))) if detail.size else 0.01
    noise = np.random.default_rng(0).standard_normal(grey.shape, np.float32)
    fine, coarse = blurred(noise, 0.7), blurred(noise, 0.25 * head.cm)
    return 1 + strength * (fine / fine.std() + 0.5 * coarse / coarse.std())
