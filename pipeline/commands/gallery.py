"""Build a hairstyle gallery from a folder of portraits."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", type=Path, metavar="PHOTOS_DIR")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")


def run(args: argparse.Namespace) -> None:
    from pipeline.hair.advisor import HairAdvisor
    from pipeline.hair.collecting import build_gallery, open_index, photos_in
    from pipeline.hair.gallery import INDEX

    photos = photos_in(args.photos, args.output)
    open_index(args.output)  # What can be refused without the models is, before they load.
    count = build_gallery(photos, args.photos, args.output, HairAdvisor(args.device), print)
    print(f"Styles in the gallery: {count}. Check their names and attributes in {args.output / INDEX}.")
