"""Takes the old hair away. The paper lays new hair over the old, which then shows round it."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels
from pipeline.core.geometry import ramp
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.hair.bare import Bare
from pipeline.hair.earrings import under_ear
from pipeline.hair.head import SOMEONE_ELSE, Head
from pipeline.hair.skin import paint_skin
from pipeline.hair.symmetry import mirrored
from pipeline.networks.generator import mend
from pipeline.paint.fill import fill_holes, spread
from pipeline.paint.overlay import over, premultiplied, to_bytes
from pipeline.paint.patches import repatched
from pipeline.paint.sprites import blend
from pipeline.perception.labels import Label
from pipeline.perception.perceiver import Perceiver

BACKGROUND, CLOTHES = (1.0, 1.8), (0.9, 1.9)
"""Centimetres from the hair within which each is all repainted, and beyond which none is."""
MENDED = 0.35
"""Centimetres: the finest change that the generator makes."""
CROWN = -0.3
"""Face widths below the ears."""
WISP = 0.04
"""The parser's chance of hair where only a few strands cross the background."""
LEAST_MIRRORED = 0.35
"""Of the hidden clothes. Less would be a patch."""
BACKGROUND_PATCH, CLOTH_PATCH = 4.2, 2.6
"""Centimetres."""
BACKGROUND_REACH, CLOTH_REACH = 0.7, 3.0
"""How many patches deep the first guess mirrors a pattern."""


@dataclass(frozen=True, eq=False)
class ClearedHead:
    """All uint8, the size of the head's canvas."""

    patch: Array
    """Premultiplied RGBA that hides the old hair."""
    headless: Array
    """The same, with background in place of the top of the skull, for hair that does not cover it."""
    person: Array
    """The matte of the bare head and the body, behind which the back of a style goes."""
    changeable: Array
    """Zero on eyes, nose, mouth and glasses."""


def clear(head: Head, bare: Bare, hair_colour: Array, perceiver: Perceiver) -> ClearedHead:
    cm, person = head.cm, bare.person
    skin, on_skin = paint_skin(head, bare, 0.6 * hair_colour)
    repaint = _repainted(head, bare, on_skin)
    known = (repaint < 0.5) & ~bare.gone
    wanted = grown(repaint > 0, 2)
    outside = known & (head.labels == Label.BACKGROUND) & ~grown(person, 0.4 * cm + 1)
    crown = grown(bare.head, 0.3 * cm) & (bare.below < CROWN)
    plate = guess = _filled(
        head.canvas,
        outside,
        (wanted & ~grown(person, -3)) | grown(crown, 2),
        BACKGROUND_PATCH * cm,
        distant=True,
    )
    if (wanted & bare.clothes).any():
        cloth = _cloth(head, bare, known, wanted)
        guess = blend(guess, cloth, blurred(bare.clothes | (bare.skin & grown(bare.clothes, 3)), 0.8))
    guess = blend(guess, skin, blurred(bare.skin, 0.8))
    guess = _mended(head, bare, guess, repaint, perceiver)
    fixed = bare.features | (head.labels == Label.GLASSES) & bare.head
    patch = premultiplied(guess, to_bytes(repaint))
    return ClearedHead(
        patch,
        over(premultiplied(plate, to_bytes(blurred(crown, 1))), patch),
        to_bytes(blurred(grown(person, -1), 0.8)),
        to_bytes(ramp(distance_to(fixed), 0, 1 + 0.3 * cm)),
    )


def _mended(head: Head, bare: Bare, guess: Array, repaint: Array, perceiver: Perceiver) -> Array:
    """With the generator's broad changes to seams and shading.

    It works coarsely, and would take the grain of a fabric, or a drawn eyebrow, ear or jaw, for a flaw.
    """
    labels = np.select([bare.worn, bare.skin, bare.clothes], [Label.ACCESSORY, Label.SKIN, Label.TOP])
    drawn = grown(np.logical_or.reduce([bare.head, *bare.ears.values()]), 0.5 * head.cm)
    placed, holes = blend(head.canvas, guess, repaint), (repaint > 0.5) & ~drawn
    mended = mend(perceiver.generator, placed, holes, labels.astype(np.uint8), head.cm)
    change = blurred(cv2.subtract(mended, placed, dtype=cv2.CV_32F), MENDED * head.cm)
    return cv2.add(guess, change, dtype=cv2.CV_8U)


def _repainted(head: Head, bare: Bare, on_skin: Array) -> Array:
    """How much of each pixel is replaced, from 0 to 1. A real edge is better than one drawn from labels."""
    cm = head.cm
    away = bare.from_gone
    wisps = bare.gone | ((head.hair > WISP) & (away < 3) & ~bare.person)
    loose = ramp(distance_to(wisps) / cm, *BACKGROUND[::-1])
    loose = np.maximum(loose, grown(bare.floating, 0.3 * cm))
    share = np.where(bare.skin, on_skin, np.where(bare.clothes, ramp(away, *CLOTHES[::-1]), loose))
    share[head.labels == SOMEONE_ELSE] = 0
    edges = (grown(bare.clothes, 1) & ~bare.clothes) | (grown(bare.skin, 1) & ~bare.skin)
    for side in {0, 1} - set(bare.ears):
        edges |= under_ear(head, side) & (head.hair < WISP)  # An earring that was not found may hang here.
    share *= np.maximum(ramp(distance_to(edges) / cm, 0.15, 0.6), ramp(away, 0.9, 0.4))
    return (
        np.maximum(blurred(share, 0.7), bare.gone)
        * ~bare.worn
        * ramp(distance_to(bare.features), 0, 1 + 0.15 * cm)
    )


def _cloth(head: Head, bare: Bare, known: Mask, wanted: Array) -> Array:
    """From the other side of the body, in this side's light, and otherwise from round about."""
    picture, cm = head.canvas, head.cm
    sure = known & grown(bare.clothes & (head.labels > Label.SKIN), -0.4 * cm)
    known = sure if sure.any() else known & bare.clothes
    if bare.mirror is not None:
        other, usable = mirrored(picture, bare.mirror), mirrored(known.view(np.uint8), bare.mirror).view(bool)
        copied = usable & wanted & ~known
        if copied.sum() > LEAST_MIRRORED * (wanted & bare.clothes & ~known).sum() and (usable & known).any():
            change = spread(cv2.subtract(picture, other, dtype=cv2.CV_32F), usable & known, round(2.5 * cm))
            relit = cv2.add(other, change.clip(-30, 30), dtype=cv2.CV_8U)
            picture, known = np.where(copied[..., None], relit, picture), known | copied
    return _filled(picture, known, wanted & grown(bare.clothes, 3), CLOTH_PATCH * cm)


def _filled(picture: Pixels, known: Mask, wanted: Array, patch: float, distant: bool = False) -> Array:
    if not known.any():
        return np.full_like(picture, 128)
    reach = patch * (BACKGROUND_REACH if distant else CLOTH_REACH)
    return repatched(fill_holes(picture, known, wanted, reach), known, wanted, patch, distant)
