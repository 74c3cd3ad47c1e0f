"""What a visitor is told when work fails through no fault of their input."""

import logging

from pipeline.errors import is_disk_full, is_out_of_memory

OUT_OF_MEMORY = "The server has run out of memory. Try again in a moment, or use a smaller photo."
DISK_FULL = "The server's disk is full. Try again when space has been freed on it."


def shortage(error: Exception) -> str | None:
    """A message that names the cause, if the server lacked memory or disk space."""
    if is_disk_full(error):
        return DISK_FULL
    return OUT_OF_MEMORY if is_out_of_memory(error) else None


def report_failure(error: Exception, work: str, otherwise: str) -> str:
    """Log it for the host, and return the visitor's message. Only an unknown cause needs a traceback."""
    log = logging.getLogger(__name__)
    if message := shortage(error):
        log.error("%s failed. %s", work, message)
        return message
    log.error("%s failed.", work, exc_info=error)
    return otherwise
