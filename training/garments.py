"""The garment reader's samples. Whatever is not known of one is marked, and the losses skip it."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, size_of
from pipeline.core.geometry import Box, transformed
from pipeline.core.masks import blurred, grown
from pipeline.networks.decoder import CELLS
from pipeline.networks.reader import GRID, KINDS, SIDE
from pipeline.paint.sprites import blend
from pipeline.points import NAMES, Category, Part
from pipeline.research.data import PhotoRow
from training import augment, scenes
from training.cache import Sample
from training.losses import IGNORE
from training.scenes import SIZE, Random

MIX: tuple[Category, ...] = (*("top",) * 9, *("outerwear",) * 4, *("dress", "trousers", "skirt") * 2)


def sample(picture: Array, kind: str, mask: Array | None, turns: int = IGNORE, real: bool = True) -> Sample:
    unknown = np.full((GRID * CELLS,) * 2, IGNORE, np.uint8)
    return {
        "picture": picture,
        "mask": unknown if mask is None else _in_cells(mask.view(np.uint8)),
        "parts": unknown,
        "points": np.full((len(NAMES), 2), np.nan, np.float32),
        "kind": np.array(KINDS.index(kind)),
        "turns": np.array(turns),
        "real": np.array(real),
    }


@dataclass(frozen=True, eq=False)
class Garments:
    """Each method makes one kind of sample from its number."""

    real: list[PhotoRow]
    people: list[PhotoRow]
    seed: int

    def pattern_made(self, index: int, rng: Random) -> Sample:
        category = MIX[index % len(MIX)]
        flat = scenes.pattern_made(category, self.real, rng)
        mask = (flat.parts != Part.BACKGROUND) & (flat.parts != Part.HANGER)
        if rng.random() < 0.1:
            return self._unframed(flat.picture, mask, category, rng) | {"real": np.array(False)}
        points = np.array([flat.points.get(name, (np.nan, np.nan)) for name in NAMES], np.float32)
        known = {"parts": _in_cells(flat.parts), "points": (points + 0.5) / SIDE}
        return sample(augment.rephotographed(flat.picture, rng), category, mask, 0, real=False) | known

    def framed(self, index: int, rng: Random) -> Sample:
        """Real garments in pairs: as photographed, then mirrored and often on another background."""
        row, mirror = self.real[index // 2], index % 2 == 1
        photo, mask = row.photo(), row.mask()
        box, shared = Box.of_mask(mask), np.random.default_rng([self.seed, index // 2])
        scale = SIDE * shared.uniform(0.82, 0.94) / max(box.size)
        matrix = augment.view(box.corner + np.array(box.size) / 2, scale, shared.normal(0, 2), SIZE, mirror)
        picture = augment.seen(photo, matrix, SIZE, cv2.BORDER_REPLICATE)
        mask = augment.seen_labels(mask.view(np.uint8), matrix, SIZE, cv2.BORDER_CONSTANT).view(bool)
        if mirror and rng.random() < 0.7:
            picture = self._moved(picture, mask, rng)
        return sample(augment.rephotographed(picture, rng), row.category, mask, 0)

    def narrowed(self, index: int, rng: Random) -> Sample:
        """A real garment as a shop would show it: cut out, brighter, and slimmer, as on a dummy."""
        row = self.real[index % len(self.real)]
        box, slim = Box.of_mask(row.mask()), np.array([rng.uniform(0.72, 0.95), 1])
        matrix = augment.view(box.corner + np.array(box.size) / 2, 1, 0, SIZE, rng.random() < 0.5)
        matrix *= (slim * SIDE * rng.uniform(0.82, 0.94) / max(box.size * slim))[:, None]
        matrix[:, 2] += SIDE / 2 - transformed(box.corner + np.array(box.size) / 2, matrix)
        picture = cv2.convertScaleAbs(augment.seen(row.photo(), matrix, SIZE), alpha=rng.uniform(1, 1.3))
        mask = augment.seen_labels(row.mask().view(np.uint8), matrix, SIZE, cv2.BORDER_CONSTANT).view(bool)
        picture = blend(augment.plain_backdrop(rng, SIZE), picture, blurred(grown(mask, -1), 0.6))
        return sample(augment.rephotographed(picture, rng), row.category, mask, 0)

    def unframed(self, index: int, rng: Random) -> Sample:
        row = self.real[rng.integers(len(self.real))]
        return self._unframed(row.photo(), row.mask(), row.category, rng)

    def others(self, index: int, rng: Random) -> Sample:
        """Pictures with no flat garment: empty floors, streets, shop pages, and people."""
        row = self.people[rng.integers(len(self.people))]
        photo, nothing = row.photo(), np.zeros(SIZE, bool)
        width, height = size_of(photo)
        if index % 2:
            centre = np.array([width / 2, height * rng.uniform(0.3, 0.55)])
            matrix = augment.view(centre, SIDE / height / rng.uniform(0.5, 1.1), 0, SIZE)
            if rng.random() < 0.5:
                photo = blend(augment.plain_backdrop(rng, (width, height)), photo, row.labels() > 0)
            return sample(augment.seen(photo, matrix, SIZE, cv2.BORDER_REPLICATE), "worn", None)
        street = cv2.resize(photo[: height // 2, : width // 5], SIZE)
        page = scenes.shop_page(augment.plain_backdrop(rng, SIZE), ~nothing, rng)
        return sample([scenes.floor(self.real, rng), street, page][index // 2 % 3], "nothing", nothing)

    def _moved(self, picture: Array, mask: Array, rng: Random) -> Array:
        shop = rng.random() < 0.7
        ground = augment.plain_backdrop(rng, SIZE) if shop else scenes.floor(self.real, rng)
        return scenes.laid_on(ground, picture, blurred(grown(mask, -1), 0.6), rng, shop)

    def _unframed(self, photo: Array, mask: Array, category: str, rng: Random) -> Sample:
        """A whole photo, turned any way, or a small garment on a shop's page."""
        page, turns = rng.random() < 0.3, int(rng.integers(4))
        turns *= not page
        size = np.array(size_of(photo))
        scale = SIDE / size.max() * (rng.uniform(0.35, 0.8) if page else rng.uniform(0.65, 1))
        centre = size / 2 + rng.uniform(-0.4, 0.4, 2) * (SIDE / scale - size.max())
        matrix = augment.view(
            centre, scale, 90 * turns + rng.normal(0, 1 if page else 7), SIZE, rng.random() < 0.5
        )
        turns = turns if matrix[0, 0] * matrix[1, 1] > matrix[0, 1] * matrix[1, 0] else -turns % 4
        picture = augment.seen(photo, matrix, SIZE, cv2.BORDER_REPLICATE)
        mask = augment.seen_labels(mask.view(np.uint8), matrix, SIZE, cv2.BORDER_CONSTANT).view(bool)
        if page:
            picture = scenes.laid_on(
                augment.plain_backdrop(rng, SIZE), picture, blurred(mask, 0.5), rng, True
            )
            picture = scenes.shop_page(picture, ~grown(mask, 3), rng)
        return sample(augment.rephotographed(picture, rng), category, mask, turns)


def _in_cells(labels: Array) -> Array:
    return cv2.resize(labels, (GRID * CELLS,) * 2, interpolation=cv2.INTER_NEAREST_EXACT)
