"""The Hairstyles tab."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import gradio as gr

from pipeline.hair import choices
from pipeline.ui.page import parts
from pipeline.ui.page.deferred import advising, choosing, restyling
from pipeline.ui.page.events import Events, Section, Updates

if TYPE_CHECKING:
    from pipeline.hair.portrait import Face
    from pipeline.ui.session import Session

VIEWS = [("Hairstyle", "result"), ("Face shape", "face"), ("Before and after", "compare")]
FILTERS: dict[str, tuple[str, str, dict[str, str]]] = {
    "fringe": ("Fringe", "Any", {"none": "No fringe"}),
    "texture": ("Texture", "Any", {}),
    "own_length": ("Your length", "As seen", {}),
    "own_texture": ("Your texture", "As seen", {}),
    "hairline": ("Hairline", "As seen", {"bald": "Bare on top"}),
    "volume": ("Volume", "As seen", {"small": "Small: thin", "large": "Large: thick"}),
    "hardness": ("Hardness", "Not sure", {"soft": "Soft: fine", "hard": "Hard: stiff"}),
}
"""A menu's label, its entry for no filter, and the words for values that do not speak for themselves."""
WORN_BY = [("Like mine", ""), ("Women's", "women"), ("Men's", "men"), ("All", "anyone")]
NUDGES = {
    "across": ("Sideways", "left or right", (-0.15, 0.15), 0),
    "down": ("Up or down", "", (-0.15, 0.15), 0),
    "scale": ("Size", "smaller or larger", (-0.2, 0.25), 1),
}
"""A slider's label, ends and limits, and its value at rest. In face widths."""
SHAPES = {
    "oval": "Longer than wide, with a gently rounded jaw.",
    "round": "Short for its width, with full cheeks.",
    "triangle": "Wide at the brows, narrowing to the chin.",
    "home base": "Straight at the sides, with a broad jaw.",
}
BUILT_IN = (
    "No stylist chose these. Each pairs a measured face with the cut nearest to the hair it wore, "
    "kept only if it should make such a face look more oval."
)
HOSTED = "These are the host's own examples of faces and cuts."


