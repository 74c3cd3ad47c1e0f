"""Lays out each folder of the data. A photo whose files exist is not made again."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from PIL import Image
from scipy.io import loadmat
from tqdm import tqdm

from pipeline.core.arrays import Array, shrink_to, size_of
from pipeline.core.geometry import Box
from pipeline.core.writing import write_whole
from pipeline.errors import InputError
from pipeline.research.data import PhotoRow, pixels, write_index
from pipeline.research.viton import unpaired
from pipeline.room import FittingRoom
from training.rebuild.labelling import LABEL_OF_TAG, portrait_labels, street_labels
from training.rebuild.sources import SourceEntry, SourceList

SIDE_MARGIN = 60
"""Pixels kept on each side of the person in a train photo."""
GARMENT_SIDE = 640
PORTRAIT_SIDES = {"faker": 768, "london": 675}
REAL_SIZE = (384, 512)
QUALITY = 88
RENAMED_KINDS = {"outwear": "outerwear"}
Fields = dict[str, str]


@dataclass(frozen=True)
class Rebuild:
    """Each folder's method returns the ids that it had to leave out, with the reason."""

    sources: SourceList
    room: FittingRoom
    out: Path
    viton: Path | None = None

    def people(self, entries: Sequence[SourceEntry]) -> Fields:
        return self._folder("people", "labels", entries, self._person_fields, self._person)

    def garments(self, entries: Sequence[SourceEntry]) -> Fields:
        return self._folder("garments", "masks", entries, self._garment_fields, self._garment)

    def portraits(self, entries: Sequence[SourceEntry]) -> Fields:
        left_out = self._folder("portraits", "labels", entries, _portrait_fields, self._portrait)
        points = {
            entry.id: self._landmarks(entry)
            for entry in entries
            if entry.source == "london" and entry.id.endswith("neutral")
        }
        write_whole(self.out / "portraits" / "london_landmarks.json", json.dumps(points).encode())
        return left_out

    def studio(self, entries: Sequence[SourceEntry]) -> Fields:
        if self.viton is None:
            return {entry.id: "VITON-HD was not given with --viton" for entry in entries}
        for entry in entries:
            if entry.source != "viton-hd":
                content = self.sources.read(entry.source, entry.path)
            elif entry.id.startswith("real/"):
                content = _encoded(_resized(pixels(self.viton / entry.path), REAL_SIZE), "JPEG")
            else:
                content = _in_viton(self.viton, entry).read_bytes()
            write_whole(self.out / "studio" / f"{entry.id}.jpg", content)
        return {}

    def _folder(
        self,
        name: str,
        labels: str,
        entries: Sequence[SourceEntry],
        describe: Callable[[SourceEntry], Fields],
        label: Callable[[SourceEntry, PhotoRow, Array], tuple[Array, Array]],
    ) -> Fields:
        table, left_out = (
            [],
            {entry.id: "its place in its source is not known" for entry in entries if not entry.source},
        )
        for entry in tqdm([entry for entry in entries if entry.source], desc=name, mininterval=30):
            row = PhotoRow(self.out / name, {"id": entry.id, "split": entry.split} | describe(entry))
            label_file = row.folder / labels / f"{row.name}.png"
            if not (row.path.is_file() and label_file.is_file()):
                original = pixels(Image.open(io.BytesIO(self.sources.read(entry.source, entry.path))))
                try:
                    photo, truth = label(entry, row, original)
                except InputError as error:
                    left_out[entry.id] = f"the models refused it: {error}"
                    continue
                write_whole(label_file, _encoded(truth, "PNG"))
                write_whole(row.path, _encoded(photo, "WEBP"))
            table.append(row.fields)
        write_index(self.out / name, table)
        return left_out

    def _person_fields(self, entry: SourceEntry) -> Fields:
        drawn = self._drawn(entry)
        listed = f"annotations/image-level/{entry.id}.mat"
        numbers = _variable(self.sources.read(entry.source, listed), "tags") if drawn is None else drawn
        tags = sorted(self._tags[int(number)] for number in np.unique(numbers) if number)
        return {"labelled_by": "model" if drawn is None else "dataset", "tags": " ".join(tags)}

    def _person(self, entry: SourceEntry, row: PhotoRow, photo: Array) -> tuple[Array, Array]:
        if (drawn := self._drawn(entry)) is None:
            labels = street_labels(photo, row.fields["tags"].split(), self.room.perceiver)
        else:
            labels = np.array([LABEL_OF_TAG[tag] for tag in self._tags], np.uint8)[drawn.astype(int)]
        columns = Box.of_mask(labels > 0).grown(SIDE_MARGIN, 0).within(size_of(labels)).slices[1]
        return (photo[:, columns], labels[:, columns]) if entry.split == "train" else (photo, labels)

    def _drawn(self, entry: SourceEntry) -> Array | None:
        """The label map by the data set's authors, in their tags' numbers, if they made one."""
        content = self.sources.find(entry.source, f"annotations/pixel-level/{entry.id}.mat")
        return None if content is None else _variable(content, "groundtruth")

    @cached_property
    def _tags(self) -> list[str]:
        return list(_variable(self.sources.read("co-parsing", "label_list.mat"), "label_list"))

    def _garment_fields(self, entry: SourceEntry) -> Fields:
        kind = self._kinds[PurePosixPath(entry.path).stem]
        return {"kind": RENAMED_KINDS.get(kind, kind)}

    @cached_property
    def _kinds(self) -> Fields:
        lines = self.sources.read("clothing", "images.csv").decode().splitlines()
        return {row["image"]: row["label"].lower() for row in csv.DictReader(lines)}

    def _garment(self, entry: SourceEntry, row: PhotoRow, photo: Array) -> tuple[Array, Array]:
        small = shrink_to(photo, GARMENT_SIDE)
        return small, self.room.garment(small, row.category).mask

    def _portrait(self, entry: SourceEntry, row: PhotoRow, photo: Array) -> tuple[Array, Array]:
        square = _resized(photo, (PORTRAIT_SIDES[entry.source],) * 2)
        return square, portrait_labels(square, self.room.perceiver)

    def _landmarks(self, entry: SourceEntry) -> list[list[float]]:
        """A template file holds a count, then that many points, then lines between them."""
        template = str(PurePosixPath(entry.path).with_suffix(".tem"))
        count, *lines = self.sources.read(entry.source, template).decode().splitlines()
        width = Image.open(io.BytesIO(self.sources.read(entry.source, entry.path))).width
        return (np.loadtxt(lines[: int(count)]) * PORTRAIT_SIDES[entry.source] / width).round(1).tolist()


def _portrait_fields(entry: SourceEntry) -> Fields:
    return {"person": entry.id.removesuffix("-neutral").removesuffix("-smiling")}


def _in_viton(viton: Path, entry: SourceEntry) -> Path:
    """A swap's garment may be given as the list that pairs it with its person."""
    if entry.path != "test_pairs.txt":
        return viton / entry.path
    person = f"{entry.id.split('/')[1]}_00"
    for photo, garment in unpaired(viton, "test"):
        if photo.stem == person:
            return garment
    raise InputError(f"{viton / entry.path}: no line pairs {person} with a garment. Use VITON-HD's own list.")


def _variable(content: bytes, name: str) -> Any:
    return loadmat(io.BytesIO(content), simplify_cells=True)[name]


def _resized(photo: Array, size: tuple[int, int]) -> Array:
    return np.array(Image.fromarray(photo).resize(size, Image.Resampling.LANCZOS))


def _encoded(picture: Array, kind: str) -> bytes:
    Image.fromarray(picture).save(buffer := io.BytesIO(), kind, quality=QUALITY)
    return buffer.getvalue()
