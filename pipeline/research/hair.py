"""The hairstyle advisor's figures on the test portraits, and its contact sheet."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from pipeline.core.arrays import Array, resize, size_of
from pipeline.core.masks import blurred, grown
from pipeline.errors import InputError
from pipeline.hair.advisor import HairAdvisor
from pipeline.hair.bare import own_hair
from pipeline.hair.choices import COLOURS, LENGTHS, Colour
from pipeline.hair.dye import dyed
from pipeline.hair.gallery import studio
from pipeline.hair.head import COVERED, Head, check_uncovered, find_head
from pipeline.hair.matting import cut_out
from pipeline.hair.portrait import Face, describe_face
from pipeline.hair.search import face_distance
from pipeline.hair.shape import find_outline
from pipeline.hair.skin import cheek_colours
from pipeline.hair.style import Hairstyle, read_rgba
from pipeline.output_folder import OutputFolder
from pipeline.paint.sprites import blend
from pipeline.perception.labels import Label
from pipeline.perception.light import LUMA
from pipeline.research.data import PhotoRow, rows, skipping_refusals
from pipeline.research.sheets import save_pages

FRONTAL = 15
"""Degrees of turn, by the face mesh."""
AGREED = 0.7
"""A portrait's labels are trusted if the two models that made them agree on its hair this well."""
MATTES, FACES, LONG_HAIRED = 12, 30, 12
TILE = (250, 296)
UNSHOWN = "london"
"""These sitters agreed to be measured, not shown."""


def measure(data: Path, advisor: HairAdvisor, out: OutputFolder, seed: int) -> dict[str, float]:
    portraits, random = rows(data, "portraits", "test"), np.random.default_rng(seed)
    faces: dict[PhotoRow, tuple[Face, Head]] = {}
    turned, covered = set(), 0
    for row in portraits:
        photo = row.photo()
        try:
            head = find_head(photo, advisor.finder, advisor.perceiver)
            if abs(head.mesh.turn) > FRONTAL:
                turned.add(row)
            check_uncovered(head)
            faces[row] = describe_face(head, find_outline(head.mesh, head.labels), size_of(photo)), head
        except InputError as error:
            covered += str(error) == COVERED
    _contact_sheet(_varied(faces, random), advisor, out)
    return {
        "portraits": len(portraits),
        "frontal": len(portraits) - len(turned),
        "frontal_advised": len(faces.keys() - turned) / max(1, len(portraits) - len(turned)),
        "refused": len(portraits) - len(faces),
        "refused_as_covered": covered,
        **_overlaps({row: face for row, (face, _) in faces.items()}),
        **_smiles({row.name: face.vector for row, (face, _) in faces.items()}),
        **matte_errors(advisor, random),
    }


def matte_errors(advisor: HairAdvisor, random: np.random.Generator, count: int = MATTES) -> dict[str, float]:
    """The paper's figure 5: the mean absolute error within a centimetre of the hair's true edge."""
    cuts, errors = list(studio().cuts.values()), []
    colours = list(COLOURS.values())
    for index in random.permutation(len(cuts))[:count]:
        photo, exact = studio_photo(cuts[index], colours[random.integers(len(colours))], random)
        with skipping_refusals():
            head = advisor.head(photo)
            cutout, box, _ = cut_out(photo, head, find_outline(head.mesh, head.labels))
            matte, mask = np.zeros_like(exact), np.zeros_like(exact)
            matte[box.slices] = resize(cutout[..., 3], box.size) / 255
            mask[head.box.slices] = resize(own_hair(head).astype(np.float32), head.box.size) > 0.5
            cm = cuts[index].wearer.mesh.cm
            band = grown(exact > 0.5, cm) & ~grown(exact > 0.5, -cm)
            errors.append([np.abs(guess - exact)[band].mean() for guess in (matte, mask, matte.round())])
    names = ("matte_error", "binary_mask_error", "rounded_matte_error")
    return {"mattes": len(errors), **dict(zip(names, np.mean(errors, 0).tolist(), strict=True))}


