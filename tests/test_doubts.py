"""`result.warnings` says when a picture is likely to look wrong, and is empty when it is not."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from running import fitting_room

from pipeline import InputError


def doubted(garment, rival):
    return replace(garment, outline=replace(garment.outline, rival=rival))


@pytest.mark.parametrize("who", ["woman-slim", "man-slim", "woman-curvy"])
def test_an_easy_picture_has_no_warning(dress, who):
    assert dress(who, "green-polo blue-jeans").warnings == []


def test_a_doubtful_category_is_named(room, person, garment):
    (warning,) = room.dress(person("man-slim"), [doubted(garment("green-polo"), "dress")]).warnings
    assert "taken for a top, but may be a dress" in warning


def test_a_doubtful_category_is_named_before_the_photo_is_blamed(room, pixels, garment):
    with pytest.raises(InputError, match=r"^A garment was taken for a dress, but may be a top"):
        room.dress(pixels("woman-slim")[:400], [doubted(garment("poppy-dress"), "top")])


def test_a_hidden_garment_is_named(dress):
    assert any(
        "Little shows" in one for one in dress("man-slim", "coral-tank yellow-puffer", ["closed"]).warnings
    )


def test_a_bulky_coat_that_comes_off_is_blamed(room, dress, garment):
    bundled = room.person(dress("woman-slim", "blue-jeans camel-coat").image)
    assert any("made up" in one for one in room.dress(bundled, [garment("striped-sundress")]).warnings)


def test_a_catalogue_carries_warnings_even_for_unchanged_pictures(photos, tmp_path):
    (tmp_path / "people").mkdir()
    (tmp_path / "people" / "kim.jpg").write_bytes(photos["man-slim"].read_bytes())
    (tmp_path / "polo.jpg").write_bytes(photos["green-polo"].read_bytes())
    (tmp_path / "shop.csv").write_text("sku,image\nA,polo.jpg\n")
    (tmp_path / "rules.toml").write_text(
        'version = 1\n[[rule]]\nname = "Bare"\n[rule.offsets.top]\nhem_centre = [0, -1.9]\n'
    )
    for status in ("made", "unchanged"):
        options = [
            "--people",
            tmp_path / "people",
            "--rules",
            tmp_path / "rules.toml",
            "-o",
            tmp_path / "out",
        ]
        fitting_room("catalogue", tmp_path / "shop.csv", *options)
        (row,) = csv.DictReader((tmp_path / "out" / "outcomes.csv").read_text("utf-8-sig").splitlines())
        assert row["status"] == status and "hem" in row["warnings"]


def test_a_second_person_is_named(room, pixels, garment):
    both = np.hstack([pixels("woman-slim"), pixels("man-slim")])
    assert "more than one person" in room.dress(both, [garment("green-polo")]).warnings[0]
