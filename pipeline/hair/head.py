"""Finds the largest face in a photo, and labels the head and shoulders round it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Array, Labels, Pixels, Size, resize, size_of
from pipeline.core.geometry import Box, distance
from pipeline.errors import InputError
from pipeline.hair.mesh import CHIN, EYES, FaceFinder, FaceMesh
from pipeline.perception.figure import find_figure, in_patches
from pipeline.perception.labels import CLOTHES, Label
from pipeline.perception.perceiver import Perceiver
from pipeline.perception.refine import chances_of, likeliest

BESIDE, ABOVE, BELOW = 2.1, 1.9, 4.2
"""How far hair may reach from between the ears, in face widths."""
WIDEST_FACE, MOST_PIXELS = 200, 420_000
"""Of the canvas."""
PATCHES = 560
SMALLEST_FACE = 40
"""Pixels of width in the photo."""
MOST_TURN, MOST_NOD, MOST_TILT = 24, 35, 48
"""Degrees by the mesh, which sees about two thirds of a turn."""
CROWN = np.array([(-0.5, -0.45, -0.2), (-0.5, -1.1, -0.1), (0.5, -1.1, -0.1), (0.5, -0.45, -0.2)])
MOST_COVERED = 0.015
"""The share of the crown. The parser takes most of a dark or close-fitting cap for hair, so it is small."""
NEIGHBOUR = 0.5
"""Another face counts if it is this large beside the first."""
SOMEONE_ELSE = Label.BAG
"""Free for this use, since bags are merged with the clothes."""
NOT_UPRIGHT = (
    "the head is on its side or upside down. Turn the photo upright, or retake it with the head level."
)
CUT_OFF = "part of the face is outside the photo. Retake it with the whole head and the shoulders in view."
NO_FACE = "no face was found. Use a well-lit photo of one person looking straight at the camera."
PROFILE = "the head is turned too far. Retake the photo looking straight at the camera, held at eye level."
TOO_SMALL = f"the face is too small. Retake the photo closer, with the face over {SMALLEST_FACE} pixels wide."
COVERED = "the head is covered. Retake the photo without the hat, hood or scarf."


@dataclass(frozen=True, eq=False)
class Head:
    box: Box
    """The part of the photo that a new hairstyle may change."""
    canvas: Pixels
    """That part, made smaller if it is large. The other fields are in its pixels."""
    mesh: FaceMesh
    labels: Labels
    hair: Array
    """The parser's chance of hair, float32."""

    @property
    def size(self) -> Size:
        return size_of(self.canvas)

    @property
    def cm(self) -> float:
        return self.mesh.cm


def find_head(photo: Pixels, finder: FaceFinder, perceiver: Perceiver, face: Box | None = None) -> Head:
    faces = finder.boxes(photo)
    if face:
        faces = [face, *(other for other in faces if distance(other.corner, face.corner) > face.size[0])]
    mesh = _find_mesh(photo, faces, finder, perceiver)
    _check_pose(mesh, size_of(photo))
    reach = np.array([(-BESIDE, -ABOVE), (BESIDE, BELOW)]) * mesh.width
    box = Box.of_points(mesh.centre[:2] + reach).within(size_of(photo))
    size = bounded_size(box, mesh.width / WIDEST_FACE, MOST_PIXELS)
    canvas = box.cut(photo, size).copy()
    mesh = mesh.moved(box.to_cut(mesh.points[:, :2], size))
    head = Head(box, canvas, mesh, *_labelled(canvas, mesh, perceiver))
    for other in faces[1:]:
        if other.size[0] > NEIGHBOUR * faces[0].size[0]:
            _leave_out(head, box.to_cut(other.corner + np.divide(other.size, 2), size))
    return head


def _check_pose(mesh: FaceMesh, size: Size) -> None:
    if abs(mesh.turn) > MOST_TURN or abs(mesh.nod) > MOST_NOD:
        raise InputError(PROFILE)
    if mesh.axes[0, 0] < np.cos(np.radians(MOST_TILT)):
        raise InputError(NOT_UPRIGHT)
    if max(-mesh[EYES].min(), -mesh[CHIN].min(), *(mesh[[*EYES.flat, CHIN]].max(0) - size)) > mesh.cm:
        raise InputError(CUT_OFF)


