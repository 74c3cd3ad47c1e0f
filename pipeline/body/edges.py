"""Where the labels say that a body's outline should be.

From each side of each ring, a ray runs outwards to the edge of the figure. Skin puts the body right at that
edge. Clothes only bound it: the looser they may be, the less of the gap is taken to be the person.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from pipeline.body.form import Form
from pipeline.body.model import Rings, body_model
from pipeline.core.arrays import Array, Labels, Places
from pipeline.core.geometry import across, direction, length, mix, ramp, sampled
from pipeline.perception.labels import Label, any_of
from pipeline.points import SIDES

CLINGS = {
    Label.SKIN: 1.0, Label.TIGHTS: 1.0, Label.BELT: 0.8, Label.TROUSERS: 0.8, Label.TOP: 0.72,
    Label.DRESS: 0.5, Label.SKIRT: 0.4, Label.OUTERWEAR: 0.12,
}  # fmt: skip
"""The share of the gap between a body and the figure's edge that is the person, not the clothes."""
LOOSE_ON_LIMBS = (Label.SKIRT, Label.DRESS, Label.OUTERWEAR)
ON_LIMBS = {"arm": 0.6, "leg": 0.7}
"""Sleeves and legs are looser than that."""
STEPS = np.arange(-7, 16, 0.25)
"""Centimetres along a ray from the body's outline."""
THICKNESS, SKIN_ERROR, CLOTHES_ERROR, OVERLAP = 0.6, 0.2, 0.8, 2.2
"""Centimetres: of clothes; the doubt in an edge; the most that skin's edge against clothes may be off."""
HIDDEN = 0.6
"""Centimetres. Skin that ends at clothes sooner than this goes on behind them."""
ARM_RADIUS, FAR_SIDE = 4.5, 6.0
"""Centimetres. An arm that is further behind the spine does not hide the trunk's outline."""
ON_ARM, OFF_FRAME = 254, 255


class Edges(NamedTuple):
    """A row for each ray that found an edge."""

    vertices: Array
    outward: Array
    """`(N, 2)` unit vectors in the picture."""
    gaps: Array
    """Centimetres by which the body should move that way."""
    errors: Array
    clings: Array
    """1 where the gap is sure."""


def ring_extremes(rings: Rings, pixels: Places, outward: Array) -> tuple[Array, Array]:
    """Each ring's furthest place in the picture towards `(S, 2)` directions, and a vertex next to it."""
    places, rows = rings.of(pixels), np.arange(len(rings.stations))
    furthest = np.einsum("smk,sk->sm", places, outward).argmax(1)
    return places[rows, furthest], rings.edges[rows, furthest, 0]


def ring_normals(rings: Rings, pixels: Places) -> Array:
    """`(S, 2)`: across a part in the picture, to the right where it runs down."""
    centres = rings.of(pixels).mean(1)
    reach, rows = 2, np.arange(len(centres))
    return across(direction(centres[(rows + reach).clip(max=rows[-1])] - centres[(rows - reach).clip(0)]))


def find_edges(form: Form, labels: Labels) -> Edges:
    model, pixels, cm = body_model(), form.camera.project(form.points), form.camera.cm
    shifted = labels + np.uint8(1)
    bones = np.vstack([model.rings[f"{side}_arm"].of(form.points).mean(1)[2:] for side in SIDES])
    arms = cKDTree(form.camera.project(bones[bones[:, 2] < FAR_SIDE]))
    found = []
    for name, rings in model.rings.items():
        normals = ring_normals(rings, pixels)
        upward = -np.sign(normals[:, 1:].sum())
        for outward in [upward * normals] if name.endswith("shoulder") else [normals, -normals]:
            starts, vertices = ring_extremes(rings, pixels, outward)
            rays = starts[:, None] + outward[:, None] * STEPS[:, None] * cm
            seen = sampled(shifted, rays) - np.uint8(1)
            if name == "trunk":  # An arm ends the trunk, sleeved or not.
                on_arm = arms.query(rays, distance_upper_bound=ARM_RADIUS * cm)[0] < np.inf
                seen[on_arm & (seen != Label.BACKGROUND)] = ON_ARM
            inside = 0.8 * length(starts - rings.of(pixels).mean(1)) / cm
            gaps, clings, sound = _along_rays(seen, name, inside)
            if name == "trunk":
                clings = mix(clings, 0.97, _is_belly(form.rest[vertices], gaps, clings, sound))
            errors = np.where((clings == 1) | (gaps < 0), SKIN_ERROR, CLOTHES_ERROR) + 0.12 * np.abs(gaps)
            errors += np.maximum(gaps, 0) * 0.25 * (1 - clings) / np.maximum(clings, 0.05)
            clings = np.where(gaps < 0, 1, clings)
            found.append([values[sound] for values in (vertices, outward, gaps, errors, clings)])
    return Edges(*(np.concatenate(values) for values in zip(*found, strict=True)))


def _is_belly(places: Array, gaps: Array, clings: Array, sound: Array) -> Array:
    """From 0 to 1, for rays from the trunk's `places`, top to bottom.

    Loose cloth hangs straight. Where the front of an outline swells and comes in again, it lies on the body.
    """
    in_front = ramp(np.abs(places[:, 0]) / np.hypot(places[:, 0], places[:, 2]), 0.93, 0.8) * (
        places[:, 2] < 0
    )
    lower = np.minimum.accumulate(np.where(sound, gaps, np.inf)[::-1])[::-1].clip(0, STEPS[-1])
    return in_front * ramp(clings, 0.3, 0.5) * ramp(places[:, 1], 27, 33) * ramp(gaps - lower, 1, 3)


def _along_rays(seen: Array, part: str, inside: Array) -> tuple[Array, Array, Array]:
    """For `(N, STEPS)` labels, read from `inside` centimetres in: each gap, its cling, and if it is sound."""
    rows, first = np.arange(len(seen)), np.searchsorted(STEPS, -inside).clip(0, len(STEPS) - 2)
    started = np.arange(len(STEPS)) >= first[:, None]
    skin = any_of(seen, Label.SKIN, Label.TIGHTS, Label.ACCESSORY)
    bare = skin[rows, first] & (part != "trunk") & ("shoulder" not in part)
    stops = started & (
        any_of(seen, Label.BACKGROUND, ON_ARM, OFF_FRAME) | (skin != skin[rows, first][:, None])
    )
    end = stops.argmax(1)
    beyond, last = seen[rows, end], seen[rows, end - 2]
    clings = np.array([CLINGS.get(label, 0.0) for label in last.tolist()])
    if part.endswith(("arm", "leg")):
        clings *= np.where(np.isin(last, LOOSE_ON_LIMBS), 0.1, np.where(clings < 1, ON_LIMBS[part[-3:]], 1))
    elif part.endswith("shoulder"):  # Pads and puffed sleeves stand above it.
        clings *= np.where(clings < 1, 0.6, 1)
    gaps = STEPS[end] - THICKNESS * (clings < 1)
    sound = stops.any(1) & (end > first) & (beyond != OFF_FRAME) & ((clings > 0) | (gaps < 0))
    up_to_arm = (~skin[rows, first] | (beyond == ON_ARM)) & (gaps > 0) & part.endswith(("trunk", "leg"))
    sound &= (beyond == Label.BACKGROUND) | (bare & (gaps > -HIDDEN) & (gaps < OVERLAP)) | up_to_arm
    if part == "neck":
        sound &= bare & (np.abs(gaps) < OVERLAP)
    elif part.endswith(("arm", "leg")):  # So far out, it is the edge of another limb.
        sound &= gaps < 5
    return gaps, clings, sound
