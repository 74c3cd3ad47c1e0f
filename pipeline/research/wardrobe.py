"""Random outfits from the test garments."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pipeline.errors import InputError
from pipeline.perception.garment import Garment
from pipeline.research.data import PhotoRow, rows
from pipeline.room import FittingRoom


class Wardrobe:
    """Each garment is read once, with its true category, as by a shopper who has corrected it."""

    def __init__(self, room: FittingRoom, data: Path) -> None:
        self.room, self.rows = room, rows(data, "garments", "test")
        self._read: dict[str, Garment] = {}

    def outfit(self, categories: Sequence[str], rng: np.random.Generator) -> list[Garment]:
        return [self._one(category, rng) for category in categories]

    def row(self, category: str, rng: np.random.Generator) -> PhotoRow:
        rack = [row for row in self.rows if row.category == category]
        if not rack:
            raise InputError(f"garments/index.csv has no {category} among its test rows. Add one.")
        return rack[rng.integers(len(rack))]

    def _one(self, category: str, rng: np.random.Generator) -> Garment:
        row = self.row(category, rng)
        if row.name not in self._read:
            self._read[row.name] = self.room.garment(row.path, category)
        return self._read[row.name]
