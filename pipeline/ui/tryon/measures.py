"""What a visitor has said of sizes. It is kept apart from their outfit, and so from looks, links and undo."""

from dataclasses import dataclass, field

from pipeline.sizing.chart import Chart
from pipeline.sizing.lengths import Unit
from pipeline.ui.ages import Ages


@dataclass
class PersonMeasures:
    texts: dict[str, str] = field(default_factory=dict, repr=False)
    """As typed, even if refused, so that one can be put right."""
    values: dict[str, float] = field(default_factory=dict, repr=False)
    """The last that were accepted."""
    accepted: dict[str, str] = field(default_factory=dict, repr=False)
    """The texts that gave those."""


@dataclass
class GarmentChart:
    text: str = ""
    """As pasted, even if refused."""
    chart: Chart | None = None
    """The last that was accepted."""
    data: bytes = b""
    """The last that was given, with the `answers` about it so far, and those of any open question."""
    answers: tuple[str, ...] = ()
    asking: tuple[str, ...] = ()
    stretchy: bool = False


@dataclass
class Measures:
    """By the id of a person or garment."""

    people: dict[str, PersonMeasures] = field(default_factory=dict)
    charts: dict[str, GarmentChart] = field(default_factory=dict)
    ages: Ages = field(default_factory=Ages)
    unit: Unit = "cm"
    overlay: bool = True

    def forget(self, id: str) -> None:
        self.people.pop(id, None)
        self.charts.pop(id, None)

    def expire(self, now: float, is_idle: bool) -> bool:
        """Measurements last as long as a photo would, even an example's. Returns whether any went."""
        self.ages.keep_only(self.people)
        old = set(self.people) if is_idle else self.ages.too_old(now)
        for id in old:
            del self.people[id]
        return bool(old)
