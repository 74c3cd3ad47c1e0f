import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.outfit.shortening import Fault, shorten
from pipeline.outfit.styles import style_from
from pipeline.points import POINTS_OF

CROSSED = {"left_cuff_outer": (-0.5, 0), "left_cuff_inner": (0.5, 0)}
HEM = {"left_hem": (0, -0.1)}


def travel(before, after, name):
    return np.subtract(after.points[0][name], before.points[0][name]) / before.person.body.unit


@pytest.mark.parametrize("as_style", [False, True])
def test_only_the_offender_is_shortened_and_the_look_says_how_far(dress, as_style):
    style = style_from("Mine", "top", [], CROSSED | HEM).model_dump()
    look = {"version": 1, "styles": ["mine"], "own_styles": {"mine": style}}
    asked = {"look": look} if as_style else {"offsets": {"top": CROSSED | HEM}}
    plain, result = dress("man-slim", "breton-top"), dress("man-slim", "breton-top", **asked)
    assert np.allclose(travel(plain, result, "left_hem"), (0, -0.1), atol=0.002)
    for name, offset in CROSSED.items():
        recorded = np.add(result.look["offsets"]["top"][name], offset if as_style else 0)
        assert np.allclose(travel(plain, result, name), recorded, atol=0.002) and abs(recorded[0]) < 0.4
    (warning,) = result.warnings
    assert "left cuff" in warning and "fold" in warning and "hem" not in warning
    again = dress("man-slim", "breton-top", look=result.look)
    assert again.image == result.image and again.look == result.look
    assert again.warnings == plain.warnings == []


@given(st.dictionaries(st.sampled_from(POINTS_OF["top"]), st.floats(-2, 2)))
def test_offsets_that_are_not_at_fault_stay_whole(widths):
    offsets = {name: (x, index / 100) for index, (name, x) in enumerate(widths.items())}

    def fault_of(moves):
        return Fault.FOLDS if any(abs(x) > 1 for x, _ in moves.values()) else None

    shortened = shorten(offsets, fault_of)
    assert set(shortened) == {name for name, (x, _) in offsets.items() if abs(x) > 1}
    assert fault_of(offsets | {name: short.offset for name, short in shortened.items()}) is None
