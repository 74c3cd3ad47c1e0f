"""Time try-on and hair at 768x1024, in Y: one ResNet-50 pass over 512x384 pixels, timed in the same run."""

import argparse
import resource
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import torch
import torchvision
from PIL import Image, ImageOps

from pipeline.core.arrays import size_of
from pipeline.errors import InputError
from pipeline.examples import find_examples
from pipeline.hair.advisor import HairAdvisor
from pipeline.outfit.finish import finish
from pipeline.outfit.fit import fit_outfit
from pipeline.outfit.outfit import Outfit
from pipeline.outfit.picture import composite
from pipeline.outfit.workings import Workings
from pipeline.result import Result
from pipeline.room import FittingRoom

USUAL, LARGE = (768, 1024), (3024, 4032)
BUDGETS = {
    "one more garment": 2.4,
    "a new style": 2.4,
    "three garments": 4.5,
    "a slider": 0.6,
    "a slider, one of three": 0.6,
    "files to picture": 8.0,
    "portrait to six hairstyles": 5.0,
}
BATCH, OFFSET = 12, {"top": {"left_hem": (0.05, -0.1)}}


class Stopwatch:
    def __init__(self) -> None:
        self.laps: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        laps, start = self.laps[name], time.perf_counter()
        yield
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        laps.append(time.perf_counter() - start)


@torch.no_grad()
def yardstick() -> float:
    network, picture, watch = torchvision.models.resnet50().eval(), torch.rand(1, 3, 512, 384), Stopwatch()
    for _ in range(12):
        with watch("Y"):
            network(picture)
    return statistics.median(watch.laps["Y"][2:])


def resized(source: Path, size: tuple[int, int], path: Path) -> Path:
    ImageOps.pad(Image.open(source).convert("RGB"), size, color="white").save(path, quality=92)
    return path


def time_tryon(room: FittingRoom, cases: Iterator[tuple[Path, Path]], watch: Stopwatch) -> None:
    wardrobe = {example.category: example.path for example in find_examples().garments}
    skirt, coat = room.garment(wardrobe["skirt"]), room.garment(wardrobe["outerwear"])
    for photo, cloth in cases:
        with watch("files to picture"):
            with watch("  the person"):
                person = room.person(photo)
            with watch("  the garment"):
                top = room.garment(cloth, "top")
            room.dress(person, [top])
        with watch("one more garment"):
            result = room.dress(person, [top])
        _time_stages(room, result, watch)
        workings = Workings()
        with watch("a new style"):
            room.dress(person, [top], ["front-tuck"], workings=workings)
        with watch("a slider"):
            room.dress(person, [top], ["front-tuck"], OFFSET, workings=workings)
        with suppress(InputError):  # The legs may be out of frame.
            workings = Workings()
            with watch("three garments"):
                room.dress(person, [skirt, top, coat], workings=workings)
            with watch("a slider, one of three"):
                room.dress(person, [skirt, top, coat], offsets=OFFSET, workings=workings)
    if size_of(person.photo) == USUAL:
        with watch(f"a batch of {BATCH}"):
            room.dress_many([(person, [top])] * BATCH)


def _time_stages(room: FittingRoom, result: Result, watch: Stopwatch) -> None:
    with watch("  drape, R_c and W"):
        drapes = fit_outfit(result.person, result.plan, room.networks)
    with watch("  clear, warp, composite"):
        draft = composite(Outfit(result.person, result.plan, drapes), room.device)[0]
    with watch("  G_L and G_I"):
        finish(draft, result.person, room.networks)


def time_hair(advisor: HairAdvisor, photos: Iterator[Path], watch: Stopwatch) -> None:
    for photo in photos:
        with suppress(InputError), watch("portrait to six hairstyles"):
            with watch("  the portrait"):
                portrait = advisor.portrait(photo)
            with watch("  six pictures"):
                [suggestion.image for suggestion in advisor.advise(portrait, top=6).suggestions]


def against_cpu(room: FittingRoom, photo: Path, cloth: Path) -> float:
    """The mean difference from the CPU's picture, in 8-bit levels."""
    first, second = (np.array(one.dress(photo, [cloth]).image, float) for one in (room, FittingRoom("cpu")))
    return float(np.abs(first - second).mean())


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=Path, help="folders that each hold person.jpg and garment.jpg")
    parser.add_argument("--portraits", type=Path, help="a folder of portraits")
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--large", action="store_true", help="12-megapixel photos instead")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    return parser.parse_args()


def main() -> None:
    args, examples, watch = _options(), find_examples(), Stopwatch()
    tops = [example.path for example in examples.garments if example.category == "top"]
    cases = [(person.path, top) for person, top in zip(examples.people * len(tops), tops, strict=False)]
    if args.pairs:
        cases = [(folder / "person.jpg", folder / "garment.jpg") for folder in sorted(args.pairs.iterdir())]
    faces = sorted(args.portraits.iterdir()) if args.portraits else [one.path for one in examples.portraits]
    room, size, before = FittingRoom(args.device), LARGE if args.large else USUAL, yardstick()
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "first.jpg"), Path(folder, "second.jpg")
        sized = (
            (resized(photo, size, first), resized(cloth, size, second))
            for photo, cloth in cases[: args.count]
        )
        time_tryon(room, sized, watch)
        between, spread = yardstick(), faces[:: max(1, len(faces) // args.count)][: args.count]
        time_hair(
            HairAdvisor(perceiver=room.perceiver), (resized(face, size, first) for face in spread), watch
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    ys = sorted([before, between, yardstick()])
    print(f"Y = {1000 * ys[1]:.0f} ms ({1000 * ys[0]:.0f} to {1000 * ys[2]:.0f}); peak memory {peak:.2f} GB")
    for name, laps in watch.laps.items():
        budget = f"  (budget {BUDGETS[name] * (3 if args.large else 1):.1f})" if name in BUDGETS else ""
        seconds = statistics.median(laps) if laps else float("nan")
        print(f"{name:28}{1000 * seconds:7.0f} ms{seconds / ys[1]:7.2f} Y{budget}")
    if args.device == "cuda":
        print(f"Differs from the CPU's picture by {against_cpu(room, *cases[0]):.2f} levels")


if __name__ == "__main__":
    main()
