"""Paints the skin that the old hair covered, from the skin that it did not."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels, resize, size_of
from pipeline.core.geometry import mix, ramp
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.hair.anatomy import draw_brow, draw_ear, neck_relief
from pipeline.hair.bare import Bare
from pipeline.hair.brows import copied_brow
from pipeline.hair.head import Head
from pipeline.hair.mesh import BROWS, CHEEKS, EYES, FACE_WIDTH, LOWER_FACE, TOP
from pipeline.hair.tones import tones_of
from pipeline.paint.complexion import WARMTH, pores
from pipeline.paint.fill import spread
from pipeline.paint.overlay import to_bytes
from pipeline.paint.sprites import blend
from pipeline.perception.labels import Label
from pipeline.perception.light import LUMA

HEAD_RIM, NECK_RIM, JAW_SHADOW = 0.28, 0.2, 0.2
"""How much darker skin is where it turns away from the camera, and under the jaw."""
SHEEN, SOCKET = 0.07, 0.5
"""How much lighter the middle of the forehead is, and how much light an eye takes from round it."""
CLEAR, SHADOWED = 1.0, 2.6
"""Centimetres from the hair within which skin is repainted, and within which it is if it is too dark."""
DARKEST = 0.72
"""Beside hair, skin darker than this share of the nearer cheek is in the hair's shadow."""
HIGH_KEY = (150, 215)
"""Cheeks this bright are in flat light, in which shadows are shallow."""
CONTOUR = 0.1
"""Below the cheekbones this much more darkness is the face's own shape, and stays."""
BEARD = 0.62
"""A chin that is darker than this share of the cheeks has a beard."""
CELLS = 4
"""A centimetre. Smooth colours are worked out on these."""


def cheek_colours(head: Head) -> Array:
    """On the picture's left and right."""
    cheeks = [head.canvas[head.mesh.mask(cheek, head.size)] for cheek in CHEEKS]
    return np.array(
        [np.median(cheek if len(cheek) else np.vstack(cheeks), axis=0) for cheek in cheeks], np.float32
    )


def paint_skin(head: Head, bare: Bare, brow_colour: Array) -> tuple[Array, Array]:
    """A uint8 picture, valid on `bare.skin` and a little beyond it, and how much of it to use."""
    cm, cheeks = head.cm, cheek_colours(head)
    brows, away = head.mesh.mask(BROWS, head.size), _from_hair(head, bare, cheeks)
    marks = grown(brows, 0.2 * cm) | grown(head.mesh.mask(EYES, head.size), 0.55 * cm)
    delicate = grown(bare.worn, 0.2 * cm) | bare.features | (~bare.head & ((bare.below < 0.25) | ~bare.trunk))
    spared = np.maximum(
        blurred(delicate, 0.12 * cm), blurred(marks, 0.15 * cm) * ramp(bare.from_gone, 0.35, 1.1)
    )
    grey = cv2.cvtColor(head.canvas, cv2.COLOR_RGB2GRAY)
    lit = grey > DARKEST * np.interp(
        np.arange(head.size[0]), head.mesh[CHEEKS][..., 0].mean(1), cheeks @ LUMA
    )
    usable = grown(bare.skin & (head.labels == Label.SKIN) & ~delicate & ~marks, -0.35 * cm)
    usable &= (away > CLEAR) & (lit | (away > SHADOWED))
    picture, ear_colour = _smooth_skin(head, bare, usable, cheeks)
    ratio = blurred(grey, 0.7) / (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) + np.float32(1))
    darker = ramp(ratio + CONTOUR * ramp(bare.below, -0.1, 0.2), 1.0, 0.88)
    share = np.maximum(ramp(away, CLEAR, 0.2), darker * ramp(away, SHADOWED, CLEAR))
    share = np.maximum(share * (1 - spared), ramp(bare.from_gone, 0.3, 0.05))
    for side in bare.ears:
        ear = draw_ear(head.mesh, side, ear_colour, _warmth(cheeks), bare.head)
        ear.paste(picture)
        share[ear.box.slices] = np.maximum(share[ear.box.slices], ear.alpha)
    for side in (0, 1):
        if (share[head.mesh.mask(BROWS[side], head.size)] > 0.5).any():
            colour = _brow_colour(head, brows & (share < 0.1), np.minimum(brow_colour, 0.45 * cheeks.mean(0)))
            copy = copied_brow(head.mesh, head.canvas, picture, bare.gone | bare.worn, side)
            (copy or draw_brow(head.mesh, side, colour, head.size)).paste(picture)
    return _mottled(picture, grey, usable & bare.head, cm), share


