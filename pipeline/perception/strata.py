"""Redraws the labels round the old clothes pixel by pixel, with the layout generator."""

from dataclasses import replace

import cv2
import numpy as np
import torch

from pipeline.body.posture import find_scale
from pipeline.core.arrays import resize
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
from pipeline.perception.labels import CLOTHES, any_of
from pipeline.perception.refine import likeliest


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
    before, after = cv2.LUT(parsed, STRATUM_OF_LABEL), likeliest(dict(enumerate(chances)), box.size)
    for stratum in Stratum:
        nearby = within_reach(parsed * (before == stratum), (REACHES[stratum] + 0.3) * cm + 1)
        np.copyto(labels[box.slices], nearby, where=decided & (after == stratum) & (before != stratum))
    return replace(figure, labels=labels)
