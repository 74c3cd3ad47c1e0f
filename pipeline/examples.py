"""The people, garments and portraits that the app offers without an upload."""

import os
from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import InputError
from pipeline.folders import shipped
from pipeline.points import CATEGORIES, Category

SETTING = "FITTING_ROOM_EXAMPLES"
KINDS = ("people", "garments", "portraits")
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp")


@dataclass(frozen=True)
class Example:
    name: str
    """Its path in the folder, without the suffix."""
    path: Path
    category: Category | None = None

    @property
    def label(self) -> str:
        words = self.path.stem.replace("-", " ").replace("_", " ")
        return words[:1].upper() + words[1:]


@dataclass(frozen=True)
class Examples:
    people: list[Example]
    garments: list[Example]
    portraits: list[Example]


def find_examples(folder: Path | None = None) -> Examples:
    """From a host's folder, or the setting's. Whichever of its three subfolders it lacks is built in.

    A garment in a subfolder named after a category has that category.
    """
    folder = folder or Path(os.environ.get(SETTING) or shipped("examples")).expanduser()
    own = {kind: _photos(folder / kind) for kind in KINDS}
    if not any(own.values()):
        raise InputError(
            f"{folder}: there are no examples in it. Put photos in people/, garments/ or portraits/ there."
        )
    people, garments, portraits = (own[kind] or _photos(shipped("examples") / kind) for kind in KINDS)
    return Examples(people, garments, portraits or people)


def _photos(folder: Path) -> list[Example]:
    paths = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")
    )
    named: dict[str, Category] = {category: category for category in CATEGORIES}
    return [
        Example(
            path.relative_to(folder).with_suffix("").as_posix(), path, named.get(path.parent.name.lower())
        )
        for path in paths
    ]
