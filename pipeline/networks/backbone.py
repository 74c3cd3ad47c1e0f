"""Frozen DINOv2-small (Oquab et al. 2023), read from the Hub's own weights.

The forward pass is written out because importing `transformers` takes longer than dressing
ten people. A test holds it to that library's output.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from pipeline.core.tensors import fast_dtype
from pipeline.networks.weights import backbone_weights

PATCH = 14
WIDTH = 384
HEADS = 6
TAPS = (3, 6, 9, 12)
FEATURES = WIDTH * len(TAPS)
TRAINED_GRID = 37
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Backbone:
    def __init__(self, device: torch.device) -> None:
        self.device, self.dtype = device, fast_dtype(device)
        self.weights = {name: value.to(device, self.dtype) for name, value in backbone_weights().items()}

    @torch.no_grad()
    def __call__(self, pictures: Tensor) -> Tensor:
        """`(B, 3, 14h, 14w)` in 0..1 to `(B, FEATURES, h, w)`: the tapped layers, each normalised."""
        rows, columns = pictures.shape[2] // PATCH, pictures.shape[3] // PATCH
        tokens = self._embed(pictures, rows, columns)
        taps = []
        for layer in range(TAPS[-1]):
            tokens = self._block(tokens, f"encoder.layer.{layer}.")
            if layer + 1 in TAPS:
                taps.append(F.layer_norm(tokens[:, 1:], (WIDTH,)))
        return torch.cat(taps, dim=2).unflatten(1, (rows, columns)).permute(0, 3, 1, 2).to(self.dtype)

    def _embed(self, pictures: Tensor, rows: int, columns: int) -> Tensor:
        mean, std = (pictures.new_tensor(values)[:, None, None] for values in (MEAN, STD))
        pixels = ((pictures - mean) / std).to(self.dtype)
        patches = F.conv2d(pixels, *self._pair("embeddings.patch_embeddings.projection"), stride=PATCH)
        places = self.weights["embeddings.position_embeddings"].float()
        grid = places[:, 1:].unflatten(1, (TRAINED_GRID, TRAINED_GRID)).permute(0, 3, 1, 2)
        patches = patches + F.interpolate(grid, (rows, columns), mode="bicubic")
        first = (self.weights["embeddings.cls_token"] + places[:, :1]).expand(len(pictures), -1, -1)
        return torch.cat([first, patches.flatten(2).transpose(1, 2)], dim=1)

    def _block(self, tokens: Tensor, name: str) -> Tensor:
        """One transformer layer. The residual stream stays in float32."""
        x = self._norm(tokens, name + "norm1")
        query, key, value = (
            F.linear(x, *self._pair(f"{name}attention.attention.{part}"))
            .unflatten(2, (HEADS, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        # Twice as fast on a CPU, at these sizes, as the fused attention kernel. Centring the keys
        # changes nothing but keeps the scores small enough for bfloat16.
        key = key - key.mean(2, keepdim=True)
        attention = (query * (WIDTH // HEADS) ** -0.5 @ key.mT).softmax(-1)
        x = (attention @ value).transpose(1, 2).flatten(2)
        x = F.linear(x, *self._pair(name + "attention.output.dense"))
        tokens = tokens + x * self.weights[name + "layer_scale1.lambda1"]
        x = F.gelu(F.linear(self._norm(tokens, name + "norm2"), *self._pair(name + "mlp.fc1")))
        return (
            tokens + F.linear(x, *self._pair(name + "mlp.fc2")) * self.weights[name + "layer_scale2.lambda1"]
        )

    def _norm(self, tokens: Tensor, name: str) -> Tensor:
        return F.layer_norm(tokens.to(self.dtype), (WIDTH,), *self._pair(name), eps=1e-6)

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self.weights[name + ".weight"], self.weights[name + ".bias"]
