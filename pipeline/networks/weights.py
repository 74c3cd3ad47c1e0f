"""Where models come from: the backbone from the Hub, the project's own from a folder or the Hub."""

import hashlib
import os
from pathlib import Path
from typing import TypeVar

import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from pipeline.core.tensors import fast_dtype
from pipeline.errors import ModelError, is_disk_full
from pipeline.folders import shipped

BACKBONE = "facebook/dinov2-small"
BACKBONE_REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
OWN = ("parser", "reader", "category", "regressor", "flow", "layout", "generator")
SETTING = "FITTING_ROOM_WEIGHTS"
Network = TypeVar("Network", bound=nn.Module)


def backbone_weights() -> dict[str, Tensor]:
    cached = try_to_load_from_cache(BACKBONE, "model.safetensors", revision=BACKBONE_REVISION)
    if isinstance(cached, str):
        return load_file(cached)
    fix = "Connect to huggingface.co once, or set HF_HOME to a cache that holds it."
    return load_file(_download(BACKBONE, "model.safetensors", BACKBONE_REVISION, fix))


def own_weights(name: str) -> Path:
    """The file of one of the project's networks, from the folder or repository in the setting."""
    source = os.environ.get(SETTING) or str(shipped("weights"))
    file = f"{name}.safetensors"
    if Path(source).expanduser().is_dir():
        return Path(source).expanduser() / file
    return Path(_download(source, file, None, _fix(file)))


def load_own(network: nn.Module, name: str) -> None:
    path = own_weights(name)
    try:
        network.load_state_dict(load_file(path))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise ModelError(f"{path} is missing, damaged or for another release. {_fix(path.name)}") from error


def ready(network: Network, name: str, device: torch.device, fast: bool = False) -> Network:
    """One of the project's networks, loaded for use; if `fast`, in the device's quickest precision."""
    load_own(network, name)
    network.eval().requires_grad_(False).to(device, fast_dtype(device) if fast else None)
    return network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]


def model_versions() -> dict[str, str]:
    """A short hash of each model."""
    own = {name: hashlib.sha256(own_weights(name).read_bytes()).hexdigest()[:12] for name in OWN}
    return {"backbone": BACKBONE_REVISION[:12], **own}


def _fix(file: str) -> str:
    return f"Set {SETTING} to a folder or Hub repository that holds {file}, or unset it and reinstall."


def _download(repository: str, file: str, revision: str | None, fix: str) -> str:
    try:
        return hf_hub_download(repository, file, revision=revision)
    except Exception as error:  # The Hub client's errors share no base class.
        if is_disk_full(error):
            raise
        raise ModelError(f"Could not get {file} from {repository}. {fix}") from error
