"""Render the example people: `python -m studio.people -o examples/people`."""

import argparse
from pathlib import Path

from studio.figures.assembly import assemble
from studio.figures.cast import linear, load_cast
from studio.figures.scene import photograph

JPEG_QUALITY = 92


def main() -> None:
    parser = argparse.ArgumentParser(description="Render the example people that are not there yet.")
    parser.add_argument("-o", "--output", type=Path, required=True, help="folder for the pictures")
    folder = parser.parse_args().output
    folder.mkdir(parents=True, exist_ok=True)
    for figure in load_cast():
        path = folder / f"{figure.name}.jpg"
        if path.exists():
            print(f"Kept {path}")
            continue
        picture = photograph(assemble(figure), linear(figure.backdrop), figure.seed)
        picture.save(path, quality=JPEG_QUALITY, subsampling=0)
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