def _leave_out(head: Head, other: Array) -> None:
    """Mark, in place, whatever of a person is nearer to another face, so that it is not cleared or copied."""
    own = head.mesh.centre[:2]
    y, x = np.ogrid[: head.size[1], : head.size[0]]
    theirs = np.hypot(x - other[0], y - other[1]) < np.hypot(x - own[0], y - own[1])
    if distance(own, other) > 0.8 * head.mesh.width:
        head.labels[theirs & (head.labels > 0)] = SOMEONE_ELSE
        head.hair[theirs] = 0


def check_uncovered(head: Head) -> None:
    crown = head.labels[head.mesh.region(CROWN, head.size)]
    covering = np.isin(crown, (Label.TOP, Label.HAT, Label.NECKWEAR)).sum()
    if covering > MOST_COVERED * np.count_nonzero(crown):
        raise InputError(COVERED)
    clothes, middle = (head.labels == Label.TOP).sum(1), max(0, int(head.mesh.centre[1]))
    if clothes[:middle].sum() > 4 * clothes[middle:].sum() + head.mesh.width**2:
        raise InputError(NOT_UPRIGHT)  # The mesh fits an upright face to one that is upside down.


def bounded_size(box: Box, excess: float, most_pixels: int) -> Size:
    """The box's size, divided by `excess` or by enough to leave `most_pixels`, and never enlarged."""
    shrink = max(1.0, excess, np.sqrt(np.prod(box.size) / most_pixels))
    return round(box.size[0] / shrink), round(box.size[1] / shrink)


def _find_mesh(photo: Pixels, faces: list[Box], finder: FaceFinder, perceiver: Perceiver) -> FaceMesh:
    for box in _places(photo, faces, perceiver):
        mesh = finder.mesh(photo, box)
        if mesh and mesh.width < SMALLEST_FACE:
            raise InputError(TOO_SMALL)
        if mesh:
            return mesh
    raise InputError(NO_FACE)


def _places(photo: Pixels, faces: list[Box], perceiver: Perceiver) -> Iterator[Box]:
    """Where the face may be, cheapest first. The detector misses the nearest and the furthest faces."""
    yield from faces[:1]
    if faces:
        raise InputError(TOO_SMALL if faces[0].size[0] < SMALLEST_FACE else PROFILE)
    width, height = size_of(photo)
    yield Box(0, 0, width, height).grown(-0.2 * width, -0.2 * height)
    try:
        figure = find_figure(photo, perceiver)
    except InputError:
        return
    nose, neck = (
        figure.box.to_picture(point, size_of(figure.canvas))
        for point in (figure.pose["nose"], figure.pose.between("shoulder"))
    )
    yield Box.of_points(nose).grown(*[0.45 * distance(nose, neck)] * 2)


def turned_one_way(picture: Pixels, mesh: FaceMesh) -> Pixels:
    """Mirrored if need be, so that a network sees a photo and its mirror image alike. It undoes itself."""
    return np.ascontiguousarray(picture[:, ::-1]) if mesh.turn < 0 else picture


def _labelled(canvas: Pixels, mesh: FaceMesh, perceiver: Perceiver) -> tuple[Array, Array]:
    """Labels, with all clothes as `TOP`, and the chance of hair."""
    logits = perceiver.parse(in_patches(turned_one_way(canvas, mesh), PATCHES))
    chances = chances_of(np.stack([turned_one_way(plane, mesh) for plane in logits]))
    clothes = [*CLOTHES, Label.TIGHTS, Label.SHOES, Label.BAG, Label.BELT]
    chances[Label.TOP] = chances[clothes].sum(0)
    chances[clothes[1:]] = 0
    present = {label: chance for label, chance in enumerate(chances) if chance.max() > 0.3}
    return likeliest(present, size_of(canvas)), resize(chances[Label.HAIR], size_of(canvas))
