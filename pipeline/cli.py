"""The `fitting-room` command."""

import argparse
import os
import sys
from pathlib import Path
from typing import NoReturn

from pipeline.errors import InputError, ModelError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def main(arguments: list[str] | None = None) -> None:
    args = _parser().parse_args(arguments)
    _silence_native_logs()
    try:
        args.run(args)
    except (InputError, ModelError) as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}. Choose another path." if error.filename else str(error))


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="fitting-room", description="Dress a person in a whole outfit, from ordinary photos."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    tryon = commands.add_parser("tryon", help="dress the person in a photo")
    tryon.add_argument("person", type=Path, metavar="PERSON")
    tryon.add_argument("garments", type=Path, nargs="+", metavar="GARMENT")
    tryon.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.png")
    tryon.add_argument(
        "--style",
        action="append",
        default=[],
        metavar="NAME",
        help="such as front-tuck or top:sleeves-pushed",
    )
    tryon.add_argument("--look", type=Path, metavar="FILE", help="a saved look to wear")
    tryon.add_argument("--save-look", type=Path, metavar="FILE", help="write the look here")
    tryon.add_argument(
        "--category", action="append", default=[], metavar="GARMENT=NAME", help="correct a garment's category"
    )
    tryon.add_argument("--stages", type=Path, metavar="DIR", help="write pictures of the steps here")
    tryon.set_defaults(run=_tryon)

    serve = commands.add_parser("serve", help="open the web app")
    serve.add_argument("--host", help="address to listen on (default: this computer only)")
    serve.add_argument("--port", type=int)
    serve.add_argument(
        "--examples", type=Path, metavar="DIR", help="a folder with your own people/ and garments/"
    )
    serve.add_argument("--no-browser", action="store_true", help="do not open a browser")
    serve.set_defaults(run=_serve)

    for command in (tryon, serve):
        command.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    return parser


def _tryon(args: argparse.Namespace) -> None:
    from pipeline.outfit.look import make_look, write_look
    from pipeline.photos import save_picture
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
    make_look(args.look, args.style, None)  # A wrong style is refused before the models load.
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


def _serve(args: argparse.Namespace) -> None:
    from pipeline.ui.server import serve

    serve(
        host=args.host,
        port=args.port,
        examples=args.examples,
        device=args.device,
        browser=not args.no_browser,
    )


def _silence_native_logs() -> None:
    """MediaPipe's C++ writes notices straight to descriptor 2, whatever its settings. Python keeps a copy."""
    sys.stderr = open(os.dup(2), "w", buffering=1, errors="backslashreplace")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _fail(message: str) -> NoReturn:
    print("fitting-room:", *message.split(), file=sys.stderr)
    raise SystemExit(2)
