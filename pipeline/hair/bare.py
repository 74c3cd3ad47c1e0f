"""What each pixel would show with the hair gone: scalp, ears, neck, clothes or background."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.arrays import Array
from pipeline.fill import spread
from pipeline.geometry import polygon, ramp
from pipeline.hair.alignment import fit_to
from pipeline.hair.ears import ear_outline
from pipeline.hair.gallery import studio
from pipeline.hair.head import Head
from pipeline.hair.mesh import BROWS, CHIN, EYES, MOUTH, NOSE, NOSE_BASE, SIDES, Mesh
from pipeline.hair.shape import Outline
from pipeline.hair.shoulders import body_depth
from pipeline.masks import blurred, distance_to, grown, touching
from pipeline.perception.labels import Label, any_of

HIDDEN_EAR = 0.45
"""With less than this share of it seen, an ear is drawn."""
FAINT_HAIR = 0.3
"""The parser's chance above which a pixel is cleared."""


@dataclass(frozen=True, eq=False)
class Bare:
    """Boolean masks the size of the canvas."""

    hair: Array
    gone: Array
    """The hair, and any scalp that stands out beyond the skull that the cuts are made for."""
    head: Array
    """Face and skull."""
    ears: dict[int, Array]
    """Those that must be drawn, by side."""
    skin: Array
    """Head, ears, neck and whatever else is bare."""
    clothes: Array
    features: Array
    """Eyes, nose and mouth, which never change."""
    worn: Array
    """Glasses and jewellery."""
    below: Array
    """float32: how far each pixel is below the ears, along the head, in face widths."""

    @property
    def person(self) -> Array:
        return self.skin | self.clothes | self.worn


def make_bare(head: Head, outline: Outline) -> Bare:
    mesh, labels = head.mesh, head.labels
    below = _below(mesh, head)
    face = polygon(cv2.convexHull(mesh.points[:, :2].astype(np.float32))[:, 0], head.size)
    skull = face | _skull(head, outline)
    features = feature_mask(head)
    worn = any_of(labels, Label.GLASSES, Label.ACCESSORY) & (below > -0.5)
    hair = own_hair(head, FAINT_HAIR) & ~features & ~worn
    crown = (below < -0.3) & (labels > 0) & ~skull & ~worn
    gone = hair | touching(crown, grown(skull, 2)) & (distance_to(skull) < 5 * head.cm)
    seen = np.where(gone, np.uint8(Label.HAIR), labels)
    seen_skin, seen_clothes = seen == Label.SKIN, any_of(seen, Label.TOP, Label.NECKWEAR)
    depth = body_depth(mesh, (seen_skin | seen_clothes) & ~face, seen == Label.BACKGROUND)
    ears = _hidden_ears(head, skull, seen_skin | worn, gone)
    trunk = gone & (depth > 0) & ~skull
    dressed = trunk & _dressed(head, seen_skin & ~skull, seen_clothes, depth)
    skin = seen_skin | (skull & gone) | (trunk & ~dressed) | np.logical_or.reduce([features, *ears.values()])
    skin, clothes = _tidied(skin, seen_clothes | dressed, gone, depth, skull, head.cm)
    return Bare(hair, gone, skull, ears, skin, clothes, features, worn, below)


def feature_mask(head: Head) -> Array:
    parts = [head.mesh.mask(part, head.size) for part in (EYES, NOSE, MOUTH)]
    return grown(np.logical_or.reduce(parts), 0.3 * head.cm + 1)


def own_hair(head: Head, chance: float = 0.5) -> Array:
    """The hair that grows from this head: not a neighbour's, and not a beard."""
    mesh = head.mesh
    hair = (head.hair > chance) | (head.labels == Label.HAIR)
    chin = polygon(mesh[[SIDES[0, -4], MOUTH[-1], MOUTH[-3], SIDES[1, -4], CHIN]], head.size)
    if hair[chin].sum() > 0.3 * chin.sum():
        jaw = np.vstack([mesh[SIDES[0, 9:13]], mesh[SIDES[1, 12:8:-1]], mesh[NOSE_BASE]])
        hanging = mesh[SIDES[:, 13]] + mesh.axes[1, :2] * mesh.width
        hair &= ~polygon(np.vstack([jaw[:4], hanging, jaw[4:]]), head.size)
    scalp = polygon(
        mesh.posed(np.array([(-0.6, 0, 0), (-0.5, -1, 0), (0.5, -1, 0), (0.6, 0, 0)]))[:, :2], head.size
    )
    joined = touching(grown(hair, 0.7 * head.cm), scalp | mesh.mask(BROWS, head.size))
    near = np.abs(np.arange(head.size[0]) - mesh.centre[0]) < 0.95 * mesh.width
    return hair & (joined | (near & ~touching(hair, hair & ~near)))


def _below(mesh: Mesh, head: Head) -> Array:
    y, x = (axis.astype(np.float32) for axis in np.ogrid[: head.size[1], : head.size[0]])
    (centre_x, centre_y), (down_x, down_y) = (
        mesh.centre[:2].tolist(),
        (mesh.axes[1, :2] / mesh.width).tolist(),
    )
    return (x - centre_x) * down_x + (y - centre_y) * down_y


def _skull(head: Head, outline: Outline) -> Array:
    """The studio's, above the ears, fitted as its cuts will be."""
    model = studio()
    points, mesh = model.skull, model.wearer.mesh
    dome = points[points[:, 1] < mesh.centre[1] - 0.27 * mesh.width]
    ends = head.mesh[SIDES[:, 8]]
    hull = cv2.convexHull(np.vstack([fit_to(model.wearer, outline).forward(dome), ends]).astype(np.float32))
    return grown(polygon(hull[:, 0], head.size), -0.08 * head.cm)


def _hidden_ears(head: Head, skull: Array, seen: Array, gone: Array) -> dict[int, Array]:
    ears = {side: polygon(ear_outline(head.mesh, side), head.size) & ~skull for side in (0, 1)}
    return {
        side: ear
        for side, ear in ears.items()
        if (ear & seen).sum() < HIDDEN_EAR * (ear & (seen | gone)).sum()
        and (ear & gone).sum() > 0.4 * ear.sum()
    }


def _dressed(head: Head, skin: Array, clothes: Array, depth: Array) -> Array:
    """Each goes on from where it is seen. The neck is bare, and a neckline closes in on it at the top."""
    mesh = head.mesh
    y, x = np.ogrid[: head.size[1], : head.size[0]]
    aside, down = np.abs(x - mesh.centre[0]) / mesh.width, (y - mesh.centre[1]) / mesh.width
    neck = (depth > 0) & (aside < 0.42) & (down < 0.72) & ~clothes
    votes = cv2.merge([clothes.view(np.uint8)] * 2)
    share = spread(votes, skin | clothes | neck, 3)[..., 0]
    return blurred(share, 0.5 * head.cm) > 0.5 - 0.25 * ramp(aside, 0.4, 0.7)


def _tidied(
    skin: Array, clothes: Array, gone: Array, depth: Array, skull: Array, cm: float
) -> tuple[Array, Array]:
    """Without the slivers that the parser leaves along the hair."""
    person = skin | clothes
    smooth = blurred(person, 0.25 * cm) > 0.5
    person = np.where(grown(gone, 0.8 * cm), smooth, person)
    person = touching(person, skull | (depth > 0))
    clothes = person & (clothes | (~skin & grown(clothes, 0.5 * cm)))
    return person & ~clothes, clothes
