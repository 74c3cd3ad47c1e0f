"""Open the web app."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="address to listen on (default: this computer only)")
    parser.add_argument("--port", type=int)
    parser.add_argument(
        "--examples", type=Path, metavar="DIR", help="a folder with your own people/ and garments/"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> None:
    from pipeline.ui.server import serve

    serve(
        host=args.host,
        port=args.port,
        examples=args.examples,
        device=args.device,
        browser=not args.no_browser,
    )
