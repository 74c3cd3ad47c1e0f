"""What each pixel would show with the hair gone: scalp, ears, neck, clothes or background."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import polygon
from pipeline.core.masks import blurred, distance_to, grown, opened, touching
from pipeline.hair.alignment import fit_to
from pipeline.hair.anatomy import ear_outline
from pipeline.hair.earrings import find_earrings
from pipeline.hair.gallery import studio
from pipeline.hair.head import Head
from pipeline.hair.hoops import Hoop, find_hoops
from pipeline.hair.mesh import EYES, LOWER_FACE, MOUTH, NOSE, SIDES, FaceMesh
from pipeline.hair.neckline import hidden_clothes
from pipeline.hair.shape import FaceOutline
from pipeline.hair.shoulders import body_depth
from pipeline.hair.strands import find_strands
from pipeline.hair.symmetry import find_mirror
from pipeline.perception.labels import Label, any_of

HIDDEN_EAR = 0.45
"""With less than this share of it seen, an ear is drawn."""
SCALP = np.array([(-0.6, -0.2, 0), (-0.5, -1, 0), (0.5, -1, 0), (0.6, -0.2, 0)])
BEARD = np.array(
    [
        (-0.52, 0.08, 0),
        (0.52, 0.08, 0),
        (0.5, 0.6, -0.2),
        (0.3, 1.9, -0.5),
        (-0.3, 1.9, -0.5),
        (-0.5, 0.6, -0.2),
    ]
)
UNDER_CHIN = np.array([(-0.06, 0.62, -0.45), (0.06, 0.62, -0.45), (0.06, 0.85, -0.45), (-0.06, 0.85, -0.45)])
"""Right, down and back from between the ears, in face widths."""
WIDER = (1.25, 1, 1)
DOUBTFUL = 0.45
"""Centimetres from the hair, within which the parser confuses skin and clothes."""
FAINT_HAIR = 0.3
"""The parser's chance above which a pixel is cleared."""


@dataclass(frozen=True, eq=False)
class Bare:
    """Boolean masks the size of the canvas."""

    gone: Array
    """The hair, and any scalp that stands out beyond the skull that the cuts are made for."""
    floating: Array
    """Stray strands on the background."""
    from_gone: Array
    """float32 centimetres."""
    head: Array
    """Face and skull."""
    ears: dict[int, Array]
    """Those that must be drawn, by side."""
    trunk: Array
    """Neck and shoulders, without a raised hand."""
    skin: Array
    """Head, ears, neck and whatever else is bare."""
    clothes: Array
    features: Array
    """Eyes, nose and mouth, which never change."""
    worn: Array
    """Glasses, jewellery and a long beard."""
    below: Array
    """float32: how far each pixel is below the ears, along the head, in face widths."""
    mirror: Array | None
    """Takes one side of the trunk to the other, if they are alike."""
    hoops: list[Hoop]

    @property
    def person(self) -> Array:
        return self.skin | self.clothes | self.worn


def make_bare(head: Head, outline: FaceOutline, bald: bool = False) -> Bare:
    mesh, labels, cm = head.mesh, head.labels, head.cm
    below = _below(mesh, head)
    face = polygon(cv2.convexHull(mesh.points[:, :2].astype(np.float32))[:, 0], head.size)
    skull, features = face | _skull(head, outline), feature_mask(head)
    if bald:
        skull = face | _own_skull(head, skull, below)
    worn = (any_of(labels, Label.GLASSES, Label.ACCESSORY) & (below > -0.5)) | find_earrings(head, face)
    hair = own_hair(head, FAINT_HAIR)
    hoops = find_hoops(head, face, hair)
    for hoop in hoops:  # What was found of it has hair mixed in.
        scraps = grown(polygon(hoop.points(mesh), head.size), 0.5 * cm) & worn & ~face
        worn, hair = worn & ~scraps, hair | scraps
    worn |= _beard(head)
    strands, floating = find_strands(head, hair, skull)
    gone = (hair | _beyond_skull(head, skull, below)) & ~features & ~worn
    beside, background = grown(gone, cm), (labels == Label.BACKGROUND) & ~gone
    skin, clothes, depth = _seen_body(head, gone, background, face, ~skull & (below > 0.3))
    mirror = find_mirror(mesh, background, skin, clothes)
    ears = _hidden_ears(head, skull, skin | worn, gone)
    trunk = beside & ~skin & ~clothes & (depth > 0) & ~skull
    if trunk.any():
        doubtful = grown(gone, DOUBTFUL * cm) & (depth > 0) & ~grown(skull, 0.3 * cm) & ~worn
        trunk, skin, clothes = trunk | doubtful, skin & ~doubtful, clothes & ~doubtful
        dressed = hidden_clothes(mesh, skin & ~skull, clothes, trunk, depth) & ~skull
        skin, gone = skin & ~dressed, gone | (dressed & ~trunk)
        beside |= grown(gone, cm)
    else:
        dressed = trunk
    skin |= (
        (skull & beside & ~clothes) | (trunk & ~dressed) | np.logical_or.reduce([features, *ears.values()])
    )
    skin, clothes = _tidied(skin, clothes | dressed, beside, skull, skull | (depth > 0), cm)
    gone |= beside & ~worn & (((skin | clothes) != (labels > 0)) | (clothes & (labels == Label.SKIN)))
    gone |= strands & ~features & ~worn
    return Bare(
        gone,
        floating,
        distance_to(gone) / cm,
        skull,
        ears,
        depth > -0.5 * cm,
        skin,
        clothes,
        features,
        worn,
        below,
        mirror,
        hoops,
    )


