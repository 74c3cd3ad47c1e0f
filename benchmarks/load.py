"""Clients make mixed requests of a real local server, all at once. Prints JSON; exits with 1 on a fault.

Each client has photos of its own, and first does each of its jobs alone. Under load, every result must be
the same as then, byte for byte.
"""

import argparse
import hashlib
import io
import json
import random
import statistics
import tempfile
import time
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from gradio_client import handle_file
from gradio_client.exceptions import AppError
from PIL import Image, ImageEnhance

from benchmarks.serving import Server, Visitor, running_app
from pipeline.examples import Example, find_examples

MOST_GROWTH = 0.1
"""Of the median memory, from the run's first third to its last."""
CATALOGUE_CLIENTS = 3
"""No more than the catalogue's queue holds."""
Job = Callable[[], Iterator[bytes]]


class Shopper:
    """Each job yields the results that it gets."""

    def __init__(self, number: int, server: Server, folder: Path) -> None:
        examples = find_examples()
        tops = [example for example in examples.garments if example.category == "top"]
        self.person, self.portrait, self.top = (
            _own_copy(choices, number, folder) for choices in (examples.people, examples.portraits, tops)
        )
        self.junk = folder / f"junk-{number}.jpg"
        self.junk.write_bytes(self.person.read_bytes()[:2000])
        self.page, self.api = Visitor(server), server.client(folder)
        self.jobs: list[Job] = [
            self.page_tryon,
            self.page_hair,
            self.api_tryon,
            self.api_hair,
            self.bad_input,
        ]
        self.jobs += [self.page_catalogue] * (number < CATALOGUE_CLIENTS)

    def start(self, tab: str) -> None:
        self.page.press("Delete my photos now")
        self.page.open(tab)

    def upload(self, name: str, file: Path) -> None:
        self.page.upload(name, (file.name, file.read_bytes()))
        self.check()

    def check(self) -> None:
        if self.page.errors:
            raise RuntimeError(self.page.errors[0])

    def edits(self, *changes: tuple[str, object]) -> Iterator[bytes]:
        yield self.page.picture
        for name, value in changes:
            self.page.set(name, value)
            self.check()
            yield self.page.picture
        yield self.page.download("Download picture")

    def page_tryon(self) -> Iterator[bytes]:
        self.start("Clothes")
        self.upload("person-file", self.person)
        yield self.page.picture
        self.upload("garment-file", self.top)
        yield from self.edits(("Hem", -30), ("Hem", 15), ("Hem", 30))

    def page_hair(self) -> Iterator[bytes]:
        self.start("Hairstyles")
        self.upload("portrait-file", self.portrait)
        yield from self.edits(("Length", "long"), ("Colour", "auburn"), ("Sideways", 30))

    def page_catalogue(self) -> Iterator[bytes]:
        self.start("Catalogue")
        self.page.upload("table-file", ("table.csv", f"sku,image\nA,{self.top.name}".encode()))
        self.upload("garments-file", self.top)
        self.upload("people-file", self.person)
        self.page.finish_catalogue()
        self.check()
        yield zipfile.ZipFile(io.BytesIO(self.page.download("Download zip"))).read(
            f"A_{self.person.stem}.jpg"
        )

    def api_tryon(self) -> Iterator[bytes]:
        picture, _ = self.api.predict(handle_file(self.person), [handle_file(self.top)], api_name="/tryon")
        yield Path(picture).read_bytes()

    def api_hair(self) -> Iterator[bytes]:
        pictures, _ = self.api.predict(handle_file(self.portrait), top=2, api_name="/hair")
        yield from (Path(picture).read_bytes() for picture in pictures)

    def bad_input(self) -> Iterator[bytes]:
        """Each refusal names the client's own file."""
        self.page.open("Clothes")
        self.page.upload("person-file", (self.junk.name, self.junk.read_bytes()))
        yield self.page.errors[0].encode()
        try:
            self.api.predict(handle_file(self.junk), api_name="/hair")
        except AppError as refusal:
            yield str(refusal).encode()


def _own_copy(examples: list[Example], number: int, folder: Path) -> Path:
    example = examples[number % len(examples)]
    path = folder / f"{example.path.parent.name}-{number}.jpg"
    ImageEnhance.Brightness(Image.open(example.path).convert("RGB")).enhance(0.99**number).save(
        path, quality=92
    )
    return path


def _digests(job: Job) -> list[bytes]:
    return [hashlib.sha256(result).digest() for result in job()]


class Tally:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.mixed_up: list[str] = []

    def repeat(self, alone: dict[Job, list[bytes]], until: float, seed: int) -> None:
        chance = random.Random(seed)
        while (start := time.monotonic()) < until:
            job = chance.choice(list(alone))
            try:
                if _digests(job) != alone[job]:
                    self.mixed_up.append(job.__name__)
            except Exception as error:
                self.errors.append(f"{job.__name__}: {error!r}")
            self.seconds[job.__name__].append(time.monotonic() - start)


def run(server: Server, clients: int, seconds: float, folder: Path) -> dict[str, Any]:
    shoppers = [Shopper(number, server, folder) for number in range(clients)]
    alone = [{job: _digests(job) for job in shopper.jobs} for shopper in shoppers]
    tally, memory, until = Tally(), [], time.monotonic() + seconds
    with ThreadPoolExecutor(clients) as threads:
        running = [threads.submit(tally.repeat, own, until, seed) for seed, own in enumerate(alone)]
        while wait(running, timeout=0.25).not_done:
            memory.append(server.gigabytes())
    for shopper in shoppers:
        shopper.api.close()
    third = max(1, len(memory) // 3)
    early, late = statistics.median(memory[:third]), statistics.median(memory[-third:])
    return {
        "passed": not tally.errors and not tally.mixed_up and late <= early * (1 + MOST_GROWTH),
        "clients": clients,
        "seconds": seconds,
        "errors": tally.errors,
        "mixed_up": tally.mixed_up,
        "memory_gb": {
            name: round(value, 2)
            for name, value in (
                ("first_third", early),
                ("last_third", late),
                ("peak", server.gigabytes(True)),
            )
        },
        "jobs": {
            name: {"count": len(laps), "median_seconds": round(statistics.median(laps), 1)}
            for name, laps in sorted(tally.seconds.items())
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=300)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, running_app(Path(folder), "--device", "cpu") as server:
        report = run(server, args.clients, args.seconds, Path(folder))
    print(json.dumps(report, indent=2))
    raise SystemExit(not report["passed"])


if __name__ == "__main__":
    main()
