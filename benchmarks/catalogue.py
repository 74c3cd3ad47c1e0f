"""Peak memory of the catalogue command at 50 and 500 rows, each row a file of its own."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from PIL import Image

from pipeline.examples import find_examples

SHRINK = 2
RULES = """version = 1
[[rule]]
match.category = "top"
styles = ["front-tuck"]
companions = ["2.jpg"]
"""


def lay_out(folder: Path, rows: int) -> None:
    """The example garments over and over. A comment makes each file's bytes differ, so each is analysed."""
    examples = find_examples()
    garments = sorted(examples.garments, key=lambda example: example.category != "trousers")
    (folder / "people").mkdir()
    Image.open(examples.people[0].path).reduce(SHRINK).save(folder / "people" / "person.jpg")
    (folder / "rules.toml").write_text(RULES)
    with (folder / "table.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(("sku", "image", "category"))
        for row, garment in zip(range(2, rows + 2), cycle(garments)):
            Image.open(garment.path).reduce(SHRINK).save(folder / f"{row}.jpg", comment=str(row))
            table.writerow((row, f"{row}.jpg", garment.category))


def peak_megabytes(folder: Path) -> float:
    options = ["--people", folder / "people", "--rules", folder / "rules.toml", "-o", folder / "out"]
    command = [
        sys.executable,
        "-m",
        "pipeline",
        "catalogue",
        folder / "table.csv",
        "--device",
        "cpu",
        *options,
    ]
    _, status, usage = os.wait4(subprocess.Popen(list(map(str, command))).pid, 0)
    if status:
        raise SystemExit("The catalogue did not make every picture.")
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[50, 500])
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as folder:
            lay_out(Path(folder), rows)
            print(f"{rows} rows: peak memory {peak_megabytes(Path(folder)):.0f} MB", flush=True)


if __name__ == "__main__":
    main()
