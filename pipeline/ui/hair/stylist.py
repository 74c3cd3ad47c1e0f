"""Advises and restyles one visitor."""

from dataclasses import astuple, dataclass
from typing import Any

from PIL import Image
from pydantic import ValidationError

from pipeline.core.geometry import Box
from pipeline.errors import InputError
from pipeline.hair.portrait import Portrait
from pipeline.hair.style import Hairstyle
from pipeline.ui.clerk import Clerk
from pipeline.ui.hair.salon import OwnCut, UploadedPortrait
from pipeline.ui.hair.sittings import MOST_SHOWN, Sitting
from pipeline.ui.previews import preview
from pipeline.ui.uploads import GONE

MORE = 6
"""How many suggestions each press of "More cuts" adds."""
FROM_PHOTO, KEPT = "From the photo that you added.", "Your own choice: it is not among the nearest just now."


@dataclass(frozen=True)
class ListedHaircut:
    """An entry in the page's list."""

    style: Hairstyle
    reason: str


class Stylist(Clerk):
    FRESH_STARTS = ("upload_portrait", "choose_portrait")

    @property
    def sitting(self) -> Sitting:
        return self.visit.sitting

    @property
    def sitter(self) -> UploadedPortrait:
        return self._sitter(self.sitting.portrait)

    def open(self, link: str | None = None) -> None:
        try:
            self.seat(Sitting.model_validate_json(link) if link else self.sitting)
        except ValidationError:
            raise InputError("The page is out of date. Reload it.") from None

    def recover(self) -> bool:
        sitting, stand_ins = self.sitting, {"portrait": self.shop.salon.first, "style": ""}
        changes = {name: id for name, id in stand_ins.items() if self.visit.has_lost(getattr(sitting, name))}
        if changes:
            self.visit.sitting = sitting.model_copy(update=changes)
            self.open()
        return bool(changes)

    def seat(self, sitting: Sitting) -> None:
        """Put a sitting's picture in the answer. If it cannot be drawn, nothing changes."""
        sitter = self._sitter(sitting.portrait)
        if not sitting.style:
            suggested = self.suggest(sitting)[0] or self.suggest(Sitting(portrait=sitter.id))[0]
            sitting = sitting.model_copy(update={"style": suggested[0].style.id})
        picture = self.restyled(sitter.near, sitting, sitter.frame)
        self.answer["picture"], self.visit.sitting = preview(picture, self.height), sitting

    def suggest(self, sitting: Sitting) -> tuple[list[ListedHaircut], str | None]:
        """The advice, or why there is none."""
        portrait = self._sitter(sitting.portrait).whole
        try:
            matches = self.shop.advisor.choose(portrait, **sitting.wishes)
        except InputError as error:
            return [], str(error)
        return [ListedHaircut(match.style, match.reason) for match in matches], None

    def cuts(self) -> list[ListedHaircut]:
        """The visitor's own, the suggestions, then any others that are starred or being worn."""
        own = [item for item in reversed(self.visit.shelf.values()) if isinstance(item, OwnCut)]
        cuts = [*(ListedHaircut(item.style, FROM_PHOTO) for item in own), *self.suggest(self.sitting)[0]]
        listed, styles = {cut.style.id for cut in cuts}, self.shop.salon.styles
        others = dict.fromkeys([*self.sitting.starred, self.sitting.style])
        return cuts + [ListedHaircut(styles[id], KEPT) for id in others if id in styles and id not in listed]

    def restyled(self, portrait: Portrait, sitting: Sitting, box: Box | None = None) -> Image.Image:
        style, shift = self._style(sitting.style), (sitting.across, sitting.down)
        picture = self.shop.advisor.wear(portrait, style, sitting.colour, shift, sitting.scale)
        return picture.crop(astuple(box)) if box else picture

    def picture_id(self, cut: ListedHaircut) -> str:
        return f"{self.sitting.portrait} {cut.style.id} {self.sitting.colour}"

    def view(self) -> dict[str, Any]:
        sitting, sitter, cuts = self.sitting, self.sitter, self.cuts()
        uploads = [item for item in reversed(self.visit.shelf.values()) if isinstance(item, UploadedPortrait)]
        suggested, nothing = self.suggest(sitting)
        more = min(MOST_SHOWN, len(suggested) + MORE)
        is_more = len(self.suggest(sitting.model_copy(update={"top": more}))[0]) > len(suggested)
        return {
            "sitting": sitting.model_dump(),
            "before": self.photo(f"before/{sitter.id}", sitter.near.photo[sitter.frame.slices]),
            "size": sitter.frame.size,
            "face": sitter.face,
            "labels": {self.thumbnail(item): item.label for item in uploads},
            "uploads": [{"id": item.id} for item in uploads],
            "cuts": [self._described(cut) for cut in cuts],
            "wearing": next((cut.style.name for cut in cuts if cut.style.id == sitting.style), None),
            "nothing": nothing,
            "more": more if is_more else None,
            "hosted": not self.shop.advisor.gallery.built_in,
            "link": None
            if {sitter.id, sitting.style} & self.visit.shelf.keys()
            else sitting.model_dump_json(),
        }

    def _described(self, cut: ListedHaircut) -> dict[str, Any]:
        style, picture = cut.style, self.picture_id(cut)
        self.pictures.setdefault(picture, None)
        return {
            "id": style.id,
            "name": style.name,
            "length": style.length,
            "reason": cut.reason,
            "picture": picture,
        }

    def _sitter(self, id: str) -> UploadedPortrait:
        own = self.visit.shelf.get(id)
        return own if isinstance(own, UploadedPortrait) else self.shop.salon.sitter(id)

    def _style(self, id: str) -> Hairstyle:
        own = self.visit.shelf.get(id)
        style = own.style if isinstance(own, OwnCut) else self.shop.salon.styles.get(id)
        if style is None:
            raise InputError(GONE)
        return style
