"""The controls for sizes: the selected garment's size and chart, and the person's measurements."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

import gradio as gr

from pipeline.sizing.lengths import LIMITS
from pipeline.ui.page import parts
from pipeline.ui.page.deferred import exports, sizing
from pipeline.ui.page.events import Events, Section, Updates

if TYPE_CHECKING:
    from pipeline.ui.session import Session

UNITS = [("Centimetres", "cm"), ("Inches", "in")]
PRIVATE = (
    "Only the height is needed; what you measure with a tape outranks the photo. Measurements are deleted "
    "with your photos, and never go into a look, link or picture."
)
PASTE = "Paste the shop's table, with its headings"


class SizeControls(Section):
    def __init__(self, events: Events, tab: Section) -> None:
        super().__init__(events)
        with parts.row():
            self.size = parts.menu("Size", visible=False)
            self.compare = parts.button("Sizes side by side", elem_id="compare-sizes", visible=False)
        with gr.Accordion("Which size?", open=False, elem_id="sizes"):
            self._measurements(tab)
            with gr.Column(min_width=0, visible=False) as self.of_garment:
                self._chart(tab)
        tab.on_change(self.size, sizing.choose_size)
        tab.on(self.compare.click, exports.show_sizes, reveal="panel", is_slow=True)

    def _measurements(self, tab: Section) -> None:
        self.unit = parts.chips("Unit", UNITS)
        with parts.row():
            self.typed = {
                name: gr.Textbox(
                    label=name.capitalize(),
                    placeholder="168 or 5'6\"" if name == "height" else "Optional",
                    max_lines=1,
                    min_width=90,
                    interactive=True,
                    html_attributes=gr.InputHTMLAttributes(autocomplete="off"),
                )
                for name in LIMITS
            }
        use = parts.button("Use these measurements")
        parts.hint(PRIVATE)
        self.measured = parts.text(elem_id="measured", elem_classes="well", visible=False)
        tab.on_change(self.unit, sizing.set_unit)
        tab.on(use.click, sizing.measure, *self.typed.values())
        tab.on(self.typed["height"].submit, sizing.measure, *self.typed.values())

    def _chart(self, tab: Section) -> None:
        self.pasted = gr.Textbox(
            label="Size chart", placeholder=PASTE, lines=3, max_lines=8, interactive=True
        )
        with parts.row():
            read = parts.button("Read the chart")
            file = parts.upload(self.events, "chart-file", "Open a chart", ".csv,.tsv,.txt,.xlsx")
        self.question = parts.text(elem_id="chart-question", visible=False)
        self.answer = parts.chips("How to read the chart", [("", "")], visible=False)
        self.table = parts.text(elem_id="chart-read", elem_classes="well", visible=False)
        with parts.row():
            self.stretchy = gr.Checkbox(label="The fabric stretches", interactive=True)
            self.overlay = gr.Checkbox(True, label="Colour tight and loose places", interactive=True)
        self.advice = parts.text(elem_id="size-advice", elem_classes="well", visible=False)
        tab.on(read.click, sizing.paste_chart, self.pasted)
        tab.on_upload(file, sizing.upload_chart)
        tab.on_change(self.answer, sizing.answer)
        tab.on_change(self.stretchy, sizing.set_stretchy)
        tab.on_change(self.overlay, sizing.set_overlay)

    def show(self, session: Session) -> Updates:
        view, measures = sizing.view(session), session.visit.clothes.measures
        notes = parts.sentences(view.given.chart.notes if view.given.chart else [])["value"]
        return {
            self.size: {"choices": view.sizes, "value": view.size, "visible": view.has_garment},
            self.compare: {"visible": view.has_garment},
            self.unit: {"value": measures.unit},
            **{box: {"value": view.typed.get(name, "")} for name, box in self.typed.items()},
            self.measured: parts.sentences(view.measurements),
            self.of_garment: {"visible": view.has_garment},
            self.pasted: {"value": view.given.text},
            self.question: parts.sentences([view.question]),
            self.answer: {"choices": view.answers, "value": view.answer, "visible": bool(view.answers)},
            self.table: {"value": _table(view.table) + notes, "visible": bool(view.table)},
            self.stretchy: {"value": view.given.stretchy},
            self.overlay: {"value": measures.overlay},
            self.advice: parts.sentences(view.advice),
        }


def _table(rows: list[list[str]]) -> str:
    lines = (
        "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row)
        for index, row in enumerate(rows)
        for tag in ["td" if index else "th"]
    )
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
