"""The face's feature points. MediaPipe's face mesh stands in for the paper's ASM."""

import threading
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from mediapipe.python.solutions import face_detection, face_mesh

from pipeline.core.arrays import Array, Pixels, Size, shrink_to, size_of
from pipeline.core.geometry import Box, polygon

# Each pair is the picture's left, then its right. The sides run from the top of the mesh to the chin.
SIDES = np.array(
    [
        [10, 109, 67, 103, 54, 21, 162, 127, 234, 93, 132, 58, 172, 136, 150, 149, 176, 148, 152],
        [10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152],
    ]
)
OVAL = np.concatenate([SIDES[0], SIDES[1, -2:0:-1]])
EYES = np.array(
    [[33, 161, 160, 159, 158, 157, 133, 153, 145, 163], [263, 388, 387, 386, 385, 384, 362, 380, 374, 390]]
)
BROWS = np.array(
    [[107, 66, 105, 63, 70, 46, 53, 52, 65, 55], [336, 296, 334, 293, 300, 276, 283, 282, 295, 285]]
)
CHEEKS = np.array([[116, 118, 101, 205, 187, 123], [345, 347, 330, 425, 411, 352]])
NOSE = np.array([168, 188, 129, 98, 2, 327, 358, 412])
MOUTH = np.array([61, 40, 37, 267, 270, 291, 321, 314, 84, 91])
LOWER_FACE = np.array([149, 106, 18, 335, 378, 152])
"""Between the mouth and the tip of the chin."""
TOP, CHIN, NOSE_BASE, UPPER_LIP, LOWER_LIP = 10, 152, 2, 13, 14
TRAGI = SIDES[:, 8]
MIDLINE = (0, 1, 2, 4, 5, 6, *range(8, 20), 94, 151, 152, 164, 168, 175, 195, 197, 199, 200)
HALF = 248
"""The first points are the midline and one side. The rest are that side's twins, in the same order."""
FACE_WIDTH = 14.0
"""Centimetres between the `TRAGI`, where the ears join the face."""
SEARCH_SIDE, MESH_SIDE = 640, 384
MARGINS = (0.4, 0.55, 0.75)
"""Round the face, in its widths, for each fit of the mesh."""


@dataclass(frozen=True, eq=False)
class FaceMesh:
    points: Array
    """`(468, 3)`: x, y and depth, all in pixels."""

    def __getitem__(self, index: int | Array | list[int]) -> Array:
        return self.points[index, :2]

    @cached_property
    def width(self) -> float:
        return float(np.linalg.norm(np.subtract(*self.points[TRAGI])))

    @property
    def cm(self) -> float:
        return self.width / FACE_WIDTH

    @cached_property
    def centre(self) -> Array:
        """Between the ears, where the head turns."""
        return self.points[TRAGI].mean(0)

    @cached_property
    def axes(self) -> Array:
        """Rows: the head's own right, down and back, as it would be seen from the front."""
        pairs = np.hstack([SIDES, EYES, BROWS])
        right = (self.points[pairs[1]] - self.points[pairs[0]]).sum(0)
        right /= np.linalg.norm(right)
        down = self.points[CHIN] - self.points[TOP]
        down -= right * (down @ right)
        down /= np.linalg.norm(down)
        return np.array([right, down, np.cross(right, down)])

    @property
    def turn(self) -> float:
        """Degrees to either side."""
        return float(np.degrees(np.arcsin(self.axes[0, 2])))

    @property
    def nod(self) -> float:
        """Degrees down."""
        return float(np.degrees(np.arcsin(self.axes[1, 2])))

    def frontal(self, points: Array) -> Array:
        """3D points with tilt and turn undone, in face widths from the `centre`."""
        return (points - self.centre) @ self.axes.T / self.width

    def posed(self, frontal: Array) -> Array:
        """The inverse of `frontal`."""
        return frontal @ self.axes * self.width + self.centre

    @property
    def evened(self) -> Array:
        """One half of the frontal mesh, averaged with the other, as a row of numbers."""
        ahead = FaceMesh(self.frontal(self.points))
        return (ahead.points + ahead.mirrored(1).points)[:HALF].ravel() / 2

    def mask(self, outlines: Array, size: Size) -> Array:
        """The inside of one outline of point numbers, or of each of several."""
        return np.logical_or.reduce([polygon(self[outline], size) for outline in np.atleast_2d(outlines)])

    def region(self, frontal: Array, size: Size) -> Array:
        """The inside of an outline that turns with the head."""
        return polygon(self.posed(frontal)[:, :2], size)

    def moved(self, points: Array) -> "FaceMesh":
        """The same mesh, shifted and scaled to these 2D points."""
        scale = np.ptp(points[:, 1]) / np.ptp(self.points[:, 1])
        return FaceMesh(np.column_stack([points, self.points[:, 2] * scale]))

    def mirrored(self, width: int) -> "FaceMesh":
        """The mesh in the mirror image of a picture that is this wide."""
        first, second = np.setdiff1d(np.arange(HALF), MIDLINE), np.arange(HALF, len(self.points))
        points = self.points * (-1, 1, 1) + (width - 1, 0, 0)
        points[first], points[second] = points[second], points[first]
        return FaceMesh(points)


