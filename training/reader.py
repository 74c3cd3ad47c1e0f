"""Train the garment reader on pattern-made and real garments, then on its own labels of the real ones."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pipeline.core.tensors import choose_device
from pipeline.networks.backbone import Backbone
from pipeline.networks.reader import Reader, cell_centres, garment_chance, locate
from pipeline.research.data import rows
from training.cache import Batch, fill_cache, with_features
from training.category import fit_probe
from training.exporting import export, weights_folder
from training.garments import Garments
from training.loop import Schedule, command_line, fresh, train
from training.losses import IGNORE, segmentation_loss
from training.self_labels import label_pairs

PATTERN_MADE, NARROWED, UNFRAMED, OTHERS = 5000, 1200, 1400, 240
STEPS, SELF_TRAINING_STEPS = 3400, 2000
KIND_WEIGHTS = (1.0, 1.8, 0.65, 1.5, 1.3, 1.0, 1.0)
"""Evens out how often each kind occurs among the real photos."""
HEAT_SIGMA = 0.7


def losses(network: nn.Module, batch: Batch) -> dict[str, Tensor]:
    reading = network(F.dropout2d(batch["features"], 0.1), batch["picture"])
    mask = batch["mask"][:, ::2, ::2]
    known = mask != IGNORE
    chance = garment_chance(reading.parts[..., ::2, ::2])[known].clamp(1e-5, 1 - 1e-5)
    kind, turns = reading.kind.float(), reading.turns.float()
    kinds = F.cross_entropy(
        kind, batch["kind"], kind.new_tensor(KIND_WEIGHTS), reduction="none", label_smoothing=0.05
    )
    return {
        "mask": -2 * torch.where(mask[known] > 0, chance, 1 - chance).log().mean(),
        "parts": 1.5 * segmentation_loss(reading.parts, batch["parts"]),
        "points": point_loss(reading.heat, batch["points"]),
        "kind": 0.25 * (kinds * torch.where(batch["real"], 1.0, 0.4)).mean(),
        "turns": 0.25 * F.cross_entropy(turns, batch["turns"], ignore_index=IGNORE, label_smoothing=0.1),
    }


def point_loss(heat: Tensor, points: Tensor) -> Tensor:
    """Divergence of each heat map from a small Gaussian at its point, plus the miss in cells."""
    present = points.isfinite().all(-1)
    heat, cells = heat[present].float(), points[present] * heat.shape[-1]
    target = (
        (-torch.cdist(cells, cell_centres(heat)).square() / (2 * HEAT_SIGMA**2)).clamp(min=-60).softmax(-1)
    )
    divergence = F.kl_div(heat.flatten(1).log_softmax(-1), target, reduction="sum")
    miss = (locate(heat)[0] * heat.shape[-1] - cells).abs().clamp(max=2).sum()
    return (0.4 * divergence + 0.1 * miss) / max(1, len(cells))


def main() -> None:
    args = command_line(__doc__).parse_args()
    out = weights_folder(args, "reader", "category")
    device = choose_device(args.device)
    backbone = Backbone(device)
    source = Garments(rows(args.data, "garments", "train"), rows(args.data, "people", "train"), args.seed)
    made, framed, narrowed, unframed, others = (
        fill_cache(
            args.cache / make.__name__, 2 * round(count * share / 2), with_features(make, backbone), args.seed
        )
        for make, count, share in (
            (source.pattern_made, PATTERN_MADE, args.scale),
            (source.framed, 2 * len(source.real), min(1, args.scale)),
            (source.narrowed, NARROWED, args.scale),
            (source.unframed, UNFRAMED, args.scale),
            (source.others, OTHERS, args.scale),
        )
    )
    rest = narrowed + unframed + others
    network = fresh(Reader, args)
    schedule = Schedule(round(STEPS * args.scale), 10, 2e-3, args.seed, args.minutes)
    train(network, losses, 2 * made + framed + rest, schedule, args.cache / "reader.pt")
    labelled = label_pairs(network, framed, args.cache / "self_labelled")
    schedule = Schedule(round(SELF_TRAINING_STEPS * args.scale), 10, 8e-4, args.seed + 1, args.minutes)
    train(network, losses, made + labelled + rest, schedule, args.cache / "reader_self.pt")
    export(network, out, "reader")
    export(fit_probe(made + labelled + narrowed), out, "category")


if __name__ == "__main__":
    main()
