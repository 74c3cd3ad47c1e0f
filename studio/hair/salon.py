"""Gives a sitter a cut: plant, comb, texture, trim, and spin into strands."""

import zlib
from dataclasses import replace

import numpy as np
from scipy.cluster.vq import kmeans2

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import unit
from studio.figures.mesh import X
from studio.hair.comb import grow
from studio.hair.cuts import Haircut
from studio.hair.plan import CutPlan, plan
from studio.hair.scalp import MM, in_fringe, inside_hairline, plant, regions, side_of_parting, unfaded
from studio.hair.sitter import Sitter
from studio.hair.strands import Hair, joined, spin
from studio.hair.tails import reach_of, tail_hair
from studio.hair.texture import textured
from studio.hair.wisps import Wisps, nearest, wander

WISPS, LOCKS_A_HANK = 3600, 5
FEWEST_WISPS = 200  # with fewer, a region of a balding head counts as bare
BABY_HAIRS, BABY_LENGTH = 1800, 0.016
EYES = (0.05, 0.011)  # no hair hangs within this half-width of the face below this height
CHIN, FACE_DEPTH = -0.115, 0.04
THROAT = (0.034, 0.085)  # its half-width, and the Y that it lies in front of
TIE_RADIUS = 0.012
END_LENGTH = 0.055  # the part of a wisp that turns under or out


def lengths_of(cut: Haircut, sitter: Sitter) -> list[float]:
    """Centimetres from root to tip at the front, top, sides and back, as the hair lies and above any fade."""
    wisps = _wisps(cut, sitter, _seeded(cut))
    roots, lengths = wisps.paths[:, 0], wisps.lengths
    if cut.tail:
        from_tie = np.linalg.norm(wisps.paths - MM * np.array(cut.tail.tie), axis=-1)
        lengths = np.minimum(lengths, wisps.step * from_tie.argmin(axis=1)) + reach_of(cut.tail)
    weights = regions(cut, roots).T ** 4 * unfaded(cut, roots) ** 4
    if cut.fringe:
        weights[0], weights[1] = in_fringe(cut, roots), weights[1] * ~in_fringe(cut, roots)
    grown = weights.sum(1) > (FEWEST_WISPS if cut.bald else 0)
    return (100 * grown * (weights @ lengths) / (weights.sum(1) + 1e-12)).round(1).tolist()


def _seeded(cut: Haircut) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(cut.id.encode()))


def style(cut: Haircut, sitter: Sitter) -> Hair:
    rng = _seeded(cut)
    wisps = _wisps(cut, sitter, rng)
    roots = plant(cut, sitter, cut.strands, rng)
    wisp = nearest(_sections(cut, wisps.paths[:, 0]), _sections(cut, roots))
    offsets, fullness = roots - wisps.paths[wisp, 0], _fullness(cut, sitter, roots, wisps.lengths[wisp])
    parts = [spin(wisps, wisp, offsets, fullness, cut.texture, rng)]
    if cut.hairline != "lined":
        parts.append(_baby_hairs(cut, wisps, roots, wisp, rng))
    if cut.tail:
        parts.append(tail_hair(cut.tail, rng))
    return joined(parts)


def _fullness(cut: Haircut, sitter: Sitter, roots: Array, lengths: Array) -> Array:
    """Strands are finer at the hairline, in a fade, and where stubble seen edge on would be a solid rim."""
    settled = ramp(inside_hairline(cut, roots), 0.1, 1.2)
    edge_on = ramp(np.abs(sitter.clearance(roots)[1][:, 1]), 0.75, 0.15) * ramp(roots[:, 1], 0.1, 0.07)
    stubble = ramp(lengths, 0.014, 0.004)
    return (0.2 + 0.8 * settled) * (0.2 + 0.8 * unfaded(cut, roots)) * (1 - 0.85 * edge_on * stubble)


def _sections(cut: Haircut, roots: Array) -> Array:
    """Coordinates (N, 6) in which roots are far apart if a parting of any kind runs between them."""
    upper = regions(cut, roots)[:, :2].sum(axis=1) * cut.undercut
    fringe = in_fringe(cut, roots)
    parted = np.where(fringe, bool(cut.fringe and cut.fringe.split), cut.parting is not None)
    return np.c_[roots, 0.05 * np.c_[side_of_parting(cut, roots) * parted, fringe, upper]]


