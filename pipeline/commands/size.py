"""Advise a size from a shop's chart, and show the sizes side by side."""

import argparse
import json
from pathlib import Path

from pipeline.core.writing import check_output
from pipeline.sizing.options import add_size_options, chart_at, measurements_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("person", type=Path, metavar="PERSON")
    parser.add_argument("garment", type=Path, metavar="GARMENT")
    parser.add_argument(
        "--chart", type=Path, required=True, metavar="FILE", help="the shop's: CSV, xlsx or text"
    )
    parser.add_argument("--category", metavar="NAME", help="correct the garment's category")
    add_size_options(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.png", help="draw the sizes side by side")
    parser.add_argument("--overlay", action="store_true", help="colour where each is tight or loose")
    parser.add_argument("--json", action="store_true", help="print the advice as JSON")


def run(args: argparse.Namespace) -> None:
    from pipeline.photos import check_format, save_picture

    measurements, chart = measurements_in(args, is_needed=True), chart_at(args.chart, args)
    if args.output:
        check_format(args.output)
        check_output(args.output, [args.person, args.garment, args.chart])

    from pipeline.room import FittingRoom
    from pipeline.sizing.comparing import KEY, side_by_side
    from pipeline.sizing.report import report, report_lines
    from pipeline.variations import labelled_grid

    room = FittingRoom(args.device)
    person, garment = room.person(args.person, measurements), room.garment(args.garment, args.category, chart)
    found = report(person, garment, args.unit)
    if args.output:
        tiles = list(side_by_side(room, person, [garment], garment.category, overlay=args.overlay))
        save_picture(labelled_grid(tiles, len(tiles)), args.output)
    lines = [*report_lines(found), *[KEY] * bool(args.output and args.overlay)]
    print(json.dumps(found, indent=2) if args.json else "\n".join(lines))
