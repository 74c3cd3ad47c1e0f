"""Loads torch and the models behind a page that is already being served. Nothing heavy is imported above."""

import gc
import os
import sys
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.perception.perceiver import Perceiver
    from pipeline.ui.desk import Desk


class Backstage:
    """A request that comes early waits for the `listing` or the `desk`. They are None if loading failed."""

    def __init__(self, examples: Path | None, gallery: Path | None, device: str) -> None:
        self._examples, self._gallery, self._device = examples, gallery, device
        self._perceiver: Perceiver | None = None
        self.listing: Future[dict[str, Any] | None] = Future()
        self.desk: Future[Desk | None] = Future()
        if os.environ.get("SPACES_ZERO_GPU") == "true":
            from pipeline.ui.zerogpu import ZeroGpuPerceiver

            self._perceiver, self._device = ZeroGpuPerceiver(), "cpu"

    def load(self) -> "Desk":
        usual = sys.getswitchinterval()
        sys.setswitchinterval(usual / 20)  # Or each file that the browser asks for would wait on the imports.
        desk = self._load()
        sys.setswitchinterval(usual)
        gc.freeze()
        gc.enable()
        self.desk.set_result(desk)
        return desk

    def _load(self) -> "Desk":
        from pipeline.examples import find_examples
        from pipeline.ui.listing import listing

        examples = find_examples(self._examples)
        self.listing.set_result(listing(examples))

        from pipeline.room import FittingRoom
        from pipeline.ui.desk import Desk
        from pipeline.ui.shop import Shop

        room = FittingRoom(self._device)
        room.perceiver = self._perceiver or room.perceiver
        return Desk(Shop(room, examples, self._gallery))

    def close(self) -> None:
        """Let go of requests that would wait for ever, and stop any catalogues."""
        for awaited in (self.listing, self.desk):
            if not awaited.done():
                awaited.set_result(None)
        if desk := self.desk.result():
            desk.visits.forget_all()
