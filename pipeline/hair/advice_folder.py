"""The folder that `fitting-room hair` writes: a picture for each suggestion, and `advice.json`."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.output_folder import OutputFolder
from pipeline.saved_pictures import is_as_saved

if TYPE_CHECKING:
    from pipeline.hair.advisor import Advice
    from pipeline.hair.search import Match

ADVICE = "advice.json"
EARLIER_ADVICE = "advice-earlier.json"
"""A copy of advice that was replaced with no record to show that its values were unedited."""
UNRECORDED_FIELDS = {
    "version", "face", "suggestions", "note", "shape", "vector", "segments", "colour", "id", "name", "length",
    "texture", "fringe", "worn_by", "volume", "hardness", "distance", "reason", "image",
}  # fmt: skip
"""Those of `advice.json` in a folder from before records were kept."""
LATER_FIELDS = {"shape_name", "hair", "months", "prospect", "card"}


class AdviceFolder:
    def __init__(self, path: Path, photos: Iterable[Path], card_format: str | None = None) -> None:
        """Refuses at once if `advice.json` may not be replaced."""
        self._folder, self._card_format = OutputFolder(path, photos), card_format
        self._earlier = (path / ADVICE).read_bytes() if self._folder.unrecorded(ADVICE) else b""
        if _is_plain_advice(self._earlier):
            self._folder.adopt(ADVICE)
            self._folder.check(EARLIER_ADVICE)
        self._folder.check(ADVICE)

    def check_room_for(self, matches: Iterable["Match"]) -> None:
        for name in _names(matches):
            if self._folder.unrecorded(name) and is_as_saved(self._folder.path / name):
                self._folder.adopt(name)
            self._folder.check(name)
            if self._card_format:
                self._folder.check(self._card_name(name))

    def write(self, advice: "Advice", card_of: Callable[["Match"], bytes]) -> list[Path]:
        """Returns the pictures' paths. `card_of` is called only if cards were asked for."""
        summary, names = advice.summary(), _names(advice.suggestions)
        for name, entry, found in zip(names, summary["suggestions"], advice.suggestions, strict=True):
            self._folder.save_picture(name, found.overlay.on(found.photo))  # `image` would keep each one.
            entry["image"] = name
            if self._card_format:
                entry["card"] = self._card_name(name)
                self._folder.write(entry["card"], card_of(found))
        if self._earlier not in (b"", _encoded(summary)):
            self._folder.write(EARLIER_ADVICE, self._earlier)
        self._folder.write(ADVICE, _encoded(summary))
        return [self._folder.path / name for name in names]

    def _card_name(self, picture: str) -> str:
        return f"{picture.removesuffix('.png')}-card.{self._card_format}"


def _names(matches: Iterable["Match"]) -> list[str]:
    return [f"{rank}-{match.style.id}.png" for rank, match in enumerate(matches, 1)]


def _encoded(summary: dict[str, Any]) -> bytes:
    return f"{json.dumps(summary, indent=2)}\n".encode()


def _is_plain_advice(data: bytes) -> bool:
    """Whether it has the very fields and layout that the command gives it."""
    try:
        summary = json.loads(data)
        fields = set(summary).union(summary["face"], *summary["suggestions"])
    except (ValueError, TypeError, KeyError, RecursionError):
        return False
    return fields - LATER_FIELDS == UNRECORDED_FIELDS and _encoded(summary) == data
