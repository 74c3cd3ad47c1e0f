"""The whole page: its heading, the three tabs, and the visitor's uploads at its foot."""

from functools import partial
from typing import TYPE_CHECKING

import gradio as gr

from pipeline.ui.loading import Deferred, Loader
from pipeline.ui.page import parts
from pipeline.ui.page.catalogue import CatalogueTab
from pipeline.ui.page.clothes import ClothesTab
from pipeline.ui.page.events import Event, Events, Section, Updates
from pipeline.ui.page.hair import HairTab

if TYPE_CHECKING:
    from pipeline.ui import expiry
    from pipeline.ui.session import Session
    from pipeline.ui.tryon import styling
else:
    expiry, styling = Deferred("expiry"), Deferred("tryon.styling")

HEADING = "<h1>Fitting Room</h1><p>Try on a whole outfit, wear it your way, and find a haircut to match.</p>"
PRIVACY = (
    "Your photos are used only to make your picture, are shown to no one else, and are deleted within an "
    "hour. Use photos of adults, with their permission. The picture shows a look, not a size."
)
DELETED = "Your photos and edits have been deleted."
NO_BROWSER_KEY = (
    "This page's photos have been deleted. Your browser blocks site data, so any that you added before a "
    "reload or in another window cannot be found. They are deleted within an hour of being added."
)


class Page(Section):
    def __init__(self, blocks: gr.Blocks, loader: Loader) -> None:
        events = Events(loader)
        super().__init__(events)
        parts.text(HEADING, elem_id="heading")
        with gr.Tabs(elem_id="tabs") as self.tabs:
            with gr.Tab("Clothes", id="clothes") as clothes_tab:
                clothes = events.tabs["clothes"] = ClothesTab(events)
            with gr.Tab("Hairstyles", id="hair") as hair_tab:
                hair = events.tabs["hair"] = HairTab(events)
            with gr.Tab("Catalogue", id="catalogue") as catalogue_tab:
                events.tabs["catalogue"] = CatalogueTab(events)
        with parts.row(elem_id="foot"):
            parts.hint(PRIVACY)
            self.uploads = parts.menu("Your uploads", visible=False)
            self.remove = parts.button("Remove upload", "fitted", visible=False)
            delete = parts.button("Delete my photos now", "fitted")

        for tab in (clothes_tab, hair_tab, catalogue_tab):
            shown: Updates = {self.tabs: {"selected": tab.id}}
            events.add(Event(self, tab.select, partial(_open_tab, str(tab.id)), already_shown=shown))
        self.on(clothes.to_hair.click, partial(_cross, "hair"), reveal="tabs")
        self.on(hair.to_clothes.click, partial(_cross, "clothes"), reveal="tabs")
        self.on(self.remove.click, lambda session, id: expiry.remove_upload(session, id), self.uploads)
        self.on(blocks.load, _open_page)
        events.add(Event(self, delete.click, _say_deleted, deletes_visit=True))
        events.connect(self)
        blocks.load(
            partial(_examples, loader, clothes),
            outputs=[clothes.people, clothes.wardrobe],
            postprocess=False,
            show_progress="hidden",
            concurrency_limit=None,
            api_visibility="private",
        )

    def show(self, session: "Session") -> Updates:
        uploads = [(item.label, id) for id, item in reversed(session.visit.shelf.items())]
        return {
            self.tabs: {"selected": session.visit.tab},
            self.uploads: {
                "choices": uploads,
                "value": uploads[0][1] if uploads else None,
                "visible": bool(uploads),
            },
            self.remove: {"visible": bool(uploads)},
        }


def _examples(loader: Loader, tab: ClothesTab) -> Updates:
    """For a page that opens before the models have loaded."""
    listing = loader.listing.result()
    if listing is None or loader.services.done():
        return {}
    return {tab.people: parts.tiles(listing.people), tab.wardrobe: parts.tiles(listing.garments)}


def _open_page(session: "Session") -> None:
    if session.keys.link:
        styling.open_link(session, session.keys.link)


def _open_tab(name: str, session: "Session") -> None:
    session.visit.tab = name
    session.visit.take(session.visit.undecided)


def _cross(name: str, session: "Session") -> None:
    """Go to the other tab with the person on show, even if that is the example."""
    visit = session.visit
    visit.chosen = visit.fitting.outfit.person if name == "hair" else visit.hair.haircut.portrait
    visit.unsuited.clear()
    _open_tab(name, session)


def _say_deleted(session: "Session") -> None:
    session.notices.append(DELETED if session.keys.browser else NO_BROWSER_KEY)