def _seen_body(
    head: Head, gone: Array, background: Array, face: Array, lower: Array
) -> tuple[Array, Array, Array]:
    """Skin and clothes without the scraps of hair that were taken for them, and the body's depth."""
    body = any_of(head.labels, Label.SKIN, Label.TOP, Label.NECKWEAR) & ~gone
    body &= opened(body, 0.3 * head.cm) | ~grown(gone, head.cm)
    skin, depth = body & (head.labels == Label.SKIN), body_depth(head.mesh, body & ~face, background)
    outlying = skin & lower & (depth < -0.2 * head.cm)
    return skin & (~outlying | touching(outlying, ~grown(gone, 1.5 * head.cm))), body & ~skin, depth


def _beyond_skull(head: Head, skull: Array, below: Array) -> Array:
    crown = (below < -0.3) & (head.labels > 0) & ~skull
    return touching(crown, grown(skull, 2)) & (distance_to(skull) < 4 * head.cm)


def feature_mask(head: Head) -> Array:
    """Eyes, nose and mouth with a margin, less any fringe in that margin or on the nose's bridge."""
    eyes, nose, mouth, tip = (head.mesh.mask(part, head.size) for part in (EYES, NOSE, MOUTH, NOSE[2:-1]))
    return grown(eyes | mouth | tip, 1) | (
        grown(eyes | nose | mouth, 0.22 * head.cm + 1) & (head.hair < FAINT_HAIR)
    )


def own_hair(head: Head, chance: float = 0.5) -> Array:
    """The hair that grows from this scalp: not a neighbour's, and not a beard."""
    hair = ((head.hair > chance) | (head.labels == Label.HAIR)) & ~_beard(head)
    joined = touching(grown(hair, 0.7 * head.cm), head.mesh.region(SCALP, head.size))
    near = np.abs(np.arange(head.size[0]) - head.mesh.centre[0]) < 0.95 * head.mesh.width
    return hair & (joined | (near & ~touching(hair, hair & ~near)))


def _beard(head: Head) -> Array:
    """Short beards are labelled as skin. A long one covers the chin, or hangs from it on its own."""
    mesh, hair = head.mesh, head.hair > FAINT_HAIR
    chin = mesh.mask(LOWER_FACE, head.size)
    if hair[chin].sum() > 0.3 * chin.sum():
        return hair & mesh.region(BEARD, head.size)
    solid = opened(hair, 0.4 * head.cm)
    under = touching(solid, mesh.region(UNDER_CHIN, head.size))
    hanging = under & ~touching(solid, mesh.region(SCALP, head.size) | ~mesh.region(BEARD * WIDER, head.size))
    return hair & grown(hanging, head.cm)


def _below(mesh: FaceMesh, head: Head) -> Array:
    y, x = (axis.astype(np.float32) for axis in np.ogrid[: head.size[1], : head.size[0]])
    (centre_x, centre_y), (down_x, down_y) = (
        mesh.centre[:2].tolist(),
        (mesh.axes[1, :2] / mesh.width).tolist(),
    )
    return (x - centre_x) * down_x + (y - centre_y) * down_y


def _skull(head: Head, outline: FaceOutline) -> Array:
    """The studio's, above the ears, fitted as its cuts will be."""
    model = studio()
    points, mesh = model.skull, model.wearer.mesh
    dome = points[points[:, 1] < mesh.centre[1] - 0.27 * mesh.width]
    ends = head.mesh[SIDES[:, 8]]
    hull = cv2.convexHull(np.vstack([fit_to(model.wearer, outline).forward(dome), ends]).astype(np.float32))
    return grown(polygon(hull[:, 0], head.size), -0.08 * head.cm)


def _own_skull(head: Head, usual: Array, below: Array) -> Array:
    """A bald head shows its shape. Hair at its sides still hides it there."""
    seen = touching((head.labels == Label.SKIN) & (below < -0.25), usual) & grown(usual, 3 * head.cm)
    both = seen | (usual & (head.labels > 0) & (below > -0.55))
    points = cv2.findNonZero(both.view(np.uint8))
    return usual if points is None else polygon(cv2.convexHull(points)[:, 0], head.size)


def _hidden_ears(head: Head, skull: Array, seen: Array, gone: Array) -> dict[int, Array]:
    ears = {side: polygon(ear_outline(head.mesh, side), head.size) & ~skull for side in (0, 1)}
    return {
        side: ear
        for side, ear in ears.items()
        if (ear & seen).sum() < HIDDEN_EAR * (ear & (seen | gone)).sum()
        and (ear & gone).sum() > 0.4 * ear.sum()
    }


def _tidied(
    skin: Array, clothes: Array, beside: Array, face: Array, core: Array, cm: float
) -> tuple[Array, Array]:
    """With a smooth outline near the hair, and nothing that floats."""
    person = skin | clothes
    person = touching(np.where(beside, blurred(person, 0.25 * cm) > 0.5, person), core)
    clothes = person & (clothes | (~skin & grown(clothes, 0.5 * cm)))
    rounded = blurred(clothes, 0.45 * cm) > blurred(person & ~clothes, 0.45 * cm)
    clothes = np.where(beside & ~face, person & rounded, clothes)
    return person & ~clothes, clothes
