"""What every tab needs to serve one request from one visitor."""

import mimetypes
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from PIL import Image

from pipeline.core.arrays import Array
from pipeline.errors import InputError
from pipeline.photos import encode_picture
from pipeline.ui.previews import TALLEST, data_url, preview
from pipeline.ui.shop import Shop
from pipeline.ui.uploads import Item, Upload
from pipeline.ui.visits import Visit

LARGEST_PNG = 4_000_000
"""Pixels. A larger picture is downloaded as a JPEG."""


class Clerk(ABC):
    FRESH_STARTS: ClassVar[tuple[str, ...]] = ()
    """The actions that make sense even if the visitor's photos have been deleted."""

    def __init__(
        self,
        shop: Shop,
        visit: Visit,
        height: int = TALLEST,
        has: frozenset[str] = frozenset(),
        file: Upload | None = None,
    ) -> None:
        """`height` is that of the picture on the visitor's screen. The page `has` some pictures already."""
        self.shop, self.visit, self.height, self.has, self.file = shop, visit, height, has, file
        self.answer: dict[str, Any] = {}
        self.pictures: dict[str, str | None] = {}
        """By id, those that the view names. None stands for one that is not sent this time."""

    @abstractmethod
    def open(self, link: str | None = None) -> None:
        """Show the tab as the visit has it, or as an earlier view's `link` does."""

    @abstractmethod
    def recover(self) -> bool:
        """Carry on without any photo that has expired while on show. Returns whether there was one."""

    @abstractmethod
    def view(self) -> dict[str, Any]:
        """All that the tab shows. Its `link` is None if it rests on an upload."""

    def reply(self) -> dict[str, Any]:
        return self.answer | {"view": self.view(), "pictures": self.pictures}

    def upload(self) -> Upload:
        if self.file is None:
            raise InputError("No file arrived. Choose it again.")
        return self.file

    def thumbnail(self, item: Item) -> str:
        self.pictures[item.id] = None if item.id in self.has else item.thumbnail
        return item.id

    def photo(self, id: str, pixels: Array) -> str:
        self.pictures[id] = None if id in self.has else preview(Image.fromarray(pixels), self.height)
        return id

    def offer(self, name: str, data: bytes) -> None:
        """Answer with a file to download."""
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        self.answer["download"] = {"name": name, "url": data_url(data, kind)}

    def offer_picture(self, stem: str, image: Image.Image) -> None:
        suffix = ".png" if image.width * image.height <= LARGEST_PNG else ".jpg"
        self.offer(stem + suffix, encode_picture(image, suffix))
