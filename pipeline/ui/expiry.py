"""Carrying on after a photo has been deleted, or the server has dropped a whole visit."""

from contextlib import suppress

from pydantic import ValidationError

from pipeline.errors import InputError
from pipeline.ui.hair.haircuts import ChosenHaircut
from pipeline.ui.session import Memo, Session
from pipeline.ui.tryon import changing, dressing
from pipeline.ui.tryon.outfits import ClothesWork, from_link

DELETED = "A photo that you added earlier has been deleted, as each is within an hour."
EXPIRED = f"{DELETED} Add it again to carry on."


def memo_of(session: Session) -> dict[str, object]:
    visit, haircut = session.visit, session.visit.hair.haircut
    is_private = {haircut.portrait, haircut.style} & visit.uploads.keys()
    return Memo(
        tab=visit.tab,
        outfit=visit.link,
        selected=visit.clothes.selected,
        haircut=None if is_private else haircut.model_dump_json(),
        has_files=bool(visit.uploads or visit.catalogue.files),
    ).model_dump()


def resume(session: Session, memo: Memo | None) -> None:
    """Start a new visit from where the page had got to."""
    visit = session.visit
    if memo and not visit.started:
        visit.tab, visit.lost_photos = memo.tab, memo.has_files
        with suppress(InputError, ValidationError):
            if memo.outfit and memo.outfit != visit.link:
                visit.clothes = ClothesWork(from_link(memo.outfit))
            visit.clothes.selected = memo.selected
            if memo.haircut:
                visit.hair.haircut = ChosenHaircut.model_validate_json(memo.haircut)
    visit.started = True


def report_losses(session: Session, is_meant_for_them: bool) -> None:
    """Carry on without any photos that have expired, and say so. An action that needed one is refused."""
    if recover(session):
        if is_meant_for_them:
            raise InputError(EXPIRED)
        session.notices.append(DELETED)


def recover(session: Session) -> bool:
    """Put examples in the place of photos that have gone. Returns whether any went without being asked."""
    visit, haircut = session.visit, session.visit.hair.haircut
    stand_ins = {"portrait": session.services.first_portrait, "style": ""}
    changes = {name: id for name, id in stand_ins.items() if visit.has_lost(getattr(haircut, name))}
    visit.hair.haircut = haircut.model_copy(update=changes)
    if visit.has_lost(visit.chosen):
        visit.chosen = ""
    changing.take_off_deleted(session)
    if visit.clothes.outfit.garments and not visit.clothes.controls:
        dressing.show(session, visit.clothes.outfit)
    lost, visit.lost_photos = visit.lost_photos, False
    return lost


def remove_upload(session: Session, id: str | None) -> None:
    if id in session.visit.uploads:
        session.notices.append(f"“{session.visit.uploads[id].label}” has been deleted.")
        session.visit.remove_upload(id)
        recover(session)
