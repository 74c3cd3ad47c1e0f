"""A study's questions with their right answers, which respondents never see."""

import json
from pathlib import Path
from typing import Literal

from pydantic import Field

from pipeline.errors import InputError
from pipeline.outfit.styles import Stored, checked

KEY = "key.json"
Kind = Literal["identity", "style", "hair"]
RANKS = ("first", "second", "third")


class StudyQuestion(Stored):
    group: str
    """Its row in the scores."""
    text: str
    choices: tuple[str, ...] = Field(min_length=2)
    right: tuple[str, ...] = Field(min_length=1)
    """The right answer, or the hairstyles that were advised."""
    shows: tuple[str, ...]
    """What the picture was made of."""


class Key(Stored):
    version: Literal[1] = 1
    kind: Kind
    name: str
    """It stands on every line of the answer sheet, so that no sheet is scored against another study."""
    seed: int
    models: dict[str, str]
    questions: tuple[StudyQuestion, ...] = Field(min_length=1)

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that a respondent fills in."""
        return RANKS if self.kind == "hair" else ("answer",)


def read_key(folder: Path) -> Key:
    try:
        data = json.loads((folder / KEY).read_bytes())
    except (OSError, ValueError):
        raise InputError(
            f"{folder}: it has no readable {KEY}. Give the folder that the study made."
        ) from None
    return checked(Key, data, str(folder / KEY))
