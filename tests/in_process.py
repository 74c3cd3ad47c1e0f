"""The real page, served from the test's own process, so that a test can move its clock and see its memory."""

import json
import os
from contextlib import contextmanager

import pytest

from benchmarks.serving import Server, Visitor
from pipeline.examples import find_examples
from pipeline.ui import server
from pipeline.ui.files import Files
from pipeline.ui.listing import list_examples
from pipeline.ui.loading import Loader
from pipeline.ui.services import Services
from pipeline.ui.session import Keys
from pipeline.ui.visits import Visits

ALICE, BOB = "a" * 40, "b" * 40


@contextmanager
def served(loader, folder):
    files = Files(folder)
    blocks = server._blocks(loader, files)
    try:
        yield blocks, Server(server._launch(blocks, files, "127.0.0.1", None, False), os.getpid(), folder)
    finally:
        blocks.close(verbose=False)


class App:
    now = 0.0

    def __init__(self, services, blocks, server):
        self.services, self.blocks, self.server = services, blocks, server

    def page(self, key=ALICE, tab="Clothes"):
        page = Visitor(self.server, key=key)
        page.open(tab)
        return page

    def visit(self, key=ALICE):
        return self.services.visit(Keys(visitor=key))

    def stay_until(self, minute):
        """Keep Alice's visit active, and sweep at that time."""
        while self.now < 60 * minute:
            self.now = min(self.now + 1200, 60 * minute)
            self.visit()
            self.services.visits.sweep()


@pytest.fixture(scope="module")
def running(room, tmp_path_factory):
    loader, services = Loader(None, None, "cpu"), Services(room, list_examples(find_examples()))
    loader.services.set_result(services)
    with served(loader, tmp_path_factory.mktemp("files")) as started:
        yield App(services, *started)


@pytest.fixture
def app(running):
    running.now, running.services.visits = 0.0, Visits(lambda: running.now)
    return running


@pytest.fixture
def file(photos):
    return lambda name: (f"{name}.jpg", photos[name].read_bytes())


def saved_look(page):
    return json.loads(page.download("Save look"))


def uploads(page, gallery):
    return [id for id in page.ids(gallery) if id.startswith("uploads/")]


def captions(page, gallery):
    return [tile["caption"].removeprefix("✓ ") for tile in page[gallery]["value"]]
