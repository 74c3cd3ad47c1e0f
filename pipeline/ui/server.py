"""Builds the app and serves it, with defaults that are safe for strangers' photos."""

import os
import time
from contextlib import closing, suppress
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware

from pipeline.ui.address import check_address
from pipeline.ui.api import add_api
from pipeline.ui.backstage import Backstage
from pipeline.ui.files import KEPT_SECONDS, Files
from pipeline.ui.guard import LARGEST_FILE, Guard
from pipeline.ui.heap import release_free_memory, share_one_heap
from pipeline.ui.private_folder import interrupt_on_stop_signals, private_files
from pipeline.ui.tabs import PAGE, add_page

SWEEP_SECONDS = 20
MOST_CALLS, MOST_SESSIONS = 64, 500
"""Gradio's own bounds. The first is past ours, so that a caller who must wait hears it from us."""


def serve(
    host: str | None = None,
    port: int | None = None,
    examples: Path | None = None,
    gallery: Path | None = None,
    device: str = "auto",
    browser: bool = False,
) -> None:
    """Run until interrupted."""
    host = host or default_host()
    check_address(host, port)
    share_one_heap()
    interrupt_on_stop_signals()
    with suppress(KeyboardInterrupt), private_files() as (files, temporary):
        backstage = Backstage(examples, gallery, device)
        blocks = _blocks(backstage, files)
        address = _launch(blocks, files, host, port, browser)
        try:
            print(f"Fitting Room is open at {address}", flush=True)
            _keep_open(backstage, files, temporary)
        finally:
            blocks.close(verbose=False)


def default_host() -> str:
    """Only this computer can connect, except on a Space."""
    return "0.0.0.0" if _on_space() else "127.0.0.1"


def _on_space() -> bool:
    return "SPACE_ID" in os.environ


def _keep_open(backstage: Backstage, *folders: Files) -> None:
    with closing(backstage):
        visits = backstage.load().visits
        while True:
            release_free_memory()
            time.sleep(SWEEP_SECONDS)
            visits.sweep()
            for folder in folders:
                folder.sweep()


def _blocks(backstage: Backstage, files: Files) -> gr.Blocks:
    blocks = gr.Blocks(
        title="Fitting Room",
        analytics_enabled=False,
        fill_width=True,
        delete_cache=(SWEEP_SECONDS, KEPT_SECONDS),
    )
    with blocks:
        add_page(backstage)
        add_api(backstage, files)
    return blocks.queue(max_size=MOST_CALLS, api_open=False)


def _launch(blocks: gr.Blocks, files: Files, host: str, port: int | None, browser: bool) -> str:
    return blocks.launch(
        server_name=host,
        server_port=port,
        inbrowser=browser and not _on_space(),
        prevent_thread_lock=True,
        quiet=True,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        run_history=False,
        enable_monitoring=False,
        max_file_size=LARGEST_FILE,
        state_session_capacity=MOST_SESSIONS,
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
