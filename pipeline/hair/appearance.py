"""What the backbone sees in a head of hair: the input of the probes in `reading`."""

import cv2
import numpy as np
import torch

from pipeline.core.arrays import Array, resize
from pipeline.core.tensors import to_tensor
from pipeline.hair.head import Head, turned_one_way
from pipeline.networks.backbone import PATCH, WIDTH
from pipeline.perception.perceiver import Perceiver

CORNER, PATCHES, PATCHES_A_FACE = np.array([-1.0, -1.3]), (13, 16), 6.5
"""Of the view: in face widths from between the ears, and in the backbone's patches."""
CROWN = (-0.75, 0.4, 0.22)
"""The height of its middle, and its half width and half height, in face widths."""
WALL = (128, 128, 128)


def describe_hair(head: Head, hair: Array, perceiver: Perceiver) -> Array:
    """Two rows: its last two tapped layers pooled over the hair, and over the crown. Neither is the face."""
    mesh = head.mesh
    step = mesh.width / (PATCHES_A_FACE * PATCH * 2)
    size = (2 * PATCH * PATCHES[0], 2 * PATCH * PATCHES[1])
    grid = np.column_stack([step * np.eye(2), mesh.centre[:2] + CORNER * mesh.width + step / 2])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    view = cv2.warpAffine(head.canvas, grid, size, flags=flags, borderValue=WALL)
    view = turned_one_way(resize(view, (size[0] // 2, size[1] // 2)), mesh)
    cover = turned_one_way(
        resize(cv2.warpAffine(hair.astype(np.float32), grid, size, flags=flags), PATCHES), mesh
    )
    y, x = (np.mgrid[: PATCHES[1], : PATCHES[0]] + 0.5) / PATCHES_A_FACE + CORNER[::-1, None, None]
    crown = np.exp(-np.square(x / CROWN[1]) - np.square((y - CROWN[0]) / CROWN[2]))
    pools = np.stack([cover**2 + 0.02 * crown, crown]).reshape(2, -1)
    features = perceiver.backbone(to_tensor(view, perceiver.device)[None])[0, -2 * WIDTH :]
    patches = features.to("cpu", torch.float32).flatten(1)
    return (torch.from_numpy(pools / pools.sum(1, keepdims=True)).float() @ patches.T).numpy()
