"""The named parts of `fitting-room evaluate`. Each returns figures or a table, and may save sheets."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from pipeline.errors import InputError
from pipeline.output_folder import OutputFolder
from pipeline.research.blind import write_blind_kit
from pipeline.research.by_style import StyleTable
from pipeline.research.data import cases, rows, skipping_refusals
from pipeline.research.distances import Comparison, Judge
from pipeline.research.fidelity import Fidelity
from pipeline.research.folders import compare_folders, compare_viton
from pipeline.research.pairs import dress_by_each, measure_pairs, variants
from pipeline.research.report import Figures, Table
from pipeline.research.scores import garment_scores, parser_scores, point_misses
from pipeline.research.sheets import FRONTS, TUCKS, save_pages, with_inputs
from pipeline.research.viton import photos_in
from pipeline.research.wardrobe import Wardrobe
from pipeline.room import FittingRoom
from pipeline.variations import labelled_grid, style_grid

OUTFITS = (
    ("top", "trousers"), ("dress",), ("top", "skirt"), ("top", "trousers", "outerwear"), ("top",),
    ("outerwear",), ("trousers",), ("dress", "outerwear"), ("skirt",), ("top",),
)  # fmt: skip
ON_SHEETS = 40
FOLLOWED = 0.25
"""How near the outline a moved point must end, as a share of its travel."""


@dataclass(frozen=True)
class Evaluation:
    data: Path
    out: OutputFolder
    judge: Judge
    seed: int = 0
    results: Path | None = None
    """Pictures to score in place of the project's own."""
    real: Path | None = None
    limit: int | None = None
    """For `viton` and `results`. The other parts are given an excerpt as `data`."""

    @cached_property
    def room(self) -> FittingRoom:
        return FittingRoom(str(self.judge.device))

    def parser(self) -> Figures:
        return parser_scores(self.room, rows(self.data, "people", "test"))

    def garments(self) -> Figures:
        return garment_scores(self.room, rows(self.data, "garments", "test"))

    def street(self) -> Figures:
        """Every test person in a random outfit of phone photos. The first forty make the contact sheets."""
        rng, people = np.random.default_rng(self.seed), rows(self.data, "people", "test")
        tiles = []
        misses: list[tuple[float, bool]] = []
        for index, number in enumerate(rng.permutation(len(people))):
            with skipping_refusals():
                garments = self._wardrobe.outfit(OUTFITS[index % len(OUTFITS)], rng)
                result = self.room.dress(people[number].path, garments)
                tiles.append((people[number].name, with_inputs(result, garments)))
                moves = np.random.default_rng([self.seed, index])
                misses += point_misses(self.room, result, len(garments) - 1, moves)
        save_pages(tiles[:ON_SHEETS], self.out, "street")
        followed = [miss <= FOLLOWED for miss, _ in misses]
        in_the_open = [miss <= FOLLOWED for miss, shows in misses if shows]
        return {
            "dressed": len(tiles) / len(people),
            "points_moved": len(followed),
            "points_followed": float(np.mean(followed)),
            "points_moved_in_the_open": len(in_the_open),
            "points_followed_in_the_open": float(np.mean(in_the_open)),
        }

    def swaps(self) -> Figures:
        if tiles := [(name, image.resize((288, 384))) for name, image in self._swapped.items()]:
            self.out.save_picture("swaps.jpg", labelled_grid(tiles, 7))
        return {"dressed": len(tiles), "cases": len(cases(self.data, "swaps"))}

    def fidelity(self) -> Table:
        """The five swap figures, beside IDM-VTON's on the same cases."""
        results = self._given_swaps(self.results) if self.results else self._swapped
        rivals = {name: self.data / "studio" / "swaps" / name / "idm-vton.jpg" for name in results}
        score = Fidelity(self.data / "studio", self.judge.dino)
        table = {"results" if self.results else "Fitting Room": score(results)}
        return table | ({"IDM-VTON": score(rivals)} if all(map(Path.is_file, rivals.values())) else {})

    def styles(self) -> Figures:
        """Sheets only: four people, four tops and four coats."""
        rng, people = np.random.default_rng(self.seed), rows(self.data, "people", "test")
        chosen = [self.room.person(people[number].path) for number in rng.permutation(len(people))[:4]]
        for name, styles, outfit in (("tucks", TUCKS, OUTFITS[0]), ("fronts", FRONTS, OUTFITS[3])):
            dressed = [(person, self._wardrobe.outfit(outfit, rng), styles) for person in chosen]
            self.out.save_picture(f"{name}.jpg", style_grid(self.room, dressed))
        return {}

    def distances(self) -> Table:
        """SSIM, and Frechet and kernel distances, for each style."""
        if self.results and self.real:
            return self._table(compare_folders(self.results, self.real, self.judge, self.limit))
        return StyleTable(self.room, self._wardrobe, self.judge, self.seed)(rows(self.data, "people", "test"))

    def viton(self) -> Table:
        return self._table(compare_viton(self.data, self.room, self.judge, self.out, self.limit))

    def hair(self) -> Figures:
        from pipeline.hair.advisor import HairAdvisor
        from pipeline.research.hair import measure

        return measure(self.data, HairAdvisor(perceiver=self.room.perceiver), self.out, self.seed)

    def pairs(self) -> Table:
        return measure_pairs(self.data, self.room, self.judge.dino, self.out, self.seed)

    def networks(self) -> Table:
        """The five swap figures with each network switched off in turn."""
        score = Fidelity(self.data / "studio", self.judge.dino)
        return {name: score(pictures) for name, pictures in self._ablated.items()}

    def blind(self) -> Figures:
        """Kits of the swaps, against IDM-VTON and with each network off; and street pictures."""
        theirs = {case.name: case / "idm-vton.jpg" for case in cases(self.data, "swaps")}
        rivals = {"IDM-VTON": {name: Image.open(path) for name, path in theirs.items() if path.is_file()}}
        rivals |= {name: pictures for name, pictures in self._ablated.items() if name.startswith("without")}
        ours = self._ablated["all four"]
        counts = {
            name: write_blind_kit(self.out, name, ours, pictures, self.seed, self.room.models)
            for name, pictures in rivals.items()
        }
        return counts | {"street": self._save_street_pictures()}

    def _save_street_pictures(self) -> int:
        """Categories are found, not given. Each picture has its warnings beside it."""
        saved = 0
        rng, people = np.random.default_rng(self.seed), rows(self.data, "people", "test")
        for index, number in enumerate(rng.permutation(len(people))[:ON_SHEETS]):
            garments = [self._wardrobe.row(name, rng).path for name in OUTFITS[index % len(OUTFITS)]]
            with skipping_refusals():
                result, name = self.room.dress(people[number].path, garments), people[number].name
                self.out.save_picture(f"blind/street/{name}.png", result.image)
                self.out.write(f"blind/street/{name}.txt", "\n".join(result.warnings).encode())
                saved += 1
        return saved

    @cached_property
    def _ablated(self) -> dict[str, dict[str, Image.Image]]:
        """The swaps' pictures, by variant and by case."""
        rooms = variants(self.room)
        made: dict[str, dict[str, Image.Image]] = {name: {} for name in rooms}
        for case in cases(self.data, "swaps"):
            with skipping_refusals():
                top = self.room.garment(case / "garment.jpg")
                for name, result in dress_by_each(rooms, case / "person.jpg", [top]).items():
                    made[name][case.name] = result.image
        return made

    @cached_property
    def _wardrobe(self) -> Wardrobe:
        return Wardrobe(self.room, self.data)

    @cached_property
    def _swapped(self) -> dict[str, Image.Image]:
        made = {}
        for case in cases(self.data, "swaps"):
            with skipping_refusals():
                made[case.name] = self.room.dress(case / "person.jpg", [case / "garment.jpg"]).image
                self.out.save_picture(f"swaps/{case.name}.png", made[case.name])
        return made

    def _given_swaps(self, folder: Path) -> dict[str, Path]:
        found, names = photos_in(folder), [case.name for case in cases(self.data, "swaps")]
        if missing := [name for name in names if name not in found]:
            raise InputError(
                f"{folder}: there is no picture for {len(missing)} of the swaps. Name one after each, as in "
                f"{missing[0]}.png, or give --real to compare with other photos."
            )
        return {name: found[name] for name in names}

    def _table(self, comparisons: dict[str, Comparison]) -> Table:
        return {name: row.figures(self.seed) for name, row in comparisons.items()}
