"""Train the image generator (G_I) to restore photos that were degraded to look like first guesses."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from pipeline.networks.generator import Generator, changed
from training.cache import Batch, Sample, fill_cache
from training.critic import Critic
from training.exporting import export, weights_folder
from training.loop import Schedule, fresh, train
from training.restorations import Restorations, guess_of, load_crops
from training.sources import Sources, options

WEIGHTS = {"pixels": 5.0, "perceptual": 1.0, "adversarial": 0.3, "critic": 0.3}
SKIN_WEIGHT, LISTED = 4.0, 20_000
STEPS, BATCH, RATE = 6000, 6, 1.5e-3


class Rivals(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.generator, self.critic = Generator(), Critic()


def restored(generator: Generator, batch: Batch) -> Tensor:
    """Where a garment's true shading is unknown, the generator's is left out, so that none is unlearned."""
    rest = (batch["painted"] - batch["skin"]).clamp(min=0)
    return changed(batch["picture"], generator(guess_of(batch)), batch["graded"], batch["skin"], rest)


def losses(rivals: Rivals, batch: Batch) -> dict[str, Tensor]:
    made = restored(rivals.generator, batch)
    shaded = torch.maximum(batch["skin"], batch["graded"])
    terms = {"pixels": ((made - batch["truth"]).abs() * (1 + (SKIN_WEIGHT - 1) * shaded)).mean()}
    terms |= rivals.critic(made, batch["truth"], shaded)
    return {name: WEIGHTS[name] * value for name, value in terms.items()}


def show(rivals: Rivals, batch: Batch) -> list[Tensor]:
    return [batch["picture"], restored(rivals.generator, batch), batch["truth"]]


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
    rivals = fresh(Rivals, args)
    schedule = Schedule(round(STEPS * args.scale), BATCH, RATE, args.seed, args.minutes, orthogonal=True)
    train(rivals, losses, paths, schedule, args.cache / "generator.pt", load_crops, show)
    export(rivals.generator, out, "generator")


if __name__ == "__main__":
    main()
