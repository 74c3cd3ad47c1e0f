"""Loads torch and the models behind a page that is already being served. Nothing heavy is imported above."""

import gc
import os
import sys
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.ui.turns import GPU_WAITERS, Turns

if TYPE_CHECKING:
    from pipeline.perception.perceiver import Perceiver
    from pipeline.ui.listing import Listing
    from pipeline.ui.services import Services


class Loader:
    """A request that comes early waits for the `listing` or `services`. They are None if loading failed."""

    def __init__(self, examples: Path | None, gallery: Path | None, device: str) -> None:
        self._examples, self._gallery, self._device = examples, gallery, device
        self._perceiver: Perceiver | None = None
        self.listing: Future[Listing | None] = Future()
        self.services: Future[Services | None] = Future()
        if os.environ.get("SPACES_ZERO_GPU") == "true":
            from pipeline.ui.zerogpu import ZeroGpuPerceiver

            self._perceiver, self._device = ZeroGpuPerceiver(), "cpu"

    def load(self) -> "Services":
        usual = sys.getswitchinterval()
        sys.setswitchinterval(usual / 20)  # Or each file that the browser asks for would wait on the imports.
        services = self._load()
        sys.setswitchinterval(usual)
        gc.freeze()
        gc.enable()
        self.services.set_result(services)
        return services

    def _load(self) -> "Services":
        from pipeline.examples import find_examples
        from pipeline.ui.listing import list_examples

        listing = list_examples(find_examples(self._examples))
        self.listing.set_result(listing)

        from pipeline.room import FittingRoom
        from pipeline.ui.services import Services

        room = FittingRoom(self._device)
        room.perceiver = self._perceiver or room.perceiver
        return Services(room, listing, self._gallery, Turns(aside=GPU_WAITERS if self._perceiver else 0))

    def close(self) -> None:
        """Let go of requests that would wait for ever, and stop any catalogues."""
        for awaited in (self.listing, self.services):
            if not awaited.done():
                awaited.set_result(None)
        if services := self.services.result():
            services.visits.forget_all()
