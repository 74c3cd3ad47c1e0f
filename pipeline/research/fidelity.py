"""Five figures for the studio swaps: is it that garment, that print, that colour, a real photo, that face?

None means much alone: the product photo pasted on flat wins the first three, and the untouched
photo the last two. `docs/research.md` defines each.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from mediapipe.python.solutions.face_mesh import FaceMesh
from PIL import Image
from scipy.spatial.distance import cdist, pdist
from torch import Tensor
from torch.nn import functional as F

from pipeline.core.arrays import Array
from pipeline.core.geometry import Box
from pipeline.photos import Photo
from pipeline.research.data import pixels
from pipeline.research.features import GRID, Dino, averaged
from pipeline.research.viton import photos_in

SIZE = (768, 1024)
KEYPOINTS, CLEAR_MATCH = 1500, 0.65
"""SIFT keypoints a picture, and how near a match must be as a share of the next best."""
EDGES, BACKDROP = (12, 36), 2
"""8-bit levels: Canny's thresholds, and how near the corner's colour a pixel of the backdrop is."""
FULL_PATCH = 0.7
INNER_FACE = (33, 263, 61, 291, 17)
"""Face mesh points: the outer corners of the eyes and of the mouth, and the lower lip."""


@dataclass(frozen=True)
class SwapCase:
    """What a result is held against."""

    person: Array
    face: tuple[slice, slice] | None
    fabric: Tensor
    """A unit vector for each patch of the product photo that is fabric."""
    colours: Array
    keypoints: Array | None


class Fidelity:
    """Scores any number of runs on the cases of `studio/swaps`, reading each case once."""

    def __init__(self, studio: Path, dino: Dino) -> None:
        self.studio, self.dino = studio, dino
        self._cases: dict[str, SwapCase] = {}

    def __call__(self, results: Mapping[str, Photo]) -> dict[str, float]:
        """The figures for results, each under its case's name."""
        features, garment, prints, colour, face = [], [], [], [], []
        for name, photo in results.items():
            case, picture = self._case(name), _sized(photo)
            tokens = self.dino.tokens(picture)
            likeness, places = (case.fabric @ F.normalize(tokens[1:]).T).max(1)
            features.append(tokens[0].numpy().copy())
            garment.append(float(likeness.mean()))
            prints.append(_matches(case.keypoints, _keypoints(picture)))
            colour.append(np.median(np.linalg.norm(case.colours - _lab(picture)[places.numpy()], axis=1)))
            face += [cv2.absdiff(case.person, picture)[case.face].mean()] if case.face else []
        return {
            "cases": len(results),
            "garment": float(np.mean(garment)),
            "print": sum(prints),
            "colour": float(np.mean(colour)),
            "realism": 1000 * gaussian_mmd(np.array(features), self._real) if len(results) > 1 else np.nan,
            "face": float(np.mean(face)) if face else np.nan,
        }

    @cached_property
    def _real(self) -> Array:
        return np.array(
            [self.dino(_sized(path)).numpy() for path in photos_in(self.studio / "real").values()]
        )

    def _case(self, name: str) -> SwapCase:
        if name not in self._cases:
            folder = self.studio / "swaps" / name
            person, garment = _sized(folder / "person.jpg"), _sized(folder / "garment.jpg")
            fabric = _fabric(garment)
            patches = F.normalize(self.dino.tokens(garment)[1:][fabric])
            self._cases[name] = SwapCase(
                person, _face(person), patches, _lab(garment)[fabric], _keypoints(garment)
            )
        return self._cases[name]


def gaussian_mmd(made: Array, real: Array) -> float:
    """Unbiased squared MMD. The kernel's width is the median of the real photos' matrix of distances."""
    width = np.median(cdist(real, real, "sqeuclidean"))
    within = sum(np.exp(-pdist(side, "sqeuclidean") / width).mean() for side in (made, real))
    return float(within - 2 * np.exp(-cdist(made, real, "sqeuclidean") / width).mean())


def _sized(photo: Photo) -> Array:
    return np.array(Image.fromarray(pixels(photo)).resize(SIZE, Image.Resampling.LANCZOS))


def _fabric(garment: Array) -> Array:
    """The patches within the hull of a product photo's edges that are not backdrop. No model takes part."""
    edges = cv2.Canny(garment, *EDGES)
    hull = cv2.fillConvexPoly(np.zeros_like(edges), cv2.convexHull(cv2.findNonZero(edges)), (255,))
    hull[np.abs(garment - garment[4, 4].astype(int)).max(2) <= BACKDROP] = 0
    return averaged(hull, GRID).ravel() > 255 * FULL_PATCH


def _lab(picture: Array) -> Array:
    return cv2.cvtColor(averaged(picture, GRID) / np.float32(255), cv2.COLOR_RGB2Lab).reshape(-1, 3)


def _keypoints(picture: Array) -> Array | None:
    return cv2.SIFT.create(KEYPOINTS).detectAndCompute(picture, None)[1]  # type: ignore[call-overload]


def _matches(garment: Array | None, result: Array | None) -> int:
    """Lowe's ratio test."""
    if garment is None or result is None or len(result) < 2:
        return 0
    nearest = cv2.BFMatcher().knnMatch(garment, result, 2)
    return sum(first.distance < CLEAR_MATCH * second.distance for first, second in nearest)


def _face(person: Array) -> tuple[slice, slice] | None:
    with FaceMesh(static_image_mode=True) as mesh:
        faces = mesh.process(person).multi_face_landmarks
    if not faces:
        return None
    corners = np.clip(
        [(faces[0].landmark[index].x, faces[0].landmark[index].y) for index in INNER_FACE], 0, 1
    )
    return Box.of_points(np.floor(corners * SIZE)).slices
