"""The real photos: a folder with `people/`, `garments/` and `portraits/`, each with an `index.csv`."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from pipeline.arrays import Array
from pipeline.errors import InputError

CATEGORY_OF_KIND = {
    "blazer": "outerwear",
    "outerwear": "outerwear",
    "dress": "dress",
    "skirt": "skirt",
    "pants": "trousers",
    "shorts": "trousers",
}
HELD_OUT = {"skirt": 24, "dress": 17}
"""Train rows that move to the test set, which then has 30 of each."""


@dataclass(frozen=True, eq=False)
class Row:
    folder: Path
    fields: dict[str, str]

    @property
    def name(self) -> str:
        return self.fields["id"]

    @property
    def path(self) -> Path:
        return self.folder / "photos" / f"{self.name}.webp"

    @property
    def category(self) -> str:
        return CATEGORY_OF_KIND.get(self.fields["kind"], "top")

    def photo(self) -> Array:
        return np.array(Image.open(self.path).convert("RGB"))

    def labels(self) -> Array:
        return np.array(Image.open(self.folder / "labels" / f"{self.name}.png"))

    def mask(self) -> Array:
        return np.array(Image.open(self.folder / "masks" / f"{self.name}.png").convert("L")) > 0


def rows(data: Path, folder: str, split: str) -> list[Row]:
    index = data / folder / "index.csv"
    if not index.is_file():
        raise InputError(f"{index}: there is no such file. Make the data with python -m training.rebuild.")
    with index.open(newline="", encoding="utf-8-sig") as file:
        table = list(csv.DictReader(file))
    for kind, count in HELD_OUT.items():
        for row in [row for row in table if row.get("kind") == kind and row["split"] == "train"][:count]:
            row["split"] = "test"
    return [Row(data / folder, row) for row in table if row["split"] == split]
