"""No command overwrites an input, a read-only file, or another's work in its folder."""

import argparse
import json
import shutil
from pathlib import Path

import pytest
import torch
from PIL import Image
from running import fitting_room
from test_shortening import CROSSED

from pipeline import InputError
from pipeline.core.writing import write_whole
from pipeline.folders import shipped
from pipeline.output_folder import RECORD, OutputFolder
from training.exporting import export, weights_folder

TRYON = ("tryon", "me.jpg", "top.jpg")


def files():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(words, *command):
    before = files()
    with pytest.raises(InputError, match=words):
        fitting_room(*command)
    assert files() == before


def retouch(name):
    Image.open(name).rotate(2).save(name)


@pytest.fixture(autouse=True)
def home(photos, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.open(photos["man-slim"]).save("me.jpg")
    Image.open(photos["green-polo"]).reduce(2).save("top.jpg")


@pytest.fixture
def no_models(monkeypatch, tmp_path):
    """A command that goes as far as loading them fails with another error."""
    monkeypatch.setenv("FITTING_ROOM_WEIGHTS", str(tmp_path))


@pytest.fixture
def loaded(monkeypatch, room):
    """Commands use the models that the tests have already loaded."""
    monkeypatch.setattr("pipeline.room.FittingRoom", lambda device: room)
    monkeypatch.setattr("pipeline.hair.advisor.Perceiver", lambda device: room.perceiver)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-o me.jpg", "is an input"),
        ("-o twin.jpg", "is an input"),
        ("-o out.png --save-look top.jpg", "is an input"),
        ("-o out.png --look look.json --save-look look.json", "is an input"),
        ("mine/pose.png -o out.png --stages mine", "is an input"),
        ("-o out.png --save-look OUT.png", "overwrite another"),
        ("-o steps/warp.png --stages steps", "overwrite another"),
        ("-o out.png --stages steps --save-look steps", "overwrite another"),
        ("-o out.png --save-look mine/pose.png", "not a look"),
        ("-o out.png --stages mine", "your own file"),
        ("-o locked.png", "read-only"),
        ("-o out.png --save-look mine", "is a folder"),
        ("-o out.png --stages me.jpg", "not a folder"),
    ],
)
def test_tryon_refuses_before_the_models_load(no_models, options, words):
    Path("twin.jpg").hardlink_to("me.jpg")
    Path("look.json").write_text('{"version": 1}')
    Path("locked.png").touch(0o444)
    Path("mine").mkdir()
    shutil.copy("top.jpg", "mine/pose.png")
    refused(words, *TRYON, *options.split())


def test_tryon_replaces_named_files_and_its_own_stages(loaded):
    command = (*TRYON, "-o", "out.png", "--save-look", "look.json", "--stages", "steps")
    Path("out.png").write_text("anything")
    fitting_room(*command)
    first = files()
    fitting_room(*command, "--style", "side-tuck")
    assert all(files()[name] != first[name] for name in ("out.png", "look.json", "steps/points.png"))
    Path("steps", RECORD).unlink()
    fitting_room(*command)
    assert files() == first
    retouch("steps/warp.png")
    refused("edited", *command)


def test_tryon_prints_its_warnings(loaded, room, capsys):
    Path("look.json").write_text(json.dumps({"version": 1, "offsets": {"top": CROSSED}}))
    fitting_room(*TRYON, "-o", "out.png", "--look", "look.json")
    (warning,) = room.dress("me.jpg", ["top.jpg"], look="look.json").warnings
    assert capsys.readouterr() == ("", f"Warning: {warning}\n")


def test_hair_replaces_only_its_own_unedited_files(loaded):
    command = ("hair", "me.jpg", "-o", "advice", "--top", 2)
    fitting_room(*command)
    (second,) = Path("advice").glob("2-*.png")
    before = second.read_bytes()
    fitting_room(*command, "--colour", "copper")
    assert second.read_bytes() != before
    retouch(second)
    refused("edited", *command)
    second.unlink()
    advice = Path("advice/advice.json")
    advice.write_text(advice.read_text().replace('"reason": "', '"reason": "Mine. '))
    refused("edited", *command)


def test_advice_with_no_record_is_run_again_and_nothing_is_lost(loaded):
    """Without its record, the folder is what the first release wrote."""
    command, advice = ("hair", "me.jpg", "-o", "advice", "--top", 1), Path("advice/advice.json")
    fitting_room(*command)
    Path("advice", RECORD).unlink()
    advice.write_text(edited := advice.read_text().replace('"reason": "', '"reason": "Mine. '))
    fitting_room(*command, "--colour", "copper")
    assert Path("advice/advice-earlier.json").read_text() == edited != advice.read_text()
    for name in (RECORD, "advice-earlier.json"):
        Path("advice", name).unlink()
    retouch(Path("advice", json.loads(advice.read_text())["suggestions"][0]["image"]))
    refused("edited", *command)


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("advice.json", "hair me.jpg"),
        ("figures.md", "evaluate --results . --real ."),
        ("tucks.jpg", "evaluate --data . --only styles"),
        ("street-2.jpg", "evaluate --data . --only street"),
        ("respondents/index.html", "study style"),
        ("respondents/question-3.jpg", "study hair"),
    ],
)
def test_someones_own_file_stops_a_command_before_the_models_load(no_models, name, command):
    for folder in ("people", "garments"):
        Path(folder).mkdir()
    write_whole(Path("out", name), b'{"mine": true}')
    refused(f"{name}: it is your own file", *command.split(), "-o", "out")


def test_a_folder_knows_its_files_after_a_move_and_a_record_that_was_cut_off():
    OutputFolder(Path("here")).write("sub/a b é.txt", b"first")
    with Path("here", RECORD).open("ab") as record:
        record.write(b"\n1 4f")
    Path("here").rename("there")
    for data in (b"second", b"third"):
        OutputFolder(Path("there")).write("sub/a b é.txt", data)
    assert Path("there/sub/a b é.txt").read_bytes() == b"third"
    Path("there/sub/a b é.txt").chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        OutputFolder(Path("there")).write("sub/a b é.txt", b"fourth")


def test_training_spares_the_shipped_weights_and_a_trial_spares_a_full_run(capsys):
    def folder(out=None, scale=1):
        return weights_folder(argparse.Namespace(out=out, scale=scale), "flow")

    with pytest.raises(SystemExit, match="2"):
        folder(shipped("weights"))
    assert "is an input" in capsys.readouterr().err
    original = (shipped("weights") / "flow.safetensors").read_bytes()
    write_whole(Path("trained/flow.safetensors"), original)
    export(torch.nn.Linear(2, 2), folder(), "flow")
    full = files()["trained/flow.safetensors"]
    for _ in range(2):
        export(torch.nn.Linear(3, 3), folder(scale=0.01), "flow")
    assert (
        original != full == files()["trained/flow.safetensors"] != files()["trained/trial/flow.safetensors"]
    )
