"""Train the image generator (G_I) to restore photos that were degraded to look like first guesses."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from pipeline.networks.generator import Generator, changed
from training.cache import Batch, Sample, fill_cache
from training.exporting import export, weights_folder
from training.loop import Schedule, fresh, train
from training.restorations import Restorations, guess_of, load_crops
from training.sources import Sources, options

SKIN_WEIGHT, LISTED = 4.0, 20_000
STEPS, BATCH, RATE = 4400, 6, 1.5e-3


def restored(generator: Generator, batch: Batch) -> Tensor:
    """Where a garment's true shading is unknown, the generator's is left out, so that none is unlearned."""
    rest = (batch["painted"] - batch["skin"]).clamp(min=0)
    return changed(batch["picture"], generator(guess_of(batch)), batch["graded"], batch["skin"], rest)


def losses(network: Generator, batch: Batch) -> dict[str, Tensor]:
    """L1 on colours and on their slopes. Perceptual and adversarial losses mottle skin, and lose blind."""
    error = restored(network, batch) - batch["truth"]
    weight = 1 + (SKIN_WEIGHT - 1) * torch.maximum(batch["skin"], batch["graded"])
    slopes = (error.diff(dim=2).abs() * weight[:, :, 1:]).mean() + (
        error.diff(dim=3).abs() * weight[..., 1:]
    ).mean()
    return {"pixels": 10 * (error.abs() * weight).mean(), "slopes": 10 * slopes}


def show(network: Generator, batch: Batch) -> list[Tensor]:
    return [batch["picture"], restored(network, batch), batch["truth"]]


def samples(sources: Sources) -> list[Path]:
    """Each kind is listed so often that it has its share of the batches."""
    args = sources.args
    garments = sources.rows("garments")
    maker = Restorations(garments)
    # The London sitters agreed to research use only, and this network paints people.
    portraits = [row for row in sources.rows("portraits") if not row.name.startswith("london")]

    def person(index: int, rng: np.random.Generator) -> Sample:
        figure = sources.anyone(index)
        return maker.street(figure, rng) if figure else {}

    def portrait(index: int, rng: np.random.Generator) -> Sample:
        return maker.portrait(portraits[index % len(portraits)], rng)

    def flat(index: int, rng: np.random.Generator) -> Sample:
        return maker.flat(garments[index], rng)

    kinds = {
        person: (len(sources.street) + len(sources.viton) + len(sources.studio), 0.65),
        portrait: (len(sources.street) // 8, 0.07),
        flat: (min(len(garments), len(sources.street)), 0.28),
    }
    paths = []
    for make, (count, share) in kinds.items():
        made = fill_cache(args.cache / f"restore_{make.__name__}", count, make, args.seed)
        paths += made * round(share * LISTED / max(1, len(made)))
    return paths


def main() -> None:
    args = options(__doc__)
    out = weights_folder(args, "generator")
    paths = samples(Sources(args))
    network = fresh(Generator, args)
    schedule = Schedule(round(STEPS * args.scale), BATCH, RATE, args.seed, args.minutes, orthogonal=True)
    train(network, losses, paths, schedule, args.cache / "generator.pt", load_crops, show)
    export(network, out, "generator")


if __name__ == "__main__":
    main()
