"""Training samples, made once and kept one to a file."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from pipeline.core.arrays import Array, resize
from pipeline.core.tensors import fast_dtype, to_tensor
from pipeline.networks.backbone import PATCH, Backbone
from pipeline.networks.decoder import CELLS

Sample = dict[str, Array]
Batch = dict[str, Tensor]
Maker = Callable[[int, np.random.Generator], Sample]
STORED = torch.float8_e4m3fn
"""A byte a feature. Its rounding is no more than mild noise."""
VALUES = torch.arange(256, dtype=torch.uint8).view(STORED).float()


def fill_cache(folder: Path, count: int, make: Maker, seed: int) -> list[Path]:
    """Make the samples that are missing. An empty one marks a photo that gave none, and is left out."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{index:05}.pt" for index in range(count)]
    for index, path in enumerate(tqdm(paths, desc=folder.name, mininterval=30)):
        if path.exists():
            continue
        if sample := make(index, np.random.default_rng([seed, index, *folder.name.encode()])):
            save_whole({name: torch.from_numpy(np.array(value)) for name, value in sample.items()}, path)
        else:
            path.touch()
    return [path for path in paths if path.stat().st_size]


def with_features(make: Maker, backbone: Backbone) -> Maker:
    """For samples whose `picture` is a whole number of patches, so that training never runs the backbone."""

    def featured(index: int, rng: np.random.Generator) -> Sample:
        sample = make(index, rng)
        picture = sample["picture"]
        features = backbone(to_tensor(picture, backbone.device)[None])[0].permute(1, 2, 0)
        return sample | {
            "picture": resize(
                picture, (picture.shape[1] // PATCH * CELLS, picture.shape[0] // PATCH * CELLS)
            ),
            "features": features.cpu().to(STORED).view(torch.uint8).numpy(),
        }

    return featured


def save_whole(value: object, path: Path) -> None:
    """Write a file that is whole or absent, whenever the run is killed."""
    torch.save(value, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def stacked(samples: list[Batch], device: torch.device) -> Batch:
    return {name: torch.stack([sample[name] for sample in samples]).to(device) for name in samples[0]}


def load_batch(paths: list[Path], device: torch.device) -> Batch:
    """Samples made `with_features`."""
    batch = stacked([torch.load(path) for path in paths], device)
    codes = batch["features"]
    features = VALUES.to(device, fast_dtype(device)).index_select(0, codes.flatten().int()).view(codes.shape)
    batch["features"] = features.permute(0, 3, 1, 2)
    batch["picture"] = batch["picture"].permute(0, 3, 1, 2) / 255
    return batch
