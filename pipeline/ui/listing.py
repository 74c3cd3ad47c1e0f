"""What the page offers before any model is loaded: the examples, and the values of its menus."""

from collections.abc import Iterable
from typing import Any

from PIL import Image

from pipeline.errors import naming
from pipeline.examples import KINDS, Example, Examples
from pipeline.hair import choices
from pipeline.photos import MOST_BYTES, read_photo
from pipeline.ui.previews import THUMBNAIL, preview
from pipeline.ui.tryon.words import CATEGORY_WORDS


def by_id(examples: Examples, kind: str) -> dict[str, Example]:
    return {f"{kind}/{example.name}": example for example in getattr(examples, kind)}


def hex_colour(colour: Iterable[float]) -> str:
    return "#" + bytes(map(int, colour)).hex()


def listing(examples: Examples) -> dict[str, Any]:
    return {
        "categories": list(CATEGORY_WORDS.items()),
        "hair": {
            "filters": choices.FILTERS,
            "ratios": choices.RATIOS,
            "colours": [(name, hex_colour(colour)) for name, colour in choices.COLOURS.items()],
        },
        "mostBytes": MOST_BYTES,
        **{kind: [_entry(id, example) for id, example in by_id(examples, kind).items()] for kind in KINDS},
    }


def _entry(id: str, example: Example) -> dict[str, Any]:
    with naming(str(example.path)):
        thumbnail = preview(Image.fromarray(read_photo(example.path)[0]), THUMBNAIL)
    return {"id": id, "label": example.label, "category": example.category, "thumbnail": thumbnail}
