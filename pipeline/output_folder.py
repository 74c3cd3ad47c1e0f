"""An output folder that remembers what was written to it, so that a rerun replaces nothing else."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from PIL import Image

from pipeline.core.writing import check_output, digest_of, write_whole
from pipeline.photos import encode_picture

RECORD = ".fitting-room-written"
"""A line for each file written: the format's version, the file's digest, and its name."""
VERSION = "1"


class OutputFolder:
    """Names are relative to the folder, with `/`. Nothing is made until the first write."""

    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        self.path, self._inputs = path, list(inputs)
        self._written: dict[str, set[str]] = defaultdict(set)
        record = (path / RECORD).read_bytes() if (path / RECORD).is_file() else b""
        for line in map(os.fsdecode, record.splitlines()):
            fields = line.split(" ", 2)
            if len(fields) == 3 and fields[0] == VERSION:
                self._written[fields[2]].add(fields[1])

    def unrecorded(self, name: str) -> bool:
        """Whether there is a file of this name, of which the record says nothing."""
        return not self._written[name] and (self.path / name).is_file()

    def adopt(self, name: str) -> None:
        """Let a file be replaced that the caller knows to hold nobody's work."""
        self._written[name].add(digest_of((self.path / name).read_bytes()))

    def check(self, *names: str) -> None:
        """Refuse now, before any work, what `write` would refuse later."""
        for name in names:
            check_output(self.path / name, self._inputs, self._written[name])

    def check_matching(self, *patterns: str) -> None:
        """The same, where only the form of the names is known before the work."""
        found = [path for pattern in patterns for path in sorted(self.path.glob(pattern))]
        self.check(*(path.relative_to(self.path).as_posix() for path in found))

    def write(self, name: str, data: bytes) -> None:
        """The record comes first, so that a run which is stopped leaves no file outside it."""
        self.check(name)
        digest = digest_of(data)
        self.path.mkdir(parents=True, exist_ok=True)
        with (self.path / RECORD).open("ab") as record:
            record.write(os.fsencode(f"\n{VERSION} {digest} {name}"))
        self._written[name].add(digest)
        write_whole(self.path / name, data)

    def save_picture(self, name: str, image: Image.Image) -> None:
        self.write(name, encode_picture(image, Path(name).suffix))
