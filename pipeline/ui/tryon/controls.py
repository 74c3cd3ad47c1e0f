"""The menus, sliders and points that the page offers for each garment of a result."""

from dataclasses import dataclass

import numpy as np

from pipeline.outfit.look import Look
from pipeline.outfit.styles import Style, combine
from pipeline.points import NAMES, Category, Points
from pipeline.result import Result
from pipeline.ui.tryon.looks import Offered, menu_of, styles_on
from pipeline.ui.tryon.sliders import Moves, Slider, sliders_for
from pipeline.ui.tryon.words import CATEGORY_WORDS, GROUP_WORDS


@dataclass(frozen=True)
class Controls:
    category: Category
    piece: str | None
    """Its id, or None for the person's own."""
    styles: dict[str, Style]
    sliders: dict[str, Slider]
    points: Points
    """In pixels of the framed photo."""

    def menus(self, look: Look) -> dict[str, tuple[list[tuple[str, str]], str]]:
        """For each group that applies: its styles' labels and names, and the name of the one being worn."""
        worn, menus = styles_on(look, self.category), {}
        for group in GROUP_WORDS:
            options = [(style.label, name) for name, style in self.in_order() if menu_of(style) == group]
            chosen = next((name for _, name in options if name in worn), "")
            if options:
                menus[group] = options, chosen
        return menus

    def in_order(self) -> list[tuple[str, Style]]:
        """By menu, and the plainest first."""
        menus = list(GROUP_WORDS)
        return sorted(
            self.styles.items(), key=lambda pair: (menus.index(menu_of(pair[1])), _intricacy(pair[1]))
        )

    def moves(self, look: Look) -> Moves:
        """The whole edit that is on: the visitor's offsets, and those of the garment's styles."""
        worn = styles_on(look, self.category).values()
        return dict(combine(worn, look.offsets.get(self.category, {})).offsets)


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
