"""Section 2.1: the examples T(V, alpha), and the folder that stores them."""

import json
import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, ConfigDict, Field

from pipeline.core.arrays import Array
from pipeline.errors import InputError
from pipeline.folders import shipped
from pipeline.hair.choices import Form, Fringe, Hairline, Hardness, Length, Texture, Volume, WornBy
from pipeline.hair.lengths import hairlines_for
from pipeline.hair.lie import Lie
from pipeline.hair.mesh import TOP, FaceMesh
from pipeline.hair.shape import UP_THE_FOREHEAD, FaceOutline
from pipeline.hair.style import Hairstyle, SalonNotes
from pipeline.outfit.styles import Model, Stored, checked

INDEX = "gallery.json"
LARGEST_FILE = 5_000_000
Typed = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Id = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,99}$")]
Pixel = Annotated[float, Field(ge=-1e4, le=1e4)]
Vector = Annotated[tuple[Annotated[float, Field(gt=0, le=1)], ...], Field(min_length=6, max_length=6)]
Points = Annotated[list[tuple[Pixel, Pixel, Pixel]], Field(min_length=468, max_length=468)]


class GalleryEntry(Stored):
    """What a stylist may edit."""

    model_config = ConfigDict(str_strip_whitespace=True)
    id: Id
    name: str = Field(min_length=1, max_length=100)
    length: Annotated[Length, Typed]
    texture: Annotated[Texture, Typed]
    fringe: Annotated[Fringe, Typed]
    worn_by: Annotated[WornBy, Typed]
    volume: Annotated[Volume, Typed]
    hardness: Annotated[Hardness, Typed]


class Measured(Stored):
    """`styles/<id>.json`: the face in the photo that a style was cut from."""

    version: Literal[1]
    mesh: Points
    rise: float = Field(ge=-1, le=1)


class StylePair(Stored):
    cut: Id
    vector: Vector


class Index(Stored):
    version: Literal[1]
    styles: list[GalleryEntry] = Field(default_factory=list)
    """Cut from photos. Each is its own example."""
    examples: list[StylePair] = Field(default_factory=list)
    """Faces paired with the rendered cuts in `cuts/`."""


class _Cut(GalleryEntry):
    form: Form
    hairlines: tuple[Hairline, ...]
    notes: SalonNotes
    stored_lie: Lie = Field(alias="lie")


class _StudioHead(Stored):
    model_config = ConfigDict(extra="ignore")
    mesh: Points
    hairline: tuple[float, float]
    skull: list[tuple[float, float]]


class _Cuts(Stored):
    version: Literal[1]
    head: _StudioHead
    cuts: list[_Cut]


@dataclass(frozen=True, eq=False)
class GalleryExample:
    vector: Array
    style: Hairstyle


@dataclass(frozen=True, eq=False)
class Gallery:
    styles: tuple[Hairstyle, ...]
    examples: tuple[GalleryExample, ...]
    built_in: bool
    """If so, no stylist chose its pairs."""

    def style(self, name: str) -> Hairstyle:
        """By its id, or by its name as people type it."""
        found = [style for style in self.styles if style.id == name] or [
            style for style in self.styles if _words(str(name)) in (_words(style.id), _words(style.name))
        ]
        if len(found) != 1:
            problem = (
                f"Several hairstyles are called {name!r}" if found else f"There is no hairstyle {name!r}"
            )
            raise InputError(
                f"{problem}. Choose from {', '.join(style.id for style in found or self.styles)}."
            )
        return found[0]


@dataclass(frozen=True, eq=False)
class Studio:
    """The rendered cuts, and the bare head under them."""

    wearer: FaceOutline
    skull: Array
    cuts: dict[str, Hairstyle]


def built_in_folder() -> Path:
    return shipped("examples") / "hairstyles"


def open_gallery(folder: str | os.PathLike[str] | None = None) -> Gallery:
    """Reads no pictures: each is loaded when it is first worn."""
    folder = built_in_folder() if folder is None else Path(folder).expanduser().absolute()
    index = read_index(folder)
    own = [_photographed(entry, folder) for entry in index.styles]
    cuts = studio().cuts if index.examples else {}
    if unknown := [pair.cut for pair in index.examples if pair.cut not in cuts]:
        raise InputError(f"{folder / INDEX}: there is no built-in cut {unknown[0]!r}. Remove that example.")
    examples = [GalleryExample(style.wearer.vector, style) for style in own]
    examples += [GalleryExample(np.array(pair.vector), cuts[pair.cut]) for pair in index.examples]
    if not examples:
        raise InputError(f"{folder / INDEX}: it lists no styles. Build the gallery again.")
    return Gallery(tuple(dict.fromkeys(example.style for example in examples)), tuple(examples), not own)


def read_index(folder: Path) -> Index:
    index = _read(Index, folder / INDEX)
    ids = [entry.id for entry in index.styles]
    if len(set(ids)) < len(ids):
        raise InputError(f"{folder / INDEX}: the id {max(ids, key=ids.count)!r} is listed twice. Remove one.")
    return index


def files_of(folder: Path, style_id: str) -> tuple[Path, Path]:
    """A photographed style's cut-out and measurements."""
    return folder / "styles" / f"{style_id}.png", folder / "styles" / f"{style_id}.json"


@cache
def studio() -> Studio:
    folder = built_in_folder() / "cuts"
    stored = _read(_Cuts, folder / "cuts.json")
    mesh = FaceMesh(np.array(stored.head.mesh))
    rise = (stored.head.hairline[1] - mesh[TOP][1]) / ((UP_THE_FOREHEAD @ mesh.axes)[1] * mesh.width)
    wearer = FaceOutline(mesh, float(rise))
    cuts = {
        cut.id: Hairstyle(
            **dict(cut),
            wearer=wearer,
            pictures=tuple(next(folder.glob(f"{cut.id}-{side}.*")) for side in ("front", "back")),
        )
        for cut in stored.cuts
    }
    return Studio(wearer, np.array(stored.head.skull), cuts)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def _photographed(entry: GalleryEntry, folder: Path) -> Hairstyle:
    picture, numbers = files_of(folder, entry.id)
    if not picture.is_file():
        raise InputError(
            f"{picture}: there is no such file. Restore that style's id in {INDEX}, or remove it."
        )
    measured = _read(Measured, numbers)
    wearer = FaceOutline(FaceMesh(np.array(measured.mesh)), measured.rise)
    return Hairstyle(
        **entry.model_dump(), wearer=wearer, pictures=(picture,), hairlines=hairlines_for(entry.length)
    )


def _read(model: type[Model], path: Path) -> Model:
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path}: it is over {LARGEST_FILE // 10**6} MB. Split the gallery.")
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Name a folder made by `fitting-room gallery`.") from None
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}: it is not JSON ({error}). Correct it, and save it as UTF-8.") from None
    except ValueError:  # Python reads no integer of thousands of digits.
        raise InputError(f"{path}: a number in it is too long. Correct it.") from None
    if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] > 1:
        raise InputError(f"{path}: its version is that of a later release. Update Fitting Room.")
    return checked(model, data, str(path))
