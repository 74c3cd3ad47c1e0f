"""A head as the page needs it: measured, and cut down so that any photo is as quick to restyle."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pipeline.core.arrays import size_of
from pipeline.core.geometry import Box
from pipeline.hair.advisor import HairAdvisor
from pipeline.hair.portrait import Portrait
from pipeline.photos import Photo
from pipeline.ui.previews import TALLEST

SHORTEST_FRAME = 520
"""Pixels of the photo. Round a smaller head the page shows more of the body, not a blur."""


@dataclass(frozen=True, eq=False)
class FramedHead:
    whole: Portrait
    near: Portrait
    """With its photo cut down, and no larger than the page needs."""
    frame: Box
    """What the page shows of `near`."""
    bust: Box
    """The head and shoulders in it."""
    segments: dict[str, Any]
    """The six measurements' ends, in pixels of the frame."""


def read_head(advisor: HairAdvisor, photo: Photo, face: Box | None = None) -> FramedHead:
    whole = advisor.portrait(photo, face)
    frame = _frame(whole)
    cut = Box.of_points(np.array([_corners(frame), _corners(whole.box)]))
    scale = min(1.0, TALLEST / frame.size[1])
    size = (round(cut.size[0] * scale), round(cut.size[1] * scale))
    box, frame, bust = (_in_cut(box, cut, scale).within(size) for box in (whole.box, frame, whole.face.box))
    segments = {
        name: (cut.to_cut(np.array(ends), size) + 0.5 - frame.corner).tolist()
        for name, ends in whole.face.segments.items()
    }
    return FramedHead(whole, replace(whole, photo=cut.cut(whole.photo, size), box=box), frame, bust, segments)


def _frame(portrait: Portrait) -> Box:
    bust = portrait.face.box
    more = max(0, SHORTEST_FRAME - bust.size[1])
    frame = bust.grown(0.35 * more, 0)
    return replace(frame, bottom=frame.bottom + more).within(size_of(portrait.photo))


def _corners(box: Box) -> list[tuple[int, int]]:
    return [(box.left, box.top), (box.right - 1, box.bottom - 1)]


def _in_cut(box: Box, cut: Box, scale: float) -> Box:
    return Box(box.left - cut.left, box.top - cut.top, box.right - cut.left, box.bottom - cut.top).scaled(
        scale
    )
