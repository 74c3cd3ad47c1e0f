"""Runs a script with no way out but loopback. Each attempt is noted in the temporary folder."""

import runpy
import sys
import tempfile
from pathlib import Path

NOTES = Path(tempfile.gettempdir(), "outbound.txt")
LOCAL = ("127.0.0.1", "localhost", "::1", None)


def keep_local(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOCAL:
        with NOTES.open("a") as notes:
            print(event, host, file=notes)
        raise OSError("The tests are offline.")


NOTES.touch()
sys.addaudithook(keep_local)
del sys.argv[0]
sys.path[0] = str(Path(sys.argv[0]).parent)
runpy.run_path(sys.argv[0], run_name="__main__")
