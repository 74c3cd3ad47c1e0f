"""The studio's training pairs."""

import json
import pickle

import numpy as np
import pytest
import torch
from PIL import Image

from pipeline.core.geometry import sampled
from pipeline.paint.raster import interpolated, rasterise
from pipeline.perception.garment import cut_garment
from pipeline.perception.labels import Label
from pipeline.points import POINTS_OF
from studio import pairs, wardrobe
from training import pairs as training_pairs
from training.sources import Sources, options

KINDS = {"blue-jeans": "pants", "breton-top": "longsleeve"}


@pytest.fixture(scope="module")
def command(tmp_path_factory, photos):
    root = tmp_path_factory.mktemp("pairs")
    for folder in ("garments/photos", "garments/masks", "people/photos"):
        (root / folder).mkdir(parents=True)
    Image.open(photos["woman-slim"]).save(root / "people/photos/woman.webp")
    (root / "people/index.csv").write_text("id,split\nwoman,train")
    for name in KINDS:
        flat = wardrobe.product_photo(name)
        Image.fromarray(flat.picture).save(root / f"garments/photos/{name}.webp")
        Image.fromarray(flat.alpha > 0.5).save(root / f"garments/masks/{name}.png")
    lines = ["id,split,kind", *(f"{name},train,{kind}" for name, kind in KINDS.items())]
    (root / "garments/index.csv").write_text("\n".join(lines))
    arguments = ["--data", str(root), "-o", str(root / "out"), "--count", "2", "--sheet", str(root / "a.jpg")]
    pairs.main(arguments)
    return arguments, root / "out"


def test_the_truth_agrees_with_the_picture(command):
    view = np.load(command[1] / "views/1-00000-0.npz")
    assert np.abs(view["photo"] - (view["albedo"] * view["shading"][..., None]).clip(0, 255)).max() < 3
    worn = json.loads(str(view["meta"]))["garments"]
    assert [one["category"] for one in worn] == ["trousers", "top"]
    for one in worn:
        category, points = one["category"], one["points"]
        garment = cut_garment(*pickle.loads((command[1] / "garments" / one["garment"]).read_bytes()))
        assert set(points) == set(POINTS_OF[category])
        assert all(
            points[name][0] > points[name.replace("left", "right")][0]
            for name in points
            if name in ("left_hem", "left_hip")
        )
        assert 0.8 < np.median(view["shading"][view["labels"] == Label[category.upper()]]) < 1.2
        for panel in garment.panels.keys() - {"lining"}:
            source, target, seen = (
                view[f"{category}/{panel}/{name}"] for name in ("source", "target", "seen")
            )
            flat, draped = (
                sampled(garment.outline.picture, source[seen]),
                sampled(view["albedo"], target[seen]),
            )
            assert seen.mean() > 0.25
            assert np.median(np.abs(flat.astype(int) - draped)) < 15


def test_a_run_resumes_and_repeats_itself(command):
    arguments, out = command
    path = out / "views/1-00000-0.npz"
    written, photo = path.stat().st_mtime_ns, np.load(path)["photo"]
    pairs.main(arguments)
    assert path.stat().st_mtime_ns == written
    (out / "done/1-00000").unlink()
    pairs.main(arguments)
    assert path.stat().st_mtime_ns > written
    assert np.array_equal(np.load(path)["photo"], photo)


def test_missing_data_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        pairs.main(["--data", str(tmp_path), "-o", str(tmp_path)])
    assert "index.csv" in capsys.readouterr().err


def test_training_finds_a_view_near_its_own_guess(command, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", ["train", "--studio", str(command[1]), "--cache", str(tmp_path)])
    paths = training_pairs.samples(Sources(options(None)))["studio"]
    assert len(paths) == pairs.WEARERS
    for number in "01":
        garment = training_pairs.part_of(torch.load(paths[0]), number)
        assert garment["known"].sum() >= 2
        assert 0 < garment["moves"][garment["known"]].abs().mean() < 2


def test_the_rasteriser_interpolates_each_pixel_its_own_place_and_depth():
    places = np.random.default_rng(0).uniform(-10, 50, (10, 3, 3)).astype(np.float32)
    fragments = rasterise(places[..., :2], places[..., 2], (40, 30))
    y, x = np.divmod(fragments.pixels, 40)
    assert len(x) > 300
    found = interpolated(fragments, places[..., :2], places).numpy().T
    assert np.allclose(found, np.c_[x, y, fragments.depths], atol=0.01)
