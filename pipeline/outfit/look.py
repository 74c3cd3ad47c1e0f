"""A look: the styles and offsets of a whole outfit, and the small file that stores them."""

import hashlib
import json
import os
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, Field

from pipeline.core.writing import write_whole
from pipeline.errors import InputError, naming
from pipeline.outfit.shortening import Shortened
from pipeline.outfit.styles import (
    FURTHEST,
    Offset,
    Stored,
    Style,
    built_in_styles,
    checked,
    combine,
    read_stored,
)
from pipeline.photos import Photo, name_of, read_photo
from pipeline.points import CATEGORIES, POINTS_OF, Category
from pipeline.sizing.chart import LONGEST_NAME

LookSource = str | os.PathLike[str] | Mapping[str, Any]
Offsets = Mapping[str, Mapping[str, Sequence[float]]]
Name = Annotated[str, AfterValidator(lambda name: unicodedata.normalize("NFC", name))]
SizeName = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME, coerce_numbers_to_str=True)]


class Look(Stored):
    version: Literal[1, 2]
    """2 only if it has `categories` or `sizes`, so that any other look still opens in an older release."""
    styles: tuple[Name, ...] = Field(default=(), max_length=50)
    offsets: dict[Category, dict[str, Offset]] = Field(default_factory=dict)
    own_styles: dict[Name, Style] = Field(default_factory=dict)
    """Styles that the user made. They travel with the look."""
    models: dict[str, str] = Field(default_factory=dict)
    """The weights that made the picture. Other weights give a slightly different one."""
    categories: dict[str, Category] = Field(default_factory=dict, exclude_if=lambda found: not found)
    """For each garment whose category was corrected, by `photo_key`."""
    sizes: dict[Category, SizeName] = Field(default_factory=dict, exclude_if=lambda found: not found)
    """Names alone: never a chart, or anyone's measurements."""

    def with_categories(self, categories: Mapping[str, Category]) -> "Look":
        version = 2 if categories or self.sizes else 1
        return self.model_copy(update={"version": version, "categories": dict(categories)})

    def with_sizes(self, sizes: Mapping[Category, str]) -> "Look":
        return self.model_copy(update={"sizes": dict(sizes)}).with_categories(self.categories)

    def category_of(self, photo: Photo) -> Category | None:
        """What the garment in this photo was corrected to, if it was."""
        return self.categories.get(photo_key(photo)) if self.categories else None

    def style(self, entry: str) -> tuple[str | None, Style]:
        """The category, if it names one, and the style of an entry such as `top:front-tuck`."""
        known = built_in_styles() | self.own_styles
        category, _, name = entry.partition(":")
        if entry in known:
            return None, known[entry]
        if name in known and category not in CATEGORIES:
            raise InputError(f"There is no category {category!r}. Choose from {', '.join(CATEGORIES)}.")
        if name not in known:
            raise InputError(f"There is no style {name or entry!r}. Choose from {', '.join(known)}.")
        return category, known[name]

    def as_made(
        self, category: Category, styles: Sequence[Style], shortened: Mapping[str, Shortened]
    ) -> "Look":
        """With the offsets that, added to those of a garment's `styles`, give the moves really made."""
        if not shortened:
            return self
        styled, own = combine(styles, {}).offsets, dict(self.offsets.get(category, {}))
        for name, short in shortened.items():
            x, y = np.subtract(short.offset, styled.get(name, (0, 0))).clip(-FURTHEST, FURTHEST).tolist()
            own[name] = (x, y)
        return self.model_copy(update={"offsets": self.offsets | {category: own}})


def photo_key(photo: Photo) -> str:
    """A short hash of a garment's pixels, whatever its file is called."""
    with naming(name_of(photo, "The garment's photo")):
        return hashlib.sha256(np.ascontiguousarray(read_photo(photo)[0]).data).hexdigest()[:16]


def make_look(
    saved: LookSource | None,
    styles: Sequence[str],
    offsets: Offsets | None,
    sizes: Mapping[Any, str] | None = None,
) -> Look:
    """A saved look, if any, with further styles after its own and offsets and sizes in place of its own."""
    base = Look(version=1) if saved is None else read_look(saved)
    styles = [styles] if isinstance(styles, str) else styles
    given = checked(Look, {"version": 1, "styles": styles, "offsets": offsets or {}}, "The styles or offsets")
    moved = {
        name: base.offsets.get(name, {}) | given.offsets.get(name, {})
        for name in base.offsets | given.offsets
    }
    look = base.model_copy(update={"styles": base.styles + given.styles, "offsets": moved})
    if sizes:
        look = look.with_sizes(base.sizes | checked(Look, {"version": 2, "sizes": sizes}, "The sizes").sizes)
    for entry in look.styles:
        look.style(entry)
    edits = [
        *moved.items(),
        *((name, style.offsets) for style in look.own_styles.values() for name in style.fits),
    ]
    for category, points in edits:
        if unknown := [name for name in points if name not in POINTS_OF[category]]:
            raise InputError(
                f"There is no point {unknown[0]!r} on {category}. "
                f"Choose from {', '.join(POINTS_OF[category])}."
            )
    return look


def read_look(source: LookSource) -> Look:
    if isinstance(source, Mapping):
        return checked(Look, source, "The look")
    return read_stored(Look, Path(source))


def write_look(look: Mapping[str, Any], path: Path) -> None:
    write_whole(path, encode_look(look))


def encode_look(look: Mapping[str, Any]) -> bytes:
    return (json.dumps(look, indent=2) + "\n").encode()
