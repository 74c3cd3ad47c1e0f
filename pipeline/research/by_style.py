"""The try-on paper's table 1 (section 4.2), on street photos: made against real pictures of each style.

A picture shares its face and background with the photo that it was made from, which would shrink any
distance. So no row has one person on both sides.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from tqdm import tqdm

from pipeline.core.arrays import Array
from pipeline.person import Person
from pipeline.research.data import PhotoRow, skipping_refusals
from pipeline.research.distances import Comparison, Features, Judge, ssim
from pipeline.research.wardrobe import Wardrobe
from pipeline.room import FittingRoom

STYLES = {
    "dress": (("dress",), ()),
    "t+b untuck": (("top", "bottom"), ("untuck",)),
    "t+b tuck": (("top", "bottom"), ("full-tuck",)),
    "t+b+o closed": (("top", "bottom", "outerwear"), ("closed",)),
    "t+b+o open": (("top", "bottom", "outerwear"), ("open",)),
}
"""The paper's rows (t is top, b bottom, o outerwear): the outfit, and the styles that it is worn in."""


@dataclass
class StyledPerson:
    """One person's part in the table."""

    style: str | None
    real: Features
    made: dict[str, Features] = field(default_factory=dict)
    """Dressed in each style but their own."""
    ssims: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class StyleTable:
    room: FittingRoom
    wardrobe: Wardrobe
    judge: Judge
    seed: int

    def __call__(self, people: Sequence[PhotoRow]) -> dict[str, dict[str, float]]:
        sitters = []
        for index, row in enumerate(tqdm(people, desc="styles", mininterval=30)):
            with skipping_refusals():
                sitters.append(self._sitter(row, np.random.default_rng([self.seed, index])))
        return {name: row.figures(self.seed) for name, row in comparisons(sitters).items()}

    def _sitter(self, row: PhotoRow, rng: np.random.Generator) -> StyledPerson:
        person = self.room.person(row.path)
        sitter = StyledPerson(style_of(person), self.judge(_figure(person, person.photo)))
        for name, (outfit, styles) in STYLES.items():
            categories = [rng.choice(["trousers", "skirt"]) if kind == "bottom" else kind for kind in outfit]
            with skipping_refusals():
                if name == sitter.style:
                    again = self.room.dress(person, self.room.garments_in(row.path), styles).image
                    sitter.ssims.append(ssim(_figure(person, np.array(again)), _figure(person, person.photo)))
                else:
                    made = self.room.dress(person, self.wardrobe.outfit(categories, rng), styles).image
                    sitter.made[name] = self.judge(_figure(person, np.array(made)))
        return sitter


def style_of(person: Person) -> str | None:
    """The row that a photo belongs to, by the heuristics of section 4.1. A coat over a dress has none."""
    attire, worn = person.attire, person.attire.clothes
    if "dress" in worn:
        return None if attire.coat else "dress"
    if attire.lower and attire.coat:
        return "t+b+o open" if attire.coat_open else "t+b+o closed"
    if attire.lower and attire.upper:
        return "t+b tuck" if attire.tucked else "t+b untuck"
    return None


def comparisons(sitters: Sequence[StyledPerson]) -> dict[str, Comparison]:
    """Each style; all of them, with the people split in two; and those two halves untouched, as a floor."""
    table = {name: Comparison() for name in STYLES}
    for sitter in sitters:
        for name, features in sitter.made.items():
            table[name].made.append(features)
        if sitter.style:
            table[sitter.style] += Comparison(real=[sitter.real], ssims=sitter.ssims)
    dressed, real = sitters[::2], [sitter.real for sitter in sitters[1::2]]
    return {
        **table,
        "combined": Comparison(
            [features for sitter in dressed for features in sitter.made.values()],
            real,
            [value for sitter in sitters for value in sitter.ssims],
        ),
        "untouched photos": Comparison([sitter.real for sitter in dressed], real),
    }


def _figure(person: Person, photo: Array) -> Array:
    """The part of a photo that dressing may change."""
    return photo[person.figure.box.slices]
