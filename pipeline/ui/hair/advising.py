"""The cuts that are listed for a face, and the drawing of one."""

from dataclasses import astuple, dataclass
from functools import partial
from operator import attrgetter

from PIL import Image

from pipeline.core.geometry import Box
from pipeline.errors import InputError
from pipeline.hair.portrait import Portrait
from pipeline.hair.prospects import prospect_of
from pipeline.hair.reading import OwnHair
from pipeline.hair.search import Wishes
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
    prospect: str
    """Whether it is possible now."""

    @property
    def label(self) -> str:
        return self.style.name[:1].upper() + self.style.name[1:]


def own_portrait(session: Session, haircut: ChosenHaircut) -> Portrait:
    """As they are in their photo, whatever they are trying on."""
    return session.subject(haircut.portrait).head(session.services.advisor).whole


def own_hair(session: Session, haircut: ChosenHaircut) -> OwnHair:
    """As it was read, with their corrections."""
    return Wishes(**haircut.wishes).correct(own_portrait(session, haircut).face.own)


def suggest(session: Session, haircut: ChosenHaircut) -> tuple[list[ListedCut], str | None]:
    """The advice, or why there is none. More cuts go below those that were listed first."""
    choose = partial(session.services.advisor.choose, own_portrait(session, haircut))
    try:
        matches = choose(**haircut.wishes | {"top": None})
    except InputError as error:
        return [], str(error)
    if haircut.top:
        listed, ranked = (
            [match.style for match in matches],
            sorted(choose(**haircut.wishes), key=attrgetter("rank")),
        )
        matches += [match for match in ranked if match.style not in listed][
            : max(0, haircut.top - len(listed))
        ]
    return [ListedCut(match.style, match.reason, str(match.prospect)) for match in matches], None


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
    hair = own_hair(session, haircut)

    def entry(style: Hairstyle, reason: str) -> ListedCut:
        return ListedCut(style, reason, str(prospect_of(style, hair)))

    found = [*(entry(item.style, FROM_PHOTO) for item in own), *suggest(session, haircut)[0]]
    listed, others = {cut.style.id for cut in found}, dict.fromkeys([*haircut.starred, haircut.style])
    return found + [entry(styles[id], KEPT) for id in others if id in styles and id not in listed]


def restyled(
    session: Session, portrait: Portrait, haircut: ChosenHaircut, box: Box | None = None
) -> Image.Image:
    advisor = session.services.advisor
    if haircut.keeps_cut:
        picture = advisor.recolour(portrait, haircut.colour, haircut.highlights)
    else:
        picture = advisor.wear(portrait, _worn(session, haircut), **haircut.finish)
    return picture.crop(astuple(box)) if box else picture


def card(session: Session, haircut: ChosenHaircut) -> Image.Image:
    portrait, style = own_portrait(session, haircut), _worn(session, haircut)
    return session.services.advisor.card(portrait, style, **haircut.finish, **haircut.wishes)


def _worn(session: Session, haircut: ChosenHaircut) -> Hairstyle:
    own = session.visit.uploads.get(haircut.style)
    style = own.style if isinstance(own, OwnCut) else _gallery(session).get(haircut.style)
    if style is None:
        raise InputError(GONE)
    return style


def _gallery(session: Session) -> dict[str, Hairstyle]:
    return {style.id: style for style in session.services.advisor.gallery.styles}
