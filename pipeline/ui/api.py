"""The stateless endpoints for `gradio_client`. Their work is in `calls.py`, which needs the models."""

from pathlib import Path
from typing import Any

import gradio as gr
from gradio import FileData

from pipeline.errors import InputError
from pipeline.ui.failures import shortage
from pipeline.ui.files import Files
from pipeline.ui.loading import Loader


def add_api(loader: Loader, files: Files) -> None:
    def tryon(
        person: FileData,
        garments: list[FileData],
        styles: list[str] | None = None,
        offsets: dict | None = None,
        look: dict | None = None,
        categories: list[str | None] | None = None,
        with_warnings: bool = False,
        sizes: dict | None = None,
        measurements: dict | None = None,
        charts: list | None = None,
        chart_is: list[str] | None = None,
        stretchy: bool = False,
    ) -> tuple[FileData, dict]:
        """Dress the person in the garments. Returns the picture, as a full-size PNG, and its look.

        `with_warnings` gives {"look": ..., "warnings": [sentences]} in place of the look. With `charts`, one
        for each garment, that also has "sizes": the advice for each garment that has one.
        """
        sizing = (sizes, measurements, charts, chart_is, stretchy)
        path, saved = answer(
            "tryon", person, garments, styles, offsets, look, categories, with_warnings, *sizing
        )
        return _file(path), saved

    def hair(
        portrait: FileData,
        length: str | None = None,
        top: int | None = None,
        volume: str | None = None,
        hardness: str | None = None,
        fringe: str | None = None,
        texture: str | None = None,
        worn_by: str | None = None,
        weights: list[float] | None = None,
        colour: str | None = None,
        highlights: str | None = None,
        own_length: str | None = None,
        own_texture: str | None = None,
        hairline: str | None = None,
        cut: str | None = None,
    ) -> tuple[list[FileData], dict]:
        """Advise hairstyles. Returns a full-size PNG for each, nearest first, and the advice."""
        filters, own = (volume, hardness, fringe, texture, worn_by), (own_length, own_texture, hairline)
        paths, advice = answer(
            "hair", portrait, length, top, *filters, weights, colour, highlights, *own, cut
        )
        return [_file(path) for path in paths], advice

    def answer(endpoint: str, *arguments: Any) -> Any:
        if (services := loader.services.result()) is None:
            raise gr.Error("The app could not start.", print_exception=False)
        from pipeline.ui.calls import answer_call

        try:
            return answer_call(services, files, endpoint, arguments)
        except InputError as error:
            raise gr.Error(str(error), print_exception=False) from None
        except Exception as error:
            if message := shortage(error):
                raise gr.Error(message, print_exception=False) from None
            raise

    gr.api(tryon, api_name="tryon", concurrency_limit=None)
    gr.api(hair, api_name="hair", concurrency_limit=None)


def _file(path: Path) -> FileData:
    return FileData(path=str(path), orig_name=path.name)
