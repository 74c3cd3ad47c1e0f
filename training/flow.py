"""Train the warper (W) to fold coarse drapes of real garments, on the bodies of real people."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from pipeline.cloth.strain import Plane
from pipeline.cloth.wear import Wear
from pipeline.core.arrays import Array
from pipeline.errors import InputError
from pipeline.networks.flow import Flow, draw_noise, squeeze
from pipeline.outfit.draping import drape_garment
from pipeline.outfit.fit import bare_fitting
from pipeline.outfit.plan import Plan
from pipeline.person import describe_person
from pipeline.points import CATEGORIES
from training.cache import Batch, Sample, fill_cache
from training.energy import energies
from training.exporting import export, weights_folder
from training.loop import Schedule, fresh, train
from training.sources import Sources, options

PEOPLE, STEPS, BATCH, RATE = 400, 8000, 6, 3e-3
CROP = 64
USUAL_MOST = 0.08
"""A crop that is squeezed more is eased to this, or its energy would drown out the others'."""
WORN = (*CATEGORIES, "top")
"""What each person is draped in, one garment at a time."""


def drapes(sources: Sources, index: int, rng: np.random.Generator) -> Sample:
    """The strain map of each band of cloth."""
    figure = sources.anyone(index)
    if figure is None:
        return {}
    person, maps = describe_person(figure.canvas, figure), []
    fitting = bare_fitting(person, Plan({}, frozenset(), {}, {}, {}))

    def record(strains: Array) -> Array:
        maps.append(strains.astype(np.float16))
        return np.zeros((*strains.shape[:2], 3), np.float32)

    for category in WORN:
        tuck = float(category == "top" and rng.random() < 0.5)
        wear = Wear((tuck,) * 4, float(rng.random() < 0.5), float(rng.random() < 0.1))
        with suppress(InputError):
            drape_garment(person, sources.garment(category, rng), fitting, wear, record)
    return {str(number): strains for number, strains in enumerate(maps) if len(strains) > CROP // 3}


def load(paths: list[Path], device: torch.device) -> Batch:
    """A crop of one band of each, mirrored at random."""
    crops = []
    for path in paths:
        bands = list(torch.load(path, mmap=True).values())
        band = bands[int(torch.multinomial(torch.tensor([len(band) for band in bands]).float(), 1))]
        top, left = (int(torch.randint(max(1, side - CROP + 1), ())) for side in band.shape[:2])
        crop = band[top : top + CROP, left : left + CROP].permute(2, 0, 1).float()
        crop = F.pad(crop, (0, CROP - crop.shape[2], 0, CROP - crop.shape[1]), "replicate")
        crop[: Plane.WIDTH] *= USUAL_MOST / squeeze(crop[None]).max().clamp(min=USUAL_MOST)
        if torch.rand(()) < 0.5:
            crop = crop.flip(2)
            crop[Plane.SHEAR] *= -1
        crops.append(crop)
    return {"strains": torch.stack(crops).to(device), "noise": draw_noise(len(paths), CROP, CROP).to(device)}


def losses(network: Flow, batch: Batch) -> dict[str, Tensor]:
    return energies(network(batch["strains"], batch["noise"]), batch["strains"])


def show(network: Flow, batch: Batch) -> list[Tensor]:
    """The squeeze, and the height of the folds."""
    planes = 8 * squeeze(batch["strains"]), 0.5 + 0.6 * network(batch["strains"], batch["noise"])[:, 2:]
    return [plane.expand(-1, 3, -1, -1) for plane in planes]


def main() -> None:
    args = options(__doc__)
    out, sources = weights_folder(args, "flow"), Sources(args)
    count = max(1, round(PEOPLE * args.scale))
    paths = fill_cache(args.cache / "drapes", count, lambda *job: drapes(sources, *job), args.seed)
    network = fresh(Flow, args)
    schedule = Schedule(round(STEPS * args.scale), BATCH, RATE, args.seed, args.minutes, orthogonal=True)
    train(network, losses, paths, schedule, args.cache / "flow.pt", load, show)
    export(network, out, "flow")


if __name__ == "__main__":
    main()
