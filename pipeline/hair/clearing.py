"""Takes the old hair away. The paper lays new hair over the old, which then shows round it."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.masks import blurred, distance_to, grown, smooth_edged
from pipeline.hair.backdrop import paint_backdrop
from pipeline.hair.bare import Bare, own_hair
from pipeline.hair.earrings import under_ear
from pipeline.hair.fabric import paint_fabric
from pipeline.hair.head import SOMEONE_ELSE, Head
from pipeline.hair.hoops import draw_hoop
from pipeline.hair.roots import own_roots
from pipeline.hair.skin import paint_skin
from pipeline.networks.generator import mend
from pipeline.paint.overlay import over, premultiplied, to_bytes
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
CONTACT = 0.16
"""How much darker skin is at the edge of made-up clothes."""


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
    hair: Array
    """The mask of the old hair."""
    outline: Array
    """That of the whole person, as they were."""
    scalp: Array
    roots: Array
    """See `roots.own_roots`."""


def clear(head: Head, bare: Bare, hair_colour: Array, perceiver: Perceiver) -> ClearedHead:
    cm, person = head.cm, bare.person
    skin, on_skin = paint_skin(head, bare, 0.6 * hair_colour)
    repaint = _repainted(head, bare, on_skin)
    known = (repaint < 0.5) & ~bare.gone
    wanted = grown(repaint > 0, 2)
    outside = known & (head.labels == Label.BACKGROUND) & ~grown(person, 0.4 * cm + 1)
    crown = grown(bare.head, 0.3 * cm) & (bare.below < CROWN)
    plate = guess = paint_backdrop(head, outside, (wanted & ~grown(person, -3)) | grown(crown, 2))
    if (wanted & bare.clothes).any():
        cloth = paint_fabric(head, bare, known, wanted)
        guess = blend(guess, cloth, smooth_edged(bare.clothes | (bare.skin & grown(bare.clothes, 3)), 1.8))
        contact = CONTACT * np.exp(distance_to(bare.clothes) / np.float32(-0.3 * cm)) * ~bare.head
        skin = blend(skin, np.zeros_like(skin), contact)
    guess = blend(guess, skin, smooth_edged(bare.skin, 1.8))
    guess = _mended(head, bare, guess, repaint, perceiver)
    solid = blurred(grown(person, -1), 0.8)
    for hoop in bare.hoops:
        drawn = draw_hoop(hoop.on_drawn_ear() if hoop.side in bare.ears else hoop, head.mesh, bare.head)
        drawn.paste(guess)
        solid[drawn.box.slices] = np.maximum(solid[drawn.box.slices], drawn.alpha)
    fixed = bare.features | (head.labels == Label.GLASSES) & bare.head
    patch = premultiplied(guess, to_bytes(repaint))
    return ClearedHead(
        patch,
        over(premultiplied(plate, to_bytes(blurred(crown, 1))), patch),
        to_bytes(solid),
        to_bytes(ramp(distance_to(fixed), 0, 1 + 0.3 * cm)),
        to_bytes(own_hair(head)),
        to_bytes(head.labels > 0),
        *own_roots(head, bare),
    )


def _mended(head: Head, bare: Bare, guess: Array, repaint: Array, perceiver: Perceiver) -> Array:
    """With the generator's broad changes to seams and shading.

    It works coarsely, and would take the grain of a fabric, or a drawn eyebrow, ear or jaw, for a flaw.
    """
    labels = np.select([bare.worn, bare.skin, bare.clothes], [Label.ACCESSORY, Label.SKIN, Label.TOP])
    drawn = grown(np.logical_or.reduce([bare.head, *bare.ears.values()]), 0.5 * head.cm)
    placed, holes = blend(head.canvas, guess, repaint), (repaint > 0.5) & ~drawn & bare.person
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
