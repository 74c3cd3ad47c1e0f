"""Tells apart uploads of one name, which keep only the last of their folders, or none."""

from collections import defaultdict
from itertools import takewhile
from pathlib import Path

from pipeline.catalogue.text import folded


class Claims:
    """The paths that ask for each upload. It goes to the one that is most like it, and to none in a tie."""

    def __init__(self, uploads: dict[str, list[Path]]) -> None:
        """`uploads` are by folded name."""
        self._uploads = uploads
        self._likeness: dict[Path, dict[str, int]] = defaultdict(dict)

    def add(self, path: Path) -> list[Path]:
        """Returns the uploads that the path may mean."""
        namesakes = self._uploads.get(folded(path.name), [])
        fits = {file: (_shared_parts(path, file), file.name == path.name) for file in namesakes}
        best = max(fits.values(), default=None)
        likeliest = [file for file in namesakes if fits[file] == best]
        for file in likeliest:
            self._likeness[file][folded(str(path.parent))] = fits[file][0]
        return likeliest

    def is_settled(self, path: Path, upload: Path) -> bool:
        """Whether no path in another folder has as good a claim."""
        own = _shared_parts(path, upload)
        return sum(likeness >= own for likeness in self._likeness[upload].values()) == 1


def _shared_parts(first: Path, second: Path) -> int:
    """How many agree, counting back from the file's name."""
    pairs = zip(reversed(first.parts), reversed(second.parts), strict=False)
    return len(list(takewhile(lambda pair: folded(pair[0]) == folded(pair[1]), pairs)))
