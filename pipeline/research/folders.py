"""Distances for pictures from anywhere: a folder of results, or a data set in the VITON-HD layout."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from tqdm import tqdm

from pipeline.errors import InputError
from pipeline.output_folder import OutputFolder
from pipeline.research.data import pixels, skipping_refusals
from pipeline.research.distances import Comparison, Judge
from pipeline.research.viton import paired, photos_in, unpaired
from pipeline.room import FittingRoom


def compare_folders(results: Path, real: Path, judge: Judge, limit: int | None) -> dict[str, Comparison]:
    """A row for each subfolder of `results`, against the one so named in `real`, or else all of `real`."""
    made, everything = _by_subfolder(results, limit), _by_subfolder(real, None)
    described = cache(lambda path: judge(pixels(path)))
    table = {}
    used: list[Path] = []
    for style, pictures in made.items():
        groups = [everything[style]] if style in everything else list(everything.values())
        truths = {name: path for group in groups for name, path in group.items()}
        references = [path for group in groups for path in group.values()][:limit]
        used += references
        table[style] = Comparison(
            [described(path) for path in tqdm(pictures.values(), desc=style, mininterval=30)],
            [described(path) for path in references],
            [
                judge.likeness(pixels(path), pixels(truths[name]))
                for name, path in pictures.items()
                if name in truths
            ],
        )
    if len(table) > 1:
        whole = sum(table.values(), Comparison())
        table["combined"] = Comparison(
            whole.made, [described(path) for path in dict.fromkeys(used)], whole.pairs
        )
    return table


def compare_viton(
    data: Path, room: FittingRoom, judge: Judge, out: OutputFolder, limit: int | None
) -> dict[str, Comparison]:
    """Dress the test people in their own tops, then in the listed ones, and keep the pictures."""
    table: dict[str, Comparison] = defaultdict(Comparison)
    described = cache(lambda path: judge(pixels(path)))
    for setting, pairs in (("paired", paired(data, "test")), ("unpaired", unpaired(data, "test"))):
        for photo, garment in tqdm(pairs[:limit], desc=setting, mininterval=30):
            with skipping_refusals():
                person = room.person(photo)
                style = "tuck" if person.attire.tucked else "untuck"
                image = room.dress(person, [garment]).image
                name = photo.stem if setting == "paired" else f"{photo.stem}-{garment.stem}"
                out.save_picture(f"{setting}/{name}.png", image)
                made = np.array(image)
                one = Comparison([judge(made)], [described(photo)])
                one.pairs += [judge.likeness(made, person.photo)] if setting == "paired" else []
                table[setting] += one
                table[f"{setting} {style}"] += one
    return dict(sorted(table.items()))


def _by_subfolder(folder: Path, limit: int | None) -> dict[str, dict[str, Path]]:
    """Pictures by style, then by name. Those that lie in the folder itself are the style `all`."""
    groups = {"all": photos_in(folder)}
    for inner in sorted(folder.iterdir()):
        if inner.is_dir() and not inner.name.startswith((".", "__")):
            groups[inner.name] = groups.get(inner.name, {}) | photos_in(inner)
    if not any(groups.values()):
        raise InputError(f"{folder}: there are no pictures in it or in its subfolders. Check the path.")
    return {style: dict(list(group.items())[:limit]) for style, group in groups.items() if group}
