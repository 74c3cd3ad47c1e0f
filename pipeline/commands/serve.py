"""Open the web app."""

import argparse
import gc
import os
from pathlib import Path

from pipeline.errors import InputError

GALLERY_SETTING = "FITTING_ROOM_GALLERY"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="address to listen on (default: this computer only)")
    parser.add_argument("--port", type=int)
    parser.add_argument(
        "--examples", type=Path, metavar="DIR", help="a folder with your own people/, garments/ or portraits/"
    )
    parser.add_argument(
        "--gallery",
        type=lambda text: Path(text).expanduser(),
        default=os.environ.get(GALLERY_SETTING) or None,
        metavar="DIR",
        help=f"your own hairstyles, from `fitting-room gallery` (default: ${GALLERY_SETTING})",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> None:
    for folder in (args.examples, args.gallery):
        if folder and not folder.is_dir():
            raise InputError(f"{folder}: there is no such folder. Check the path.")
    gc.disable()  # Until the models are loaded: imports make many objects and no garbage.
    from pipeline.ui.server import serve

    serve(args.host, args.port, args.examples, args.gallery, args.device, browser=not args.no_browser)
