"""The menus, sliders and points that the page offers for each garment of a result."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pipeline.outfit.look import Look
from pipeline.outfit.styles import Style
from pipeline.points import NAMES, Category, Points
from pipeline.result import Result
from pipeline.ui.tryon.looks import Offered, styles_on
from pipeline.ui.tryon.sliders import Slider, sliders_for
from pipeline.ui.tryon.words import CATEGORY_WORDS, GROUP_WORDS, point_words


@dataclass(frozen=True)
class Controls:
    category: Category
    piece: str | None
    """Its id, or None for the person's own."""
    styles: dict[str, Style]
    sliders: dict[str, Slider]
    points: Points
    """In pixels of the framed photo."""

    def described(self, look: Look) -> dict[str, Any]:
        moves, worn = look.offsets.get(self.category, {}), styles_on(look, self.category)
        groups = dict.fromkeys([*GROUP_WORDS, *(style.group for style in self.styles.values())])
        return {
            "category": self.category,
            "piece": self.piece,
            "edited": bool(moves or worn),
            "menus": [menu for group in groups if (menu := self._menu(group, worn))["options"]],
            "sliders": [
                {
                    "name": name,
                    "label": slider.label,
                    "ends": slider.ends,
                    "limits": slider.limits,
                    "value": slider.read(moves),
                }
                for name, slider in self.sliders.items()
            ],
            "points": [
                {
                    "name": name,
                    "label": point_words(name),
                    "at": place.tolist(),
                    "offset": moves.get(name, (0, 0)),
                }
                for name, place in self.points.items()
            ],
        }

    def _menu(self, group: str, worn: dict[str, Style]) -> dict[str, Any]:
        label, usual = GROUP_WORDS.get(group, (group.capitalize(), "Usual"))
        plainest_first = sorted(self.styles.items(), key=lambda pair: _intricacy(pair[1]))
        options = {name: style.label for name, style in plainest_first if style.group == group}
        chosen = next((name for name in reversed(worn) if name in options), "")
        return {
            "group": group,
            "label": label,
            "usual": usual,
            "options": list(options.items()),
            "value": chosen,
        }


def _intricacy(style: Style) -> int:
    return len(style.offsets) + len(style.to_waistband) + sum(style.z.values())


def controls_of(result: Result, offered: Offered, pieces: dict[Category, str]) -> dict[Category, Controls]:
    """The garments that are tried on, then the person's own."""
    found = dict(zip(result.categories, result.points, strict=True))
    controls = {}
    for category in sorted(
        (name for name in CATEGORY_WORDS if name in found), key=lambda name: name not in pieces
    ):
        points = {name: np.array(found[category][name]) for name in NAMES if name in found[category]}
        sliders = sliders_for(result.person.body, category, points, bool(result.plan.wears[category].open))
        controls[category] = Controls(
            category, pieces.get(category), dict(offered.get(category, {})), sliders, points
        )
    return controls
