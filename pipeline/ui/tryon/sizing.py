"""The page's actions for sizes, and what it shows of them."""

from dataclasses import dataclass, field

from pipeline.errors import InputError, naming
from pipeline.sizing.advice import advise
from pipeline.sizing.ease import NO_HEIGHT, garment_sizes
from pipeline.sizing.lengths import LIMITS, Unit, read_measurements
from pipeline.sizing.reading import LARGEST_FILE, QUESTIONS, UnclearChart, chart_in
from pipeline.sizing.report import measurement_words
from pipeline.sizing.sizes import FITS
from pipeline.ui.session import Session
from pipeline.ui.tryon import dressing
from pipeline.ui.tryon.measures import GarmentChart, PersonMeasures
from pipeline.ui.uploads import Upload

LONGEST_TYPED, LONGEST_PASTED = 100, 20_000
ANSWER_WORDS = {
    "cm": "Centimetres",
    "in": "Inches",
    "round": "All the way round",
    "flat": "Across, laid flat",
    "garment": "The garment",
    "body": "The body",
}
KINDS = ("garment", "body")


@dataclass
class SizeView:
    typed: dict[str, str]
    measurements: list[str]
    has_garment: bool = False
    sizes: list[tuple[str, str]] = field(default_factory=list)
    size: str = "regular"
    given: GarmentChart = field(default_factory=GarmentChart)
    table: list[list[str]] = field(default_factory=list)
    question: str = ""
    answers: list[tuple[str, str]] = field(default_factory=list)
    answer: str | None = None
    advice: list[str] = field(default_factory=list)


def view(session: Session) -> SizeView:
    clothes, outfit = session.visit.clothes, session.visit.clothes.outfit
    unit, measured = clothes.measures.unit, dressing.measured(session, outfit).measured
    words = measurement_words(measured, unit) if measured else {}
    shown = SizeView(
        clothes.measures.people.get(outfit.person, PersonMeasures()).texts,
        [f"{name.capitalize()}: {text}" for name, text in words.items()],
    )
    controls = dressing.selected(session) if clothes.controls else None
    if controls is None or controls.piece is None:
        return shown
    garment = dressing.charted(session, outfit, controls.piece)
    chart, given = garment.chart, clothes.measures.charts.get(controls.piece, GarmentChart())
    shown.has_garment, shown.given = True, given
    shown.size = dressing.sized_look(session, outfit).sizes.get(controls.category, "regular")
    own = list(chart.sizes) if chart and measured else []
    shown.sizes = [(name.capitalize(), name) for name in FITS if name not in own] + [
        (name, name) for name in own
    ]
    if given.asking or chart:
        asked = next((pair for pair in QUESTIONS if pair == given.asking), KINDS)
        shown.question, shown.answers = QUESTIONS[asked], [(ANSWER_WORDS[one], one) for one in asked]
    if chart and not given.asking:
        shown.answer, shown.table = KINDS[chart.of_body], chart.table(unit)
        try:
            advice = advise(measured, chart, controls.category)
            shown.advice = [
                advice.headline,
                *(f"{size}: {advice.words(size, unit)}." for size in advice.ease),
            ]
        except InputError as error:
            shown.advice = [str(error)]
    return shown


def choose_size(session: Session, size: str) -> None:
    outfit, (_, category) = session.visit.clothes.outfit, dressing.selected_piece(session)
    sizes = {name: one for name, one in outfit.look.sizes.items() if name != category}
    if size not in [name for _, name in view(session).sizes]:
        raise InputError(f"That size is not on offer. {NO_HEIGHT}")
    look = outfit.look.with_sizes(sizes if size == "regular" else sizes | {category: size})
    dressing.wear(session, outfit.with_look(look))
    session.visit.clothes.demo.discard(dressing.selected_piece(session)[0])


def set_unit(session: Session, unit: Unit) -> None:
    session.visit.clothes.measures.unit = "in" if unit == "in" else "cm"


def set_overlay(session: Session, is_on: bool) -> None:
    session.visit.clothes.measures.overlay = bool(is_on)


def measure(session: Session, *texts: str | None) -> None:
    """`texts` are in the order of `LIMITS`. All left empty deletes them."""
    clothes, id = session.visit.clothes, session.visit.clothes.outfit.person
    own = clothes.measures.people.setdefault(id, PersonMeasures())
    clothes.measures.ages.note(id, session.visit.last_seen)
    own.texts = {name: str(text or "")[:LONGEST_TYPED] for name, text in zip(LIMITS, texts, strict=True)}
    # A bare number keeps the unit that it was typed in.
    kept = {
        name: f"{value} cm" for name, value in own.values.items() if own.texts[name] == own.accepted[name]
    }
    values = read_measurements(own.texts | kept, clothes.measures.unit)
    dressing.wearer(session, clothes.outfit).framed.with_measurements(values)
    own.values, own.accepted = values, own.texts
    _redraw(session)


def paste_chart(session: Session, text: str | None) -> None:
    """With no text, the chart is removed."""
    text, given = str(text or ""), _given(session)
    if len(text) > LONGEST_PASTED:
        raise InputError("That is too long for a size chart. Paste only the table.")
    given.text = text
    if text.strip():
        _read(session, text.encode(errors="replace"), ())
    else:
        session.visit.clothes.measures.forget(dressing.selected_piece(session)[0])
        _redraw(session)


def upload_chart(session: Session, upload: Upload) -> None:
    with naming(upload.name):
        _read(session, upload.data[: LARGEST_FILE + 1], ())
    _given(session).text = ""


def answer(session: Session, word: str) -> None:
    given = _given(session)
    replaced = next((pair for pair in QUESTIONS if word in pair), ())
    _read(session, given.data, (*(one for one in given.answers if one not in replaced), word))


def set_stretchy(session: Session, is_stretchy: bool) -> None:
    _given(session).stretchy = bool(is_stretchy)
    _redraw(session)


def _read(session: Session, data: bytes, answers: tuple[str, ...]) -> None:
    """A chart that is refused leaves the last in place."""
    given, asking = _given(session), tuple[str, ...]()
    try:
        chart = chart_in(data, answers)
        garment_sizes(chart, dressing.selected_piece(session)[1])
        given.chart = chart
    except UnclearChart as unclear:
        asking = unclear.answers
    given.data, given.answers, given.asking = data, answers, asking
    _redraw(session)


def _given(session: Session) -> GarmentChart:
    return session.visit.clothes.measures.charts.setdefault(
        dressing.selected_piece(session)[0], GarmentChart()
    )


def _redraw(session: Session) -> None:
    """The outfit is the same, so its pictures would not know that they are out of date."""
    clothes = session.visit.clothes
    clothes.panel = None
    if any(size not in FITS for size in clothes.outfit.look.sizes.values()):
        session.visit.drop_pictures()
