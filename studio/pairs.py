"""Dress real people in real garments, with the app's own body and cloth, as training pairs."""

import argparse
import itertools
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from tqdm import tqdm

from pipeline.core.arrays import Array
from pipeline.core.tensors import choose_device
from pipeline.errors import InputError
from pipeline.perception.perceiver import Perceiver
from pipeline.points import Category
from pipeline.research.data import rows
from studio.stock import Stock, written
from studio.views import contact_sheet, garments_in, view_of

OUTFITS: tuple[tuple[Category, ...], ...] = (
    ("trousers", "top"),
    ("skirt", "top", "outerwear"),
    ("dress",),
    ("trousers", "top", "outerwear"),
    ("skirt", "top"),
    ("trousers", "top"),
    ("dress", "outerwear"),
)
"""Taken in turn, so that a short run has every category."""
WEARERS, SHEET_VIEWS = 3, 8


def views_of(number: int, seed: int, stock: Stock) -> Iterator[dict[str, Array]]:
    """The usable views of one outfit, which depend on nothing but its number, the seed and the data."""
    rng = np.random.default_rng([seed, number])
    outfit = dict(stock.garment(category, rng) for category in OUTFITS[number % len(OUTFITS)])
    for _ in range(WEARERS):
        figure = stock.figure(rng)
        with suppress(InputError):  # The photo does not reach far enough down for this outfit.
            if arrays := view_of(figure, outfit, rng):
                yield arrays


def make_pairs(stock: Stock, folder: Path, count: int, seed: int, minutes: float) -> int:
    """Drape outfits until the seed has `count` pairs or time is up. Returns how many it has."""
    deadline = time.monotonic() + 60 * minutes
    with tqdm(total=count, unit="pair", mininterval=10) as progress:
        for number in itertools.count():
            name = f"{seed}-{number:05}"
            done = folder / "done" / name
            if progress.n >= count or (not done.exists() and time.monotonic() > deadline):
                break
            if not done.exists():
                for index, arrays in enumerate(views_of(number, seed, stock)):
                    with written(folder / "views" / f"{name}-{index}.npz") as file:
                        np.savez_compressed(file, **arrays)  # type: ignore[arg-type]
                with written(done):
                    pass
            progress.update(sum(len(garments_in(path)) for path in folder.glob(f"views/{name}-*.npz")))
        return progress.n


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder that holds garments/ and people/")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--count", type=int, default=1500, help="pairs: a pair is one garment in one view")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=np.inf, help="start no outfit after this long")
    parser.add_argument("--sheet", type=Path, help="also write a contact sheet of the last outfits")
    args = parser.parse_args(arguments)
    try:
        garments, people = (rows(args.data, folder, "train") for folder in ("garments", "people"))
        stock = Stock(garments, people, args.output, Perceiver(choose_device()))
        made = make_pairs(stock, args.output, args.count, args.seed, args.minutes)
        if args.sheet and made:
            contact_sheet(sorted(args.output.glob(f"views/{args.seed}-*-0.npz"))[-SHEET_VIEWS:]).save(
                args.sheet
            )
    except (InputError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    print(f"{args.output} has {made} pairs of seed {args.seed}.")


if __name__ == "__main__":
    main()
