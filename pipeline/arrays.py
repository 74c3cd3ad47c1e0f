"""The project's conventions, and the border between NumPy and torch.

Pictures are RGB: uint8 `(H, W, 3)` in NumPy, float `(C, H, W)` in 0..1 in torch. Points are
`(x, y)` in pixels, x to the right and y down, with pixel centres at whole numbers. Sizes are
`(width, height)`. Left and right are the wearer's.
"""

from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional as F

Array = NDArray[Any]
Size = tuple[int, int]


def choose_device(name: str = "auto") -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    return torch.device(name)


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively, which is several times faster."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16)


def to_tensor(picture: Array, device: torch.device | str = "cpu") -> torch.Tensor:
    """`(H, W)` or `(H, W, C)`, as uint8, bool or float, to float `(C, H, W)`."""
    planes = torch.from_numpy(np.ascontiguousarray(np.atleast_3d(picture))).to(device).permute(2, 0, 1)
    tensor = planes.to(torch.float32, memory_format=torch.contiguous_format, copy=True)
    return tensor.div_(255) if picture.dtype == np.uint8 else tensor


def to_picture(tensor: torch.Tensor) -> Array:
    """Float `(C, H, W)` to uint8 `(H, W, C)`."""
    planes = tensor.mul(255).round_().clamp_(0, 255).to(torch.uint8).cpu().numpy()
    return cv2.merge(list(planes))


def size_of(picture: Array) -> Size:
    return picture.shape[1], picture.shape[0]


def resize(picture: Array, size: Size) -> Array:
    """Resample without aliasing."""
    while picture.shape[1] >= 4 * size[0] and not (picture.shape[0] % 2 or picture.shape[1] % 2):
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # Far quicker.
    shrinking = size[0] < picture.shape[1]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)


def shrink_to(picture: Array, longest: int) -> Array:
    """The picture with no side over `longest`."""
    scale = longest / max(picture.shape[:2])
    if scale >= 1:
        return picture
    return resize(picture, (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))))


def resampled(planes: torch.Tensor, size: Size) -> torch.Tensor:
    """`resize` for a batch `(B, C, H, W)`."""
    return F.interpolate(planes, size[::-1], mode="bilinear", antialias=planes.shape[3] > 2.5 * size[0])


def boxed(planes: torch.Tensor, width: int) -> torch.Tensor:
    """The mean over a square of odd `width`, by sums of shifted copies: pooling is far slower on a CPU."""
    sums = F.pad(planes, (width // 2,) * 4, mode="replicate")
    for axis in (2, 3):
        parts = [sums.narrow(axis, shift, planes.shape[axis]) for shift in range(width)]
        sums = parts[0] + parts[1]
        for part in parts[2:]:
            sums += part
    return sums.div_(width**2)
