"""The options for sizes that the commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.errors import InputError
from pipeline.sizing.lengths import LIMITS, read_measurements

if TYPE_CHECKING:
    from pipeline.sizing.chart import Chart


def add_size_options(parser: argparse.ArgumentParser) -> None:
    for name in LIMITS:
        about = "such as 168, 1,68m or 5ft6; needed for a chart" if name == "height" else "outranks the photo"
        parser.add_argument(f"--{name}", metavar="LENGTH", help=about)
    parser.add_argument(
        "--unit", choices=("cm", "in"), default="cm", help="of bare numbers, and of the advice"
    )
    parser.add_argument(
        "--chart-is",
        action="append",
        default=[],
        metavar="WORD",
        help="where a chart does not say: cm or in, round or flat, garment or body",
    )
    parser.add_argument("--stretchy", action="store_true", help="the fabric stretches")


def measurements_in(args: argparse.Namespace, is_needed: bool = False) -> dict[str, float]:
    found = read_measurements({name: getattr(args, name) for name in LIMITS}, args.unit)
    if is_needed and not found:
        raise InputError("A size chart needs the person's height. Add it, as in --height 168.")
    return found


def chart_at(path: Path, args: argparse.Namespace) -> "Chart":
    from pipeline.sizing.reading import UnclearChart, read_chart  # Its libraries would slow --help.

    try:
        return read_chart(path, args.chart_is, args.stretchy)
    except UnclearChart as unclear:
        options = " or ".join(f"--chart-is {answer}" for answer in unclear.answers)
        raise InputError(f"{unclear.question} Add {options}.") from None
