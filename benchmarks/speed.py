"""Time the try-on at 768x1024, in Y: one ResNet-50 pass over 512x384 pixels, timed in the same run."""

import argparse
import resource
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
import torchvision
from PIL import Image, ImageOps

from pipeline.examples import find_examples
from pipeline.room import FittingRoom

USUAL, LARGE = (768, 1024), (3024, 4032)
BUDGETS = {"one more garment": 1.2, "three garments": 2.4, "an edit": 0.6, "files to picture": 6.0}


class Stopwatch:
    def __init__(self) -> None:
        self.laps: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.laps[name].append(time.perf_counter() - start)


@torch.no_grad()
def yardstick() -> float:
    network, picture, watch = torchvision.models.resnet50().eval(), torch.rand(1, 3, 512, 384), Stopwatch()
    for _ in range(12):
        with watch("Y"):
            network(picture)
    return statistics.median(watch.laps["Y"][2:])


def run(room: FittingRoom, cases: list[tuple[Path, Path]], size: tuple[int, int], folder: Path) -> Stopwatch:
    watch = Stopwatch()
    wardrobe = {example.category: example.path for example in find_examples().garments}
    skirt, coat = room.garment(wardrobe["skirt"]), room.garment(wardrobe["outerwear"])
    files = folder / "person.jpg", folder / "garment.jpg"
    for case in cases:
        for source, file in zip(case, files, strict=True):
            ImageOps.pad(Image.open(source).convert("RGB"), size, color="white").save(file, quality=92)
        with watch("files to picture"):
            with watch("  of which the person"):
                person = room.person(files[0])
            with watch("  of which the garment"):
                top = room.garment(files[1], "top")
            room.dress(person, [top])
        with watch("one more garment"):
            room.dress(person, [top])
        with watch("an edit"):
            room.dress(person, [top], ["front-tuck"], {"top": {"left_hem": (0.05, -0.1)}})
        if person.body.trunk.place(72.0)[1] < len(person.face):
            with watch("three garments"):
                room.dress(person, [skirt, top, coat])
    return watch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pairs", type=Path, help="folders that each hold person.jpg and garment.jpg (default: the examples)"
    )
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--large", action="store_true", help="12-megapixel photos instead")
    args = parser.parse_args()
    examples = find_examples()
    tops = [example.path for example in examples.garments if example.category == "top"]
    cases = [(person.path, top) for person, top in zip(examples.people * len(tops), tops, strict=False)]
    if args.pairs:
        cases = [(folder / "person.jpg", folder / "garment.jpg") for folder in sorted(args.pairs.iterdir())]
    with tempfile.TemporaryDirectory() as folder:
        watch = run(FittingRoom("cpu"), cases[: args.count], LARGE if args.large else USUAL, Path(folder))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    y = yardstick()
    print(f"Y = {1000 * y:.0f} ms; peak memory {peak:.2f} GB")
    for name, laps in watch.laps.items():
        budget = f"  (budget {BUDGETS[name] * (3 if args.large else 1):.1f})" if name in BUDGETS else ""
        print(
            f"{name:24}{1000 * statistics.median(laps):7.0f} ms{statistics.median(laps) / y:7.2f} Y{budget}"
        )


if __name__ == "__main__":
    main()
