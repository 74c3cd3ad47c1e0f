"""The image generator's samples: street photos, portraits and studio renders, each as guess and truth."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch

from pipeline.body.measure import measure_body
from pipeline.body.outline import Body
from pipeline.body.zones import map_zones
from pipeline.core.arrays import Array, resize, size_of
from pipeline.core.geometry import Box, ramp
from pipeline.core.masks import blurred, closed, distance_to, grown
from pipeline.networks.generator import KIND_OF_LABEL, Guess, Kind
from pipeline.networks.plots import skeleton
from pipeline.outfit.finish import REACH
from pipeline.perception.figure import Figure
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.research.data import PhotoRow
from training import degrade
from training.cache import Batch, Sample, stacked
from training.degrade import Degraded

CROP = 144
SCALES = (3.0, 6.0)
"""Pixels to a centimetre."""
FACE_WIDTH, ON_BACKDROPS = 15.0, 0.4
PLANES = {
    "picture": 3,
    "fabric": 1,
    "painted": 1,
    "layout": 3,
    "skeleton": 2,
    "truth": 3,
    "free": 1,
    "graded": 1,
}
"""`free` is where colours may change."""
STEP = 8
"""Pixels between the places from which a crop's centre is drawn."""


@dataclass(frozen=True)
class Restorations:
    garments: list[PhotoRow]

    def street(self, figure: Figure, rng: np.random.Generator) -> Sample:
        figure = degrade.on_a_backdrop(figure, rng) if rng.random() < ON_BACKDROPS else figure
        labels, body = figure.labels, measure_body(figure.pose, figure.labels)
        degraded = degrade.redressed(figure, body, map_zones(body, labels), rng)
        kept = any_of(labels, Label.TROUSERS, Label.SKIRT, Label.OUTERWEAR) & (rng.random() < 0.4)
        degraded = replace(degraded, fabric=degraded.fabric & ~kept)
        degraded = degrade.refilled(degraded, labels, degrade.blobs(kept, body.cm, rng), body.cm)
        for label in CLOTHES:
            mask = (labels == label) & ~kept
            if (shading := degrade.plain_shading(figure.canvas, mask, body.cm)) is not None:
                degraded = degrade.reshaded(degraded, labels, mask, self._fabric(mask, rng), shading, body.cm)
        return _sample(
            degraded,
            labels,
            body.cm,
            body,
            rng.uniform(SCALES[0], min(SCALES[1], max(SCALES[0], 1.1 * body.cm))),
        )

    def portrait(self, row: PhotoRow, rng: np.random.Generator) -> Sample:
        """Hair that was never there is taken off the neck, shoulders, brow and background."""
        photo, labels = row.photo(), row.labels()
        skin = labels == Label.SKIN
        if skin.mean() < 0.05:
            return {}
        scale = rng.uniform(4.5, SCALES[1])
        zoom = 1.3 * scale * FACE_WIDTH / np.percentile(skin.sum(1)[skin.any(1)], 80)
        size = (round(zoom * photo.shape[1]), round(zoom * photo.shape[0]))
        photo, labels, cm = (
            resize(photo, size),
            cv2.resize(labels, size, interpolation=cv2.INTER_NEAREST_EXACT),
            1.3 * scale,
        )
        below_brow = (np.arange(size[1])[:, None] - (labels == Label.SKIN).any(1).argmax()) / cm
        features = (
            grown(closed(labels == Label.SKIN, 2 * cm), -1.2 * cm) & (below_brow > 3.5) & (below_brow < 21)
        )
        where = (
            ~features
            & ~grown(any_of(labels, Label.HAIR, Label.GLASSES), 1)
            & (distance_to(labels > 0) < 7 * cm)
        )
        degraded = degrade.refilled(Degraded.untouched(photo), labels, degrade.blobs(where, cm, rng), cm)
        return _sample(degraded, labels, cm, None, scale)

    def studio(self, figure: Figure, albedo: Array, shading: Array, rng: np.random.Generator) -> Sample:
        labels, body = figure.labels, measure_body(figure.pose, figure.labels)
        degraded = Degraded.untouched(figure.canvas)
        for label in np.intersect1d(CLOTHES, labels):
            mask = labels == label
            true = (shading / np.median(shading[mask])).clip(0.45, 1.5)
            degraded = degrade.reshaded(degraded, labels, mask, albedo, true, body.cm)
        return _sample(degraded, labels, body.cm, body, rng.uniform(SCALES[0], 5))

    def _fabric(self, mask: Array, rng: np.random.Generator) -> Array:
        if not self.garments:
            return np.full((*mask.shape, 3), rng.integers(30, 230, 3), np.uint8)
        row = self.garments[rng.integers(len(self.garments))]
        return degrade.swatch(row.photo(), row.mask(), size_of(mask), rng.uniform(0.4, 0.9))


