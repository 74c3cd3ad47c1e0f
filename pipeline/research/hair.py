"""The hairstyle advisor's figures on the test portraits, and its contact sheet."""

import csv
from collections.abc import Collection, Iterator, Sequence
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
from pipeline.hair.gallery import Gallery, studio
from pipeline.hair.head import COVERED, Head, check_uncovered, find_head
from pipeline.hair.matting import cut_out
from pipeline.hair.portrait import Face, describe_face
from pipeline.hair.search import Wishes, search
from pipeline.hair.shape import find_outline
from pipeline.hair.skin import cheek_colours
from pipeline.hair.style import Hairstyle, read_rgba, seen_matte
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
MATTES, FACES, LONG_HAIRED, CROWD = 12, 30, 12, 40
TILE = (250, 296)
UNSHOWN = "london"
"""These sitters agreed to be measured, not shown."""


def measure(data: Path, advisor: HairAdvisor, out: OutputFolder, seed: int) -> dict[str, float]:
    portraits, random = rows(data, "portraits", "test"), np.random.default_rng(seed)
    faces: dict[PhotoRow, tuple[Face, Head]] = {}
    mirrored: dict[str, Face] = {}
    turned, covered = set(), 0
    for row in portraits:
        photo = row.photo()
        try:
            head = find_head(photo, advisor.finder, advisor.perceiver)
            if abs(head.mesh.turn) > FRONTAL:
                turned.add(row)
            check_uncovered(head)
            faces[row] = _described(head, photo, advisor), head
            photo = np.ascontiguousarray(photo[:, ::-1])
            with skipping_refusals():
                mirrored[row.name] = _described(advisor.head(photo), photo, advisor)
        except InputError as error:
            covered += str(error) == COVERED
    _contact_sheet(_varied(faces, random), advisor, out)
    named = {row.name: face for row, (face, _) in faces.items()}
    return {
        "portraits": len(portraits),
        "frontal": len(portraits) - len(turned),
        "frontal_advised": len(faces.keys() - turned) / max(1, len(portraits) - len(turned)),
        "refused": len(portraits) - len(faces),
        "refused_as_covered": covered,
        **_overlaps({row: face for row, (face, _) in faces.items()}),
        **steadiness(named, mirrored, advisor.gallery),
        **_readings(named),
        **matte_errors(advisor, random),
    }


def _described(head: Head, photo: Array, advisor: HairAdvisor) -> Face:
    return describe_face(head, find_outline(head.mesh, head.labels), size_of(photo), advisor.perceiver)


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
    return blend(photo, dyed(front[..., :3], colour), before), seen_matte(*cut.pictures)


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


def hair_labels() -> dict[str, dict[str, str]]:
    """Each portrait's texture, form and hairline, model-labelled. A blank could not be told."""
    with Path(__file__).with_name("hair_labels.csv").open(newline="", encoding="utf-8") as file:
        return {row.pop("id"): row for row in csv.DictReader(file)}


def smile_pairs(names: Collection[str]) -> list[tuple[str, str]]:
    """The photos of the people who sat both neutral and smiling."""
    pairs = [(name, name.replace("-neutral", "-smiling")) for name in names if name.endswith("-neutral")]
    return [pair for pair in pairs if pair[1] in names]


def steadiness(faces: dict[str, Face], mirrored: dict[str, Face], gallery: Gallery) -> dict[str, float]:
    """How much of the default advice, and of the shape's name, lasts through a mirror and through a smile."""

    def cuts(face: Face) -> set[str]:
        return {match.style.id for match in search(face.vector, gallery, Wishes(), face.own)}

    changes = {
        "mirror": [(faces[name], mirrored[name]) for name in mirrored],
        "smile": [(faces[neutral], faces[smiling]) for neutral, smiling in smile_pairs(faces)],
    }
    figures: dict[str, float] = {}
    for change, pairs in changes.items():
        figures[f"{change}_pairs"] = len(pairs)
        kept = [
            (len(cuts(a) & cuts(b)) / len(cuts(a)), a.shape == b.shape, a.shape_name == b.shape_name)
            for a, b in pairs
        ]
        names = (f"{change}_keeps_{what}" for what in ("cuts", "shape", "shape_name"))
        figures |= dict(zip(names, np.mean(kept, 0).tolist(), strict=True)) if kept else {}
    people = [cuts(face) for name, face in faces.items() if not name.endswith("-smiling")]
    random = np.random.default_rng(0)
    crowds = [random.permutation(len(people))[:CROWD] for _ in range(100)]
    variety = [len(set[str]().union(*(people[index] for index in crowd))) for crowd in crowds]
    return figures | {
        "cuts_for_40_people": float(np.median(variety)),
        "fewest_cuts_for_40_people": min(variety),
    }


def _readings(faces: dict[str, Face]) -> dict[str, float]:
    """How often their own hair is read as it is labelled."""
    labelled = [(faces[name].own, label) for name, label in hair_labels().items() if name in faces]
    right = {
        key: [getattr(own, key) == label[key] for own, label in labelled if label[key]]
        for key in ("texture", "form", "hairline")
    }
    return {"labelled": len(labelled)} | {
        f"{key}_read": float(np.mean(hits)) for key, hits in right.items() if hits
    }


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
