"""The perceptual and adversarial losses, both on a frozen ResNet-18's features."""

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.parametrizations import spectral_norm

FEATURE_NETWORK = "resnet18.a1_in1k"
WIDTHS = (64, 128)
MEAN, SPREAD = 0.45, 0.225


class Critic(nn.Module):
    """Judges each patch (Sauer et al. 2021, projected discriminators)."""

    def __init__(self) -> None:
        super().__init__()
        self.features = timm.create_model(
            FEATURE_NETWORK, pretrained=True, features_only=True, out_indices=(0, 1, 2)
        )
        self.features.requires_grad_(False).eval()
        self.heads = nn.ModuleList(
            nn.Sequential(
                spectral_norm(nn.Conv2d(width, 96, 3, 128 // width, 1)),
                nn.LeakyReLU(0.2),
                spectral_norm(nn.Conv2d(96, 96, 3, 1, 1)),
                nn.LeakyReLU(0.2),
                nn.Conv2d(96, 1, 1),
            )
            for width in WIDTHS
        )

    def train(self, mode: bool = True) -> "Critic":
        """The features' statistics stay frozen."""
        self.heads.train(mode)
        return self

    def forward(self, made: Tensor, real: Tensor, where: Tensor) -> dict[str, Tensor]:
        """Unweighted losses. `critic` trains only the heads; the others train only what made the picture."""
        fakes, reals = (
            self.features(((pictures - MEAN) / SPREAD).contiguous(memory_format=torch.channels_last))
            for pictures in (made, real)
        )
        scales = [features.abs().mean().clamp(min=1e-3) for features in reals]
        perceptual = sum(
            F.l1_loss(a / scale, b / scale) for a, b, scale in zip(fakes, reals, scales, strict=True)
        )
        where = F.max_pool2d(where, 8)
        fooled = judged = made.new_zeros(())
        for head, fake, true, scale in zip(self.heads, fakes[1:], reals[1:], scales[1:], strict=True):
            fooled = fooled + (F.softplus(-head.requires_grad_(False)(fake / scale).float()) * where).mean()
            verdicts = head.requires_grad_(True)(torch.cat([fake.detach(), true]) / scale).float().chunk(2)
            judged = judged + ((F.softplus(verdicts[0]) + F.softplus(-verdicts[1])) * where).mean()
        return {"perceptual": torch.as_tensor(perceptual), "adversarial": fooled, "critic": judged}
