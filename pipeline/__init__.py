"""Fitting Room: dress a person in a whole outfit, and control how each garment is worn."""

from typing import TYPE_CHECKING

from pipeline.errors import InputError, ModelError

if TYPE_CHECKING:
    from pipeline.room import FittingRoom

__all__ = ["FittingRoom", "InputError", "ModelError"]


def __getattr__(name: str) -> object:
    """Import torch and MediaPipe only when they are needed, so that `--help` answers at once."""
    if name != "FittingRoom":
        raise AttributeError(f"module 'pipeline' has no attribute {name!r}")
    from pipeline.room import FittingRoom

    return FittingRoom
