"""The page's three tabs: one `gr.HTML` component, whose markup, styles and scripts are in `page/`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import gradio as gr
import jinja2

from pipeline.ui.backstage import Backstage

PAGE = Path(__file__).parent / "page"
SHARED_SCRIPTS = ("dom", "keys", "tab", "mirror", "photos", "camera", "main")
"""They share one scope, in which Gradio provides `element` and `server`. Each tab has its own inside it."""
TABS = {"tryon": "Clothes", "hair": "Hairstyles", "catalogue": "Catalogue"}


def add_page(backstage: Backstage) -> None:
    """Photos go through server functions, not Gradio's upload route, which would give them an address."""

    def listing(_: Any) -> dict[str, Any] | None:
        return backstage.listing.result()

    def ask(request: dict) -> dict[str, Any] | None:
        return answer(request, None)

    def send(form: Any) -> dict[str, Any] | None:
        return answer(json.loads(form.data["request"]), form.files[0])

    def answer(request: object, file: tuple[str, bytes] | None) -> dict[str, Any] | None:
        desk = backstage.desk.result()
        return desk.answer(request, file) if desk else None

    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(PAGE), autoescape=True)
    gr.HTML(
        html_template=templates.get_template("page.html").render(tabs=TABS),
        js_on_load=_script(),
        head=f"<style>{_joined([PAGE / 'page.css', *sorted(PAGE.glob('*/*.css'))])}</style>",
        server_functions=[listing, ask, send],
        apply_default_css=False,
        elem_id="shop",
    )


def _script() -> str:
    shared = _joined(PAGE / f"{name}.js" for name in SHARED_SCRIPTS)
    tabs = ",".join(
        f"() => {{\n{_joined(sorted(PAGE.glob(f'{name}/*.js')))}\nreturn start();}}" for name in TABS
    )
    return f"{shared}\nopenPage([{tabs}]);"


def _joined(paths: Iterable[Path]) -> str:
    return "\n".join(path.read_text("utf-8") for path in paths)
