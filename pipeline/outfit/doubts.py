"""Signs that a picture is likely to look wrong, each as a sentence that says what to do."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pipeline.body.outline import ELBOW, WRIST
from pipeline.body.zones import Zone
from pipeline.core.arrays import size_of
from pipeline.core.geometry import sampled
from pipeline.core.masks import grown
from pipeline.networks.generator import Kind
from pipeline.outfit.outfit import Outfit
from pipeline.outfit.picture import BODY, PHOTO, Picture
from pipeline.outfit.plan import SPOKEN, category_doubt
from pipeline.points import CATEGORIES, SIDES, Category


@dataclass(frozen=True)
class Sign:
    limit: float
    sentence: str


SIGNS = {
    "turn": Sign(6.5, "The person stands side-on, so the clothes may sit oddly. Use a photo from the front."),
    "astray": Sign(0.3, "An arm was hard to find, and may look wrong. Use a photo with both arms in view."),
    "hands": Sign(10, "A hand was hidden, and is made up. Use a photo that shows both hands."),
    "skin": Sign(1000, "Much skin was hidden, and is made up. Use a photo in shorter clothes."),
    "clothes": Sign(200, "Much of the clothes that stay on is made up. Add new ones in their place."),
    "background": Sign(420, "Much of the background is made up. Use a photo in closer clothes."),
}
"""By the names of `measure`, whose units their limits are in."""
LEAST_SHOWING = 0.1
"""The share of a new garment's front, sleeves aside. An open coat leaves about twice this."""


def doubts(outfit: Outfit, picture: Picture) -> Iterator[str]:
    if outfit.person.figure.company:
        yield "The photo shows more than one person, and the largest was dressed. Crop it to dress another."
    for category in (name for name in outfit.drapes if name not in outfit.plan.own):
        if doubt := category_doubt(outfit.plan.garments[category]):
            yield doubt
        if _showing(outfit, picture, category) < LEAST_SHOWING:
            yield (
                f"Little shows of what was taken for {SPOKEN[category]}. "
                "Open or take off what covers it, or use a photo that shows more of the body."
            )
    yield from (
        SIGNS[name].sentence for name, value in measure(outfit, picture).items() if value > SIGNS[name].limit
    )


def measure(outfit: Outfit, picture: Picture) -> dict[str, float]:
    """`turn` is in centimetres, `astray` a share of an arm, and the rest in square centimetres that show."""
    person, body = outfit.person, outfit.person.body
    made_up = grown(
        picture.repainted & ((picture.owners == BODY) | (picture.owners == PHOTO)), -0.7 * body.cm
    )
    skin = made_up & (picture.kinds == Kind.SKIN)
    areas = {
        "hands": skin & (person.zones.zone >= Zone.LEFT_ARM) & (person.zones.station > WRIST + 3),
        "skin": skin,
        "clothes": made_up & (picture.kinds == Kind.OTHER),
        "background": made_up & (picture.kinds == Kind.BACKGROUND),
    }
    return {
        "turn": abs(body.turn) / body.cm,
        "astray": 0.0 if outfit.own_sleeves else max(_astray(outfit, side) for side in SIDES),
    } | {name: float(mask.sum() / body.cm**2) for name, mask in areas.items()}


def _astray(outfit: Outfit, side: str) -> float:
    """The share of an arm's bones that lies on the background."""
    arm, labels = outfit.person.body.arms[side], outfit.person.figure.labels
    bones = arm.centre(np.arange(ELBOW / 2, WRIST))
    in_frame = ((bones >= 0) & (bones < size_of(labels))).all(1)
    return float(((sampled(labels, bones) == 0) & in_frame).mean())


def _showing(outfit: Outfit, picture: Picture, category: Category) -> float:
    sheets = [
        sheet
        for name, sheet in outfit.drapes[category].sheets.items()
        if not name.endswith(("inside", "sleeve"))
    ]
    places = np.vstack([sheet.target[sheet.keep > 0][::11] for sheet in sheets])
    return float((sampled(picture.owners, places) == 1 + CATEGORIES.index(category)).mean())
