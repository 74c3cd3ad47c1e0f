"""A dressed, posed person as one soup of triangles, ready to be lit and photographed."""

from dataclasses import dataclass

import bpy  # noqa: F401  It brings mathutils, which the face's module imports.
import numpy as np
from scipy.spatial import ConvexHull

from pipeline.fill import spread
from pipeline.masks import grown
from pipeline.perception.labels import Label
from studio.draping.form import Form
from studio.draping.gestures import PHONE_HAND
from studio.draping.sheets import SOLID, Sewn
from studio.figures.bodies import SIDES
from studio.figures.cast import linear
from studio.figures.face import BROW_OUT, BROW_UP, complexion, eyeball
from studio.figures.grooming import scalp_density
from studio.figures.mesh import Array, Mesh, Y, averaging, blend, bump, links, normals, ramp, subdivided, unit
from studio.figures.poses import Pose

GAMMA = 2.2
BASE_LAYER, BASE_COLOUR = Label.TIGHTS, (0.12, 0.12, 0.13)
"""Painted on the chest and pelvis. A view that shows it is a failed drape."""
PHONE_SIZE = (0.07, 0.009, 0.145)
LAYER_LEAD = 0.007
"""Each layer is drawn this much nearer than the one under it, which hides small pokes."""
CREASE_WAYS = unit(np.array([(1.0, 0), (0, 1), (1, 1), (1, -1)]))
"""Directions on the pattern in which cloth may be squeezed."""
CREASE_SHARES = np.array([[1.2], [1.2], [0.7], [0.7]])
CRUMPLED = 0.004
"""Cloth that is stretched by less than this keeps some creases."""


@dataclass(frozen=True)
class Draped:
    """A garment's sheets, subdivided, and where its vertices begin in the scene."""

    sewn: Sewn
    mesh: Mesh
    first: int


@dataclass(frozen=True)
class Scene:
    """The fields of `mesh` are those of `_plain`. `texel` is a place in `atlas`, whose corner is white."""

    mesh: Mesh
    atlas: Array
    garments: list[Draped]
    pose: Pose


def stage(
    form: Form, pose: Pose, outfit: list[Sewn], points: list[Array], phone: bool, rng: np.random.Generator
) -> Scene:
    tucked = any(sewn.wearing.tucked for sewn in outfit)
    parts = [_skin(form, pose, rng), *_eyes(form, pose), *(_shoe(form, pose, side) for side in SIDES)]
    parts += [_phone(pose)] * phone
    atlas, corners = _atlas(outfit)
    garments = []
    for layer, (sewn, cloth, corner) in enumerate(zip(outfit, points, corners, strict=True)):
        lead = LAYER_LEAD * (1 + (0 if tucked and layer < 2 else layer))
        mesh = _fabric(sewn, cloth, corner, lead)
        garments.append(Draped(sewn, mesh, sum(len(part.points) for part in parts)))
        parts.append(mesh)
    return Scene(_joined(parts), atlas, garments, pose)


def _plain(mesh: Mesh, colour: Array, label: Array | int, **fields: Array | float) -> Mesh:
    """With every field that the camera needs. `colour` is linear, and is stored as sRGB in 0..1."""
    shapes = {
        "texel": (2,),
        "pattern": (2,),
        "crease": (3 * len(CREASE_WAYS),),
        "normal": (3,),
        "colour": (3,),
    }
    given = {"texel": 1.0, "pattern": 0.0, "crease": 0.0, "keep": SOLID, "lead": 0.0, "label": label}
    given |= {"colour": colour.clip(0, 1) ** (1 / GAMMA), "normal": normals(mesh)} | fields
    every = {
        name: np.broadcast_to(value, (len(mesh.points), *shapes.get(name, ())))
        for name, value in given.items()
    }
    return mesh.having(**every)


def _joined(parts: list[Mesh]) -> Mesh:
    starts, triangles = np.cumsum([0] + [len(part.points) for part in parts]), []
    for start, part in zip(starts, parts, strict=False):
        faces = part.faces[part.fields["keep"][part.faces].max(1) > 0] + start
        triangles += [faces[:, [0, corner - 1, corner]] for corner in range(2, faces.shape[1])]
    fields = {
        name: np.concatenate([part.fields[name] for part in parts], dtype=np.float32)
        for name in parts[0].fields
    }
    return Mesh(np.vstack([part.points for part in parts], dtype=np.float32), np.vstack(triangles), fields)


def _skin(form: Form, pose: Pose, rng: np.random.Generator) -> Mesh:
    body, figure = pose.body, form.figure
    rest, posed = body.skin, Mesh(pose.skin_points(), body.skin.faces)
    hair, depth = scalp_density(body, rest), form.ridge[0, 2] - rest.points[:, 2]
    colour = blend(complexion(figure, body, rest, rng), linear(figure.hair.colour), ramp(hair, 0.3, 0.7))
    out, y, up = (
        np.c_[np.abs(rest.points[:, 0]), rest.points[:, 1:]] - body.eyes[body.eyes[:, 0].argmax()]
    ).T
    brows = bump(up - np.interp(out, BROW_OUT, BROW_UP), 0.005) * ramp(np.abs(out), 0.032, 0.02) * (y < 0.02)
    colour = blend(colour, 0.5 * linear(figure.hair.colour), 0.8 * brows)
    chest = (np.abs(depth - form.armpit - 0.055) < 0.04) & (rest.points[:, 1] < -0.04)
    base = (chest | (np.abs(depth - form.crotch + 0.045) < 0.065)) & (rest.fields["arm"] < 0.05)
    colour[base] = BASE_COLOUR
    labels = np.select([base, hair > 0.5], [BASE_LAYER, Label.HAIR], Label.SKIN)
    posed = posed.moved(posed.points + normals(posed) * figure.hair.volume * hair[:, None] ** 2)
    wrists = np.array([body.joints[f"wrist.{side}"] for side in SIDES])
    hands = ramp(np.abs(rest.points[:, 0]) - wrists[:, 0].max(), 0.02, 0.05) * rest.fields["arm"]
    feet = rest.points[:, 2] - body.joints["foot.L"][2] + 0.03
    return _plain(posed, colour, labels, lead=3 * LAYER_LEAD * (hands - base), keep=feet)


