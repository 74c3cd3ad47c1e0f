"""The Catalogue tab."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import gradio as gr

from pipeline.ui.page import parts
from pipeline.ui.page.deferred import preparing, wording
from pipeline.ui.page.events import Events, Section, Updates

if TYPE_CHECKING:
    from pipeline.ui.catalogue.work import Kind
    from pipeline.ui.session import Session

STEPS: dict[Kind, tuple[str, str, str]] = {
    "table": (
        "Add a table",
        ".csv,.tsv,.txt,.xlsx",
        "CSV or Excel, a row for each garment, with the columns <b>sku</b> and <b>image</b>, and any others "
        "for rules to match. A Shopify or WooCommerce export works as it is.",
    ),
    "garments": (
        "Add garments",
        f"{parts.PHOTOS},.json",
        "The photos that the table and rules name, matched by file name. If two share one, add their folder.",
    ),
    "people": ("Add people", parts.PHOTOS, "Each person wears every garment."),
    "rules": (
        "Add rules",
        ".toml,.txt",
        "Optional. A TOML file that says how each kind of garment is worn, and with what. "
        "The example has one to edit.",
    ),
}
"""The button, the files that it offers, and a hint."""
COLUMNS = ["Row", "SKU", "Rule", "Outcome"]
POLL_SECONDS = 1.0


class CatalogueTab(Section):
    def __init__(self, events: Events) -> None:
        super().__init__(events)
        self.photos: dict[Kind, gr.Gallery] = {}
        self.texts: dict[Kind, gr.Button] = {}
        with gr.Row(elem_classes="bench"):
            with gr.Column(min_width=0):
                self._pasted()
                for step, kind in enumerate(STEPS, 1):
                    self._step(step, kind)
                self._removing()
            with parts.card(elem_id="results"):
                self._run()
        self.progress_on = self.title

    def _pasted(self) -> None:
        with parts.card(visible=False, elem_id="dropped") as self.question:
            parts.text("<h2>What do these photos show?</h2>")
            with parts.row():
                self.on_answer(parts.button("People"), partial(preparing.add_file, kind="people"))
                self.on_answer(parts.button("Garments"), partial(preparing.add_file, kind="garments"))
        self.on_upload(parts.upload(self.events, "catalogue-catcher", takes="multiple"), preparing.add_file)

    def _step(self, step: int, kind: Kind) -> None:
        label, accept, advice = STEPS[kind]
        with parts.card(step, kind.capitalize()):
            has_photos = kind in ("garments", "people")
            if has_photos:
                self.photos[kind] = parts.gallery(kind.capitalize(), f"{kind}-added", "files", visible=False)
            else:
                self.texts[kind] = parts.button("", "file", visible=False)
                self.on(self.texts[kind].click, partial(preparing.download_file, kind=kind))
            parts.hint(advice)
            with parts.row():
                sources = [parts.upload(self.events, f"{kind}-file", label, accept, "multiple" * has_photos)]
                if kind == "garments":
                    sources.append(
                        parts.upload(self.events, "folder-file", "Add a folder", "", "webkitdirectory")
                    )
        for source in sources:
            self.on_upload(source, partial(preparing.add_file, kind=kind))

    def _removing(self) -> None:
        with parts.card(visible=False) as self.removing, parts.row():
            self.files = parts.menu("File to remove")
            remove = parts.button("Remove file", "fitted")
        self.on(remove.click, preparing.remove_file, self.files)

    def _run(self) -> None:
        with parts.row():
            self.title = parts.text(elem_id="run-title")
            self.example = parts.button("Use the example", "fitted")
            self.clear = parts.button("Clear", "fitted", visible=False)
            self.stop = parts.button("Stop", "fitted", visible=False)
            self.start = parts.button("Make the pictures", "primary", visible=False)
            self.zip = parts.button("Download zip", "primary", visible=False)
        with parts.row(visible=False) as self.confirm:
            parts.text("<b>Remove all the files and pictures here?</b>")
            yes, no = parts.button("Yes, clear", "primary"), parts.button("Keep them", "fitted")
        self.progress = parts.text(visible=False)
        self.advice = parts.hint()
        self.problem = parts.text(elem_id="run-problem", elem_classes="warnings", visible=False)
        self.pictures = parts.gallery("Pictures made", "run-pictures", "large", visible=False)
        self.table = gr.Dataframe(
            headers=COLUMNS,
            column_widths=["10%", "22%", "26%", "42%"],
            elem_id="run-rows",
            wrap=True,
            interactive=False,
            buttons=[],
            visible=False,
        )
        self.timer = gr.Timer(POLL_SECONDS, active=False)
        self.on(self.example.click, preparing.use_example)
        self.on(self.clear.click, partial(preparing.ask_to_clear, is_asked=True))
        self.on(no.click, partial(preparing.ask_to_clear, is_asked=False))
        self.on(yes.click, preparing.clear)
        self.on(self.stop.click, preparing.stop_run)
        self.on(self.start.click, preparing.start_run)
        self.on(self.zip.click, preparing.download_zip)
        self.on(self.timer.tick, lambda session: None)

    def show(self, session: Session) -> Updates:
        preparing.plan(session)
        catalogue = session.visit.catalogue
        run, is_running = catalogue.run, catalogue.is_running
        lines = run.lines if run and not is_running else []
        (title, advice), rows = wording.summary(catalogue, is_running), wording.rows(catalogue, lines)
        done, total = (run and run.progress) or (0, 0)
        pictures = [
            parts.tile(line.picture.id, wording.caption(line.outcome), line.picture.thumbnail)
            for line in lines
            if line.picture
        ]
        return {
            self.question: {"visible": bool(session.visit.undecided)},
            self.removing: {"visible": bool(catalogue.files)},
            self.files: {
                "choices": [(part.label, id) for id, part in catalogue.files.items()],
                "value": None,
            },
            self.title: {"value": f"<h2>{title}</h2>"},
            self.advice: {"value": advice},
            self.example: {"visible": not catalogue.files and not run},
            self.clear: {"visible": bool(catalogue.files or run)},
            self.confirm: {"visible": catalogue.asked_to_clear},
            self.stop: {"interactive": is_running, "visible": bool(catalogue.files or run)},
            self.start: {
                "interactive": catalogue.is_ready and not is_running,
                "visible": bool(catalogue.files),
            },
            self.zip: {"visible": bool(lines)},
            self.progress: {
                "value": f'<progress value="{done}" max="{total or 1}"></progress>',
                "visible": is_running,
            },
            self.problem: parts.sentences([catalogue.problem, run.problem if run else None]),
            self.pictures: {"value": pictures, "visible": bool(pictures)},
            self.table: {"value": {"headers": COLUMNS, "data": rows}, "visible": bool(rows)},
            self.timer: {"active": is_running},
            **{gallery: _photo_tiles(session, kind) for kind, gallery in self.photos.items()},
            **{button: _text_file(session, kind) for kind, button in self.texts.items()},
        }


def _photo_tiles(session: Session, kind: Kind) -> dict[str, Any]:
    return parts.tiles(part for part in session.visit.catalogue.of_kind(kind) if part.is_photo)


def _text_file(session: Session, kind: Kind) -> dict[str, Any]:
    names = [part.label for part in session.visit.catalogue.of_kind(kind)]
    return {"value": "".join(names), "visible": bool(names)}
