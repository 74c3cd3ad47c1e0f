"""The border between NumPy and torch, and the choice of device and precision."""

import cv2
import numpy as np
import torch
from torch.nn import functional as F

from pipeline.core.arrays import Array, Pixels, Size
from pipeline.errors import InputError


def choose_device(name: str = "auto") -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and not torch.cuda.is_available():
        raise InputError(
            "The device is cuda, but torch finds no GPU. Use cpu or auto, or install torch with CUDA."
        )
    return device


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively, which is several times faster."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16)


def to_tensor(picture: Pixels, device: torch.device | str = "cpu") -> torch.Tensor:
    """`(H, W)` or `(H, W, C)`, as uint8, bool or float, to float `(C, H, W)`."""
    planes = torch.from_numpy(np.ascontiguousarray(np.atleast_3d(picture))).to(device).permute(2, 0, 1)
    tensor = planes.to(torch.float32, memory_format=torch.contiguous_format, copy=True)
    return tensor.div_(255) if picture.dtype == np.uint8 else tensor


def to_picture(tensor: torch.Tensor) -> Array:
    """Float `(C, H, W)` to uint8 `(H, W, C)`."""
    planes = tensor.mul(255).round_().clamp_(0, 255).to(torch.uint8).cpu().numpy()
    return cv2.merge(list(planes))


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


def looked_up(planes: torch.Tensor, places: torch.Tensor) -> torch.Tensor:
    """`(C, H, W)` sampled at `(2, h, w)` places from -1 to 1. In halves, for a CPU thread each."""
    half = -(-places.shape[1] // 2)
    halves = torch.stack([places[:, :half], places[:, -half:]]).permute(0, 2, 3, 1)
    upper, lower = F.grid_sample(planes.expand(2, -1, -1, -1), halves, "bilinear", "border", False)
    return torch.cat([upper, lower[:, 2 * half - places.shape[1] :]], dim=1)
