"""What became of each row on each person."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Status = Literal["made", "unchanged", "failed", "planned"]


@dataclass(frozen=True)
class Outcome:
    row: int
    """As a spreadsheet numbers it."""
    sku: str
    person: str
    """Empty in a dry run."""
    rule: str
    """Empty if none matches."""
    status: Status
    """`unchanged`: an earlier run made it. `planned`: a dry run found nothing wrong."""
    message: str = ""
    picture: Path | None = None
    """Its look is beside it, with the suffix `.json`."""
    warnings: str = ""
    """Those of its picture."""
