"""The person parser: a label for every pixel."""

from torch import Tensor, nn

from pipeline.networks.decoder import FINE, MIDDLE, Decoder, doubled
from pipeline.perception.labels import Label


class Parser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.decoder = Decoder(depth=1)
        self.rough = nn.Conv2d(MIDDLE, len(Label), 1)
        self.detail = nn.Conv2d(FINE, len(Label), 1)

    def forward(self, features: Tensor, pictures: Tensor) -> Tensor:
        """Logits `(B, 16, H, W)` at the size of `pictures`."""
        decoded = self.decoder(features, pictures)
        return doubled(doubled(self.rough(decoded.middle))) + self.detail(decoded.fine)