def _eyes(form: Form, pose: Pose) -> list[Mesh]:
    body = pose.body
    eyes = [
        eyeball(eye, body.eye_radius, -Y, linear(form.figure.iris)) for eye in pose.carry("head", body.eyes)
    ]
    return [_plain(eye, eye.fields["colour"], Label.SKIN) for eye in eyes]


def _hull(points: Array) -> Mesh:
    hull = ConvexHull(points)
    corners = points[hull.simplices]
    facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    inward = (facing * hull.equations[:, :3]).sum(1) < 0
    used, faces = np.unique(
        np.where(inward[:, None], hull.simplices[:, ::-1], hull.simplices), return_inverse=True
    )
    return Mesh(points[used], faces.reshape(-1, 3))


def _shoe(form: Form, pose: Pose, side: str) -> Mesh:
    bone, skin = f"foot.{side}", pose.body.skin.points
    foot = skin[(SIDES[side] * skin[:, 0] > 0) & (skin[:, 2] < pose.body.joints[bone][2] + 0.005)]
    hull = _hull(pose.carry(bone, foot))
    return _plain(hull.moved(hull.points + 0.005 * normals(hull)), linear(form.figure.shoes), Label.SHOES)


def _phone(pose: Pose) -> Mesh:
    corners = (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * PHONE_SIZE
    centre = pose.joint(f"finger3-1.{PHONE_HAND}") + np.array([0.01, 0.025, 0.03])
    return _plain(_hull(centre + corners), np.full(3, 0.02), Label.ACCESSORY)


def _atlas(outfit: list[Sewn]) -> tuple[Array, list[dict[str, Array]]]:
    """Every panel's texture in one column, and what to add to a place in a photo to find it there."""
    textures = [np.full((4, 4, 3), 255, np.uint8)]
    corners: list[dict[str, Array]] = []
    for sewn in outfit:
        corners.append({})
        for name, panel in sewn.wearing.garment.panels.items():
            corners[-1][name] = np.array([0, sum(map(len, textures))]) - panel.corner
            colours, known = panel.texture[..., :3].copy(), grown(panel.texture[..., 3] > 127, 3)
            textures.append(np.where(known[..., None], colours, spread(colours, known, 4).astype(np.uint8)))
    width = max(texture.shape[1] for texture in textures)
    return np.vstack(
        [np.pad(one, ((0, 0), (0, width - one.shape[1]), (0, 0)), "edge") for one in textures]
    ), corners


def _fabric(sewn: Sewn, points: Array, corners: dict[str, Array], lead: float) -> Mesh:
    """Smoothed as one cloth, so that seams stay shut, but with each sheet's own places in the photo."""
    whole = subdivided(Mesh(points, sewn.cloth.faces))
    shifts = np.array([corners[sheet.panel] for sheet in sewn.pattern.sheets.values()])
    own = {name: sewn.loose.fields[name] for name in ("flat", "pattern", "keep", "sheet", "column")}
    own |= {"texel": own["flat"] + shifts[own["sheet"]], "crease": _creases(sewn, points)}
    own["used"] = np.ones(len(own["keep"]))
    loose = subdivided(Mesh(sewn.loose.points, sewn.loose.faces, own))
    source = np.zeros(len(loose.points), int)
    source[loose.faces] = whole.faces
    label = Label[sewn.wearing.garment.category.upper()]
    fields = {name: loose.fields[name] for name in ("texel", "pattern", "crease", "keep")}
    return _plain(
        loose.moved(whole.points[source]),
        np.ones(3),
        label,
        normal=normals(whole)[source],
        lead=lead,
        **fields,
    )


def _creases(sewn: Sewn, points: Array) -> Array:
    """For each of `CREASE_WAYS`, its direction in space, as long as the cloth is squeezed that way."""
    faces = sewn.loose.faces
    flat, draped = sewn.at_rest, points[sewn.cloth.faces]
    jacobian = np.linalg.solve(flat[:, 2:] - flat[:, :2], draped[:, 2:] - draped[:, :2])
    ways = CREASE_WAYS @ jacobian
    squeeze = (
        np.sqrt((1 + CRUMPLED - np.linalg.norm(ways, axis=2, keepdims=True)).clip(0, 0.25)) * CREASE_SHARES
    )
    squeeze *= squeeze / np.maximum(squeeze.max(1, keepdims=True), 1e-9)  # Creases seldom cross.
    mean = averaging(links(faces, np.indices(faces.shape)[0], (len(sewn.loose.points), len(faces))))
    return mean @ (unit(ways) * squeeze).reshape(len(faces), -1)
