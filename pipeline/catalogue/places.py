"""Paths and web addresses as people write them in a table."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

QUOTED = re.compile(r"""["'\u201c\u201e\u2018](.*)["'\u201d\u201c\u2019]""")
"""Windows' "Copy as path" adds quotes, and editors curl them."""
ADDRESS = re.compile(r"(\w{2,})://([^?#]*)")
WINDOWS = re.compile(r"[A-Za-z]:/|//")


@dataclass(frozen=True)
class Place:
    path: str
    """With forward slashes. An address's starts with its host."""
    is_address: bool = False

    @property
    def is_windows(self) -> bool:
        """Whether it starts with a drive or a network share."""
        return bool(WINDOWS.match(self.path))


def place_of(written: str) -> Place:
    quoted = QUOTED.fullmatch(written)
    path = (quoted[1].strip() if quoted else written).replace("\\", "/")
    if not (address := ADDRESS.match(path)):
        return Place(path)
    if address[1].lower() == "file":
        return Place(re.sub(r"^/(?=[A-Za-z]:)", "", unquote(address[2])))
    return Place(unquote(address[2]), is_address=True)
