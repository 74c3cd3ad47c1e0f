"""The opacity and the own colour of something with a soft edge, from a photo of it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse
from scipy.sparse.linalg import cg

from pipeline.core.arrays import Array, Pixels
from pipeline.core.masks import blurred

SMOOTHNESS = 1e-5
"""Levin's epsilon: the larger, the less the matte follows faint changes of colour."""
TOLERANCE = 5e-5
"""Of the solver's residual. It leaves alpha within about a tenth of an 8-bit level, on average."""
BLURS = (24.0, 6.0, 2.0)
"""Pixels over which colours are pooled, in each round."""


def solve_alpha(picture: Pixels, trimap: Array) -> Array:
    """Closed-form matting (Levin, Lischinski and Weiss 2008) of RGB in 0..1, where the trimap is 0.5."""
    unknown, alpha = trimap == 0.5, (trimap == 1).astype(np.float32)
    rows = _laplacian(picture, unknown)
    system, pull = rows[:, unknown.ravel()], -(rows @ alpha.ravel())
    scaling = sparse.diags(1 / system.diagonal())
    alpha[unknown] = cg(system, pull, trimap[unknown], M=scaling, rtol=TOLERANCE)[0]
    return alpha.clip(0, 1)


def _laplacian(picture: Pixels, unknown: Array) -> sparse.csr_matrix:
    """The matting Laplacian's row for each unknown pixel: weights on the 5x5 pixels round it."""
    numbers = np.arange(unknown.size, dtype=np.int32).reshape(unknown.shape)
    touched = sliding_window_view(unknown, (3, 3)).any((2, 3))
    windows = sliding_window_view(numbers, (3, 3))[touched].reshape(-1, 9)
    misfits = _misfits(picture.reshape(-1, 3)[windows])
    count = np.count_nonzero(unknown)
    rows = np.where(unknown.ravel(), unknown.cumsum() - 1, count)[windows]  # Known pixels share a spare row.
    weights = np.zeros((count + 1, 5, 5), np.float32)
    for place, (y, x) in enumerate(np.ndindex(3, 3)):
        weights[rows[:, place], 2 - y : 5 - y, 2 - x : 5 - x] += misfits[:, place].reshape(-1, 3, 3)
    neighbours = sliding_window_view(np.pad(numbers, 2), (5, 5))[unknown]
    starts = 25 * np.arange(count + 1)
    return sparse.csr_matrix((weights[:count].ravel(), neighbours.ravel(), starts), (count, unknown.size))


def _misfits(colours: Array) -> Array:
    """For `(N, 9, 3)` windows, the matrices that take alpha to what no linear function of colour explains."""
    centred = colours - colours.mean(1, keepdims=True)
    transposed = centred.swapaxes(1, 2).copy()
    fit = np.linalg.inv(transposed @ centred + SMOOTHNESS * np.eye(3)) @ transposed
    return np.eye(9, dtype=np.float32) - 1 / 9 - centred.astype(np.float32) @ fit.astype(np.float32)


def foreground(picture: Pixels, alpha: Array) -> Array:
    """The colours with the background's share taken out, by blur fusion (Forte and Pitié 2021)."""
    alpha = alpha[..., None].astype(np.float32)
    front = back = picture = picture.astype(np.float32)
    for sigma in BLURS:
        front, back = _pooled(front, alpha, sigma), _pooled(back, 1 - alpha, sigma)
        unexplained = picture - alpha * front - (1 - alpha) * back
        front, back = front + alpha * unexplained, back + (1 - alpha) * unexplained
    return front.clip(0, 1)


def _pooled(colours: Array, weights: Array, sigma: float) -> Array:
    weights = weights + 1e-5
    return blurred(colours * weights, sigma) / blurred(weights, sigma)[..., None]
