"""Writing a file so that it is whole or absent, whenever the program is stopped."""

import os
import secrets
from pathlib import Path

UNFINISHED = ".fitting-room-{}.part"
"""The hidden name that a file has until it is whole."""


def write_whole(path: Path, data: bytes) -> None:
    """Write beside the path and then rename, making its folder if need be."""
    if path.exists() and not path.is_file():  # A pipe or a device, which a rename would destroy.
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(UNFINISHED.format(secrets.token_hex(8)))
    try:
        part.write_bytes(data)
        if target.exists():
            part.chmod(target.stat().st_mode)
        part.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        part.unlink(missing_ok=True)
