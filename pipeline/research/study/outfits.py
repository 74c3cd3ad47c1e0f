"""The try-on paper's two studies (section 4.4): is it the same garment, and which style is it worn in?"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, cycle, islice
from typing import TypeVar

import cv2
import numpy as np
from PIL import Image

from pipeline.errors import InputError
from pipeline.examples import Example, Examples
from pipeline.person import Person
from pipeline.research.sheets import FRONTS, TUCKS, head_to_foot
from pipeline.research.study.key import StudyQuestion
from pipeline.research.study.kit import Stimulus
from pipeline.room import FittingRoom
from pipeline.variations import labelled_grid

STYLES = {"top": TUCKS, "outerwear": FRONTS}
UNDER = {"top": ("trousers",), "outerwear": ("trousers", "top")}
CALLED = {"top": "top", "outerwear": "jacket or coat"}
DIFFERENT = 7 / 22
"""The paper's share of pairs that show two garments."""
TILE = (420, 760)
"""Pixels."""
Item = TypeVar("Item")


class OutfitStudies:
    def __init__(self, room: FittingRoom, examples: Examples, rng: np.random.Generator) -> None:
        self.room, self.people, self.rng = room, examples.people, rng
        self._person: Callable[[Example], Person] = cache(lambda example: room.person(example.path))
        self._garments = {
            example: room.garment(example.path, example.category) for example in examples.garments
        }
        self._racks = {
            category: [example for example, read in self._garments.items() if read.category == category]
            for category in ("top", "outerwear", "trousers")
        }
        if missing := [category for category in ("top", "trousers") if not self._racks[category]]:
            raise InputError(
                f"The study's garments include no {missing[0]}. Add one to garments/{missing[0]}."
            )
        self._asked = [category for category in STYLES if self._racks[category]]

    def identity(self, count: int) -> Iterator[Stimulus]:
        """Both pictures of a pair always differ in style, so that style is no clue."""
        different = list(islice(cycle(self._lookalikes()), round(DIFFERENT * count)))
        worn = [example for category in self._asked for example in self._racks[category]]
        same = [(example, example) for example in self._dealt(worn, count - len(different))]
        for pair in self._dealt(same + different, count):
            category = self._garments[pair[0]].category
            person, under = self._scene(category)
            garments, styles = self._dealt(pair, 2), self._dealt(STYLES[category], 2)
            sides = list(zip(garments, styles, strict=True))
            answer = "same" if pair[0] == pair[1] else "different"
            question = StudyQuestion(
                group=answer,
                text=f"Is the {CALLED[category]} the same garment in both pictures, however it is worn?",
                choices=("same", "different"),
                right=(answer,),
                shows=(person.name, *(f"{garment.name} {style}" for garment, style in sides)),
            )
            tiles = [("", self._picture(person, [*under, garment], style)) for garment, style in sides]
            yield question, labelled_grid(tiles, 2)

    def style(self, count: int) -> Iterator[Stimulus]:
        """Each style comes up as often as any other, give or take one."""
        options = [(category, style) for category in self._asked for style in STYLES[category]]
        for category, style in self._dealt(options, count):
            person, under = self._scene(category)
            garment = self._dealt(self._racks[category], 1)[0]
            question = StudyQuestion(
                group=category,
                text=f"How is the {CALLED[category]} worn?",
                choices=STYLES[category],
                right=(style,),
                shows=(person.name, garment.name),
            )
            yield question, self._picture(person, [*under, garment], style)

    def style_examples(self) -> Iterator[Image.Image]:
        for category in self._asked:
            person, under = self._scene(category)
            outfit = [*under, *self._dealt(self._racks[category], 1)]
            tiles = [(style, self._picture(person, outfit, style)) for style in STYLES[category]]
            yield labelled_grid(tiles, len(tiles))

    def _lookalikes(self) -> list[tuple[Example, Example]]:
        """Pairs of one category, the nearest in colour first."""
        lab = {
            example: cv2.cvtColor(garment.colour.astype(np.float32)[None, None] / 255, cv2.COLOR_RGB2Lab)
            for example, garment in self._garments.items()
        }
        pairs = [pair for category in self._asked for pair in combinations(self._racks[category], 2)]
        if not pairs:
            raise InputError("The study has no two tops, nor two jackets, to tell apart. Add to garments/.")
        return sorted(pairs, key=lambda pair: float(np.linalg.norm(lab[pair[0]] - lab[pair[1]])))

    def _scene(self, category: str) -> tuple[Example, list[Example]]:
        """Someone, and what they wear under the garment in question."""
        person, *under = (
            self._dealt(rack, 1)[0]
            for rack in (self.people, *(self._racks[name] for name in UNDER[category]))
        )
        return person, under

    def _picture(self, person: Example, outfit: Sequence[Example], style: str) -> Image.Image:
        garments = [self._garments[example] for example in outfit]
        return head_to_foot(self.room.dress(self._person(person), garments, [style]), TILE)

    def _dealt(self, items: Sequence[Item], count: int) -> list[Item]:
        """In random order, with none used again until all have been."""
        chosen = np.resize(self.rng.permutation(len(items)), count)
        return [items[index] for index in self.rng.permutation(chosen)]
