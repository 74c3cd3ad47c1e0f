"""Connects to a Ray cluster, or starts one that only this machine can reach."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import ray
from ray._private import node, ray_constants

from pipeline.errors import InputError

MOST_LOCAL_WORKERS = 4
"""Each holds its own models."""
STORE_BYTES = 500_000_000
"""Analyses beyond this wait on disk."""
CONNECT_SECONDS = 5
LOOPBACK = ("localhost", "127.0.0.1", "::1")
SETTINGS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_IGNORE_UNHANDLED_ERRORS": "1"}
"""Without the second, Ray prints a traceback for each photo that is refused."""


@contextmanager
def connected(address: str) -> Iterator[None]:
    """A connection that the caller has already made is used, and left open."""
    if ray.is_initialized():
        yield
    elif address == "local":
        with local_cluster(min(os.cpu_count() or 1, MOST_LOCAL_WORKERS)):
            yield
    else:
        nearby = _on_loopback() if _checked_host(address) in LOOPBACK else nullcontext()
        with patch.dict(os.environ, SETTINGS), nearby, _join(address):
            yield


@contextmanager
def local_cluster(workers: int) -> Iterator[None]:
    """Ray's API server is kept from starting, for which it has no setting.

    Even with no dashboard and no statistics, that server calls the cloud providers' metadata addresses.
    """
    with (
        patch.dict(os.environ, SETTINGS),
        _on_loopback(),
        patch.object(node.Node, "start_api_server"),
        ray.init(
            "local",
            num_cpus=workers,
            object_store_memory=STORE_BYTES,
            include_dashboard=False,
            logging_level=logging.ERROR,
            log_to_driver=False,
        ),
    ):
        yield


@contextmanager
def _on_loopback() -> Iterator[None]:
    """Unless clusters are turned off, Ray puts the machine's outer address in place of 127.0.0.1."""
    with (
        patch.dict(os.environ, {ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
    ):
        yield


def _checked_host(address: str) -> str:
    """Where nothing answers, Ray itself would keep trying for minutes."""
    if address == "auto":
        return address
    with suppress(OSError, ValueError):
        place = urlsplit(address if "://" in address else f"//{address}")
        if place.hostname and place.port:
            socket.create_connection((place.hostname, place.port), CONNECT_SECONDS).close()
            return place.hostname
    raise InputError(f"{address}: no Ray cluster answers there. Give its HOST:PORT, or local to start one.")


def _join(address: str) -> Any:
    try:
        return ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:  # None running, or another version: these share no base class.
        raise InputError(f"{address}: Ray could not join that cluster. {error}") from None
