"""The split lists, and the git repositories that they point into."""

import csv
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import InputError

LISTS = Path(__file__).with_name("lists")


@dataclass(frozen=True)
class SourceEntry:
    id: str
    split: str
    source: str
    """Empty where the photo's place in its source is not known."""
    path: str


def read_list(lists: Path, name: str) -> list[SourceEntry]:
    with (lists / f"{name}.csv").open(newline="", encoding="utf-8") as file:
        return [SourceEntry(**row) for row in csv.DictReader(file)]


class SourceList:
    """Each is fetched when first read, at its pinned commit alone. Git checks the content against the pin."""

    def __init__(self, lists: Path, cache: Path) -> None:
        stored = json.loads((lists / "sources.json").read_bytes())
        if stored.get("version") != 1:
            raise InputError(f"{lists / 'sources.json'}: its version is not 1. Use this release's lists.")
        self.pins: dict[str, dict[str, str]] = stored["sources"]
        self.cache = cache
        self._fetched: set[str] = set()

    def read(self, source: str, path: str) -> bytes:
        found = self.find(source, path)
        if found is None:
            raise InputError(
                f"{self.pins[source]['url']} has no {path} at its pinned commit. Correct the list."
            )
        return found

    def find(self, source: str, path: str) -> bytes | None:
        if source not in self._fetched:
            self._fetch(source)
            self._fetched.add(source)
        done = self._git(source, "cat-file", "blob", f"{self.pins[source]['commit']}:{path}")
        return None if done.returncode else done.stdout

    def _fetch(self, source: str) -> None:
        url, commit = self.pins[source]["url"], self.pins[source]["commit"]
        (self.cache / source).mkdir(parents=True, exist_ok=True)
        self._git(source, "init", "--bare")
        if self._git(source, "show-ref", "--verify", f"refs/pins/{commit}").returncode:
            print("Fetching", url)
            done = self._git(source, "fetch", "--depth", "1", "--", url, f"{commit}:refs/pins/{commit}")
            if done.returncode:
                cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
                raise InputError(f"{url}: could not fetch {commit[:12]} ({cause}). Check the connection.")

    def _git(self, source: str, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        command = ["git", f"--git-dir={self.cache / source}", *arguments]
        return subprocess.run(command, capture_output=True, env=os.environ | {"GIT_TERMINAL_PROMPT": "0"})
