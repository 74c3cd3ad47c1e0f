"""The charts that advice is measured with. Each gives the bodies that a size is for, so the truth is a look-up."""

from itertools import pairwise

from pipeline.sizing.chart import Chart, Span

NAMES = ("XXS", "XS", "S", "M", "L", "XL", "XXL", "3XL")
BORDERS = {
    "chest": (70, 78, 86, 94, 102, 110, 118, 129, 141),
    "waist": (54, 62, 70, 78, 86, 94, 102, 114, 138),
}
"""Letter sizes 8 cm apart, and further at the large end."""
LENGTHS = {
    "chest": {"length": (58, 2.5), "sleeve": (53, 1.5)},
    "waist": {"inseam": (70, 1.5)},
}
"""Of the smallest size, and the step to each next."""


def chart_by(girth: str, lengths: bool) -> Chart:
    """Of a top by the `chest`, or of trousers by the `waist`."""
    sizes = {}
    for index, (name, span) in enumerate(zip(NAMES, pairwise(BORDERS[girth]), strict=True)):
        along = {place: first + step * index for place, (first, step) in LENGTHS[girth].items() if lengths}
        sizes[name] = {girth: Span(*span)} | {place: Span(value, value) for place, value in along.items()}
    return Chart(sizes, of_body=True)


def true_sizes(girth: str, value: float) -> list[str]:
    """Two if it is on their border."""
    return [
        name
        for name, (low, high) in zip(NAMES, pairwise(BORDERS[girth]), strict=True)
        if low <= value <= high
    ]
