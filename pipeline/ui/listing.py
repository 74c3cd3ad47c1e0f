"""The examples as the page lists them, which it can before any model is loaded."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from pipeline.errors import InputError, naming
from pipeline.examples import KINDS, Example, Examples
from pipeline.photos import read_photo
from pipeline.points import Category
from pipeline.ui.previews import THUMBNAIL, preview
from pipeline.ui.tryon.words import CATEGORY_WORDS
from pipeline.ui.uploads import GONE, Item, Upload


@dataclass(frozen=True, eq=False)
class ListedExample(Item):
    path: Path
    category: Category | None

    def read(self) -> Upload:
        return Upload(self.path.name, self.path.read_bytes())


@dataclass(frozen=True)
class Listing:
    people: list[ListedExample]
    garments: list[ListedExample]
    portraits: list[ListedExample]


def list_examples(examples: Examples) -> Listing:
    people, garments, portraits = ([_entry(kind, one) for one in getattr(examples, kind)] for kind in KINDS)
    order = [None, *CATEGORY_WORDS]
    return Listing(people, sorted(garments, key=lambda entry: order.index(entry.category)), portraits)


def entry_in(entries: list[ListedExample], id: str) -> ListedExample:
    if entry := next((entry for entry in entries if entry.id == id), None):
        return entry
    raise InputError(GONE)


def favourite(entries: list[ListedExample], id: str) -> str:
    """That example or, among a host's own, the first."""
    return id if any(entry.id == id for entry in entries) else entries[0].id


def _entry(kind: str, example: Example) -> ListedExample:
    with naming(str(example.path)):
        thumbnail = preview(Image.fromarray(read_photo(example.path)[0]), THUMBNAIL)
    return ListedExample(f"{kind}/{example.name}", example.label, thumbnail, example.path, example.category)
