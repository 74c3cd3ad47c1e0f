"""The Clothes tab."""

from typing import TYPE_CHECKING, Any

import gradio as gr

from pipeline.ui.loading import Deferred
from pipeline.ui.page import parts
from pipeline.ui.page.events import Event, Events, Section, Updates
from pipeline.ui.page.garment import GarmentControls
from pipeline.ui.tryon.words import CATEGORY_WORDS, point_words

if TYPE_CHECKING:
    from pipeline.ui import choosing
    from pipeline.ui.session import Session
    from pipeline.ui.tryon import changing, dressing, exports, styling
else:
    choosing = Deferred("choosing")
    changing, dressing = Deferred("tryon.changing"), Deferred("tryon.dressing")
    exports, styling = Deferred("tryon.exports"), Deferred("tryon.styling")

VIEWS = [("Outfit", "result"), ("Drag to adjust", "points"), ("Compare", "compare")]
PANEL_TITLES = {
    "styles": "Every style <small>Choose one to wear it.</small>",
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
                    self._variations()
                self._keeping()
        self._panel()

    def _picture(self) -> None:
        self.picture = parts.picture("outfit-picture", "The person wearing the outfit")
        with parts.row():
            self.view = parts.chips("View", VIEWS, "segments", elem_id="outfit-view")
            self.undo = parts.button("Undo", "icon", elem_id="undo", interactive=False)
            self.redo = parts.button("Redo", "icon", elem_id="redo", interactive=False)
        self.on_change(self.view, lambda session, view: setattr(session.visit.fitting, "view", view))
        self.on(self.undo.click, lambda session: styling.undo(session))
        self.on(self.redo.click, lambda session: styling.redo(session))
        self.events.add(
            Event(
                self,
                self.picture.edit,
                lambda session, name, to: styling.drag_point(session, name, to),
                details=lambda data: [data["name"], data["to"]],
            )
        )

    def _pasted(self) -> None:
        with parts.card(visible=False, elem_id="pasted") as self.question:
            parts.text("<h2>What does this picture show?</h2>")
            person, clothes = parts.button("The person trying on"), parts.button("Clothes to try on")
        catcher = parts.upload(self.events, "clothes-catcher", takes="multiple")
        self.on_upload(catcher, lambda session, file: session.ask_about(file, "pasted"))
        self.on_answer(person, lambda session, file: choosing.upload_person(session, file.upload))
        self.on_answer(clothes, lambda session, file: changing.upload_garment(session, file.upload))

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
        self.on_pick(self.people, lambda session, id: changing.choose_person(session, id))
        self.on_pick(self.others, lambda session, index: choosing.take_person(session, index))
        self.on_upload(photo, lambda session, file: choosing.upload_person(session, file.upload))
        self.on_change(self.with_haircut, lambda session, on: setattr(session.visit.hair, "with_clothes", on))

    def _wardrobe(self) -> None:
        with parts.card(2, "Pick the clothes"):
            self.only = parts.chips("Show only", [("All", ""), *((b, a) for a, b in CATEGORY_WORDS.items())])
            self.wardrobe = parts.gallery("Wardrobe", "wardrobe", "wardrobe")
            photos = parts.upload(self.events, "garment-file", "Add your own clothes", takes="multiple")
            self.ask_which = parts.text("<h3>Which of the model's clothes?</h3>", visible=False)
            self.on_model = parts.gallery("The model's clothes", "on-model", "named", visible=False)
            parts.hint("A shop photo or screenshot, on a model or not, or a garment laid flat.")
        self.on_change(self.only, lambda session, kind: setattr(session.visit.fitting, "only", kind))
        self.on_pick(self.wardrobe, lambda session, id: changing.toggle(session, id))
        self.on_pick(self.on_model, lambda session, id: changing.put_on(session, id))
        self.on_upload(photos, lambda session, file: changing.upload_garment(session, file.upload))

    def _variations(self) -> None:
        with parts.row():
            self.every_style, self.animate = parts.button("Every style"), parts.button("Animate")
        self.on(self.every_style.click, lambda session: exports.show_every_style(session), reveal="panel")
        self.on(self.animate.click, lambda session: exports.show_film(session), reveal="panel")

    def _keeping(self) -> None:
        with parts.card():
            self.warnings = parts.text(elem_id="warnings", elem_classes="warnings", visible=False)
            with parts.row():
                download = parts.button("Download picture", "primary", elem_id="download-outfit")
                self.to_hair = parts.button("Style the hair")
            with parts.row():
                self.save_look = parts.button("Save look", "small", elem_id="save-look")
                look = parts.upload(self.events, "look-file", "Open look", ".json,application/json")
                copy_link = parts.button("Copy link", "small")
            self.link = gr.Textbox(label="Link to this look", max_lines=1, interactive=False, visible=False)
            with parts.row():
                self.comparison = parts.button("Save before and after", "small")
                self.stages = parts.button("How it is made", "small")
        self.on(download.click, lambda session: exports.download_picture(session))
        self.on(self.save_look.click, lambda session: exports.download_look(session))
        self.on_upload(look, lambda session, file: styling.upload_look(session, file.upload))
        self.on(copy_link.click, lambda session: exports.copy_link(session))
        self.on(self.comparison.click, lambda session: exports.download_comparison(session))
        self.on(self.stages.click, lambda session: exports.show_stages(session), reveal="panel")

    def _panel(self) -> None:
        with parts.card(visible=False, elem_id="panel") as self.panel:
            with parts.row():
                self.title = parts.text()
                download, close = parts.button("Download", "fitted"), parts.button("Close", "fitted")
            with parts.row(visible=False) as self.film_menus:
                self.start, self.end = parts.menu("From"), parts.menu("To")
            self.styles = parts.gallery("Every style", "styles", "large")
            self.pictures = parts.gallery("Pictures", "pictures", "larger")
        self.on(download.click, lambda session: exports.download_panel(session))
        self.on(close.click, lambda session: setattr(session.visit.fitting, "panel", None), reveal="tabs")
        self.on_pick(self.styles, lambda session, entry: styling.wear_style(session, entry), reveal="tabs")
        self.on_change(self.start, lambda s, entry: exports.show_film(s, entry, s.visit.fitting.film[1]))
        self.on_change(self.end, lambda s, entry: exports.show_film(s, s.visit.fitting.film[0], entry))

    def show(self, session: "Session") -> Updates:
        choosing.open_clothes(session)
        picture = self._picture_value(session)
        visit, fitting, outfit = session.visit, session.visit.fitting, session.visit.fitting.outfit
        people = [*choosing.uploaded_people(session), *session.services.listing.people]
        others, taken = choosing.people_in(session, outfit.person)
        link = exports.shared_link(session)
        needs_outfit = (self.every_style, self.animate, self.save_look, self.comparison, self.stages)
        return {
            self.picture: {"value": picture},
            self.view: {"value": fitting.view},
            self.undo: {"interactive": bool(fitting.past)},
            self.redo: {"interactive": bool(fitting.future)},
            self.question: {"visible": bool(visit.undecided)},
            self.people: parts.tiles(people, [outfit.person]),
            self.others: parts.tiles(others, [taken]),
            self.with_haircut: {
                "value": visit.hair.with_clothes,
                "visible": dressing.has_haircut(session, outfit),
            },
            self.only: {"value": fitting.only},
            self.wardrobe: parts.tiles(changing.wardrobe(session), outfit.garments),
            self.ask_which: {"visible": bool(fitting.on_model)},
            self.on_model: parts.tiles(map(session.piece, fitting.on_model)),
            self.warnings: parts.sentences(fitting.warnings),
            self.link: {"value": link, "visible": bool(link)},
            **{button: {"interactive": bool(outfit.garments)} for button in needs_outfit},
            **self.garment.show(session),
            **self._show_panel(session),
        }

    def _picture_value(self, session: "Session") -> dict[str, Any]:
        fitting = session.visit.fitting
        value: dict[str, Any] = {"after": dressing.picture(session), "view": fitting.view}
        value["size"] = dressing.wearer(session, fitting.outfit).framed.photo.shape[1::-1]
        if fitting.view == "compare":
            value["before"] = dressing.before(session)
        if fitting.view == "points" and fitting.controls:
            controls = dressing.selected(session)
            moved = controls.moves(fitting.outfit.look)
            value["subject"] = [fitting.outfit.person, controls.category, controls.piece]
            value["chosen"], value["edit"] = dressing.selected_point(session), fitting.drags
            value["points"] = [
                {"name": name, "label": point_words(name), "at": at.tolist(), "moved": name in moved}
                for name, at in controls.points.items()
            ]
        return value

    def _show_panel(self, session: "Session") -> Updates:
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
            for menu, entry in zip((self.start, self.end), session.visit.fitting.film, strict=True):
                updates[menu] = {"choices": choices, "value": entry}
        return updates
