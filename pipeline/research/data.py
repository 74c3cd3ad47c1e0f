"""The real photos: a folder with `people/`, `garments/` and `portraits/`, each with an `index.csv`."""

import csv
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from pipeline.core.arrays import Array
from pipeline.errors import InputError, naming
from pipeline.photos import Photo, name_of, read_photo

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
RECORD = "rebuilt.json"
"""In a rebuilt data folder: its sources, and the models that labelled it."""


@dataclass(frozen=True, eq=False)
class PhotoRow:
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


def rows(data: Path, folder: str, split: str) -> list[PhotoRow]:
    index = data / folder / "index.csv"
    if not index.is_file():
        raise InputError(f"{index}: there is no such file. Make the data with python -m training.rebuild.")
    with index.open(newline="", encoding="utf-8-sig") as file:
        table = list(csv.DictReader(file))
    for kind, count in HELD_OUT.items():
        for row in [row for row in table if row.get("kind") == kind and row["split"] == "train"][:count]:
            row["split"] = "test"
    return [PhotoRow(data / folder, row) for row in table if row["split"] == split]


def write_index(folder: Path, table: Sequence[dict[str, str]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "index.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(table[0]) if table else ["id", "split"], lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)


def cases(data: Path, kind: str) -> list[Path]:
    """The folders of `studio/swaps` or `studio/pairs`."""
    return sorted(path for path in (data / "studio" / kind).iterdir() if path.is_dir())


def pixels(photo: Photo) -> Array:
    """Upright sRGB, or an error that names the file."""
    with naming(name_of(photo, "A picture")):
        return read_photo(photo)[0]


@contextmanager
def skipping_refusals() -> Iterator[None]:
    """A refused photo is reported, and costs only itself."""
    try:
        yield
    except InputError as error:
        print("Left out:", error, file=sys.stderr)
