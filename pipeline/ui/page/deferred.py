"""The modules that do the work. They need torch, so each is imported only when a function of it is called.

That lets the page be laid out and served while the models load.
"""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any


class Deferred:
    """Stands for the functions of a module in `pipeline.ui`."""

    def __init__(self, module: str) -> None:
        self._module = f"pipeline.ui.{module}"

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return lambda *values, **named: getattr(import_module(self._module), name)(*values, **named)


if TYPE_CHECKING:
    from pipeline.ui import choosing, expiry
    from pipeline.ui import session as sessions
    from pipeline.ui.catalogue import preparing, wording
    from pipeline.ui.hair import advising, restyling
    from pipeline.ui.tryon import changing, dressing, exports, sizing, styling
else:
    choosing, expiry, sessions = Deferred("choosing"), Deferred("expiry"), Deferred("session")
    preparing, wording = Deferred("catalogue.preparing"), Deferred("catalogue.wording")
    advising, restyling = Deferred("hair.advising"), Deferred("hair.restyling")
    changing, dressing = Deferred("tryon.changing"), Deferred("tryon.dressing")
    exports, styling = Deferred("tryon.exports"), Deferred("tryon.styling")
    sizing = Deferred("tryon.sizing")

__all__ = [
    "advising",
    "changing",
    "choosing",
    "dressing",
    "expiry",
    "exports",
    "preparing",
    "restyling",
    "sessions",
    "sizing",
    "styling",
    "wording",
]
