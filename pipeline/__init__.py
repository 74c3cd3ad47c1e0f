"""Fitting Room: try on whole outfits, control how each garment is worn, and find hairstyles that suit."""

from importlib import import_module
from typing import TYPE_CHECKING

from pipeline.errors import InputError, ModelError

if TYPE_CHECKING:
    from pipeline.hair.advisor import HairAdvisor
    from pipeline.room import FittingRoom

__version__ = "0.3.0"
_HOMES = {"FittingRoom": "pipeline.room", "HairAdvisor": "pipeline.hair.advisor"}
__all__ = ["FittingRoom", "HairAdvisor", "InputError", "ModelError"]


def __getattr__(name: str) -> object:
    """Import torch and MediaPipe only when they are needed, so that `--help` answers at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'pipeline' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
