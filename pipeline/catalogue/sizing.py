"""Sizes in a catalogue: a rule's size, the chart for it, and the people's measurements."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pipeline.catalogue.records import possible_headers, records_under
from pipeline.catalogue.sheets import sheets_in
from pipeline.catalogue.text import folded, read_bytes
from pipeline.errors import InputError, naming
from pipeline.sizing.chart import Chart
from pipeline.sizing.lengths import LIMITS, read_measurements
from pipeline.sizing.sizes import BEST, FITS

MEASUREMENTS, CHART_COLUMN = "measurements.csv", "size chart"
LARGEST_FILE = 1_000_000


@dataclass(frozen=True)
class Scale:
    """What a picture needs to be drawn to scale. The chart is that of the row's own garment."""

    measurements: dict[str, float]
    chart: Chart


def chart_for(size: str, cell: str, otherwise: Chart | None, read: Callable[[str], Chart]) -> Chart | None:
    """The row's own or else its rule's, if the rule's size needs one."""
    if not size or size.casefold() in FITS:
        return None
    chart = read(cell) if cell else otherwise
    if chart is None:
        raise InputError(
            f"Size {size} needs a chart. Name its file as the rule's chart, or in a {CHART_COLUMN!r} column."
        )
    if size.casefold() != BEST and chart.named(size) is None:
        raise InputError(f"Its chart has no size {size!r}. Choose from {', '.join([*chart.sizes, BEST])}.")
    return chart


def measurements_of(photo: Path) -> dict[str, float]:
    """From the table beside the photo, which names it with or without its suffix."""
    path, names = photo.with_name(MEASUREMENTS), {folded(photo.name), folded(photo.stem)}
    with naming(MEASUREMENTS):
        for sheet in sheets_in(read_bytes(path, LARGEST_FILE, "table")) if path.is_file() else ():
            header = next((one for one in possible_headers(sheet) if {"person", "height"} <= {*one[1]}), None)
            for record in records_under(*header, sheet) if header else ():
                if folded(record.cells["person"]) in names:
                    with naming(f"row {record.number}"):
                        if record.fault:
                            raise InputError(record.fault)
                        if found := read_measurements({name: record.cells.get(name) for name in LIMITS}):
                            return found
    raise InputError(
        f"{photo.name}: sizes need a height. Give it in {MEASUREMENTS} beside the photo, "
        "under the headings person and height."
    )