def _sample(degraded: Degraded, labels: Array, cm: float, body: Body | None, scale: float) -> Sample:
    box = Box(0, 0, *size_of(labels))
    size = (max(CROP, round(box.right * scale / cm)), max(CROP, round(box.bottom * scale / cm)))
    painted, fabric = degraded.painted, degraded.fabric
    kinds = np.where(fabric, np.uint8(Kind.FABRIC), cv2.LUT(labels, KIND_OF_LABEL))
    kinds = cv2.resize(cv2.medianBlur(kinds, 5), size, interpolation=cv2.INTER_NEAREST_EXACT)
    free = ramp(distance_to(painted | fabric), REACH * cm, 0.5 * REACH * cm) if body else painted
    masks = (blurred(fabric, 0.6), painted, free, grown(degraded.graded, 2))
    alpha, holes, free, graded = (resize((mask * np.float32(255)).astype(np.uint8), size) for mask in masks)
    layout = (kinds[..., None] == np.arange(Kind.OTHER)) * np.uint8(255)
    bones = skeleton(body, box, size) if body else np.zeros((*size[::-1], 2), np.uint8)
    planes = np.dstack(
        [
            resize(degraded.guess, size),
            alpha,
            holes,
            layout,
            bones,
            resize(degraded.truth, size),
            free,
            graded,
        ]
    )
    interest = ((holes > 0) * (1 + 7.0 * (kinds == Kind.SKIN)) + 0.7 * (graded > 0))[::STEP, ::STEP]
    return {"planes": planes, "interest": interest} if interest.any() else {}


def load_crops(paths: list[Path], device: torch.device) -> Batch:
    """A crop of each sample, mostly round made-up skin, mirrored and exposed at random."""
    crops = []
    for path in paths:
        sample = torch.load(path, mmap=True)
        planes, interest = sample["planes"], sample["interest"]
        centre = divmod(int(torch.multinomial(interest.flatten(), 1)), interest.shape[1])
        top, left = (
            int(np.clip(STEP * at - CROP // 2 + int(torch.randint(-24, 25, ())), 0, side - CROP))
            for at, side in zip(centre, planes.shape, strict=False)
        )
        crop = planes[top : top + CROP, left : left + CROP]
        crops.append({"planes": crop.flip(1) if torch.rand(()) < 0.5 else crop})
    batch = named_planes(stacked(crops, device)["planes"])
    exposure = torch.exp(0.03 * torch.randn(len(paths), 3, 1, 1) + 0.15 * torch.randn(len(paths), 1, 1, 1))
    return batch | {name: (batch[name] * exposure.to(device)).clamp_(max=1) for name in ("picture", "truth")}


def made_up_skin(path: Path) -> float:
    """The share of a sample that is painted skin."""
    planes = named_planes(torch.load(path, mmap=True)["planes"][None, ::STEP, ::STEP])
    return float((planes["painted"] * planes["layout"][:, [Kind.SKIN]]).mean())


def named_planes(planes: torch.Tensor) -> Batch:
    return dict(zip(PLANES, (planes.permute(0, 3, 1, 2) / 255).split(list(PLANES.values()), 1), strict=True))


def guess_of(batch: Batch) -> Guess:
    return Guess(*(batch[name] for name in Guess._fields))
