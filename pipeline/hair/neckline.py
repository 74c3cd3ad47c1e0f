"""Whether clothes or skin lie under the hair on the neck and shoulders."""

import numpy as np

from pipeline.core.arrays import Array, resize, size_of
from pipeline.core.masks import blurred, islands, opened, touching
from pipeline.hair.mesh import FaceMesh
from pipeline.hair.symmetry import mirrored
from pipeline.paint.fill import spread

CELLS = 56
"""A face width. All else is in face widths, from between the ears."""
OPENINGS = (0.56, 0.51, 0.46, 0.41)
"""Half the width of a neckline where it crosses the shoulders, the likeliest first."""
DEEPEST = 0.45
LEAST_SKIN = 20
"""Square centimetres. A smaller patch on its own is likely to be fair hair."""
SHOULDER = 0.62
"""Beyond this, a shoulder is bare only if some of one is seen to be."""
CHEST = 1.85
"""Below this, no skin is made up on the trunk."""


def hidden_clothes(mesh: FaceMesh, skin: Array, clothes: Array, depth: Array, mirror: Array | None) -> Array:
    """Straps and lapels run up over the shoulders, so each hidden place is like the first seen below it."""
    step, size = max(1, round(mesh.width / CELLS)), size_of(skin)
    middle = np.abs(np.arange(size[0]) - mesh.centre[0]) < 0.2 * mesh.width
    skin = opened(skin, 0.5 * mesh.cm)
    chest, (numbers, areas) = touching(skin, skin & middle & (depth > 0)), islands(skin)
    skin = chest | np.take(areas > LEAST_SKIN * mesh.cm**2, numbers)
    if mirror is not None:
        unseen = ~skin & ~clothes
        skin |= unseen & (mirrored(chest.view(np.uint8), mirror) > 0)  # A raised hand has no twin.
        clothes = clothes | unseen & (mirrored(clothes.view(np.uint8), mirror) > 0)
    skin, clothes, inside = skin[::step, ::step], clothes[::step, ::step], depth[::step, ::step] > 0
    rows, columns = np.ogrid[: len(skin), : skin.shape[1]]
    x, y = (columns * step - mesh.centre[0]) / mesh.width, (rows * step - mesh.centre[1]) / mesh.width
    seen = skin | opened(clothes, 1)
    first = np.minimum.accumulate(np.where(seen, rows, len(seen))[::-1])[::-1]
    votes = np.take_along_axis(clothes, first.clip(0, len(seen) - 1), 0)
    voted = inside & (first < len(seen))
    share = blurred(spread(votes.view(np.uint8), voted), 0.06 * CELLS)
    if clothes.any() and not (skin & inside & (np.abs(x) > SHOULDER) & (y < CHEST)).any():
        share[:, np.abs(x[0]) > SHOULDER] = 1
    share *= ~_neck(x, y, inside, clothes)
    share[(y > CHEST) & (np.abs(x) < 1)] = 1
    return resize(blurred(share, 0.022 * CELLS), size) > 0.5


def _neck(x: Array, y: Array, inside: Array, clothes: Array) -> Array:
    """Above the widest round neckline that none of the clothes cross."""
    heights, widths = y[:, 0], inside.sum(1) * (x[0, 1] - x[0, 0]) / 2
    narrow = inside & (widths < OPENINGS[0])[:, None]
    x = x - (np.broadcast_to(x, inside.shape)[narrow].mean() if narrow.any() else 0)
    front = heights[(clothes & (np.abs(x) < 0.1) & (y > 0.5)).any(1)].min(initial=np.inf)
    for half in OPENINGS:
        side = heights[widths > half].min(initial=min(front, CHEST))
        neck = y < side + np.clip(front - side, 0, DEEPEST) * (1 - np.square(x / half)).clip(0)
        neck &= np.abs(x) < half + 0.1
        if (neck & clothes).sum() < 0.008 * CELLS**2:
            break
    return neck
