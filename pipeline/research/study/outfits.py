"""The try-on paper's two studies (section 4.4): is it the same garment, and which style is it worn in?"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypeVar

import cv2
import numpy as np
from PIL import Image

from pipeline.core.arrays import Array
from pipeline.errors import InputError
from pipeline.examples import Example, Examples
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.research.data import pixels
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
SISTER, OTHER_COLOUR, OTHER_LENGTH = "~sister", 6.0, 1.08
"""What ends the other garment's name in the key; its distance in Lab; and its length over the first's."""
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
        worn = [example for category in self._asked for example in self._racks[category]]
        differing = self.rng.permutation(count) < round(DIFFERENT * count)
        for example, differs in zip(self._dealt(worn, count), differing, strict=True):
            garment = self._garments[example]
            category, other = garment.category, self._sister(example) if differs else garment
            person, under = self._scene(category)
            pair = self._dealt([(example.name, garment), (example.name + SISTER * bool(differs), other)], 2)
            sides = list(zip(pair, self._dealt(STYLES[category], 2), strict=True))
            answer = "different" if differs else "same"
            question = StudyQuestion(
                group=answer,
                text=f"Is the {CALLED[category]} the same garment in both pictures, however it is worn?",
                choices=("same", "different"),
                right=(answer,),
                shows=(person.name, *(f"{name} {style}" for (name, _), style in sides)),
            )
            tiles = [("", self._picture(person, [*under, shown], style)) for (_, shown), style in sides]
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
            yield question, self._picture(person, [*under, self._garments[garment]], style)

    def style_examples(self) -> Iterator[Image.Image]:
        for category in self._asked:
            person, under = self._scene(category)
            outfit = [*under, self._garments[self._dealt(self._racks[category], 1)[0]]]
            tiles = [(style, self._picture(person, outfit, style)) for style in STYLES[category]]
            yield labelled_grid(tiles, len(tiles))

    def _sister(self, example: Example) -> Garment:
        """The same model in a neighbouring colourway, and cut a little longer."""
        garment, photo = self._garments[example], pixels(example.path)
        lab: Array = cv2.cvtColor(photo / np.float32(255), cv2.COLOR_RGB2Lab)
        turn = self.rng.uniform(0, 2 * np.pi)
        lab[garment.mask, 1:] += OTHER_COLOUR * np.array([np.cos(turn), np.sin(turn)], np.float32)
        recoloured = cv2.convertScaleAbs(cv2.cvtColor(lab, cv2.COLOR_Lab2RGB), alpha=255)
        return self.room.garment(cv2.resize(recoloured, None, fx=1, fy=OTHER_LENGTH), garment.category)

    def _scene(self, category: str) -> tuple[Example, list[Garment]]:
        """Someone, and what they wear under the garment in question."""
        person, *under = (
            self._dealt(rack, 1)[0]
            for rack in (self.people, *(self._racks[name] for name in UNDER[category]))
        )
        return person, [self._garments[example] for example in under]

    def _picture(self, person: Example, garments: Sequence[Garment], style: str) -> Image.Image:
        return head_to_foot(self.room.dress(self._person(person), garments, [style]), TILE)

    def _dealt(self, items: Sequence[Item], count: int) -> list[Item]:
        """In random order, with none used again until all have been."""
        chosen = np.resize(self.rng.permutation(len(items)), count)
        return [items[index] for index in self.rng.permutation(chosen)]
