"""The charts that sizing is measured with."""

from itertools import pairwise

import numpy as np

from pipeline.sizing.chart import Chart, Span

NAMES = ("XXS", "XS", "S", "M", "L", "XL", "XXL", "3XL")
BORDERS = {
    "chest": (62, 78, 86, 94, 102, 110, 118, 129, 141),
    "waist": (48, 62, 70, 78, 86, 94, 102, 114, 138),
}
"""Letter sizes 8 cm apart, and further at the ends."""


def chart_by(girth: str) -> Chart:
    """Of the bodies that each size is for, by `chest` or by `waist`. So the true size is a look-up."""
    spans = zip(NAMES, pairwise(BORDERS[girth]), strict=True)
    return Chart({name: {girth: Span(*span)} for name, span in spans}, of_body=True)


def true_sizes(girth: str, value: float) -> list[str]:
    """Two if it is on their border."""
    return [
        name for name, size in chart_by(girth).sizes.items() if size[girth].low <= value <= size[girth].high
    ]


def random_size(truth: dict[str, float], rng: np.random.Generator) -> dict[str, float]:
    """Of a top and trousers together: from tight and short to loose and long, but clear of the floor."""
    return {
        "chest": truth["chest"] + rng.uniform(-5, 25),
        "waist": truth["waist"] + rng.uniform(-3, 10),
        "length": truth["height"] * rng.uniform(0.32, 0.43),
        "sleeve": truth["height"] * rng.uniform(0.28, 0.35),
        "inseam": truth["inseam"] - rng.uniform(3, 18),
    }
