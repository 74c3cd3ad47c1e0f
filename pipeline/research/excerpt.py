"""A few photos of each kind, laid out as the whole data is, so that every part can be tried quickly."""

import shutil
from collections import Counter
from pathlib import Path

from pipeline.research.data import PhotoRow, rows, write_index

SPLITS = {"people": ("test", "train"), "portraits": ("test", "train"), "garments": ("test",)}
"""Garments' train rows stay out: `rows` would hold the first of them out as test rows."""


def copy_excerpt(data: Path, limit: int, target: Path) -> None:
    """The first `limit` people, garments of each category, portraits of each source, and studio cases."""
    for folder, splits in SPLITS.items():
        if (data / folder).is_dir():
            chosen = [row for split in splits for row in _first(rows(data, folder, split), limit)]
            for row in chosen:
                _copy(list(row.folder.glob(f"*/{row.name}.*")), data, target)
            _copy(list((data / folder).glob("*.json")), data, target)
            write_index(target / folder, [row.fields for row in chosen])
    for folder in ("swaps", "pairs", "real"):
        _copy(sorted((data / "studio" / folder).glob("[!.]*"))[:limit], data, target)


def _first(table: list[PhotoRow], limit: int) -> list[PhotoRow]:
    seen: Counter[str] = Counter()
    chosen = []
    for row in table:
        group = row.category if "kind" in row.fields else row.fields.get("person", "").partition("-")[0]
        seen[group] += 1
        chosen += [row] if seen[group] <= limit else []
    return chosen


def _copy(paths: list[Path], data: Path, target: Path) -> None:
    for path in paths:
        for file in path.iterdir() if path.is_dir() else [path]:
            (target / file.relative_to(data)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target / file.relative_to(data))
