"""The controls for one garment: a menu for each group of styles (Z), and sliders for offsets."""

from __future__ import annotations

import base64
from functools import partial
from typing import TYPE_CHECKING

import gradio as gr

from pipeline.ui.page import parts
from pipeline.ui.page.deferred import changing, dressing, styling
from pipeline.ui.page.events import Events, Section, Updates
from pipeline.ui.tryon.words import CATEGORY_WORDS, GROUP_WORDS, SLIDER_WORDS, point_words

if TYPE_CHECKING:
    from pipeline.ui.session import Session
    from pipeline.ui.tryon.controls import Controls

POINT_LIMITS = (-0.6, 0.6)
"""Shoulder widths."""
AXES = (("Sideways", "left or right"), ("Up or down", ""))
HANGER = "data:image/svg+xml;base64," + base64.b64encode(parts.static("icon.svg").encode()).decode()
"""Stands for one of the person's own clothes."""


class GarmentControls(Section):
    def __init__(self, events: Events, tab: Section) -> None:
        super().__init__(events)
        self.reset = parts.button("Reset", "corner")
        self.empty = parts.hint(
            "Nothing is being tried on. Pick from the wardrobe, or add your own.", visible=False
        )
        self.worn = parts.gallery("Garment to adjust", "worn", "named")
        with gr.Column(min_width=0, visible=False) as self.settings:
            with parts.row():
                self.menus = {
                    group: parts.menu(label, visible=False) for group, (label, _) in GROUP_WORDS.items()
                }
            self.sliders = {name: parts.slider(*words) for name, words in SLIDER_WORDS.items()}
            with gr.Accordion("Move one point", open=False) as one_point:
                self.point = parts.menu("Point")
                self.axes = {axis: parts.slider(*words) for axis, words in enumerate(AXES)}
            with gr.Accordion("Save as a style", open=False), parts.row():
                name = gr.Textbox(label="Name of the style", placeholder="Such as Cropped", max_length=60)
                save = parts.button("Save", "fitted")
        with parts.row():
            self.kind = parts.menu(
                "Kind of garment", [(b, a) for a, b in CATEGORY_WORDS.items()], visible=False
            )
            self.take_off = parts.button("Take off")

        tab.on(self.reset.click, styling.reset)
        tab.on_pick(self.worn, styling.select)
        for group, menu in self.menus.items():
            tab.on_change(menu, partial(_choose_style, group))
        for key, slider in self.sliders.items():
            tab.on_change(slider, partial(_slide, key))
        tab.on(one_point.expand, _show_points)
        tab.on_change(self.point, _show_points)
        for axis, slider in self.axes.items():
            tab.on_change(slider, partial(_offset_point, axis))
        for trigger in (save.click, name.submit):
            tab.on(trigger, styling.save_style, name)
        tab.on_change(self.kind, changing.correct_category)
        tab.on(self.take_off.click, changing.take_off)

    def show(self, session: Session) -> Updates:
        clothes, look = session.visit.clothes, session.visit.clothes.outfit.look
        controls = dressing.selected(session) if clothes.controls else None
        worn = [
            parts.tile(category, _words(each), _thumbnail(session, each), each is controls)
            for category, each in clothes.controls.items()
        ]
        piece = controls if controls and controls.piece else None
        return {
            self.reset: {"interactive": bool(look.styles or look.offsets or look.sizes)},
            self.empty: {"visible": not controls},
            self.worn: {"value": worn, "visible": bool(controls)},
            self.settings: {"visible": bool(controls)},
            self.kind: {"value": piece and piece.category, "visible": bool(piece)},
            self.take_off: {"value": f"Take off the {_words(piece).lower()}" if piece else "Take off"},
            **(self._show_settings(session, controls) if controls else {}),
        }

    def _show_settings(self, session: Session, controls: Controls) -> Updates:
        look, point = session.visit.clothes.outfit.look, dressing.selected_point(session)
        menus, moves = controls.menus(look), controls.moves(look)
        updates: Updates = {}
        for group, menu in self.menus.items():
            options, chosen = menus.get(group, ([], ""))
            choices = [(GROUP_WORDS[group][1], ""), *options]
            updates[menu] = {"choices": choices, "value": chosen, "visible": bool(options)}
        for name, slider in self.sliders.items():
            pattern = controls.sliders.get(name)
            value = parts.to_percent(pattern.read(moves), pattern.limits) if pattern else 0
            updates[slider] = {"value": value, "visible": bool(pattern)}
        updates[self.point] = {
            "choices": [(point_words(name), name) for name in controls.points],
            "value": point,
        }
        for axis, slider in self.axes.items():
            updates[slider] = {"value": parts.to_percent(moves.get(point, (0, 0))[axis], POINT_LIMITS)}
        return updates


def _words(controls: Controls) -> str:
    words = CATEGORY_WORDS[controls.category]
    return words if controls.piece else f"Own {words.lower()}"


def _thumbnail(session: Session, controls: Controls) -> str:
    return session.piece(controls.piece).thumbnail if controls.piece else HANGER


def _choose_style(group: str, session: Session, name: str) -> None:
    styling.choose_style(session, group, name)


def _slide(name: str, session: Session, percent: float) -> None:
    if slider := dressing.selected(session).sliders.get(name):
        styling.slide(session, name, parts.from_percent(percent, slider.limits))


def _offset_point(axis: int, session: Session, percent: float) -> None:
    styling.offset_point(session, axis, parts.from_percent(percent, POINT_LIMITS))


def _show_points(session: Session, name: str = "") -> None:
    clothes = session.visit.clothes
    clothes.view, clothes.point = "points", name or clothes.point
