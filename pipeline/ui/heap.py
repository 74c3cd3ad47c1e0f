"""Keeps a long-running server's memory level under glibc. With another C library, these do nothing."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
_libc = ctypes.CDLL("libc.so.6") if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Otherwise each thread keeps its own high-water mark. An edit then reuses the pages of the last."""
    if _libc:
        for setting, value in ((M_ARENA_MAX, 1), (M_MMAP_THRESHOLD, 2**25), (M_TRIM_THRESHOLD, 2**28)):
            _libc.mallopt(setting, value)


def release_free_memory() -> None:
    if _libc:
        _libc.malloc_trim(0)
