import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from pipeline import FittingRoom, InputError, ModelError
from pipeline.examples import find_examples
from pipeline.networks.weights import SETTING
from pipeline.output_folder import RECORD

ROOT = Path(__file__).parents[1]


def command(*arguments, folder=ROOT, **settings):
    environment = os.environ | {"PYTHONPATH": str(folder)} | settings
    return subprocess.run(
        [sys.executable, "-m", "pipeline", *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=folder,
        env=environment,
    )


def test_tryon_offline_matches_python(dress, photos, tmp_path):
    expected = dress("woman-slim", "breton-top blue-jeans", ["front-tuck"])
    files = [photos[name] for name in ("woman-slim", "breton-top", "blue-jeans")]
    options = [
        "--style",
        "front-tuck",
        "--stages",
        tmp_path / "stages",
        "--save-look",
        tmp_path / "look.json",
    ]
    done = command("tryon", *files, "-o", tmp_path / "out.png", *options, HF_HUB_OFFLINE="1")
    assert (done.returncode, done.stderr) == (0, "")
    assert Image.open(tmp_path / "out.png").tobytes() == expected.image.tobytes()
    assert dress("woman-slim", "breton-top blue-jeans", look=tmp_path / "look.json").image == expected.image
    assert {path.stem for path in (tmp_path / "stages").iterdir() if path.name != RECORD} == {
        "pose",
        "labels",
        "points",
        "warp",
        "layout",
    }


@pytest.mark.parametrize(
    ("person", "options", "words"),
    [
        ("breton-top", [], "breton-top.jpg: no person"),
        ("woman-slim", ["--style", "x"], "no style 'x'"),
        ("woman-slim", ["--nonsense"], "--nonsense"),
    ],
)
def test_bad_input_is_one_line_and_status_2(photos, tmp_path, person, options, words):
    done = command("tryon", photos[person], photos["blue-jeans"], "-o", tmp_path / "out.png", *options)
    assert done.returncode == 2 and words in done.stderr and done.stderr.count("\n") == 1
    assert not (tmp_path / "out.png").exists()


def test_a_missing_backbone_names_the_fix(photos, tmp_path):
    hub = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = command("tryon", photos["man-slim"], photos["blue-jeans"], "-o", tmp_path / "out.png", **hub)
    assert done.returncode == 2 and "huggingface.co" in done.stderr


def test_missing_weights_name_the_fix(monkeypatch, tmp_path):
    monkeypatch.setenv(SETTING, str(tmp_path))
    with pytest.raises(ModelError, match=SETTING):
        FittingRoom()


def test_weights_come_from_a_hub_repository(monkeypatch, room):
    asked = []

    def download(repository, file, revision):
        asked.append(repository)
        return str(ROOT / "weights" / file)

    monkeypatch.setenv(SETTING, "someone/fitting-room")
    monkeypatch.setattr("pipeline.networks.weights.hf_hub_download", download)
    assert FittingRoom().models == room.models
    assert set(asked) == {"someone/fitting-room"}


def test_a_look_keeps_a_corrected_category(photos, room, person, tmp_path):
    dress, look, out = photos["poppy-dress"], tmp_path / "look.json", tmp_path / "out.png"
    expected = room.dress(person("woman-slim"), [room.garment(dress, "top")]).image
    for options in (["--category", f"{dress}=top", "--save-look", look], ["--look", look]):
        assert command("tryon", photos["woman-slim"], dress, "-o", out, *options).returncode == 0
        assert Image.open(out).tobytes() == expected.tobytes()
        out.unlink()


def test_a_host_brings_their_own_examples(photos, tmp_path):
    with pytest.raises(InputError, match="no examples"):
        find_examples(tmp_path)
    (tmp_path / "garments" / "Skirt").mkdir(parents=True)
    (tmp_path / "garments" / "Skirt" / "kilt.JPG").write_bytes(photos["tartan-skirt"].read_bytes())
    examples = find_examples(tmp_path)
    assert [(example.label, example.category) for example in examples.garments] == [("Kilt", "skirt")]
    assert len(examples.people) >= 6


def test_the_wheel_works_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    examples = site / "pipeline" / "shipped" / "examples"
    files = examples / "people" / "man-slim.jpg", examples / "garments" / "top" / "green-polo.jpg"
    assert (
        command("tryon", *files, "--style", "untuck", "-o", tmp_path / "out.png", folder=site).returncode == 0
    )
    assert Image.open(tmp_path / "out.png").size == (768, 1024)
    assert {path.name for path in (ROOT / "pipeline" / "ui").rglob("*.*s")} <= {
        path.name for path in site.rglob("*")
    }
