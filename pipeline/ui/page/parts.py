"""Pieces that the tabs share. Only `picture` and `upload` are not Gradio's own."""

from __future__ import annotations

import html
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gradio as gr

from pipeline.errors import InputError
from pipeline.ui.guard import LARGEST_FILE
from pipeline.ui.page.deferred import sessions
from pipeline.ui.page.events import Events

if TYPE_CHECKING:
    from pipeline.ui.uploads import Item

STATIC = Path(__file__).parents[1] / "static"
PHOTOS = "image/*,.heic,.heif"
TICK = "✓ "
"""Before the caption of each chosen tile. A gallery itself can select only one."""
Limits = tuple[float, float]


def static(name: str) -> str:
    return (STATIC / name).read_text("utf-8")


@contextmanager
def card(step: int | None = None, title: str = "", **options: Any) -> Iterator[gr.Column]:
    with gr.Column(elem_classes="card", min_width=0, **options) as column:
        if step:
            text(f"<h2><span>{step}</span>{title}</h2>")
        yield column


def row(**options: Any) -> gr.Row:
    return gr.Row(elem_classes="line", **options)


def text(markup: str = "", **options: Any) -> gr.HTML:
    return gr.HTML(markup, js_on_load=None, apply_default_css=False, **options)


def hint(markup: str = "", **options: Any) -> gr.HTML:
    return text(markup, elem_classes="hint", **options)


def sentences(lines: Iterable[str | None]) -> dict[str, Any]:
    """For a `text` that shows what a visitor may have written, and is hidden when empty."""
    markup = "".join(f"<p>{html.escape(line)}</p>" for line in lines if line)
    return {"value": markup, "visible": bool(markup)}


def button(label: str, look: str = "", **options: Any) -> gr.Button:
    """`look` is "primary", or the name of a class in `page.css`."""
    variant: Any = "primary" if look == "primary" else "secondary"
    return gr.Button(label, variant=variant, size="md", min_width=0, elem_classes=look or None, **options)


def panel_heading(title: str = "") -> tuple[gr.HTML, gr.Button, gr.Button]:
    with row():
        return text(f"<h2>{title}</h2>"), button("Download", "fitted"), button("Close", "fitted")


def menu(label: str, choices: Sequence[tuple[str, str]] = (), **options: Any) -> gr.Dropdown:
    return gr.Dropdown(
        list(choices), label=label, filterable=False, interactive=True, min_width=90, **options
    )


def chips(label: str, choices: Sequence[tuple[str, str]], look: str = "chips", **options: Any) -> gr.Radio:
    options = {"show_label": False, "min_width": 0, "elem_classes": look, **options}
    return gr.Radio(list(choices), value=choices[0][1], label=label, interactive=True, **options)


def slider(label: str, ends: str, **options: Any) -> gr.Slider:
    """In per cent of the furthest move each way, so that no move is in the middle."""
    return gr.Slider(-100, 100, 0, step=1, label=label, info=ends, buttons=[], interactive=True, **options)


def from_percent(percent: float, limits: Limits) -> float:
    return abs(percent) / 100 * limits[percent > 0]


def to_percent(value: float, limits: Limits) -> int:
    return max(-100, min(100, round(100 * value / abs(limits[value > 0]))))


def gallery(label: str, id: str, look: str, **options: Any) -> gr.Gallery:
    options = {"show_label": False, "allow_preview": False, "buttons": [], "container": False, **options}
    return gr.Gallery(label=label, elem_id=id, elem_classes=["tiles", look], interactive=False, **options)


def tile(id: str, label: str, picture: str, is_chosen: bool = False) -> dict[str, Any]:
    return {"image": {"url": picture, "orig_name": id}, "caption": TICK * is_chosen + label}


def tiles(items: Iterable[Item], chosen: Collection[str] = ()) -> dict[str, Any]:
    """For a `gallery`, which is hidden when empty."""
    value = [tile(item.id, item.label, item.thumbnail, item.id in chosen) for item in items]
    return {"value": value, "visible": bool(value)}


def picture(id: str, description: str) -> gr.HTML:
    """The result, with points to drag, a face's measurements, or the photo that it was made from."""
    return gr.HTML(
        html_template=static("picture.html").replace("DESCRIPTION", description),
        js_on_load=static("picture.js"),
        apply_default_css=False,
        elem_id=id,
    )


def upload(
    events: Events,
    id: str,
    label: str = "",
    accept: str = PHOTOS,
    takes: str = "",
    camera: str = "",
) -> gr.HTML:
    """Gradio's own would put a photo on disk at an address, EXIF and all. This sends it to memory.

    `takes` is "multiple" or "webkitdirectory". `camera` is advice, and adds buttons for it and the clipboard.
    With no `label` there is no button, and it takes what is pasted or dropped anywhere in its tab.
    """

    def receive(form: Any) -> dict[str, str]:
        try:
            visit = events.services.visit(sessions.read_keys(json.loads(form.data["keys"])))
            name, data = form.files[0]
            return {"id": visit.receive(name, data, form.data.get("folder", ""))}
        except InputError as error:
            return {"error": str(error)}
        finally:
            events.services.visits.sweep()

    return gr.HTML(
        html_template=static("upload.html"),
        js_on_load=static("upload.js"),
        server_functions=[receive],
        apply_default_css=False,
        elem_id=id,
        elem_classes="upload" if label else "catcher",
        min_width=0,
        words=label,
        accept=accept,
        takes=takes,
        camera=camera,
        most_bytes=LARGEST_FILE,
    )