def _from_hair(head: Head, bare: Bare, cheeks: Array) -> Array:
    """Centimetres, but more on a beard and below a sideburn, which are no shadows."""
    chin = head.canvas[head.mesh.mask(LOWER_FACE, head.size)] @ LUMA
    bearded = chin.size > 0 and np.median(chin) < BEARD * (cheeks @ LUMA).mean()
    spared = ramp(distance_to(bare.gone & (bare.below > 0.2)) / head.cm, 5, 7)
    if bearded:
        spared[grown(bare.head, head.cm)] = 1
    return bare.from_gone + 3 * ramp(bare.below, -0.22, -0.05) * spared


def _warmth(cheeks: Array) -> Array:
    """`WARMTH`, or none of it in a black-and-white photo."""
    red, _, blue = cheeks.mean(0)
    return mix(1, WARMTH, ramp(float(1 - blue / (red + 1)), 0.04, 0.2)).astype(np.float32)


def _brow_colour(head: Head, seen: Array, otherwise: Array) -> Array:
    return tones_of(head.canvas[seen])[1] if seen.sum() > head.cm**2 else otherwise


def _smooth_skin(head: Head, bare: Bare, usable: Array, cheeks: Array) -> tuple[Array, Array]:
    """Face and neck, each shaded as a round thing; and a picture of the colour for ears."""
    size = (round(head.size[0] * CELLS / head.cm), round(head.size[1] * CELLS / head.cm))
    known, skull, person = (resize(to_bytes(mask), size) > 127 for mask in (usable, bare.head, bare.person))
    picture, from_head = resize(head.canvas, size), distance_to(skull) / CELLS
    depth = 1 - 0.45 * float(ramp(float((cheeks @ LUMA).mean()), *HIGH_KEY))
    y, x = np.ogrid[: size[1], : size[0]]
    brow = head.mesh[TOP] * CELLS / head.cm
    sheen = SHEEN * np.exp(-(np.square(x - brow[0]) + 2 * np.square(y - brow[1])) / (4 * CELLS) ** 2)
    sheen -= SOCKET * blurred(resize(to_bytes(head.mesh.mask(EYES, head.size)), size), 0.8 * CELLS) / 255
    head_shade = (1 + sheen - HEAD_RIM * depth * np.exp(distance_to(~skull) / (-1.4 * CELLS))).astype(
        np.float32
    )
    neck_shade = 1 - NECK_RIM * depth * np.exp(distance_to(~person) / -CELLS)
    warmth = _warmth(cheeks)
    centre, width = head.mesh.centre[:2] * CELLS / head.cm, FACE_WIDTH * CELLS
    cheek = mix(cheeks[0], cheeks[1], ramp((x[0, :, None] - centre[0]) / width, -0.4, 0.4)).astype(np.float32)
    face = _continued(picture, known & skull, head_shade[..., None] ** warmth, cheek)
    body = _continued(picture, known & (from_head > 0.4), neck_shade[..., None] ** warmth, 0.92 * cheek)
    shadow = np.minimum(1, (1 - JAW_SHADOW * depth) * (face @ LUMA) / (body @ LUMA + 1))
    body *= mix(1, shadow, np.exp(from_head / -1.5))[..., None]
    body *= neck_relief(person, centre, width)[..., None] ** warmth
    ears = (face / head_shade[..., None] ** 0.6 + 0.95 * cheek) / 2
    body, face, ears = (resize(cv2.convertScaleAbs(part), head.size) for part in (body, face, ears))
    return blend(body, face, blurred(bare.head, 0.07 * head.cm)), ears


def _continued(picture: Pixels, known: Mask, shade: Array, usual: Array) -> Array:
    """The known skin's colour, tending to the `usual` one far from it, under the shading."""
    plain = np.full(picture.shape, usual, np.float32)
    if known.any():
        nearby = blurred(spread(picture / shade, known), 0.7 * CELLS)
        plain = blend(nearby, plain, 0.4 * ramp(distance_to(known), CELLS, 7 * CELLS))
    return plain * shade


def _mottled(picture: Pixels, grey: Array, known: Mask, cm: float) -> Array:
    """With pores and unevenness as strong as those of the face."""
    detail = (grey[known] + 4.0) / (blurred(grey, 0.2 * cm)[known] + 4) - 1
    strength = min(0.022, 1.3 * float(np.median(np.abs(detail)))) if detail.size else 0.01
    texture = pores(size_of(grey), cm) - 1
    gain = 1 + strength * texture / texture.std()
    return cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U)