class HairTab(Section):
    def __init__(self, events: Events) -> None:
        super().__init__(events)
        with gr.Row(elem_classes="room"):
            with gr.Column(elem_classes="mirror", min_width=0):
                self.picture = parts.picture("hair-picture", "The person with the hairstyle")
                self.view = parts.chips("View", VIEWS, "segments", elem_id="hair-view")
            with gr.Column(elem_classes="choose", min_width=0):
                self._person()
                self._wishes()
            with gr.Column(elem_classes="wear", min_width=0):
                self._cuts()
                self._finish()
        self._lineup()
        self.on_change(self.view, restyling.set_view)
        self.progress_on = self.picture

    def _person(self) -> None:
        with parts.card(1, "Whose hair?"):
            self.people = parts.gallery("People", "portraits", "faces")
            photo = parts.upload(
                self.events, "portrait-file", "Your photo", camera="Look straight at the camera"
            )
            self.others = parts.gallery("Whose face?", "other-faces", "named", visible=False)
            parts.hint("Best: facing the camera in even light, with no hat. A full-length photo works too.")
            self.shape = parts.text(elem_id="face-shape", elem_classes="well")
            self.own_hair = parts.hint(elem_id="own-hair")
            self.filters: dict[str, Any] = {}
            with gr.Accordion("Correct your hair", open=False):
                for names in (("own_length", "own_texture", "hairline"), ("volume", "hardness")):
                    with parts.row():
                        self.filters |= {name: _filter_menu(name) for name in names}
        self.on_pick(self.people, restyling.choose_portrait)
        self.on_pick(self.others, choosing.take_face)
        for source in (photo, parts.upload(self.events, "hair-catcher")):
            self.on_upload(source, choosing.upload_portrait)

    def _wishes(self) -> None:
        with parts.card(2, "What would you like?"):
            clear = parts.button("Clear", "corner")
            lengths = [("Every length", ""), *((name.capitalize(), name) for name in choices.LENGTHS)]
            self.filters["worn_by"] = parts.chips("Cuts for", WORN_BY, show_label=True)
            self.filters["length"] = parts.chips("Length", lengths)
            with parts.row():
                self.filters |= {name: _filter_menu(name) for name in ("fringe", "texture")}
            colours = [("Own", ""), *((name.capitalize(), name) for name in choices.COLOURS)]
            self.colour = parts.chips("Colour", colours, "swatches", show_label=True)
            self.any_colour = gr.ColorPicker(label="Any other colour", interactive=True, elem_id="any-colour")
            self.highlights = parts.menu("Highlights", [("None", ""), *colours[1:]])
            self.keeps_cut = gr.Checkbox(label="Keep my cut, and only colour it", interactive=True)
            with gr.Accordion("Which measurements count", open=False):
                self.weights = {
                    index: gr.Slider(
                        0, 4, 1, step=0.1, label=ratio.capitalize(), buttons=[], interactive=True
                    )
                    for index, ratio in enumerate(choices.RATIOS)
                }
        for name, control in [*self.filters.items(), ("colour", self.colour), ("colour", self.any_colour)]:
            self.on_change(control, partial(_choose, name))
        self.on_change(self.highlights, partial(_choose, "highlights"))
        self.on_change(self.keeps_cut, lambda session, is_kept: restyling.change(session, keeps_cut=is_kept))
        self.on(self.any_colour.submit, partial(_choose, "colour"), self.any_colour)
        for index, slider in self.weights.items():
            self.on_change(slider, partial(_weigh, index))
        self.on(clear.click, restyling.clear_wishes)

    def _cuts(self) -> None:
        with parts.card(3, "Cuts for this face"):
            self.star = parts.button("☆ Star", "corner")
            self.cuts = parts.gallery("Hairstyles", "cuts", "listed")
            self.no_cuts = parts.hint(visible=False)
            with parts.row():
                self.more = parts.button("More cuts", "small")
                side_by_side = parts.button("Side by side", "small")
                photo = parts.upload(self.events, "style-file", "From a photo")
            self.source = parts.hint()
        self.on(self.star.click, restyling.star)
        self.on_pick(self.cuts, partial(_choose, "style"))
        self.on(self.more.click, restyling.list_more)
        self.on(side_by_side.click, restyling.show_lineup, reveal="lineup-panel")
        self.on_upload(photo, restyling.upload_style)

    def _finish(self) -> None:
        with parts.card(4, "Nudge it into place"):
            reset = parts.button("Reset", "corner")
            self.nudges = {name: parts.slider(label, ends) for name, (label, ends, *_) in NUDGES.items()}
            with parts.row():
                download = parts.button("Download picture", "primary", elem_id="download-hair")
                self.to_clothes = parts.button("Try on clothes", elem_id="to-clothes")
            with parts.row():
                self.card = parts.button("Card for the hairdresser", "small")
                comparison = parts.button("Save before and after", "small")
        for name, slider in self.nudges.items():
            self.on_change(slider, partial(_nudge, name))
        self.on(reset.click, restyling.reset_nudges)
        self.on(download.click, restyling.download_picture)
        self.on(self.card.click, restyling.download_card)
        self.on(comparison.click, restyling.download_comparison)

    def _lineup(self) -> None:
        with parts.card(visible=False, elem_id="lineup-panel") as self.panel:
            _, download, close = parts.panel_heading(
                "Side by side <small>Star cuts to compare just those.</small>"
            )
            self.lineup = parts.gallery("Side by side", "lineup", "larger")
        self.on(download.click, restyling.download_lineup)
        self.on(close.click, restyling.close_lineup, reveal="tabs")
        self.on_pick(self.lineup, partial(_choose, "style"), reveal="tabs")

    def show(self, session: Session) -> Updates:
        choosing.open_hair(session)
        picture, hair = self._picture_value(session), session.visit.hair
        haircut, face = hair.haircut, advising.own_portrait(session, hair.haircut).face
        people = [*choosing.uploaded_people(session), *session.services.listing.portraits]
        if haircut.portrait not in [person.id for person in people]:
            people.insert(0, session.subject(haircut.portrait))
        others, taken = choosing.people_in(session, haircut.portrait)
        colour = haircut.colour or ""
        return {
            self.picture: {"value": picture},
            self.view: {"value": hair.view},
            self.people: parts.tiles(people, [haircut.portrait]),
            self.others: parts.tiles(others, [taken]),
            self.shape: {"value": _shape_words(face)},
            self.own_hair: {"value": f"<b>Your hair:</b> {advising.own_hair(session, haircut)}."},
            self.highlights: {"value": haircut.highlights or ""},
            self.keeps_cut: {"value": haircut.keeps_cut},
            self.card: {"interactive": not haircut.keeps_cut},
            self.colour: {"value": None if colour.startswith("#") else colour},
            self.any_colour: {
                "value": "#" + bytes(choices.colour_named(colour) if colour else face.colour).hex()
            },
            self.panel: {"visible": bool(hair.lineup)},
            self.lineup: parts.tiles(hair.lineup),
            **{menu: {"value": getattr(haircut, name) or ""} for name, menu in self.filters.items()},
            **{
                slider: {"value": haircut.weights[index], "info": f"yours is {face.vector[index]:.2f}"}
                for index, slider in self.weights.items()
            },
            **{
                self.nudges[name]: {"value": parts.to_percent(getattr(haircut, name) - rest, limits)}
                for name, (*_, limits, rest) in NUDGES.items()
            },
            **self._show_cuts(session),
        }

    def _picture_value(self, session: Session) -> dict[str, Any]:
        hair = session.visit.hair
        value: dict[str, Any] = {"after": restyling.picture(session), "view": hair.view}
        head = restyling.head(session, hair.haircut)
        value["size"] = head.frame.size
        if hair.view == "compare":
            value["before"] = restyling.before(session)
        if hair.view == "face":
            value |= {"after": restyling.before(session), "segments": head.segments}
        return value

    def _show_cuts(self, session: Session) -> Updates:
        haircut, cuts = session.visit.hair.haircut, advising.cuts(session)
        tiles = []
        for cut, thumbnail in zip(cuts, restyling.thumbnails(session, cuts), strict=True):
            star = " ★" * (cut.style.id in haircut.starred)
            words = f"{cut.label}, {cut.style.length}{star}\n{cut.prospect} {cut.reason}"
            tiles.append(
                parts.tile(
                    cut.style.id, words, thumbnail, cut.style.id == haircut.style and not haircut.keeps_cut
                )
            )
        return {
            self.cuts: {"value": tiles},
            self.star: {"value": "★ Unstar" if haircut.style in haircut.starred else "☆ Star"},
            self.no_cuts: parts.sentences([advising.suggest(session, haircut)[1]]),
            self.more: {"interactive": bool(advising.longer_list(session))},
            self.source: {"value": BUILT_IN if session.services.advisor.gallery.built_in else HOSTED},
        }


