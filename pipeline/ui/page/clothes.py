"""The Clothes tab."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gradio as gr

from pipeline.ui.page import parts
from pipeline.ui.page.deferred import changing, choosing, dressing, exports, restyling, styling
from pipeline.ui.page.events import Events, Section, Updates
from pipeline.ui.page.garment import GarmentControls
from pipeline.ui.page.sizes import SizeControls
from pipeline.ui.tryon.words import CATEGORY_WORDS, point_words

if TYPE_CHECKING:
    from pipeline.ui.session import Session

VIEWS = [("Outfit", "result"), ("Drag to adjust", "points"), ("Compare", "compare")]
PANEL_TITLES = {
    "styles": "Every style <small>Choose one to wear it.</small>",
    "sizes": "Sizes side by side",
    "coloured sizes": "Sizes side by side <small>Orange is tight, white a good fit, and blue loose.</small>",
    "film": "Animate",
    "stages": "How the picture is made",
}


class ClothesTab(Section):
    def __init__(self, events: Events) -> None:
        super().__init__(events)
        with gr.Row(elem_classes="room"):
            with gr.Column(elem_classes="mirror", min_width=0):
                self._picture()
            with gr.Column(elem_classes="choose", min_width=0):
                self._pasted()
                self._person()
                self._wardrobe()
            with gr.Column(elem_classes="wear", min_width=0):
                with parts.card(3, "Wear it your way"):
                    self.garment = GarmentControls(events, self)
                    self.sizes = SizeControls(events, self)
                    self._variations()
                self._keeping()
        self._panel()
        self.progress_on = self.picture

    def _picture(self) -> None:
        self.picture = parts.picture("outfit-picture", "The person wearing the outfit")
        with parts.row():
            self.view = parts.chips("View", VIEWS, "segments", elem_id="outfit-view")
            self.undo = parts.button("Undo", "icon", elem_id="undo", interactive=False)
            self.redo = parts.button("Redo", "icon", elem_id="redo", interactive=False)
        self.on_change(self.view, styling.set_view)
        self.on(self.undo.click, styling.undo)
        self.on(self.redo.click, styling.redo)
        self.on(self.picture.edit, styling.drag_point, details=lambda point: [point.name, point.to])

    def _pasted(self) -> None:
        with parts.card(visible=False, elem_id="pasted") as self.question:
            parts.text("<h2>What does this picture show?</h2>")
            person, clothes = parts.button("The person trying on"), parts.button("Clothes to try on")
        catcher = parts.upload(self.events, "clothes-catcher", takes="multiple")
        self.on_upload(catcher, lambda session, file: session.ask_about(file, "pasted"))
        self.on_answer(person, choosing.upload_person)
        self.on_answer(clothes, changing.upload_garment)

    def _person(self) -> None:
        with parts.card(1, "Who is trying on?"):
            self.people = parts.gallery("People", "people", "people")
            photo = parts.upload(
                self.events, "person-file", "Your photo", camera="Step back until your knees show"
            )
            self.others = parts.gallery("Who in the photo?", "others", "named", visible=False)
            self.with_haircut = gr.Checkbox(
                True, label="With the new haircut", visible=False, interactive=True
            )
            parts.hint("Best: one person facing the camera, head to knees or more, arms a little out.")
        self.on_pick(self.people, changing.choose_person)
        self.on_pick(self.others, choosing.take_person)
        self.on_upload(photo, choosing.upload_person)
        self.on_change(self.with_haircut, restyling.show_with_clothes)

    def _wardrobe(self) -> None:
        with parts.card(2, "Pick the clothes"):
            self.only = parts.chips("Show only", [("All", ""), *((b, a) for a, b in CATEGORY_WORDS.items())])
            self.wardrobe = parts.gallery("Wardrobe", "wardrobe", "wardrobe")
            photos = parts.upload(self.events, "garment-file", "Add your own clothes", takes="multiple")
            self.ask_which = parts.text("<h3>Which of the model's clothes?</h3>", visible=False)
            self.on_model = parts.gallery("The model's clothes", "on-model", "named", visible=False)
            parts.hint("A shop photo or screenshot, on a model or not, or a garment laid flat.")
        self.on_change(self.only, changing.show_only)
        self.on_pick(self.wardrobe, changing.toggle)
        self.on_pick(self.on_model, changing.put_on)
        self.on_upload(photos, changing.upload_garment)

    def _variations(self) -> None:
        with parts.row():
            self.every_style = parts.button("Every style", elem_id="every-style")
            self.animate = parts.button("Animate", elem_id="animate")
        self.on(self.every_style.click, exports.show_every_style, reveal="panel", is_slow=True)
        self.on(self.animate.click, exports.show_film, reveal="panel", is_slow=True)

    def _keeping(self) -> None:
        with parts.card():
            self.warnings = parts.text(elem_id="warnings", elem_classes="warnings", visible=False)
            with parts.row():
                download = parts.button("Download picture", "primary", elem_id="download-outfit")
                self.to_hair = parts.button("Style the hair", elem_id="to-hair")
            with parts.row():
                self.save_look = parts.button("Save look", "small", elem_id="save-look")
                look = parts.upload(self.events, "look-file", "Open look", ".json,application/json")
                copy_link = parts.button("Copy link", "small")
            self.link = gr.Textbox(label="Link to this look", max_lines=1, interactive=False, visible=False)
            with parts.row():
                self.comparison = parts.button("Save before and after", "small")
                self.stages = parts.button("How it is made", "small")
        self.on(download.click, exports.download_picture)
        self.on(self.save_look.click, exports.download_look)
        self.on_upload(look, styling.upload_look)
        self.on(copy_link.click, exports.copy_link)
        self.on(self.comparison.click, exports.download_comparison)
        self.on(self.stages.click, exports.show_stages, reveal="panel")

    def _panel(self) -> None:
        with parts.card(visible=False, elem_id="panel") as self.panel:
            self.title, download, close = parts.panel_heading()
            with parts.row(visible=False) as self.film_menus:
                self.start, self.end = parts.menu("From"), parts.menu("To")
            self.styles = parts.gallery("Every style", "styles", "large")
            self.pictures = parts.gallery("Pictures", "pictures", "larger")
        self.on(download.click, exports.download_panel, is_slow=True)
        self.on(close.click, exports.close_panel, reveal="tabs")
        self.on_pick(self.styles, styling.wear_style, reveal="tabs")
        self.on_change(self.start, exports.start_film_at)
        self.on_change(self.end, exports.end_film_at)

    def show(self, session: Session) -> Updates:
        choosing.open_clothes(session)
        picture = self._picture_value(session)
        visit, clothes, outfit = session.visit, session.visit.clothes, session.visit.clothes.outfit
        people = [*choosing.uploaded_people(session), *session.services.listing.people]
        others, taken = choosing.people_in(session, outfit.person)
        link = exports.shared_link(session)
        needs_outfit = (self.every_style, self.animate, self.save_look, self.comparison, self.stages)
        return {
            self.picture: {"value": picture},
            self.view: {"value": clothes.view},
            self.undo: {"interactive": bool(clothes.past)},
            self.redo: {"interactive": bool(clothes.future)},
            self.question: {"visible": bool(visit.undecided)},
            self.people: parts.tiles(people, [outfit.person]),
            self.others: parts.tiles(others, [taken]),
            self.with_haircut: {
                "value": visit.hair.with_clothes,
                "visible": dressing.has_haircut(session, outfit),
            },
            self.only: {"value": clothes.only},
            self.wardrobe: parts.tiles(changing.wardrobe(session), outfit.garments),
            self.ask_which: {"visible": bool(clothes.on_model)},
            self.on_model: parts.tiles(map(session.piece, clothes.on_model)),
            self.warnings: parts.sentences(clothes.warnings),
            self.link: {"value": link, "visible": bool(link)},
            **{button: {"interactive": bool(outfit.garments)} for button in needs_outfit},
            **self.garment.show(session),
            **self.sizes.show(session),
            **self._show_panel(session),
        }

    def _picture_value(self, session: Session) -> dict[str, Any]:
        clothes = session.visit.clothes
        value: dict[str, Any] = {"after": dressing.picture(session), "view": clothes.view}
        value["size"] = dressing.wearer(session, clothes.outfit).framed.photo.shape[1::-1]
        if clothes.view == "compare":
            value["before"] = dressing.before(session)
        if clothes.view == "points" and clothes.controls:
            controls = dressing.selected(session)
            moved = controls.moves(clothes.outfit.look)
            value["subject"] = [clothes.outfit.person, controls.category, controls.piece]
            value["chosen"], value["edit"] = dressing.selected_point(session), clothes.drags
            value["points"] = [
                {"name": name, "label": point_words(name), "at": at.tolist(), "moved": name in moved}
                for name, at in controls.points.items()
            ]
        return value

    def _show_panel(self, session: Session) -> Updates:
        panel = exports.panel(session)
        name, pictures = (panel.name, panel.pictures) if panel else ("", [])
        updates: Updates = {
            self.panel: {"visible": bool(panel)},
            self.title: {"value": f"<h2>{PANEL_TITLES.get(name, '')}</h2>"},
            self.film_menus: {"visible": name == "film"},
            self.styles: parts.tiles(pictures if name == "styles" else []),
            self.pictures: parts.tiles([] if name == "styles" else pictures),
        }
        if name == "film":
            choices = [("As it is now", ""), *((b, a) for a, b in exports.style_labels(session).items())]
            for menu, entry in zip((self.start, self.end), session.visit.clothes.film, strict=True):
                updates[menu] = {"choices": choices, "value": entry}
        return updates
