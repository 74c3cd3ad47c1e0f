"""Redraws the labels round the old clothes pixel by pixel, with the layout generator."""

from dataclasses import replace

import cv2
import numpy as np
import torch

from pipeline.body.posture import find_scale
from pipeline.core.arrays import Mask, resize
from pipeline.core.tensors import to_tensor
from pipeline.networks.layout_generator import (
    FINEST,
    REACHES,
    STRATUM_OF_LABEL,
    LayoutGenerator,
    Stratum,
    contested,
    layout_planes,
    within_reach,
)
from pipeline.paint.sprites import box_around
from pipeline.perception.figure import Figure
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.refine import likeliest
from pipeline.points import SIDES

HAND = 12.0
"""Centimetres from a knuckle."""


@torch.no_grad()
def laid_out(figure: Figure, network: LayoutGenerator) -> Figure:
    """The figure with new labels near its clothes' edges."""
    cm, clothes = find_scale(figure.pose, len(figure.labels)), any_of(figure.labels, *CLOTHES)
    if not clothes.any():
        return figure
    box, scale = box_around(clothes, 2 * max(REACHES) * cm), min(1, FINEST / cm)
    width, height = (max(2, 2 * round(side * scale / 2)) for side in box.size)
    labels = figure.labels.copy()
    parsed = figure.labels[box.slices]
    small = cv2.resize(parsed, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
    planes = layout_planes(box.cut(figure.canvas, (width, height)), small, cm * scale)
    chances = network(to_tensor(planes, network.unet.head.weight.device)[None])[0].softmax(0).cpu().numpy()
    decided = resize(contested(planes) * np.uint8(255), box.size) == 255
    decided &= ~_hands(figure, cm)[box.slices]
    before, after = cv2.LUT(parsed, STRATUM_OF_LABEL), likeliest(dict(enumerate(chances)), box.size)
    for stratum in Stratum:
        # The lowest label nearby: a scrap at the waist is the top's, and must go with it.
        nearby = ~within_reach(~parsed * (before == stratum), (REACHES[stratum] + 0.3) * cm + 1)
        np.copyto(labels[box.slices], nearby, where=decided & (after == stratum) & (before != stratum))
    return replace(figure, labels=labels)


def _hands(figure: Figure, cm: float) -> Mask:
    """They stay whole, however like a cuff their fingers look."""
    near = np.zeros_like(figure.labels)
    for side in SIDES:
        cv2.circle(
            near, figure.pose[f"{side}_index"].round().astype(int).tolist(), round(HAND * cm), (1,), -1
        )
    return near.view(bool) & (figure.labels == Label.SKIN)
