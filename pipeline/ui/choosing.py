"""Who is in the picture. There is one person for both tabs, wherever they were chosen."""

from collections.abc import Callable

from pipeline.errors import InputError
from pipeline.ui.hair import restyling
from pipeline.ui.people import Subject, read_for_clothes, read_for_hair
from pipeline.ui.session import Session
from pipeline.ui.tryon import changing
from pipeline.ui.turns import one_gpu_call
from pipeline.ui.uploads import Item, Upload


def upload_person(session: Session, upload: Upload) -> None:
    with one_gpu_call():
        subject = read_for_clothes(session.services.room, session.services.advisor, upload)
    _add(session, subject)
    changing.choose_person(session, subject.id)


def upload_portrait(session: Session, upload: Upload) -> None:
    with one_gpu_call():
        subject = read_for_hair(session.services.advisor, upload)
    _add(session, subject)
    restyling.choose_portrait(session, subject.id)


def take_person(session: Session, index: str) -> None:
    """Another of the people in the photo."""
    subject = session.subject(session.visit.clothes.outfit.person).taking(int(index))
    subject.wearer(session.services.room)
    session.visit.exchange(subject)
    changing.choose_person(session, subject.id)


def take_face(session: Session, index: str) -> None:
    subject = session.subject(session.visit.hair.haircut.portrait).taking(int(index))
    subject.head(session.services.advisor)
    if session.visit.clothes.outfit.person == subject.id:
        take_person(session, index)
        return
    session.visit.exchange(subject)
    restyling.choose_portrait(session, subject.id)


def open_clothes(session: Session) -> None:
    _follow(session, session.visit.clothes.outfit.person, changing.choose_person, "clothes")


def open_hair(session: Session) -> None:
    _follow(session, session.visit.hair.haircut.portrait, restyling.choose_portrait, "hairstyles")


def uploaded_people(session: Session) -> list[Subject]:
    return [item for item in reversed(session.visit.uploads.values()) if isinstance(item, Subject)]


def people_in(session: Session, id: str) -> tuple[list[Item], str]:
    """Everyone in a photo of several, and the id of the one who was taken."""
    subject = session.subject(id)
    faces = [
        Item(str(index), f"Person {index + 1}\nfrom the left", subject.face_picture(index))
        for index in range(len(subject.faces))
    ]
    return faces, str(subject.taken)


def _add(session: Session, subject: Subject) -> None:
    session.visit.add_uploads([subject])
    if subject.faces:
        session.notices.append(
            f"There are {len(subject.faces)} people in this photo, and number {subject.taken + 1} from the "
            "left was taken. You can choose another."
        )


def _follow(session: Session, shown: str, choose: Callable[[Session, str], None], purpose: str) -> None:
    """Take up the person who was last chosen, unless their photo does not suit this tab."""
    visit = session.visit
    chosen = visit.chosen or shown
    if (chosen, purpose) in visit.unsuited or chosen == shown:
        return
    try:
        choose(session, chosen)
    except InputError as error:
        visit.unsuited.add((chosen, purpose))
        label, cause = session.subject(chosen).label, str(error).partition(": ")[2] or str(error)
        session.notices.append(f"“{label}” cannot be used for {purpose}: {cause}")