def swatch_css() -> str:
    """Paints each choice of the colour menu in its colour."""
    return "".join(
        f'.swatches label:has([value="{name}"]) {{ --swatch: rgb{colour}; }}'
        for name, colour in choices.COLOURS.items()
    )


def _shape_words(face: Face) -> str:
    if face.shape_name != face.shape:
        return f"<b>{face.shape_name.capitalize()}</b><br>Your face is near the border of the two shapes."
    return f"<b>{face.shape.capitalize()} face</b><br>{SHAPES[face.shape]}"


def _filter_menu(name: str) -> gr.Dropdown:
    label, usual, words = FILTERS[name]
    values = (choices.FILTERS | choices.CORRECTIONS)[name]
    return parts.menu(
        label, [(usual, ""), *((words.get(value, value.capitalize()), value) for value in values)]
    )


def _choose(name: str, session: Session, value: str) -> None:
    restyling.change(session, **{name: _as_hex(value) if name == "colour" and value else value or None})


def _as_hex(colour: str) -> str:
    """Gradio's picker may give `rgba(1.5, 2, 3, 1)`."""
    if not colour.startswith("rgb"):
        return colour
    channels = colour.partition("(")[2].rstrip(")").split(",")[:3]
    return "#" + bytes(round(float(channel)) for channel in channels).hex()


def _weigh(index: int, session: Session, weight: float) -> None:
    weights = list(session.visit.hair.haircut.weights)
    weights[index] = weight
    restyling.change(session, weights=weights)


def _nudge(name: str, session: Session, percent: float) -> None:
    *_, limits, rest = NUDGES[name]
    restyling.change(session, **{name: rest + parts.from_percent(percent, limits)})
