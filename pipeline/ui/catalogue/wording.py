"""What a run will do, how far it has got, and what came of it, in words."""

from pipeline.catalogue.outcome import Outcome
from pipeline.ui.catalogue.work import MOST_PICTURES, CatalogueWork, Line

INTRODUCTION = (
    "T-shirts tucked, sweaters untucked, cropped jackets closed: say it once, and see every garment on every "
    f"person. Add or drop your files, or start from the example. This page makes up to {MOST_PICTURES} "
    "pictures at a time; the fitting-room catalogue command has no limit."
)
IN_ZIP = "The zip holds each picture and its look, a table of outcomes, and a lookbook (index.html)."
CHANGED = "The files have changed since these were made. Make the pictures again to use the new ones."


def summary(catalogue: CatalogueWork, is_running: bool) -> tuple[str, str]:
    """A title, and what to do next."""
    run, people = catalogue.run, len(catalogue.of_kind("people"))
    if run and is_running:
        done, total = run.progress or (0, 0)
        return f"Making picture {min(done + 1, total)} of {total}" if total else "Waiting for a turn", ""
    if run and run.lines:
        failed = sum(line.outcome.status == "failed" for line in run.lines)
        title = f"{_counted(len(run.lines) - failed, 'picture')} made" + f", {failed} failed" * bool(failed)
        return title, IN_ZIP if run.file_ids == catalogue.files.keys() else CHANGED
    if not catalogue.of_kind("table"):
        return "Style a whole collection by rule", INTRODUCTION
    if not catalogue.plan:
        return "Not ready yet", ""
    ready = _counted(sum(row.status != "failed" for row in catalogue.plan), "garment")
    if not people:
        return f"{ready} ready", "Add a photo of at least one person."
    who = "1 person" if people == 1 else f"{people} people"
    return f"{ready} on {who}", "Each row gets the first rule that matches it."


def rows(catalogue: CatalogueWork, lines: list[Line]) -> list[list[str]]:
    """The outcomes that have something to say or, for files that have not been run, the plan."""
    is_current = lines and catalogue.run and catalogue.run.file_ids == catalogue.files.keys()
    outcomes = [line.outcome for line in lines if line.outcome.message] if is_current else catalogue.plan
    return [_row(outcome) for outcome in outcomes or ()]


def caption(outcome: Outcome) -> str:
    return f"{outcome.sku} on {outcome.person}\n{outcome.rule}"


def _row(outcome: Outcome) -> list[str]:
    state = {"failed": "Failed", "planned": "Ready"}.get(outcome.status, "Made")
    state += f" on {outcome.person}" * bool(outcome.person)
    rule = outcome.rule or ("" if outcome.status == "failed" else "None: worn as it comes")
    return [str(outcome.row), outcome.sku, rule, f"{state}: {outcome.message}" if outcome.message else state]


def _counted(number: int, word: str) -> str:
    return f"{number} {word}{'s' * (number != 1)}"
