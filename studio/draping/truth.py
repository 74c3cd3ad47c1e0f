"""What a photograph of a garment is known to show: its control points, and where its fabric lands."""

from dataclasses import dataclass

import numpy as np

from pipeline.geometry import across, direction, length, sampled
from pipeline.masks import grown
from pipeline.perception.labels import Label
from studio.draping.bodices import TUCKED_ROWS
from studio.draping.camera import Shot
from studio.draping.scene import Draped
from studio.draping.sheets import BACK, FRONT, Key, Pin, Rim
from studio.figures.mesh import Array

HIDDEN_BY = 0.02
"""How far behind the nearest surface a vertex may be, and still be the one that is seen."""
OUTLINE_HIDDEN_BY = 0.07
"""The same on an outline, where depth changes quickly."""
NEAR_PIXELS = 2


@dataclass(frozen=True)
class Sighting:
    """One garment in one shot."""

    draped: Draped
    shot: Shot

    @property
    def places(self) -> Array:
        return self.shot.places[self.draped.first :][: len(self.draped.mesh.points)]

    @property
    def shown(self) -> Array:
        return self.shot.labels == Label[self.draped.sewn.wearing.garment.category.upper()]

    def flow(self) -> dict[str, Array]:
        """`source`, `target` and `seen` of the front of each panel."""
        sewn, fields, found = self.draped.sewn, self.draped.mesh.fields, {}
        for panel in dict.fromkeys(sheet.panel for sheet in sewn.pattern.sheets.values()):
            keys = [
                key for key, sheet in sewn.pattern.sheets.items() if sheet.panel == panel and key[1] == FRONT
            ]
            numbers = np.hstack([sewn.numbers[key].ravel() for key in keys])
            numbers = numbers[fields["keep"][numbers] > 0]
            towards = self.shot.camera.place - self.draped.mesh.points[numbers]
            facing = (fields["normal"][numbers] * towards).sum(1) > 0
            name = f"{sewn.wearing.garment.category}/{panel}"
            found[f"{name}/source"] = fields["flat"][numbers].astype(np.float32)
            found[f"{name}/target"] = self.places[numbers, :2]
            found[f"{name}/seen"] = facing & self._clear(numbers, self.shown, HIDDEN_BY)
        return found

    def points(self) -> dict[str, tuple[float, float, bool]]:
        sewn, shown, found = self.draped.sewn, grown(self.shown, NEAR_PIXELS), {}
        for name, mark in sewn.pattern.marks.items():
            if sewn.wearing.tucked and "hem" in name:
                numbers = self._tucked_hem(mark)
            elif isinstance(mark, Rim):
                numbers = self._on_outline(mark)
            else:
                halves = (-1, 1) if name == "neck_front" and sewn.wearing.open else (mark.half,)
                numbers = np.array([self._nearest(mark, half) for half in halves])
            x, y = self.places[numbers, :2].mean(0).tolist()
            found[name] = round(x, 1), round(y, 1), bool(self._clear(numbers, shown, OUTLINE_HIDDEN_BY).all())
        return found

    def _clear(self, numbers: Array, shown: Array, slack: float) -> Array:
        places = self.places[numbers]
        return sampled(shown, places) & (sampled(self.shot.depths, places) > places[:, 2] - slack)

    def _of_sheet(self, key: Key) -> Array:
        fields = self.draped.mesh.fields
        number = list(self.draped.sewn.numbers).index(key)
        return (np.abs(fields["sheet"] - number) < 0.5) & (fields["used"] > 0.5)

    def _nearest(self, pin: Pin, half: int) -> int:
        fields = self.draped.mesh.fields
        numbers = np.flatnonzero(self._of_sheet(pin.key) & (half * fields["column"] >= 0))
        return int(numbers[length(fields["flat"][numbers] - pin.flat).argmin()])

    def _ring(self, name: str, row: int) -> Array:
        grids = self.draped.sewn.numbers
        numbers = np.hstack([grids[name, back][row] for back in (FRONT, BACK)])
        return numbers[self.draped.mesh.fields["used"][numbers] > 0.5]

    def _on_outline(self, rim: Rim) -> Array:
        """The vertex of a row that lies furthest across the tube's course in the picture."""
        ring, heading = self._ring(rim.name, rim.row), np.array([0.0, 1])
        if "sleeve" in rim.name or "leg" in rim.name:
            last = len(self.draped.sewn.numbers[rim.name, FRONT]) - 1
            rows = max(rim.row - 5, 0), min(rim.row + 5, last)
            above, below = (self.places[self._ring(rim.name, row), :2].mean(0) for row in rows)
            heading = direction(below - above)
        return ring[[(self.places[ring, :2] @ (rim.sign * across(heading))).argmax()]]

    def _tucked_hem(self, mark: Pin | Rim) -> Array:
        """A tucked hem is the lowest fabric above the waistband, whether or not something hides it."""
        grid = self.draped.sewn.numbers["torso", FRONT]
        loose = grid[-4 * TUCKED_ROWS : -TUCKED_ROWS]
        row = len(grid) - 4 * TUCKED_ROWS + int(self.draped.mesh.points[loose, 2].mean(1).argmin())
        if isinstance(mark, Rim):
            return self._on_outline(Rim(mark.name, row, mark.sign))
        return grid[[row], grid.shape[1] // 2]