def _wisps(cut: Haircut, sitter: Sitter, rng: np.random.Generator) -> Wisps:
    roots = plant(cut, sitter, WISPS, rng)
    if cut.texture.plies:
        roots = _evenly_led(roots, cut.texture.locks)
    places = _sections(cut, roots)
    lock = nearest(places[: cut.texture.locks], places)
    hank = nearest(places[: cut.texture.locks // LOCKS_A_HANK], places[lock])
    wanted = plan(cut, roots, lock, rng)
    hank = np.where((wanted.shoulder[hank] == wanted.shoulder) & ~wanted.fringe, hank, lock)
    wisps = Wisps(grow(cut, wanted, sitter), wanted.length, lock, MM * cut.texture.step)
    wisps = _turned(cut, wanted, _trimmed(cut, wanted, wisps, rng))
    return _off_face(_off_skin(textured(wisps, hank, cut.texture, rng), sitter))


def _evenly_led(roots: Array, locks: int) -> Array:
    """`roots` reordered so that the first lead sections of about one size, as a braider parts them."""
    middles = kmeans2(roots, roots[:locks], minit="matrix")[0]
    leads = np.isin(np.arange(len(roots)), nearest(roots, middles))
    return np.r_[roots[leads], roots[~leads]]


def _off_skin(wisps: Wisps, sitter: Sitter) -> Wisps:
    """Whatever gathering and curling have pushed into the body comes back out."""
    height, outward = sitter.clearance(wisps.paths)
    least = height[:, :1] + 0.0012 * ramp(wisps.along, 0, 0.008)
    return replace(wisps, paths=wisps.paths + outward * (least - height).clip(0)[..., None])


def _off_face(wisps: Wisps) -> Wisps:
    x, y, z = np.moveaxis(wisps.paths, -1, 0)
    over_face = (np.abs(x) < EYES[0]) & (z < EYES[1]) & (z > CHIN) & (y < FACE_DEPTH)
    at_throat = (
        (np.abs(x) < THROAT[0]) & (y < THROAT[1]) & (z < CHIN) & (wisps.along < wisps.lengths[:, None])
    )
    strayed = at_throat.any(axis=1, keepdims=True) & (z < 0)  # These would seem to grow from the chin.
    return replace(wisps, lengths=np.minimum(wisps.lengths, _reach(wisps, over_face | strayed)))


def _trimmed(cut: Haircut, wanted: CutPlan, wisps: Wisps, rng: np.random.Generator) -> Wisps:
    """Wisps end at the hem, the fringe's line or the tie, and no two locks at quite the same place."""
    x, y, z = np.moveaxis(wisps.paths, -1, 0)
    count, lengths = len(x), wisps.lengths
    if cut.hem:
        lengths = np.minimum(lengths, _reach(wisps, z < MM * np.interp(y, (0.02, 0.16), cut.hem)))
    shortfall = 0.7 * rng.random(count)[wisps.lock] ** 1.5 + 0.4 * rng.random(count) ** 2
    lengths = lengths * (1 - cut.ragged * shortfall)
    if cut.fringe:
        middle, temple = cut.fringe.level
        level = MM * (middle + (temple - middle) * (x / 0.06) ** 2) + cut.fringe.slant * x
        level += MM * cut.fringe.ragged * (2 * shortfall[:, None] - 1)
        lengths = np.where(wanted.fringe, _reach(wisps, z < level), lengths)
    if cut.tail:
        at_tie = np.linalg.norm(wisps.paths - MM * np.array(cut.tail.tie), axis=-1) < TIE_RADIUS
        lengths = np.where(wanted.fringe, lengths, _reach(wisps, at_tie))
    return replace(wisps, lengths=lengths)


def _reach(wisps: Wisps, stop: Array) -> Array:
    """The length (W,) of each wisp before the first of its points marked in `stop` (W, K)."""
    return wisps.step * np.where(stop.any(axis=1), stop.argmax(axis=1) - 0.5, stop.shape[1] - 1).clip(0.5)


def _turned(cut: Haircut, wanted: CutPlan, wisps: Wisps) -> Wisps:
    """The ends turn under, or flick out."""
    near_end = ((wisps.along - wisps.lengths[:, None]) / END_LENGTH + 1).clip(0, 1.3) ** 2
    turn = MM * cut.ends * near_end * np.tanh(wisps.paths[..., 0] / 0.05) * ramp(wisps.along, 0, END_LENGTH)
    return replace(wisps, paths=wisps.paths + (turn * ~wanted.fringe[:, None])[..., None] * X)


def _baby_hairs(cut: Haircut, wisps: Wisps, roots: Array, wisp: Array, rng: np.random.Generator) -> Hair:
    """Fine, short hairs along the hairline, which only half obey the comb."""
    edge = np.argsort(inside_hairline(cut, roots) + 0.5 * rng.random(len(roots)))[:BABY_HAIRS]
    paths = wisps.paths[wisp[edge], : int(BABY_LENGTH / wisps.step) + 2]
    along = wisps.along[: paths.shape[1]]
    astray = 0.3 * along[:, None] * unit(wander(BABY_HAIRS, along, 0.03, rng) - (0, 0.5, 0.7))
    paths = paths - paths[:, :1] + roots[edge, None] + 2.2 * astray
    lengths = np.minimum(wisps.lengths[wisp[edge]], BABY_LENGTH) * rng.uniform(0.3, 1, BABY_HAIRS)
    each, thin = np.arange(BABY_HAIRS), np.full(BABY_HAIRS, 0.25)
    fine = Wisps(paths, lengths, each, wisps.step)
    return spin(fine, each, np.zeros((BABY_HAIRS, 3)), thin, cut.texture, rng)
