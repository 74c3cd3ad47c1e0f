"""The stateless `/tryon` endpoint, for `gradio_client`."""

from typing import Any

import gradio as gr
from gradio import FileData
from pydantic import Field

from pipeline.errors import InputError
from pipeline.outfit.styles import Stored, checked
from pipeline.photos import save_picture
from pipeline.points import CATEGORIES, Category
from pipeline.result import Result
from pipeline.room import FittingRoom
from pipeline.ui.files import Files
from pipeline.ui.turns import AT_ONCE, MOST_WAITING, Turns


class Uploaded(Stored, extra="ignore"):
    """The guard has checked that it is in the upload folder."""

    path: str


class Call(Stored):
    """Gradio passes on whatever was sent, and the pipeline would take a string for a path."""

    person: Uploaded
    garments: list[Uploaded] = Field(max_length=len(CATEGORIES))
    styles: list[str] | None
    offsets: dict[str, Any] | None
    look: dict[str, Any] | None
    categories: list[Category | None] | None


def add_api(room: FittingRoom, turns: Turns, files: Files) -> None:
    def tryon(
        person: FileData,
        garments: list[FileData],
        styles: list[str] | None = None,
        offsets: dict | None = None,
        look: dict | None = None,
        categories: list[str | None] | None = None,
    ) -> tuple[FileData, dict]:
        """Dress the person in the garments. Returns the picture, as a full-size PNG, and its look."""
        given = (person, garments, styles, offsets, look, categories)
        try:
            call = checked(Call, dict(zip(Call.model_fields, given, strict=True)), "The call")
            with turns.take():
                result, path = _dressed(room, call), files.new_result("fitting-room.png")
                save_picture(result.image, path)
        except InputError as error:
            raise gr.Error(str(error), print_exception=False) from None
        return FileData(path=str(path), orig_name=path.name), result.look

    gr.api(tryon, api_name="tryon", concurrency_limit=AT_ONCE + MOST_WAITING)


def _dressed(room: FittingRoom, call: Call) -> Result:
    categories = call.categories or [None] * len(call.garments)
    if len(categories) != len(call.garments):
        raise InputError("Give one category for each garment, with None for any that should be found.")
    person = room.person(call.person.path)
    garments = [
        room.garment(file.path, category) for file, category in zip(call.garments, categories, strict=True)
    ]
    return room.dress(person, garments, call.styles or (), call.offsets, call.look)
