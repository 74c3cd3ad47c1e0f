"""The studio's training pairs. These need the `studio` extra."""

import json
import pickle

import numpy as np
import pytest
from PIL import Image

for needed in ("anny", "bpy", "numba"):
    pytest.importorskip(needed)

from pipeline.geometry import sampled  # noqa: E402
from pipeline.perception.garment import cut_garment  # noqa: E402
from pipeline.perception.labels import Label  # noqa: E402
from pipeline.points import POINTS_OF  # noqa: E402
from studio import pairs, wardrobe  # noqa: E402
from studio.draping.contacts import FREE, Cloud  # noqa: E402
from studio.draping.raster import interpolated, rasterise  # noqa: E402

KINDS = {"blue-jeans": "pants", "breton-top": "longsleeve"}


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    root = tmp_path_factory.mktemp("pairs")
    for folder in ("photos", "masks"):
        (root / "garments" / folder).mkdir(parents=True)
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


def test_contact_planes_touch_a_sphere_in_the_same_zone_only():
    ways = np.random.default_rng(0).normal(size=(3000, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    cloud, near = Cloud.of(0.1 * ways, ways, np.ones(3000, int)), 0.11 * ways[:200]
    planes = cloud.planes(near, np.ones(200, int), np.zeros(200))
    assert np.allclose((planes[:, :3] * near).sum(1) - planes[:, 3], 0.01, atol=0.001)
    assert (cloud.planes(near, np.full(200, 2), np.zeros(200))[:, 3] == FREE).all()


def test_the_rasteriser_interpolates_each_pixel_its_own_place_and_depth():
    places = np.random.default_rng(0).uniform(-10, 50, (30, 3)).astype(np.float32)
    triangles = np.arange(30).reshape(-1, 3)
    depths, numbers = rasterise(places, np.ones(30, np.float32), triangles, 40, 30)
    y, x = np.nonzero(numbers >= 0)
    assert len(x) > 300
    assert np.allclose(interpolated(places, places, triangles, numbers), np.c_[x, y, depths[y, x]], atol=0.01)
