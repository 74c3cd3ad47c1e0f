"""The cuts that are listed for a face, and the drawing of one."""

from dataclasses import astuple, dataclass

from PIL import Image

from pipeline.core.geometry import Box
from pipeline.errors import InputError
from pipeline.hair.portrait import Portrait
from pipeline.hair.style import Hairstyle
from pipeline.ui.hair.haircuts import MOST_SHOWN, ChosenHaircut, OwnCut
from pipeline.ui.session import Session
from pipeline.ui.uploads import GONE

MORE = 6
"""How many suggestions each press of "More cuts" adds."""
FROM_PHOTO, KEPT = "From the photo that you added.", "Your own choice: it is not among the nearest just now."


@dataclass(frozen=True)
class ListedCut:
    """An entry in the page's list."""

    style: Hairstyle
    reason: str

    @property
    def label(self) -> str:
        return self.style.name[:1].upper() + self.style.name[1:]


def own_portrait(session: Session, haircut: ChosenHaircut) -> Portrait:
    """As they are in their photo, whatever they are trying on."""
    return session.subject(haircut.portrait).head(session.services.advisor).whole


def suggest(session: Session, haircut: ChosenHaircut) -> tuple[list[ListedCut], str | None]:
    """The advice, or why there is none."""
    portrait = own_portrait(session, haircut)
    try:
        matches = session.services.advisor.choose(portrait, **haircut.wishes)
    except InputError as error:
        return [], str(error)
    return [ListedCut(match.style, match.reason) for match in matches], None


def longer_list(session: Session) -> int | None:
    """How many suggestions "More cuts" would ask for, unless there are no more."""
    haircut = session.visit.hair.haircut
    now = len(suggest(session, haircut)[0])
    more = min(MOST_SHOWN, now + MORE)
    return more if len(suggest(session, haircut.model_copy(update={"top": more}))[0]) > now else None


def cuts(session: Session) -> list[ListedCut]:
    """The visitor's own, the suggestions, then any others that are starred or being worn."""
    haircut, styles = session.visit.hair.haircut, _gallery(session)
    own = [item for item in reversed(session.visit.uploads.values()) if isinstance(item, OwnCut)]
    found = [*(ListedCut(item.style, FROM_PHOTO) for item in own), *suggest(session, haircut)[0]]
    listed, others = {cut.style.id for cut in found}, dict.fromkeys([*haircut.starred, haircut.style])
    return found + [ListedCut(styles[id], KEPT) for id in others if id in styles and id not in listed]


def restyled(
    session: Session, portrait: Portrait, haircut: ChosenHaircut, box: Box | None = None
) -> Image.Image:
    own = session.visit.uploads.get(haircut.style)
    style = own.style if isinstance(own, OwnCut) else _gallery(session).get(haircut.style)
    if style is None:
        raise InputError(GONE)
    shift = (haircut.across, haircut.down)
    picture = session.services.advisor.wear(portrait, style, haircut.colour, shift, haircut.scale)
    return picture.crop(astuple(box)) if box else picture


def _gallery(session: Session) -> dict[str, Hairstyle]:
    return {style.id: style for style in session.services.advisor.gallery.styles}
