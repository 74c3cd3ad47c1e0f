"""Kits for a blind comparison: two sets of pictures, side by side, in an order that only the key holds."""

from collections.abc import Iterator, Mapping

import numpy as np
from PIL import Image, ImageOps

from pipeline.output_folder import OutputFolder
from pipeline.research.study.key import StudyQuestion
from pipeline.research.study.kit import Stimulus, kit_folder, write_kit
from pipeline.variations import labelled_grid

Pictures = Mapping[str, Image.Image]
"""By case."""
QUESTION = "Which would a shopper more readily take for an unedited photograph? If neither, leave it blank."
TILE = (600, 860)


def write_blind_kit(
    out: OutputFolder, rival: str, ours: Pictures, theirs: Pictures, seed: int, models: Mapping[str, str]
) -> int:
    """Writes `blind/RIVAL/`, which `study score` scores. Returns how many cases both sides have."""
    names = sorted(ours.keys() & theirs.keys())
    if names:
        folder = kit_folder(out.path / "blind" / rival.replace(" ", "-"), ())
        write_kit(folder, "blind", _sheets(rival, names, ours, theirs, seed), (), seed, models)
    return len(names)


def _sheets(rival: str, names: list[str], ours: Pictures, theirs: Pictures, seed: int) -> Iterator[Stimulus]:
    rng = np.random.default_rng([seed, *rival.encode()])
    ours_first = rng.permutation(len(names)) % 2 == 0
    for name, first in zip(rng.permutation(names).tolist(), ours_first, strict=True):
        pictures = (ours[name], theirs[name]) if first else (theirs[name], ours[name])
        question = StudyQuestion(
            group=f"against {rival}",
            text=QUESTION,
            choices=("A", "B"),
            right=("A" if first else "B",),
            shows=(name,),
        )
        tiles = [ImageOps.contain(picture, TILE, Image.Resampling.LANCZOS) for picture in pictures]
        yield question, labelled_grid(list(zip("AB", tiles, strict=True)), 2)
