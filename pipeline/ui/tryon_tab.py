"""The try-on tab: one `gr.HTML` component, whose markup, styles and scripts are in `page/`."""

import json
from pathlib import Path
from typing import Any

import gradio as gr

from pipeline.ui.closet import Upload
from pipeline.ui.desk import Desk

PAGE = Path(__file__).parent / "page"
SCRIPTS = ("dom", "requests", "mirror", "choosing", "camera", "wearing", "extras", "main")
"""They share one scope, in which Gradio provides `element`, `props` and `server`."""


def tryon_tab(desk: Desk) -> gr.HTML:
    """Photos go through server functions, not Gradio's upload route, which would give them an address."""

    def ask(request: dict) -> dict[str, Any]:
        return desk.answer(request)

    def send(form: Any) -> dict[str, Any]:
        return desk.answer(json.loads(form.data["request"]), Upload(*form.files[0]))

    return gr.HTML(
        desk.opening(),
        html_template=(PAGE / "page.html").read_text("utf-8"),
        js_on_load="\n".join((PAGE / f"{name}.js").read_text("utf-8") for name in SCRIPTS),
        head=f"<style>{(PAGE / 'page.css').read_text('utf-8')}</style>",
        server_functions=[ask, send],
        apply_default_css=False,
        elem_id="tryon",
    )
