"""The networks in whose features pictures are compared. Both run in float32, on any machine."""

import cv2
import torch
from torch import Tensor
from torchmetrics.image.fid import NoTrainInceptionV3
from torchvision.transforms.functional import normalize
from transformers import Dinov2Model
from transformers.utils.logging import disable_progress_bar

from pipeline.core.arrays import Array, Size
from pipeline.core.tensors import to_tensor
from pipeline.errors import ModelError
from pipeline.networks.backbone import MEAN, PATCH, STD
from pipeline.networks.weights import BACKBONE, BACKBONE_REVISION

GRID = (15, 20)
"""Columns and rows of patches."""


class Dino:
    name = f"{BACKBONE} at {BACKBONE_REVISION[:12]}, class token, {GRID[0] * PATCH}x{GRID[1] * PATCH} pixels"

    def __init__(self, device: torch.device) -> None:
        disable_progress_bar()
        try:
            self.network = Dinov2Model.from_pretrained(BACKBONE, revision=BACKBONE_REVISION).to(device)
        except OSError as error:
            raise ModelError(f"Could not get {BACKBONE}. Connect to huggingface.co once.") from error

    @torch.no_grad()
    def tokens(self, picture: Array) -> Tensor:
        """`(1 + patches, 384)`: the class token, then the patches of `GRID` row by row."""
        pixels = to_tensor(averaged(picture, (GRID[0] * PATCH, GRID[1] * PATCH)), self.network.device)
        return self.network(normalize(pixels, MEAN, STD)[None]).last_hidden_state[0].cpu()

    def __call__(self, picture: Array) -> Tensor:
        return self.tokens(picture)[0].clone()


class Inception:
    """The network of standard FID (Heusel et al. 2017), with TensorFlow's weights and resizing."""

    name = "Inception-v3 of 2015-12-05, by torch-fidelity, 2048 features"

    def __init__(self, device: torch.device) -> None:
        self.device = device
        try:
            self.network = NoTrainInceptionV3("inception-v3-compat", ["2048"], antialias=False).to(device)
        except Exception as error:  # A missing package, a failed download and a damaged file share no class.
            raise ModelError(
                "Could not load Inception for --fid. Install torch-fidelity and connect to github.com once, "
                f"or put a whole copy of its weights in {torch.hub.get_dir()}/checkpoints."
            ) from error

    @torch.no_grad()
    def __call__(self, picture: Array) -> Tensor:
        return self.network(torch.tensor(picture, device=self.device).permute(2, 0, 1)[None])[0].cpu()


def averaged(picture: Array, size: Size) -> Array:
    """By area alone, unlike `arrays.resize`, whose short cuts may change and would move published figures."""
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
