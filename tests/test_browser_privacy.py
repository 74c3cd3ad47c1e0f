"""In Chromium: deleting photos, and what a visitor is told when the server lacks memory or disk space."""

from contextlib import contextmanager

import httpx
import pytest
from gradio_client import handle_file
from gradio_client.exceptions import AppError
from serving import picture, press, said, settle, upload

from benchmarks.serving import Visitor


@contextmanager
def lacking(server, what):
    (server.scratch / what).touch()
    try:
        yield
    finally:
        (server.scratch / what).unlink()


def add_photo(server, page, photo):
    """Returns a function that says whether the server still gives it to this page's own key."""
    upload(page, "person", photo)
    again = Visitor(server, key=page.evaluate("fittingRoom.keys().visitor"))

    def is_kept():
        again.open()
        return again.ids("people")[0].startswith("uploads/")

    return is_kept


def test_deleting_reaches_photos_from_before_a_reload_and_from_a_closed_page(visit, server, photos):
    page, stranger = visit(), visit()
    closed = page.context.new_page()
    closed.goto(server.address)
    settle(closed)
    kept = [add_photo(server, each, photos["man-slim"]) for each in (page, closed, stranger)]
    closed.close()
    page.reload()
    settle(page)
    assert [is_kept() for is_kept in kept] == [True, True, True]
    press(page, "Delete my photos now")
    said(page, "have been deleted")
    assert [is_kept() for is_kept in kept] == [False, False, True]


def test_a_browser_that_stores_nothing_is_told_what_could_not_be_deleted(visit):
    page = visit()
    page.add_init_script(
        "const store = Storage.prototype.setItem; localStorage.clear();"
        "Storage.prototype.setItem = function (key, value) {"
        " if (key.startsWith('fitting-room')) throw new DOMException('Blocked');"
        " store.call(this, key, value); };"
    )
    page.reload()
    settle(page)
    press(page, "Delete my photos now")
    said(page, "before a reload or in another window cannot be found")


def test_lack_of_memory_or_disk_is_named_and_changes_nothing(visit, server, photos):
    page = visit()
    before = picture(page)
    for what, cause in (("memory", "run out of memory"), ("disk", "disk is full")):
        with lacking(server, what):
            upload(page, "person", photos["man-slim"])
        said(page, cause)
        assert picture(page) == before
    upload(page, "person", photos["man-slim"])
    assert picture(page) != before


def test_the_api_names_them_too(server, photos, tmp_path):
    client, me = server.client(tmp_path), handle_file(photos["man-slim"])
    assert client.predict(me, top=1, api_name="/hair")
    with lacking(server, "memory"), pytest.raises(AppError, match="run out of memory"):
        client.predict(me, api_name="/hair")
    with lacking(server, "disk"), pytest.raises(httpx.HTTPStatusError, match="Insufficient Storage"):
        client.predict(me, api_name="/hair")
    client.close()
