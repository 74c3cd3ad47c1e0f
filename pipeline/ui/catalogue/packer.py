"""Describes one visitor's catalogue."""

from typing import Any, get_args

from pipeline.ui.catalogue.orders import MOST_PICTURES, Kind, Line, Order, Run
from pipeline.ui.clerk import Clerk


class Packer(Clerk):
    FRESH_STARTS = ("add_file", "use_example", "clear")

    @property
    def order(self) -> Order:
        return self.visit.order

    def open(self, link: str | None = None) -> None:
        """There is no picture to draw, and a link stands only for an empty order."""

    def recover(self) -> bool:
        lost, self.order.lost_photos = self.order.lost_photos, False
        return lost

    def view(self) -> dict[str, Any]:
        order, run = self.order, self.order.run
        finished = bool(run and run.finished)
        return {
            "files": {
                kind: [{"id": self.thumbnail(part), "name": part.label} for part in order.of_kind(kind)]
                for kind in get_args(Kind)
            },
            "plan": None if order.plan is None else [self._described(line) for line in order.plan],
            "problem": order.problem or (run and run.problem),
            "running": {"progress": run.progress} if run and not finished else None,
            "outcomes": self._outcomes(run) if run and finished else [],
            "most": MOST_PICTURES,
            "link": None if order.parts else "empty",
        }

    def _outcomes(self, run: Run) -> list[dict[str, Any]]:
        return [self._described(line) for line in run.lines]

    def _described(self, line: Line) -> dict[str, Any]:
        return line.outcome | {"picture": line.picture and self.thumbnail(line.picture)}
