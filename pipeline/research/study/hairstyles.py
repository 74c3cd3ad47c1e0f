"""The hair paper's experiments (section 5.2): rank ten hairstyles, of which two were advised."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import ImageOps

from pipeline.errors import InputError
from pipeline.hair.advisor import HairAdvisor
from pipeline.hair.choices import MOST_SUGGESTIONS
from pipeline.research.study.key import StudyQuestion
from pipeline.research.study.kit import Stimulus
from pipeline.variations import labelled_grid

LETTERS = tuple("ABCDEFGHIJ")
ADVISED = 2
TILE = (360, 480)
"""Pixels."""


def hair_sets(
    advisor: HairAdvisor, portraits: Sequence[Path], count: int, worn_by: str | None, rng: np.random.Generator
) -> Iterator[Stimulus]:
    """The other eight are drawn at random from the styles that passed the same filter."""
    for index in np.resize(rng.permutation(len(portraits)), count):
        portrait = advisor.portrait(portraits[index])
        matches = advisor.choose(portrait, top=MOST_SUGGESTIONS, worn_by=worn_by)
        ranked = [match.style for match in sorted(matches, key=lambda match: match.rank)]
        if len(ranked) < len(LETTERS):
            raise InputError(
                f"A set needs {len(LETTERS)} hairstyles, but {len(ranked)} fit. Use a larger --gallery."
            )
        others = rng.choice(range(ADVISED, len(ranked)), len(LETTERS) - ADVISED, replace=False)
        ranks = dict(zip(LETTERS, rng.permutation([*range(ADVISED), *others]).tolist(), strict=True))
        question = StudyQuestion(
            group="hair",
            text="Which three hairstyles suit this person best? Give their letters, the best first.",
            choices=LETTERS,
            right=tuple(letter for letter, rank in ranks.items() if rank < ADVISED),
            shows=(portraits[index].stem, *(ranked[rank].name for rank in ranks.values())),
        )
        box = portrait.face.box
        tiles = [
            (letter, advisor.wear(portrait, ranked[rank]).crop((box.left, box.top, box.right, box.bottom)))
            for letter, rank in ranks.items()
        ]
        yield question, labelled_grid([(letter, ImageOps.contain(tile, TILE)) for letter, tile in tiles], 5)
