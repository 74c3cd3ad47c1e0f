"""A dressed person, in the pixels of their own photo."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import cv2
import numpy as np
from PIL import Image

from pipeline.core.arrays import Array, Pixels, size_of
from pipeline.outfit.doubts import doubts
from pipeline.outfit.drape import Drape
from pipeline.outfit.outfit import Outfit
from pipeline.outfit.picture import BODY, Picture
from pipeline.outfit.plan import Plan
from pipeline.outfit.shortening import warnings_of
from pipeline.perception.tracing import trace_worn
from pipeline.person import Person, in_photo
from pipeline.points import CATEGORIES, Category


@dataclass(frozen=True, eq=False)
class Result:
    image: Image.Image
    look: dict[str, Any]
    """Styles, and offsets as they were made, as JSON data. `dress(..., look=)` takes it, or a file of it."""
    categories: tuple[Category, ...]
    """Those of the garments passed, then of the clothes kept on: the order of `points` and `masks`."""
    person: Person
    plan: Plan
    drapes: dict[Category, Drape]
    picture: Picture

    @cached_property
    def warnings(self) -> list[str]:
        """For the shopper: what was shortened, guessed or may look wrong. Empty when all is well."""
        shortened = [warnings_of(category, drape.shortened) for category, drape in self.drapes.items()]
        sized = [size.warnings for size in self.plan.sizes.values()]
        return [
            *chain(*shortened, *sized),
            *doubts(Outfit(self.person, self.plan, self.drapes), self.picture),
        ]

    @property
    def sizes(self) -> dict[Category, str]:
        """The size drawn, for each garment that was given one."""
        return {category: size.name for category, size in self.plan.sizes.items()}

    @cached_property
    def points(self) -> list[dict[str, tuple[float, float]]]:
        figure = self.person.figure
        found = []
        for category in self.categories:
            points = (
                self.drapes[category].points
                if category in self.drapes
                else trace_worn(self.person, category, self.plan.kept[category]).points
            )
            places = figure.box.to_picture(np.array(list(points.values())), size_of(figure.canvas))
            found.append({name: (x, y) for name, (x, y) in zip(points, places.tolist(), strict=True)})
        return found

    @cached_property
    def masks(self) -> list[Array]:
        owners = self.picture.owners.copy()
        for category, pieces in self.plan.kept.items():
            for piece in pieces:
                shown = np.zeros(owners.shape, bool)
                piece.whole.cover(shown)
                shown = np.where(self.picture.repainted, shown & ~self.picture.arms, piece.mask)
                owners[shown & (self.picture.owners == BODY)] = 1 + CATEGORIES.index(category)
        whole = in_photo(owners, self.person.figure.box, self.person.photo)
        return [whole == 1 + CATEGORIES.index(category) for category in self.categories]


def whole_photo(person: Person, canvas: Pixels) -> Image.Image:
    """The photo with what changed on the canvas put back into it."""
    figure, photo = person.figure, person.photo.copy()
    if size_of(canvas) == figure.box.size:
        photo[figure.box.slices] = canvas
        return Image.fromarray(photo)
    same = cv2.inRange(cv2.absdiff(canvas, figure.canvas), np.zeros(3), np.zeros(3))
    changed = ((same == 0) & ~person.face).view(np.uint8)
    larger = cv2.resize(canvas, figure.box.size, interpolation=cv2.INTER_CUBIC)
    cv2.copyTo(
        larger,
        cv2.resize(changed, figure.box.size, interpolation=cv2.INTER_NEAREST_EXACT),
        photo[figure.box.slices],
    )
    return Image.fromarray(photo)
