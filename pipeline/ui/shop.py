"""What all visitors share: the models, the examples and the queues."""

from pathlib import Path

from pipeline.examples import Examples
from pipeline.hair.advisor import HairAdvisor
from pipeline.room import FittingRoom
from pipeline.ui.hair.salon import Salon
from pipeline.ui.tryon.closet import Closet
from pipeline.ui.turns import Turns

RUNS_WAITING = 3


class Shop:
    def __init__(self, room: FittingRoom, examples: Examples, gallery: Path | None = None) -> None:
        self.room = room
        self.advisor = HairAdvisor(room.device.type, gallery=gallery, perceiver=room.perceiver)
        self.closet = Closet(room, examples)
        self.salon = Salon(self.advisor, examples)
        self.turns = Turns()
        """For the page and the API alike."""
        self.runs = Turns(1, RUNS_WAITING)
        """For catalogues, which would hold a turn too long."""
