"""Writes a study: a folder to hand to respondents, and the key beside it."""

import csv
import hashlib
import io
from collections.abc import Iterable, Mapping
from pathlib import Path

import jinja2
from PIL import Image

from pipeline.output_folder import OutputFolder
from pipeline.research.study.key import KEY, Key, Kind, StudyQuestion

HANDOUT = "respondents"
PAGE, SHEET = f"{HANDOUT}/index.html", f"{HANDOUT}/answers.csv"
Stimulus = tuple[StudyQuestion, Image.Image]


def kit_folder(path: Path, inputs: Iterable[Path]) -> OutputFolder:
    out = OutputFolder(path, inputs)
    out.check(PAGE, SHEET, KEY)
    out.check_matching(f"{HANDOUT}/example-[0-9]*.jpg", f"{HANDOUT}/question-[0-9]*.jpg")
    return out


def write_kit(
    out: OutputFolder,
    kind: Kind,
    stimuli: Iterable[Stimulus],
    examples: Iterable[Image.Image],
    seed: int,
    models: Mapping[str, str],
) -> Key:
    """Pictures are named by number alone, so that nothing in the handout gives an answer away."""
    digest, questions, shown = hashlib.sha256(), [], 0
    for shown, picture in enumerate(examples, 1):
        out.save_picture(f"{HANDOUT}/example-{shown}.jpg", picture)
    for number, (question, picture) in enumerate(stimuli, 1):
        out.save_picture(f"{HANDOUT}/question-{number}.jpg", picture)
        digest.update(picture.tobytes())
        questions.append(question)
    name = f"{kind}-{digest.hexdigest()[:8]}"
    key = Key(kind=kind, name=name, seed=seed, models=dict(models), questions=tuple(questions))
    page = jinja2.Template(Path(__file__).with_name("page.html").read_text("utf-8"), autoescape=True)
    out.write(PAGE, page.render(key=key, examples=shown).encode())
    out.write(SHEET, _sheet(key).encode())
    out.write(KEY, f"{key.model_dump_json(indent=2)}\n".encode())
    return key


def _sheet(key: Key) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["study", "question", "choices", *key.columns])
    for number, question in enumerate(key.questions, 1):
        writer.writerow([key.name, number, " / ".join(question.choices), *[""] * len(key.columns)])
    return text.getvalue()
