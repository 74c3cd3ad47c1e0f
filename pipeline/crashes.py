"""Keeps native code's notices off the terminal, and saves them as a log if the program crashes.

A process that has crashed can say nothing more, so this file also runs as a second, tiny process that
reads those notices. It therefore imports only the standard library.
"""

import atexit
import faulthandler
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections import deque

KEPT_LINES = 1000
CRASH = re.compile("Fatal Python error|Windows fatal exception")
"""How faulthandler begins."""
MEMORY_WORDS = re.compile(
    r"(out of|not enough|insufficient|allocate) memory|memory allocation|bad.alloc|MemoryError"
    r"|failed to map segment|can't start new thread|thread creation failed|pthread_create failed",
    re.IGNORECASE,
)
"""Torch, OpenCV, OpenBLAS, C++ and the loader say it only in words."""
NO_MEMORY = "there is not enough memory. Close other programs, or use smaller photos."


def divert_native_logs() -> None:
    """MediaPipe's C++ writes notices straight to descriptor 2, whatever its settings. Python keeps a copy."""
    watcher = subprocess.Popen(
        [sys.executable, "-I", "-S", __file__], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    )
    assert watcher.stdin
    sys.stderr = open(os.dup(2), "w", buffering=1, errors="backslashreplace")  # noqa: SIM115
    os.dup2(watcher.stdin.fileno(), 2)
    faulthandler.enable(2)
    atexit.register(_dismiss, watcher)


def _dismiss(watcher: "subprocess.Popen[bytes]") -> None:
    watcher.kill()
    watcher.communicate()


def _watch() -> None:
    """The notices end with the watcher still alive only if the program crashed or was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    notices = b"".join(deque(sys.stdin.buffer, KEPT_LINES))
    text = notices.decode(errors="replace")
    no_memory = MEMORY_WORDS.search(text)
    if no_memory or CRASH.search(text):
        with tempfile.NamedTemporaryFile(prefix="fitting-room-crash-", suffix=".log", delete=False) as log:
            log.write(notices)
        cause = NO_MEMORY if no_memory else "a native library crashed."
        print(f"fitting-room: {cause} The log is {log.name}", file=sys.stderr)


if __name__ == "__main__":
    _watch()
