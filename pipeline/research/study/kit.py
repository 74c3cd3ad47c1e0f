"""Writes a study: a folder to hand to respondents, and the key beside it."""

import csv
import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

import jinja2
from PIL import Image

from pipeline.photos import save_picture
from pipeline.research.study.key import KEY, Key, Kind, Question

HANDOUT = "respondents"
Stimulus = tuple[Question, Image.Image]


def write_kit(
    out: Path,
    kind: Kind,
    stimuli: Iterable[Stimulus],
    examples: Iterable[Image.Image],
    seed: int,
    models: Mapping[str, str],
) -> Key:
    """Pictures are named by number alone, so that nothing in the handout gives an answer away."""
    handout, digest, questions, shown = out / HANDOUT, hashlib.sha256(), [], 0
    for shown, picture in enumerate(examples, 1):
        save_picture(picture, handout / f"example-{shown}.jpg")
    for number, (question, picture) in enumerate(stimuli, 1):
        save_picture(picture, handout / f"question-{number}.jpg")
        digest.update(picture.tobytes())
        questions.append(question)
    name = f"{kind}-{digest.hexdigest()[:8]}"
    key = Key(kind=kind, name=name, seed=seed, models=dict(models), questions=tuple(questions))
    page = jinja2.Template(Path(__file__).with_name("page.html").read_text("utf-8"), autoescape=True)
    (handout / "index.html").write_text(page.render(key=key, examples=shown), "utf-8")
    _write_sheet(key, handout / "answers.csv")
    (out / KEY).write_text(key.model_dump_json(indent=2) + "\n", "utf-8")
    return key


def _write_sheet(key: Key, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["study", "question", "choices", *key.columns])
        for number, question in enumerate(key.questions, 1):
            writer.writerow([key.name, number, " / ".join(question.choices), *[""] * len(key.columns)])