def studio_photo(cut: Hairstyle, colour: Colour, random: np.random.Generator) -> tuple[Array, Array]:
    """The studio's head in a cut against a mottled wall, and the exact matte of the hair that is seen."""
    assert isinstance(cut.pictures, tuple)
    front, back, body = map(read_rgba, (*cut.pictures, cut.pictures[0].with_name("head.png")))
    wall = resize(random.uniform(110, 230, 3) + random.normal(0, 12, (9, 6, 1)), size_of(body))
    photo = blurred(wall, 30).clip(0, 255).astype(np.uint8)
    before, behind, solid = (layer[..., 3] / np.float32(255) for layer in (front, back, body))
    photo = blend(photo, dyed(back[..., :3], colour), behind)
    photo = blend(photo, np.ascontiguousarray(body[..., :3]), solid)
    return blend(photo, dyed(front[..., :3], colour), before), before + (1 - before) * (1 - solid) * behind


def _overlaps(faces: dict[PhotoRow, Face]) -> dict[str, float]:
    counts, trusted = [], []
    for row, face in faces.items():
        truth = row.labels() == Label.HAIR
        counts.append(((truth & face.hair).sum(), (truth | face.hair).sum()))
        if truth.any() and float(row.fields.get("hair_agreement") or 1) >= AGREED:
            trusted.append(counts[-1][0] / counts[-1][1])
    shared, either = np.reshape(counts, (-1, 2)).sum(0)
    return {
        "hair_iou": float(shared / max(1, either)),
        "hair_iou_mean_of_photos": float(np.mean(trusted)) if trusted else np.nan,
    }


def _smiles(vectors: dict[str, Array]) -> dict[str, float]:
    """How often a neutral photo is nearer to its own smiling one than to another person's."""
    people = [name.removesuffix("-neutral") for name in vectors if name.endswith("-neutral")]
    people = [person for person in people if f"{person}-smiling" in vectors]
    if len(people) < 2:
        return {"smile_pairs": len(people)}
    neutral, smiling = (
        np.array([vectors[f"{one}-{face}"] for one in people]) for face in ("neutral", "smiling")
    )
    distances = face_distance(neutral[:, None], smiling[None])
    nearer = (distances.diagonal()[:, None] < distances).sum() / (len(people) * (len(people) - 1))
    return {"smile_pairs": len(people), "own_smile_nearer": float(nearer)}


def _varied(faces: dict[PhotoRow, tuple[Face, Head]], random: np.random.Generator) -> list[PhotoRow]:
    """Those with the most hair below the ears, and others spread evenly over skin tones; darkest first."""
    heads = {row: head for row, (_, head) in faces.items() if not row.name.startswith(UNSHOWN)}
    tone = {row: float(cheek_colours(head).mean(0) @ LUMA) for row, head in heads.items()}
    hanging = {
        row: own_hair(head)[int(head.mesh.centre[1]) :].sum() / head.cm**2 for row, head in heads.items()
    }
    by_hair = sorted(heads, key=lambda row: -hanging[row])
    others = sorted(by_hair[LONG_HAIRED:], key=tone.__getitem__)
    groups = np.array_split(np.arange(len(others)), FACES - LONG_HAIRED)
    chosen = by_hair[:LONG_HAIRED] + [others[random.choice(group)] for group in groups if len(group)]
    return sorted(chosen, key=tone.__getitem__)


def _contact_sheet(chosen: Sequence[PhotoRow], advisor: HairAdvisor, out: OutputFolder) -> None:
    save_pages([tile for row in chosen for tile in _tiles(row, advisor)], out, "hair", columns=8, rows=3)


def _tiles(row: PhotoRow, advisor: HairAdvisor) -> Iterator[tuple[str, Image.Image]]:
    """The photo, and the best style of each length."""
    advice = advisor.advise(row.path)
    box = advice.face.box
    ordered = sorted(advice.suggestions, key=lambda found: LENGTHS.index(found.style.length))
    for name, picture in [
        (row.name, Image.fromarray(row.photo())),
        *((one.name, one.image) for one in ordered),
    ]:
        yield name, ImageOps.fit(picture.crop((box.left, box.top, box.right, box.bottom)), TILE)
