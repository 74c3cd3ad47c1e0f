"""Takes the old hair away. The paper lays new hair over the old, which then shows round it."""

from dataclasses import dataclass

import numpy as np

from pipeline.arrays import Array
from pipeline.fill import fill_holes
from pipeline.geometry import ramp
from pipeline.hair.bare import Bare
from pipeline.hair.head import Head
from pipeline.hair.mesh import BROWS
from pipeline.hair.overlay import premultiplied, to_bytes
from pipeline.hair.skin import cheek_colour, paint_skin
from pipeline.masks import blurred, distance_to, grown
from pipeline.perception.labels import Label
from pipeline.perception.sight import Sight
from pipeline.sprites import blend

BACKGROUND, CLOTHES, SKIN = (1.0, 1.7), (0.6, 1.3), (0.2, 1.0)
"""Centimetres from the hair within which each is all repainted, and beyond which none is."""
WISP = 0.04
"""The parser's chance of hair where only a few strands cross the background."""
REACH = 9
"""Centimetres that a pattern is carried into a hole."""


@dataclass(frozen=True, eq=False)
class Cleared:
    """All uint8, the size of the head's canvas."""

    patch: Array
    """Premultiplied RGBA that hides the old hair."""
    person: Array
    """The matte of the bare head and the body, behind which the back of a style goes."""
    changeable: Array
    """Zero on eyes, nose, mouth and glasses."""


def clear(head: Head, bare: Bare, hair_colour: Array, sight: Sight) -> Cleared:
    cm, person = head.cm, bare.person
    repaint = _repainted(head, bare)
    known = (repaint < 0.5) & ~bare.gone
    wanted = grown(repaint > 0, 2)
    outside = known & (head.labels == Label.BACKGROUND) & ~grown(person, 0.3 * cm + 1)
    guess = _filled(head, outside, wanted & ~grown(person, -3))
    if (wanted & bare.clothes).any():
        cloth = _filled(head, known & grown(bare.clothes, -0.3 * cm), wanted & grown(bare.clothes, 3))
        guess = blend(guess, cloth, blurred(bare.clothes | (bare.skin & grown(bare.clothes, 3)), 0.8))
    brow_colour = np.minimum(0.6 * hair_colour, 0.45 * cheek_colour(head))
    skin = paint_skin(head, bare, known & bare.skin, brow_colour)
    guess = blend(guess, skin, blurred(bare.skin, 0.8))
    fixed = bare.features | (head.labels == Label.GLASSES) & bare.head
    return Cleared(
        premultiplied(guess, to_bytes(repaint)),
        to_bytes(blurred(grown(person, -1), 0.8)),
        to_bytes(ramp(distance_to(fixed), 1, 1 + 0.25 * cm)),
    )


def _repainted(head: Head, bare: Bare) -> Array:
    """How much of each pixel is replaced, from 0 to 1."""
    cm = head.cm
    away = distance_to(bare.gone) / cm
    wisps = bare.gone | ((head.hair > WISP) & (away < 3) & ~bare.skin)
    loose = distance_to(wisps) / cm
    share = np.where(bare.clothes, ramp(loose, *CLOTHES[::-1]), ramp(loose, *BACKGROUND[::-1]))
    brows = grown(head.mesh.mask(BROWS, head.size), 0.3 * cm)
    delicate = brows | (~bare.head & (bare.below < 0.25)) | bare.worn
    on_skin = np.where(delicate, ramp(away, 0.3, 0.05), ramp(away, *SKIN[::-1]))
    share = blurred(np.where(bare.skin | bare.worn, on_skin, share), 0.7)
    return np.maximum(share, bare.gone) * ~bare.worn * ramp(distance_to(bare.features), 1, 3)


def _filled(head: Head, known: Array, wanted: Array) -> Array:
    if not known.any():
        return np.full_like(head.canvas, 128)
    return fill_holes(head.canvas, known, wanted, REACH * head.cm)
