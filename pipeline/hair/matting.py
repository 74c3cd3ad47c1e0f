"""Section 2.1: the alpha matte of the hair in a photo. The parser draws the trimap, in place of a person."""

import numpy as np

from pipeline.core.arrays import Array, Pixels, resize, size_of
from pipeline.core.geometry import Box, ramp, smoothed
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.errors import InputError
from pipeline.hair.bare import feature_mask, own_hair
from pipeline.hair.head import Head, bounded_size
from pipeline.hair.shape import FaceOutline
from pipeline.paint.fill import spread
from pipeline.paint.mattes import foreground, solve_alpha
from pipeline.paint.sprites import box_around

INWARDS, OUTWARDS = 0.45, 0.8
"""Centimetres each way from the parser's edge within which the matte is unknown."""
SURE, POSSIBLE = 0.85, 0.1
"""The parser's chances of hair."""
GAPS = (2.0, 3.5)
"""Centimetres inside the outline, over which the background's colour stops meaning a gap."""
DISTINCT = (1.2, 2.6)
"""The hair's distance from that colour, over its own variation, at which colour begins to count."""
WIDEST_FACE, MOST_PIXELS = 340, 600_000
LEAST_HAIR = 15
"""Square centimetres."""
MOST_CUT_OFF, TAPER = 8, 2.5
"""Centimetres: of hair along the photo's top edge, and over which hair thins out at its other edges."""
SMALLEST_FACE = 80


def make_trimap(head: Head) -> Array:
    """1 on hair, 0 off it and 0.5 where it is unknown, the size of the head's canvas."""
    features = feature_mask(head)
    hair = own_hair(head) & ~features
    sure = grown(hair, -INWARDS * head.cm) & (head.hair > SURE)
    possible = grown(hair, OUTWARDS * head.cm) | (grown(hair, 3 * head.cm) & (head.hair > POSSIBLE))
    return (sure.astype(np.float32) + (possible & ~features)) / 2


def cut_out(photo: Pixels, head: Head, outline: FaceOutline) -> tuple[Array, Box, FaceOutline]:
    """The hair as straight RGBA with nothing of the face in it, its place in the photo, and its wearer."""
    trimap = make_trimap(head)
    if (trimap == 1).sum() < LEAST_HAIR * head.cm**2:
        raise InputError("too little hair was found. Use a photo that shows the whole hairstyle clearly.")
    if own_hair(head)[0].sum() > MOST_CUT_OFF * head.cm:
        raise InputError("the top of the hair is cut off. Use a photo that shows the whole hairstyle.")
    mesh = head.mesh.moved(head.box.to_picture(head.mesh.points[:, :2], head.size))
    if mesh.width < SMALLEST_FACE:
        raise InputError(f"the face is too small to copy a style. Use one over {SMALLEST_FACE} pixels wide.")
    part = box_around(trimap > 0, head.cm)
    corners = head.box.to_picture(np.array([part.corner, part.corner + part.size]) - 0.5, head.size) + 0.5
    box = Box(*corners.round().astype(int).ravel().tolist()).within(size_of(photo))
    size = bounded_size(box, mesh.width / WIDEST_FACE, MOST_PIXELS)
    picture, known = box.cut(photo, size) / 255, (resize(trimap[part.slices], size) * 2).round() / 2
    cm = mesh.cm * size[0] / box.size[0]
    alpha, colours = solved(picture, known, cm)
    colours *= grown(alpha > 0, 4)[..., None]
    alpha *= _tapered(alpha, TAPER * cm)
    cutout = np.rint(255 * np.dstack([colours, alpha])).astype(np.uint8)
    return cutout, box, FaceOutline(mesh.moved(box.to_cut(mesh.points[:, :2], size)), outline.rise)


def solved(picture: Pixels, trimap: Array, cm: float) -> tuple[Array, Array]:
    """The hair's alpha and its own colour. All are from 0 to 1."""
    alpha = ((solve_alpha(picture, trimap) - 0.04) / 0.92).clip(0, 1)
    alpha = np.minimum(alpha, _by_colour(picture.astype(np.float32), trimap, cm))
    return alpha, foreground(picture, alpha)


def _by_colour(picture: Pixels, trimap: Array, cm: float) -> Array:
    """The most that alpha can be. The parser takes the gaps between curls for hair."""
    depth, step = distance_to(trimap == 0) / cm, max(1, round(cm / 3))
    core = (trimap == 1) & (depth > GAPS[0])
    if not core.any() or trimap.min() > 0:
        return np.ones_like(depth)
    own, behind = spread(picture, core, step), spread(picture, trimap == 0, step)
    noise = np.sqrt(spread(np.square(picture - blurred(picture, cm)).sum(2), core, step).clip(0)) + 0.04
    apart = own - behind
    contrast = np.linalg.norm(apart, axis=2) + 1e-3
    share = ramp(((picture - behind) * apart).sum(2) / contrast**2, 0.1, 0.75)
    return 1 - (1 - share) * ramp(contrast / noise, *DISTINCT) * ramp(depth, *GAPS[::-1])


def _tapered(alpha: Array, depth: float) -> Array:
    """Where hair runs out of the photo it is given uneven ends, in place of a ruled line."""
    cut = alpha > 0.5
    cut[:-1, 1:-1] = False
    ends = np.random.default_rng(0).uniform(0.3, 1.7, alpha.shape[1])
    return ramp(distance_to(cut), 0, depth * smoothed(ends, 1.0))
