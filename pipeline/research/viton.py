"""Paired photos in the folder layout of VITON-HD (Choi et al. 2021).

`SPLIT/image/NAME` shows a person in the garment of `SPLIT/cloth/NAME`. Each line of `SPLIT_pairs.txt`
names a person, then another garment for them to try on.
"""

from pathlib import Path

from pipeline.errors import InputError
from pipeline.examples import SUFFIXES


def photos_in(folder: Path) -> dict[str, Path]:
    """A folder's pictures, by name without the suffix, in order."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder. Check the path.")
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() not in SUFFIXES or path.name.startswith("."):
            continue
        if found.setdefault(path.stem, path) != path:
            raise InputError(f"{path}: {found[path.stem].name} has the same name. Keep one of the two.")
    return found


def paired(folder: Path, split: str) -> list[tuple[Path, Path]]:
    """Each person of `train` or `test`, with the garment that they wear."""
    people, garments = _photos(folder, split)
    if pairs := [(path, garments[name]) for name, path in people.items() if name in garments]:
        return pairs
    raise InputError(
        f"{folder / split}: no photo in image/ has a namesake in cloth/. Give each pair one name."
    )


def unpaired(folder: Path, split: str) -> list[tuple[Path, Path]]:
    """Each person with the garment that the split's list gives them; none if there is no list."""
    listing, (people, garments) = folder / f"{split}_pairs.txt", _photos(folder, split)
    lines = listing.read_text("utf-8-sig", "replace").splitlines() if listing.is_file() else []
    pairs = []
    for number, line in enumerate(lines, 1):
        match [Path(name).stem for name in line.split()]:
            case []:
                pass
            case [person, garment] if person in people and garment in garments:
                pairs.append((people[person], garments[garment]))
            case _:
                raise InputError(
                    f"{listing}, line {number}: it must name a photo in {split}/image, then one in "
                    f"{split}/cloth. Correct or remove it."
                )
    return pairs


def _photos(folder: Path, split: str) -> tuple[dict[str, Path], dict[str, Path]]:
    return photos_in(folder / split / "image"), photos_in(folder / split / "cloth")
