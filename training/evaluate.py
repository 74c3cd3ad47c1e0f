"""Measure the shipped models on the test photos, and make contact sheets to look at."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pipeline import InputError
from pipeline.perception.garment import Garment
from pipeline.photos import save_picture
from pipeline.research.sheets import with_inputs
from pipeline.room import FittingRoom
from pipeline.variations import labelled_grid, style_grid
from training.data import rows
from training.scores import garment_scores, parser_scores, point_misses

OUTFITS = (
    ("top", "trousers"), ("dress",), ("top", "skirt"), ("top", "trousers", "outerwear"), ("top",),
    ("outerwear",), ("trousers",), ("dress", "outerwear"), ("skirt",), ("top",),
)  # fmt: skip
TUCKS = ("untuck", "full-tuck", "front-tuck", "side-tuck", "half-tuck")
FRONTS = ("closed", "open", "open-wide", "draped")
TO_A_PAGE, PAGES = 10, 4


@dataclass(frozen=True)
class Evaluation:
    room: FittingRoom
    data: Path
    out: Path
    seed: int

    def parser(self) -> dict[str, float]:
        return parser_scores(self.room, rows(self.data, "people", "test"))

    def garments(self) -> dict[str, float]:
        return garment_scores(self.room, rows(self.data, "garments", "test"))

    def street(self) -> dict[str, float]:
        """Every test person in a random outfit of phone photos. The first forty make the contact sheet."""
        rng, people = np.random.default_rng(self.seed), rows(self.data, "people", "test")
        tiles = []
        misses: list[tuple[float, bool]] = []
        for index, number in enumerate(rng.permutation(len(people))):
            try:
                garments = self._outfit(OUTFITS[index % len(OUTFITS)], rng)
                result = self.room.dress(people[number].path, garments)
            except InputError as error:
                print(error)
                continue
            tiles.append((people[number].name, with_inputs(result, garments)))
            misses += point_misses(
                self.room, result, len(garments) - 1, np.random.default_rng([self.seed, index])
            )
        for page in range(PAGES):
            if shown := tiles[page * TO_A_PAGE : (page + 1) * TO_A_PAGE]:
                save_picture(labelled_grid(shown, 5), self.out / f"street-{page + 1}.jpg")
        return {
            "dressed": len(tiles) / len(people),
            "points_moved": len(misses),
            "points_followed": float(np.mean([miss <= 0.25 for miss, _ in misses])),
            "points_moved_in_the_open": sum(in_the_open for _, in_the_open in misses),
            "points_followed_in_the_open": float(
                np.mean([miss <= 0.25 for miss, in_the_open in misses if in_the_open])
            ),
        }

    def swaps(self) -> dict[str, float]:
        cases, tiles = sorted((self.data / "studio" / "swaps").iterdir()), []
        for case in cases:
            try:
                result = self.room.dress(case / "person.jpg", [case / "garment.jpg"])
            except InputError as error:
                print(case.name, error)
                continue
            save_picture(result.image, self.out / "swaps" / f"{case.name}.png")
            tiles.append((case.name, result.image.resize((288, 384))))
        save_picture(labelled_grid(tiles, 7), self.out / "swaps.jpg")
        return {"dressed": len(tiles), "cases": len(cases)}

    def styles(self) -> dict[str, float]:
        """Four people, four tops and four coats."""
        rng, people = np.random.default_rng(self.seed), rows(self.data, "people", "test")
        chosen = [self.room.person(people[number].path) for number in rng.permutation(len(people))[:4]]
        for name, styles, outfit in (("tucks", TUCKS, OUTFITS[0]), ("fronts", FRONTS, OUTFITS[3])):
            grid = style_grid(self.room, [(person, self._outfit(outfit, rng), styles) for person in chosen])
            save_picture(grid, self.out / f"{name}.jpg")
        return {}

    def _outfit(self, categories: tuple[str, ...], rng: np.random.Generator) -> list[Garment]:
        """Random test garments, read with their true category, as by a shopper who has corrected it."""
        wardrobe = rows(self.data, "garments", "test")
        racks = [[row for row in wardrobe if row.category == category] for category in categories]
        return [self.room.garment(rack[rng.integers(len(rack))].path, rack[0].category) for rack in racks]


PARTS = ("parser", "garments", "street", "swaps", "styles")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("-o", "--out", type=Path, default=Path(".cache/evaluation"))
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    evaluation = Evaluation(FittingRoom(), args.data, args.out, args.seed)
    figures = {
        part: {name: round(value, 4) for name, value in getattr(evaluation, part)().items()}
        for part in args.only
    }
    report = json.dumps({"models": evaluation.room.models, "seed": args.seed, **figures}, indent=2)
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / "figures.json").write_text(report + "\n")
    print(report)


if __name__ == "__main__":
    main()
