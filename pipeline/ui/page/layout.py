"""The whole page: its heading, the three tabs, and the visitor's uploads at its foot."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import gradio as gr

from pipeline.ui.loading import Loader
from pipeline.ui.page import parts
from pipeline.ui.page.catalogue import CatalogueTab
from pipeline.ui.page.clothes import ClothesTab
from pipeline.ui.page.deferred import expiry, styling
from pipeline.ui.page.events import Events, Section, Updates
from pipeline.ui.page.hair import HairTab

if TYPE_CHECKING:
    from pipeline.ui.session import Session

HEADING = "<h1>Fitting Room</h1><p>Try on a whole outfit, wear it your way, and find a haircut to match.</p>"
PRIVACY = (
    "Your photos and measurements are used only to make your picture, are shown to no one else, and are "
    "deleted within an hour. Use photos of adults, with their permission."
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
        self.progress_on = parts.text(HEADING, elem_id="heading")
        with gr.Tabs(elem_id="tabs") as self.tabs:
            with gr.Tab("Clothes", id="clothes"):
                clothes = events.tabs["clothes"] = ClothesTab(events)
            with gr.Tab("Hairstyles", id="hair"):
                hair = events.tabs["hair"] = HairTab(events)
            with gr.Tab("Catalogue", id="catalogue"):
                events.tabs["catalogue"] = CatalogueTab(events)
        with parts.row(elem_id="foot"):
            parts.hint(PRIVACY)
            self.uploads = parts.menu("Your uploads", visible=False)
            self.remove = parts.button("Remove upload", "fitted", visible=False)
            delete = parts.button("Delete my photos now", "fitted")

        # A tab's own `select` also fires when the page opens, which would undo a reload's return to its tab.
        self.on(self.tabs.select, self._open_tab, details=lambda tab: [tab.id], switches_tab=True)
        self.on(clothes.to_hair.click, partial(self._cross_to, name="hair"), reveal="tabs")
        self.on(hair.to_clothes.click, partial(self._cross_to, name="clothes"), reveal="tabs")
        self.on(self.remove.click, expiry.remove_upload, self.uploads)
        self.on(blocks.load, _open_page)
        self.on(delete.click, _say_deleted, deletes_visit=True)
        events.connect(self)
        blocks.load(
            partial(_examples, loader, clothes),
            outputs=[clothes.people, clothes.wardrobe],
            postprocess=False,
            show_progress="hidden",
            show_progress_on=self.progress_on,
            concurrency_limit=None,
            api_visibility="private",
        )

    def show(self, session: Session) -> Updates:
        uploads = [(item.label, id) for id, item in reversed(session.visit.uploads.items())]
        return {
            self.tabs: {"selected": session.visit.tab},
            self.uploads: {
                "choices": uploads,
                "value": uploads[0][1] if uploads else None,
                "visible": bool(uploads),
            },
            self.remove: {"visible": bool(uploads)},
        }

    def _open_tab(self, session: Session, name: str) -> None:
        if name in self.events.tabs:
            session.visit.tab = name
            session.visit.take(session.visit.undecided)

    def _cross_to(self, session: Session, name: str) -> None:
        """Go to the other tab with the person on show, even if that is the example."""
        visit = session.visit
        visit.chosen = visit.clothes.outfit.person if name == "hair" else visit.hair.haircut.portrait
        visit.unsuited.clear()
        self._open_tab(session, name)


def _examples(loader: Loader, tab: ClothesTab) -> Updates:
    """For a page that opens before the models have loaded."""
    listing = loader.listing.result()
    if listing is None or loader.services.done():
        return {}
    return {tab.people: parts.tiles(listing.people), tab.wardrobe: parts.tiles(listing.garments)}


def _open_page(session: Session) -> None:
    if session.keys.link:
        styling.open_link(session, session.keys.link)


def _say_deleted(session: Session) -> None:
    session.notices.append(DELETED if session.keys.browser else NO_BROWSER_KEY)
