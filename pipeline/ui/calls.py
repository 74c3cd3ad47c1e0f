"""What the endpoints do. Gradio passes on whatever was sent, and the pipeline takes a string for a path."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from pipeline.errors import InputError
from pipeline.outfit.look import make_look
from pipeline.outfit.styles import Stored, checked
from pipeline.photos import save_picture
from pipeline.points import CATEGORIES, Category
from pipeline.sizing.chart import Chart
from pipeline.sizing.reading import read_chart
from pipeline.sizing.report import report
from pipeline.ui.files import Files
from pipeline.ui.services import Services
from pipeline.ui.turns import one_gpu_call

MOST_PICTURES = 12


class Uploaded(Stored, extra="ignore"):
    """The guard has checked that it is in the upload folder."""

    path: str


class TryOnCall(Stored):
    person: Uploaded
    garments: list[Uploaded] = Field(max_length=len(CATEGORIES))
    styles: list[str] | None
    offsets: dict[str, Any] | None
    look: dict[str, Any] | None
    categories: list[Category | None] | None
    with_warnings: bool | None
    sizes: dict[str, Any] | None
    measurements: dict[str, Any] | None
    charts: list[dict[str, Any] | str | None] | None
    chart_is: list[str] | None
    stretchy: bool | None

    def answer(self, services: Services, files: Files) -> tuple[Path, dict[str, Any]]:
        categories = self.categories or [None] * len(self.garments)
        if len(categories) != len(self.garments):
            raise InputError("Give one category for each garment, with None for any that should be found.")
        room, look, garments = services.room, make_look(self.look, (), None), []
        charts = self._charts()
        with one_gpu_call():
            person = room.person(self.person.path, self.measurements)
        for file, category, chart in zip(self.garments, categories, charts, strict=True):
            with one_gpu_call():
                garments.append(room.garment(file.path, category or look.category_of(file.path), chart))
        result = room.dress(person, garments, self.styles or (), self.offsets, self.look, sizes=self.sizes)
        said: dict[str, Any] = {"look": result.look, "warnings": result.warnings}
        if self.with_warnings and any(charts):
            said["sizes"] = {one.category: report(person, one) for one in garments if one.chart}
        path = files.new_result("fitting-room.png")
        save_picture(result.image, path)
        return path, said if self.with_warnings else result.look

    def _charts(self) -> list[Chart | None]:
        """Text gets a line break, so that it is never taken for a path."""
        charts = self.charts or [None] * len(self.garments)
        if len(charts) != len(self.garments):
            raise InputError("Give one chart for each garment, with None for any that has none.")
        sources = (f"{chart}\n" if isinstance(chart, str) else chart for chart in charts)
        return [
            None if one is None else read_chart(one, self.chart_is or (), bool(self.stretchy))
            for one in sources
        ]


class HairCall(Stored):
    portrait: Uploaded
    length: str | None
    top: int | None = Field(le=MOST_PICTURES)
    volume: str | None
    hardness: str | None
    fringe: str | None
    texture: str | None
    worn_by: str | None
    weights: list[float] | None
    colour: str | None
    highlights: str | None
    own_length: str | None
    own_texture: str | None
    hairline: str | None
    cut: str | None

    def answer(self, services: Services, files: Files) -> tuple[list[Path], dict[str, Any]]:
        with one_gpu_call():
            advice = services.advisor.advise(self.portrait.path, **self.model_dump(exclude={"portrait"}))
        summary, paths = advice.summary(), list[Path]()
        while advice.suggestions:  # Each is let go once saved, since it keeps its full-size picture.
            paths.append(files.new_result(f"hairstyle-{len(paths) + 1}.png"))
            save_picture(advice.suggestions.pop(0).image, paths[-1])
        return paths, summary


def answer_call(services: Services, files: Files, endpoint: str, arguments: Sequence[Any]) -> Any:
    """`arguments` are in the order of the call's fields."""
    kind: Any = {"tryon": TryOnCall, "hair": HairCall}[endpoint]
    call = checked(kind, dict(zip(kind.model_fields, arguments, strict=True)), "The call")
    return services.turns.run(lambda: call.answer(services, files))
