"""Builds the app and serves it, with defaults that are safe for strangers' photos."""

import os
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware

from pipeline.errors import InputError
from pipeline.examples import find_examples
from pipeline.photos import MOST_BYTES
from pipeline.room import FittingRoom
from pipeline.ui.api import add_api
from pipeline.ui.closet import Closet
from pipeline.ui.desk import Desk
from pipeline.ui.files import KEPT_SECONDS, Files, private_files
from pipeline.ui.guard import Guard
from pipeline.ui.tryon_tab import PAGE, tryon_tab
from pipeline.ui.turns import MOST_WAITING, Turns
from pipeline.ui.visits import MOST_VISITS, Visits

SWEEP_SECONDS = 60


def serve(
    host: str | None = None,
    port: int | None = None,
    examples: Path | None = None,
    device: str = "auto",
    browser: bool = False,
) -> None:
    """Run until interrupted. With no `host`, only this computer can connect, except on a Space."""
    found = find_examples(examples)
    desk = Desk(Closet(FittingRoom(device), found), Turns(), Visits())
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the files are deleted.
    with private_files() as files, suppress(KeyboardInterrupt):
        blocks = _blocks(desk, files)
        try:
            address = _launch(blocks, files, host, port, browser)
        except OSError:
            raise InputError(
                "The port is in use, or the address is not this computer's. Try another --port or --host."
            ) from None
        print(f"Fitting Room is open at {address}", flush=True)
        try:
            _keep_sweeping(desk.visits, files)
        finally:
            blocks.close(verbose=False)


def _keep_sweeping(visits: Visits, files: Files) -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        visits.sweep()
        files.sweep()


def _blocks(desk: Desk, files: Files) -> gr.Blocks:
    blocks = gr.Blocks(
        title="Fitting Room",
        analytics_enabled=False,
        fill_width=True,
        delete_cache=(SWEEP_SECONDS, KEPT_SECONDS),
    )
    with blocks:
        tryon_tab(desk)
        add_api(desk.closet.room, desk.turns, files)
    return blocks.queue(max_size=MOST_WAITING, api_open=False)


def _launch(blocks: gr.Blocks, files: Files, host: str | None, port: int | None, browser: bool) -> str:
    on_space = "SPACE_ID" in os.environ
    return blocks.launch(
        server_name=host or ("0.0.0.0" if on_space else "127.0.0.1"),
        server_port=port,
        inbrowser=browser and not on_space,
        prevent_thread_lock=True,
        quiet=True,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        run_history=False,
        enable_monitoring=False,
        max_file_size=MOST_BYTES,
        state_session_capacity=MOST_VISITS,
        app_kwargs={"middleware": [Middleware(Guard, files=files)]},
        footer_links=[],
        theme=_theme(),
        favicon_path=PAGE / "icon.svg",
    )[1]


def _theme() -> gr.themes.Base:
    """Its fonts come with Gradio, so that the page asks no other host for anything."""
    font = gr.themes.LocalFont("Source Sans Pro", weights=(400, 700))
    return gr.themes.Base(
        neutral_hue="stone", font=[font, "sans-serif"], font_mono=["ui-monospace", "monospace"]
    ).set(body_background_fill="#f7f4ef", body_background_fill_dark="#171614")
