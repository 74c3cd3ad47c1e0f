"""Make the README's picture: built-in people and garments, worn in different ways."""

import argparse
from pathlib import Path

from pipeline.examples import find_examples
from pipeline.photos import save_picture
from pipeline.room import FittingRoom
from pipeline.variations import style_grid

ROWS = (
    (
        "man-slim",
        "red-check-shirt sand-chinos",
        ("untuck", "full-tuck", "front-tuck", "side-tuck", "half-tuck", "sleeves-pushed"),
    ),
    (
        "woman-curvy",
        "breton-top blue-jeans camel-coat",
        ("closed", "open", "open-wide", "draped", "high-waist", "low-waist"),
    ),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--out", type=Path, default=Path("docs/styles.jpg"))
    out, room, examples = parser.parse_args().out, FittingRoom(), find_examples()
    photos = {example.path.stem: example.path for example in [*examples.people, *examples.garments]}
    rows = [
        (room.person(photos[who]), [room.garment(photos[name]) for name in names.split()], styles)
        for who, names, styles in ROWS
    ]
    save_picture(style_grid(room, rows), out)


if __name__ == "__main__":
    main()
