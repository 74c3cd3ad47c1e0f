"""Train the person parser on street photos and portraits."""

import cv2
import numpy as np
from torch import Tensor, nn
from torch.nn import functional as F

from pipeline.core.arrays import Array, size_of
from pipeline.core.tensors import choose_device
from pipeline.networks.backbone import PATCH, Backbone
from pipeline.networks.decoder import CELLS
from pipeline.networks.parser import Parser
from pipeline.paint.sprites import blend
from pipeline.perception.labels import Label
from pipeline.research.data import PhotoRow, rows
from training import augment
from training.cache import Batch, Sample, fill_cache, with_features
from training.exporting import export, weights_folder
from training.loop import Schedule, command_line, fresh, train
from training.losses import segmentation_loss

GRID = (20, 32)
SIZE = (GRID[0] * PATCH, GRID[1] * PATCH)
CROPS, STEPS = 4200, 3000


def crop(row: PhotoRow, rng: np.random.Generator) -> Sample:
    """A whole figure, a half figure or a distant one, at times with a phone or on a plain backdrop."""
    photo, labels = row.photo(), row.labels()
    portrait = row.folder.name == "portraits"
    if not portrait and rng.random() < 0.25:
        hold_phone(photo, labels, rng)
    if rng.random() < 0.2:
        figure = cv2.GaussianBlur((labels > 0).astype(np.float32), (0, 0), 0.8)
        photo = blend(augment.plain_backdrop(rng, size_of(photo)), photo, figure)
    x, y, width, height = cv2.boundingRect(labels)
    zooms = [rng.uniform(0.92, 1.12), rng.uniform(0.5, 0.9), rng.uniform(1.3, 3.0)]
    shown = height * (rng.uniform(1.0, 1.7) if portrait else rng.choice(zooms, p=[0.6, 0.3, 0.1]))
    slack = max(0.0, height - shown)
    centre = np.array([x + width / 2, y + height / 2 + slack * (rng.random() ** 2 - 0.55)])
    centre += rng.normal(0, 0.02 * shown, 2)
    matrix = augment.view(centre, SIZE[1] / shown, rng.normal(0, 4), SIZE, mirror=rng.random() < 0.5)
    cells = (GRID[0] * CELLS, GRID[1] * CELLS)
    return {
        "picture": augment.rephotographed(augment.seen(photo, matrix, SIZE), rng),
        "labels": cv2.resize(
            augment.seen_labels(labels, matrix, SIZE), cells, interpolation=cv2.INTER_NEAREST_EXACT
        ),
    }


def hold_phone(photo: Array, labels: Array, rng: np.random.Generator) -> None:
    """Draw a phone in place behind a hand, or anywhere before the chest: street photos have few."""
    x, y, width, height = cv2.boundingRect(labels)
    hands = np.argwhere(labels[y + height // 5 : y + height * 2 // 5] == Label.SKIN)
    centre = np.array([x + width * rng.uniform(0.3, 0.7), y + height * rng.uniform(0.12, 0.35)])
    if len(hands) and rng.random() < 0.6:
        centre = hands[rng.integers(len(hands))][::-1] + [0, y + height * 0.18]
    length, degrees = height * rng.uniform(0.08, 0.13), rng.normal(0, 15)
    corners = cv2.boxPoints((tuple(centre), (0.42 * length, 0.92 * length), degrees))
    outline = [corners.round().astype(np.int32)]
    phone = cv2.fillPoly(np.zeros_like(labels), outline, (255,))
    cv2.polylines(phone, outline, True, (255,), round(0.1 * length), cv2.LINE_AA)
    if rng.random() < 0.7:
        phone[labels == Label.SKIN] = 0
    colour = (
        rng.choice([25, 50, 140, 215]) + rng.normal(0, rng.choice([4, 35]), 3) + rng.normal(0, 9, (5, 4, 1))
    )
    back = cv2.resize(colour.clip(0, 255).astype(np.uint8), size_of(photo))
    for step in range(rng.integers(1, 4)):
        lens = corners[1] + 0.14 * (centre - corners[1]) * (2, 1.6 + 2 * step)
        cv2.circle(back, lens.astype(int).tolist(), round(0.055 * length), (12, 12, 16), -1, cv2.LINE_AA)
    photo[:] = blend(photo, back, phone / 255)
    labels[phone > 127] = Label.ACCESSORY


def losses(network: nn.Module, batch: Batch) -> dict[str, Tensor]:
    logits = network(F.dropout2d(batch["features"], 0.1), batch["picture"])
    return {"labels": segmentation_loss(logits, batch["labels"])}


def main() -> None:
    args = command_line(__doc__).parse_args()
    out = weights_folder(args, "parser")
    device = choose_device(args.device)
    people = rows(args.data, "people", "train")
    by_authors = [row for row in people if row.fields["labelled_by"] == "dataset"]
    sources = people + rows(args.data, "portraits", "train") + by_authors + people

    def make(index: int, rng: np.random.Generator) -> Sample:
        return crop(sources[index % len(sources)], rng)

    samples = fill_cache(
        args.cache / "crops", round(CROPS * args.scale), with_features(make, Backbone(device)), args.seed
    )
    network = fresh(Parser, args)
    schedule = Schedule(round(STEPS * args.scale), 8, 2e-3, args.seed, args.minutes)
    train(network, losses, samples, schedule, args.cache / "parser.pt")
    export(network, out, "parser")


if __name__ == "__main__":
    main()
