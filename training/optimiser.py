"""Muon (Jordan et al. 2024) for the hidden layers: it learns more from the few steps that a CPU allows."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from pipeline.core.tensors import fast_dtype

MOMENTUM, DECAY = 0.9, 0.05
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
LIKE_ADAM = 0.2
"""The root mean square of an update, so that both halves can share a learning rate."""


class Optimiser(torch.optim.AdamW):
    """AdamW. If `orthogonal`, all matrices but the heads' step by orthogonalised momentum instead."""

    def __init__(self, network: nn.Module, orthogonal: bool) -> None:
        trained = [(name, weight) for name, weight in network.named_parameters() if weight.requires_grad]
        hidden = {name for name, weight in trained if orthogonal and weight.dim() > 1 and "head" not in name}
        groups = [
            {"params": [weight for name, weight in trained if (name in hidden) == which]}
            for which in (False, True)
        ]
        super().__init__(
            groups, betas=(0.8, 0.99) if orthogonal else (0.9, 0.999), weight_decay=DECAY, fused=True
        )

    @torch.no_grad()
    def step(self, closure: Callable[[], float] | None = None) -> None:  # type: ignore[override]
        group = self.param_groups[1]
        for weight in group["params"]:
            if weight.grad is not None:
                self.state[weight].setdefault("step", torch.zeros(()))  # AdamW wants one when it resumes.
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                update = weight.grad.lerp_(momentum.lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
                weight.mul_(1 - group["lr"] * DECAY).sub_(_orthogonalised(update), alpha=group["lr"])
                weight.grad = None
        super().step()


def _orthogonalised(update: Tensor) -> Tensor:
    matrix = update.flatten(1).to(fast_dtype(update.device))
    tall = matrix.shape[0] > matrix.shape[1]
    matrix = (matrix.T if tall else matrix) / (matrix.norm() + 1e-9)
    a, b, c = NEWTON_SCHULZ
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = a * matrix + (b * gram + c * gram @ gram) @ matrix
    return (LIKE_ADAM * matrix.shape[1] ** 0.5 * (matrix.T if tall else matrix)).reshape(update.shape)