class FaceFinder:
    """Two graphs behind a lock: called from two threads at once, they mix up their photos."""

    def __init__(self) -> None:
        self._detector = face_detection.FaceDetection(min_detection_confidence=0.5, model_selection=1)
        self._mesher = face_mesh.FaceMesh(static_image_mode=True, min_detection_confidence=0.4)
        self._lock = threading.Lock()

    def boxes(self, photo: Pixels) -> list[Box]:
        """Round each face, the largest first: the mean of where it is found in the photo and in a mirror."""
        picture = shrink_to(photo, SEARCH_SIDE)
        mirrored = self._corners(cv2.flip(picture, 1))
        mirrored[..., 0] = 1 - mirrored[:, ::-1, 0]
        found = np.concatenate([self._corners(picture), mirrored])
        middles = found.mean(1)
        twins = ((middles > found[:, :1]) & (middles < found[:, 1:])).all(2)
        boxes = {Box.of_points(found[same].mean(0) * size_of(photo) - 0.5) for same in twins}
        return sorted(boxes, key=lambda box: (-box.size[0], box.top, box.left))

    def mesh(self, photo: Pixels, face: Box) -> FaceMesh | None:
        """The mesh of the face that roughly fills a box.

        One fit moves with the crop, and differs in a mirror, by enough to change the advice. This is the
        mean of several.
        """
        width = photo.shape[1]
        twin = Box(width - face.right, face.top, width - face.left, face.bottom)
        fits = []
        for margin in MARGINS:
            direct, other = self._fit(photo, face, margin), self._fit(photo[:, ::-1], twin, margin)
            fits += [mesh.points for mesh in (direct, other and other.mirrored(width)) if mesh]
        return FaceMesh(np.mean(fits, 0)) if fits else None

    def _corners(self, picture: Pixels) -> Array:
        """`(N, 2, 2)`, as shares of the picture's sides."""
        with self._lock:
            found = self._detector.process(np.ascontiguousarray(picture)).detections or []
        shares = [face.location_data.relative_bounding_box for face in found]
        return np.reshape([(box.xmin, box.ymin, box.width, box.height) for box in shares], (-1, 2, 2)).cumsum(
            1
        )

    def _fit(self, photo: Pixels, face: Box, margin: float) -> FaceMesh | None:
        around = face.grown(*[margin * max(face.size)] * 2)
        inside = around.within(size_of(photo))
        if inside.empty:
            return None
        scale = MESH_SIDE / max(around.size)
        size = (max(1, round(inside.size[0] * scale)), max(1, round(inside.size[1] * scale)))
        left, top = ((inside.corner - around.corner) * scale).astype(int)
        right, bottom = np.maximum(MESH_SIDE - np.add(size, (left, top)), 0)
        picture = cv2.copyMakeBorder(inside.cut(photo, size), top, bottom, left, right, cv2.BORDER_REPLICATE)
        with self._lock:
            found = self._mesher.process(picture).multi_face_landmarks
        if not found:
            return None
        mesh = FaceMesh(np.array([(mark.x, mark.y, mark.z) for mark in found[0].landmark]) * MESH_SIDE)
        return mesh.moved(inside.to_picture(mesh.points[:, :2] - 0.5 - (left, top), size))
