"""Train the image generator (G_I) to restore photos that were degraded to look like first guesses."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from pipeline.networks.generator import Generator, Kind, changed
from training.cache import Batch, Sample, fill_cache
from training.critic import Critic
from training.exporting import export, weights_folder
from training.loop import Schedule, fresh, train
from training.restorations import Restorations, guess_of, load_crops, made_up_skin
from training.sources import Sources, options, studio_figure

WEIGHTS = {"pixels": 5.0, "perceptual": 1.0, "adversarial": 0.25, "critic": 0.3}
SKIN_WEIGHT, SKIN_SHARE = 4.0, 0.012
STEPS, BATCH, RATE = 6000, 6, 1.5e-3


class Rivals(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.generator, self.critic = Generator(), Critic()


def restored(generator: Generator, batch: Batch) -> Tensor:
    """Where a garment's true shading is unknown, the generator's is left out, so that none is unlearned."""
    change = generator(guess_of(batch))
    gain = 1 + (change.gain - 1) * batch["graded"]
    colour = change.colour * batch["free"]
    return changed(batch["picture"], batch["fabric"], gain, colour, torch.ones_like(gain))


def losses(rivals: Rivals, batch: Batch) -> dict[str, Tensor]:
    made = restored(rivals.generator, batch)
    skin = torch.maximum(batch["layout"][:, [Kind.SKIN]], batch["graded"])
    terms = {"pixels": ((made - batch["truth"]).abs() * (1 + (SKIN_WEIGHT - 1) * skin)).mean()}
    terms |= rivals.critic(made, batch["truth"], torch.maximum(batch["painted"], batch["graded"]))
    return {name: WEIGHTS[name] * value for name, value in terms.items()}


def show(rivals: Rivals, batch: Batch) -> list[Tensor]:
    return [batch["picture"], restored(rivals.generator, batch), batch["truth"]]


def samples(sources: Sources) -> list[Path]:
    """Street photos are listed once more for each `SKIN_SHARE` of them that is made-up skin."""
    args = sources.args
    maker = Restorations(sources.rows("garments"))
    # The London sitters agreed to research use only, and this network paints people.
    portraits = [row for row in sources.rows("portraits") if not row.name.startswith("london")]

    def street(index: int, rng: np.random.Generator) -> Sample:
        figure = sources.figure(sources.street[index].path)
        return maker.street(figure, rng) if figure else {}

    def viton(index: int, rng: np.random.Generator) -> Sample:
        figure = sources.figure(sources.viton[index][0], "viton")
        return maker.street(figure, rng) if figure else {}

    def portrait(index: int, rng: np.random.Generator) -> Sample:
        return maker.portrait(portraits[index % len(portraits)], rng)

    def studio(index: int, rng: np.random.Generator) -> Sample:
        stored = np.load(sources.studio[index])
        return maker.studio(
            studio_figure(stored), stored["albedo"], stored["shading"].astype(np.float32), rng
        )

    counts = {
        street: len(sources.street),
        portrait: len(sources.street) // 3,
        studio: len(sources.studio),
        viton: len(sources.viton),
    }
    paths = [
        path
        for make, count in counts.items()
        for path in fill_cache(args.cache / f"restore_{make.__name__}", count, make, args.seed)
    ]
    return [path for path in paths for _ in range(1 + min(5, int(made_up_skin(path) / SKIN_SHARE)))]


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
