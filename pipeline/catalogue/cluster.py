"""Connects to a Ray cluster, or starts one that only this machine can reach."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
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
NO_STATISTICS = {"RAY_USAGE_STATS_ENABLED": "0"}


@contextmanager
def connected(address: str) -> Iterator[None]:
    """A connection that the caller has already made is used, and left open."""
    if ray.is_initialized():
        yield
    elif address == "local":
        with local_cluster(min(os.cpu_count() or 1, MOST_LOCAL_WORKERS)):
            yield
    else:
        with patch.dict(os.environ, NO_STATISTICS), _join(address):
            yield


@contextmanager
def local_cluster(workers: int) -> Iterator[None]:
    """Ray has no public setting for either of the two things patched here.

    Given 127.0.0.1, it listens on the machine's outer address unless clusters are turned off. With no
    dashboard and no statistics, it still starts an API server, which calls cloud metadata addresses.
    """
    with (
        patch.dict(os.environ, {**NO_STATISTICS, ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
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


def _join(address: str) -> ray._private.worker.BaseContext:
    try:
        if address != "auto":  # Ray itself would keep trying for minutes.
            place = urlsplit(address if "://" in address else f"//{address}")
            if not place.hostname or not place.port:
                raise ValueError(address)
            socket.create_connection((place.hostname, place.port), CONNECT_SECONDS).close()
        return ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError):
        raise InputError(
            f"{address}: no Ray cluster answers there. Give its HOST:PORT, or local to start one."
        ) from None
    except Exception as error:  # Another version, a missing extra or a token: these share no base class.
        raise InputError(f"{address}: Ray could not join that cluster. {error}") from None
