"""Dress the person in a photo."""

import argparse
from pathlib import Path

from pipeline.errors import InputError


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
    from pipeline.outfit.look import make_look, write_look
    from pipeline.photos import check_format, save_picture
    from pipeline.room import FittingRoom
    from pipeline.stages import stages

    categories = {
        Path(name): category for name, _, category in (entry.rpartition("=") for entry in args.category)
    }
    if not set(categories) <= set(args.garments):
        raise InputError(
            "--category must be one of the garments' files, then = and a category, as in kilt.jpg=skirt."
        )
    if args.output.resolve() in [path.resolve() for path in (args.person, *args.garments)]:
        raise InputError(
            f"{args.output.name}: the result would overwrite this photo. Choose another name for -o."
        )
    make_look(args.look, args.style, None)  # What can be refused without the models is, before they load.
    check_format(args.output)
    room = FittingRoom(args.device)
    person = room.person(args.person)
    result = room.dress(
        person,
        [room.garment(path, categories.get(path)) for path in args.garments],
        args.style,
        look=args.look,
    )
    save_picture(result.image, args.output)
    if args.save_look:
        write_look(result.look, args.save_look)
    for name, picture in stages(result).items() if args.stages else ():
        save_picture(picture, args.stages / f"{name}.png")
