"""Carrying on after a photo has been deleted, or the server has dropped a whole visit."""

from contextlib import suppress

from pydantic import ValidationError

from pipeline.errors import InputError
from pipeline.ui.hair.haircuts import Haircut
from pipeline.ui.session import Memo, Session
from pipeline.ui.tryon import changing, dressing
from pipeline.ui.tryon.outfits import OutfitHistory, from_link

DELETED = "A photo that you added earlier has been deleted, as each is within an hour."
EXPIRED = f"{DELETED} Add it again to carry on."


def memo_of(session: Session) -> dict[str, object]:
    visit, haircut = session.visit, session.visit.hair.haircut
    is_private = {haircut.portrait, haircut.style} & visit.shelf.keys()
    return Memo(
        tab=visit.tab,
        outfit=visit.link,
        selected=visit.fitting.selected,
        haircut=None if is_private else haircut.model_dump_json(),
        has_files=bool(visit.shelf or visit.order.parts),
    ).model_dump()


def resume(session: Session, memo: Memo | None) -> None:
    """Start a new visit from where the page had got to."""
    visit = session.visit
    if memo and not visit.started:
        visit.tab, visit.lost_photos = memo.tab, memo.has_files
        with suppress(InputError, ValidationError):
            if memo.outfit and memo.outfit != visit.link:
                visit.fitting = OutfitHistory(from_link(memo.outfit))
            visit.fitting.selected = memo.selected
            if memo.haircut:
                visit.hair.haircut = Haircut.model_validate_json(memo.haircut)
    visit.started = True


def recover(session: Session) -> bool:
    """Put examples in the place of photos that have gone. Returns whether any went without being asked."""
    visit, haircut = session.visit, session.visit.hair.haircut
    stand_ins = {"portrait": session.services.first_portrait, "style": ""}
    changes = {name: id for name, id in stand_ins.items() if visit.has_lost(getattr(haircut, name))}
    visit.hair.haircut = haircut.model_copy(update=changes)
    if visit.has_lost(visit.chosen):
        visit.chosen = ""
    changing.take_off_deleted(session)
    if visit.fitting.outfit.garments and not visit.fitting.controls:
        dressing.show(session, visit.fitting.outfit)
    lost, visit.lost_photos = visit.lost_photos, False
    return lost


def remove_upload(session: Session, id: str | None) -> None:
    if id in session.visit.shelf:
        session.notices.append(f"“{session.visit.shelf[id].label}” has been deleted.")
        session.visit.unshelve(id)
        recover(session)
