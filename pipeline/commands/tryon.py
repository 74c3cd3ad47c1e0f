"""Dress the person in a photo."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.core.writing import check_distinct, check_output
from pipeline.errors import InputError
from pipeline.sizing.options import add_size_options, chart_at, measurements_in

if TYPE_CHECKING:
    from pipeline.output_folder import OutputFolder

STAGES = ("pose.png", "labels.png", "points.png", "warp.png", "layout.png")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("person", type=Path, metavar="PERSON")
    parser.add_argument("garments", type=Path, nargs="+", metavar="GARMENT")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.png")
    parser.add_argument(
        "--style",
        action="append",
        default=[],
        metavar="NAME",
        help="such as front-tuck or top:sleeves-pushed",
    )
    parser.add_argument("--look", type=Path, metavar="FILE", help="a saved look to wear")
    parser.add_argument("--save-look", type=Path, metavar="FILE", help="write the look here")
    parser.add_argument(
        "--category", action="append", default=[], metavar="GARMENT=NAME", help="correct a garment's category"
    )
    parser.add_argument("--stages", type=Path, metavar="DIR", help="write pictures of the steps here")
    parser.add_argument(
        "--size",
        action="append",
        default=[],
        metavar="[GARMENT=]SIZE",
        help="close, regular, oversized, one in its chart, or best",
    )
    parser.add_argument(
        "--chart", action="append", default=[], metavar="[GARMENT=]FILE", help="a shop's size chart"
    )
    add_size_options(parser)


def run(args: argparse.Namespace) -> None:
    categories = {
        Path(name): category for name, _, category in (entry.rpartition("=") for entry in args.category)
    }
    if not set(categories) <= set(args.garments):
        raise InputError(
            "--category must be one of the garments' files, then = and a category, as in kilt.jpg=skirt."
        )
    sizes, chart_files = (_by_garment(getattr(args, name), args.garments, name) for name in ("size", "chart"))
    measurements = measurements_in(args, is_needed=bool(chart_files))
    charts = {garment: chart_at(Path(file), args) for garment, file in chart_files.items()}
    inputs = [
        path for path in (args.person, *args.garments, args.look, *map(Path, chart_files.values())) if path
    ]
    _check_outputs(args, inputs)
    folder = _stages_folder(args.stages, inputs) if args.stages else None

    # Torch's import is slow, so it comes after the checks.
    from pipeline.outfit.look import make_look, photo_key, write_look
    from pipeline.photos import save_picture
    from pipeline.room import FittingRoom
    from pipeline.stages import stages

    look = make_look(args.look, args.style, None)  # A bad one is refused before the models load.
    room = FittingRoom(args.device)
    person = room.person(args.person, measurements)
    garments = {
        path: room.garment(path, categories.get(path, look.category_of(path)), charts.get(path))
        for path in args.garments
    }
    look = look.with_categories(
        look.categories | {photo_key(path): garments[path].category for path in categories}
    )
    # A garment with a chart is drawn in its best size, unless another is named.
    named = {garments[path].category: "best" for path in charts} | look.sizes
    named |= {garments[path].category: size for path, size in sizes.items()}
    result = room.dress(
        person, [garments[path] for path in args.garments], look=look.model_dump(), sizes=named
    )
    save_picture(result.image, args.output)
    if args.save_look:
        write_look(result.look, args.save_look)
    if folder:
        for name, picture in stages(result).items():
            folder.save_picture(f"{name}.png", picture)
    for path in charts:
        print(f"{path.name}: size {result.sizes[garments[path].category]}")
    for warning in result.warnings:
        print("Warning:", warning, file=sys.stderr)


def _by_garment(entries: list[str], garments: list[Path], option: str) -> dict[Path, str]:
    """Of `GARMENT=VALUE`, or of a value alone if there is one garment."""
    found = {}
    for entry in entries:
        name, _, value = entry.partition("=")
        if Path(name) in garments and value:
            found[Path(name)] = value
        elif len(garments) == 1:
            found[garments[0]] = entry
        else:
            raise InputError(f"Say which garment --{option} is for, as in {garments[0]}={value or entry}.")
    return found


def _check_outputs(args: argparse.Namespace, inputs: list[Path]) -> None:
    from pipeline.photos import check_format

    named = [path for path in (args.output, args.save_look) if path]
    check_format(args.output)
    check_distinct([*named, *(args.stages / name for name in STAGES if args.stages)])
    for path in named:
        check_output(path, inputs)
    if args.save_look and args.save_look.is_file() and args.save_look.stat().st_size:
        _check_is_look(args.save_look)


def _check_is_look(path: Path) -> None:
    """If the name after --save-look is forgotten, the next photo is taken for it."""
    from pipeline.outfit.look import read_look

    try:
        read_look(path)
    except InputError:
        raise InputError(
            f"{path}: it is not a look, and --save-look would overwrite it. Choose another name."
        ) from None


def _stages_folder(path: Path, inputs: list[Path]) -> "OutputFolder":
    """A whole, unedited set of stages may be replaced even where the folder has no record of it."""
    from pipeline.output_folder import OutputFolder
    from pipeline.saved_pictures import is_as_saved

    folder = OutputFolder(path, inputs)
    unrecorded = [name for name in STAGES if folder.unrecorded(name)]
    if unrecorded and all(is_as_saved(path / name) for name in STAGES):
        for name in unrecorded:
            folder.adopt(name)
    folder.check(*STAGES)
    return folder
