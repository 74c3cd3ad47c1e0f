"""Builds the app and serves it, with defaults that are safe for strangers' photos."""

import os
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware

from pipeline.ui.address import check_address
from pipeline.ui.api import add_api
from pipeline.ui.files import KEPT_SECONDS, Files
from pipeline.ui.guard import LARGEST_FILE, Guard
from pipeline.ui.heap import release_free_memory, share_one_heap
from pipeline.ui.loading import Loader
from pipeline.ui.page.events import ForgetfulBlocks
from pipeline.ui.page.layout import Page
from pipeline.ui.page.parts import STATIC
from pipeline.ui.page.theme import head, theme
from pipeline.ui.private_folder import interrupt_on_stop_signals, private_files

SWEEP_SECONDS = 20
MOST_CALLS, MOST_SESSIONS = 64, 100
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
        loader = Loader(examples, gallery, device)
        blocks = _blocks(loader, files)
        address = _launch(blocks, files, host, port, browser)
        try:
            print(f"Fitting Room is open at {address}", flush=True)
            _keep_open(loader, files, temporary)
        finally:
            blocks.close(verbose=False)


def default_host() -> str:
    """Only this computer can connect, except on a Space."""
    return "0.0.0.0" if _on_space() else "127.0.0.1"


def _on_space() -> bool:
    return "SPACE_ID" in os.environ


def _keep_open(loader: Loader, *folders: Files) -> None:
    with closing(loader):
        visits = loader.load().visits
        while True:
            release_free_memory()
            time.sleep(SWEEP_SECONDS)
            visits.sweep()
            for folder in folders:
                folder.sweep()


def _blocks(loader: Loader, files: Files) -> gr.Blocks:
    # Or Gradio tabulates all past events after each, for a monitoring page that is off.
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(sys.maxsize))
    blocks = ForgetfulBlocks(
        title="Fitting Room",
        analytics_enabled=False,
        fill_width=True,
        delete_cache=(SWEEP_SECONDS, KEPT_SECONDS),
    )
    with blocks:
        add_api(loader, files)
        Page(blocks, loader)
    blocks.space_id = None  # Or, outside a Space's frame, Gradio asks other hosts for a header and its fonts.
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
        theme=theme(),
        head=head(),
        max_threads=MOST_CALLS,
        favicon_path=STATIC / "icon.svg",
    )[1]
