"""The image generator's samples: street photos, portraits and flat garments, each as guess and truth."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch

from pipeline.body.measure import measure_body
from pipeline.body.outline import Body
from pipeline.body.posture import find_scale
from pipeline.body.zones import map_zones
from pipeline.core.arrays import Array, resize, size_of
from pipeline.core.geometry import Box
from pipeline.core.masks import blurred, closed, distance_to, grown
from pipeline.networks.generator import KIND_OF_LABEL, Guess, Kind, shading_plane
from pipeline.paint.flesh import surface_map
from pipeline.perception.figure import Figure
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.research.data import PhotoRow
from training import degrade
from training.augment import plain_backdrop
from training.cache import Batch, Sample, stacked
from training.degrade import Degraded

CROP = 112
SCALES = (3.0, 5.5)
"""Pixels to a centimetre."""
FACE_WIDTH, GARMENT_SIZE = 15.0, 58.0
"""Centimetres. The second is the side of a square with a flat garment's area."""
ON_BACKDROPS, LEAST_SKIN = 0.4, 600
"""The share of the street photos that are moved to one, and the square centimetres that they must show."""
PLANES = {
    "picture": 3,
    "fabric": 1,
    "painted": 1,
    "layout": 3,
    "body": 4,
    "shading": 1,
    "truth": 3,
    "skin": 1,
    "graded": 1,
}
"""A `Guess`; then the truth, the matte of made-up skin, and the fabric whose true shading is known."""
STEP = 8
"""Pixels between the places from which a crop's centre is drawn."""


@dataclass(frozen=True)
class Restorations:
    garments: list[PhotoRow]

    def street(self, figure: Figure, rng: np.random.Generator) -> Sample:
        if (figure.labels == Label.SKIN).sum() < LEAST_SKIN * find_scale(
            figure.pose, len(figure.labels)
        ) ** 2:
            return {}
        figure = degrade.on_a_backdrop(figure, rng) if rng.random() < ON_BACKDROPS else figure
        labels, body = figure.labels, measure_body(figure.pose, figure.labels)
        degraded = degrade.redressed(figure, body, map_zones(body, labels), rng)
        kept = any_of(labels, Label.TROUSERS, Label.SKIRT, Label.OUTERWEAR) & (rng.random() < 0.4)
        degraded = replace(degraded, fabric=degraded.fabric & ~kept)
        degraded = degrade.refilled(degraded, labels, degrade.blobs(kept, body.cm, rng), body.cm)
        for label in CLOTHES:
            mask = (labels == label) & ~kept
            if (folds := degrade.plain_shading(figure.canvas, mask, body.cm)) is not None:
                degraded = degrade.reshaded(degraded, mask, self._fabric(mask, rng), folds, body.cm, rng)
        finest = np.clip(1.2 * body.cm, *SCALES)
        return _sample(degraded, labels, body.cm, body, rng.uniform(SCALES[0], finest))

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

    def flat(self, row: PhotoRow, rng: np.random.Generator) -> Sample:
        """A plain garment shows real creases more finely than a street photo does."""
        photo, mask, scale = row.photo(), row.mask(), rng.uniform(*SCALES)
        zoom = scale * GARMENT_SIZE / np.sqrt(mask.sum())
        size = (round(zoom * photo.shape[1]), round(zoom * photo.shape[0]))
        photo, mask = resize(photo, size), resize(mask * np.uint8(255), size) > 127
        if (folds := degrade.plain_shading(photo, mask, scale)) is None:
            return {}
        plain = Degraded.untouched(plain_backdrop(rng, size))
        degraded = degrade.reshaded(plain, mask, self._fabric(mask, rng), folds, scale, rng)
        return _sample(degraded, mask * np.uint8(Label.TOP), scale, None, scale)

    def _fabric(self, mask: Array, rng: np.random.Generator) -> Array:
        if not self.garments:
            return np.full((*mask.shape, 3), rng.integers(30, 230, 3), np.uint8)
        row = self.garments[rng.integers(len(self.garments))]
        return degrade.swatch(row.photo(), row.mask(), size_of(mask), rng.uniform(0.4, 0.9))


def _sample(degraded: Degraded, labels: Array, cm: float, body: Body | None, scale: float) -> Sample:
    box = Box(0, 0, *size_of(labels))
    size = (max(CROP, round(box.right * scale / cm)), max(CROP, round(box.bottom * scale / cm)))
    kinds, fabric = cv2.LUT(labels, KIND_OF_LABEL), blurred(degraded.fabric, 0.6)
    layout = [(kinds == kind) * (1 - fabric) for kind in range(Kind.OTHER)]
    shading = shading_plane(torch.from_numpy(degraded.shading)).numpy()
    skin = degraded.painted * blurred(kinds == Kind.SKIN, 0.6)
    surface = surface_map(body.form, size_of(labels)) if body else np.zeros((*labels.shape, 4), np.uint8)
    parts = (
        degraded.guess,
        *map(_bytes, (fabric, degraded.painted, np.dstack(layout))),
        surface,
        _bytes(shading),
        degraded.truth,
        *map(_bytes, (skin, fabric * grown(degraded.graded, 2))),
    )
    planes = np.dstack([resize(part, size) for part in parts])
    interest = resize(0.5 * degraded.painted + 8 * skin + 0.3 * degraded.graded.astype(np.float32), size)[
        ::STEP, ::STEP
    ].clip(0)
    return {"planes": planes, "interest": interest} if interest.any() else {}


def _bytes(share: Array) -> Array:
    return (255 * share + 0.5).astype(np.uint8)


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


def named_planes(planes: torch.Tensor) -> Batch:
    return dict(zip(PLANES, (planes.permute(0, 3, 1, 2) / 255).split(list(PLANES.values()), 1), strict=True))


def guess_of(batch: Batch) -> Guess:
    return Guess(*(batch[name] for name in Guess._fields))
