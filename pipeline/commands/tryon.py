"""Dress the person in a photo."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.core.writing import check_distinct, check_output
from pipeline.errors import InputError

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


def run(args: argparse.Namespace) -> None:
    categories = {
        Path(name): category for name, _, category in (entry.rpartition("=") for entry in args.category)
    }
    if not set(categories) <= set(args.garments):
        raise InputError(
            "--category must be one of the garments' files, then = and a category, as in kilt.jpg=skirt."
        )
    inputs = [path for path in (args.person, *args.garments, args.look) if path]
    _check_outputs(args, inputs)
    folder = _stages_folder(args.stages, inputs) if args.stages else None

    # Torch's import is slow, so it comes after the checks.
    from pipeline.outfit.look import make_look, photo_key, write_look
    from pipeline.photos import save_picture
    from pipeline.room import FittingRoom
    from pipeline.stages import stages

    look = make_look(args.look, args.style, None)  # A bad one is refused before the models load.
    room = FittingRoom(args.device)
    person = room.person(args.person)
    garments = {
        path: room.garment(path, categories.get(path, look.category_of(path))) for path in args.garments
    }
    look = look.with_categories(
        look.categories | {photo_key(path): garments[path].category for path in categories}
    )
    result = room.dress(person, [garments[path] for path in args.garments], look=look.model_dump())
    save_picture(result.image, args.output)
    if args.save_look:
        write_look(result.look, args.save_look)
    if folder:
        for name, picture in stages(result).items():
            folder.save_picture(f"{name}.png", picture)
    for warning in result.warnings:
        print("Warning:", warning, file=sys.stderr)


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
