"""Finds the most prominent person in a photo, and labels their pixels."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Array, Labels, Pixels, Size, resize, shrink_to, size_of
from pipeline.core.geometry import Box, distance, polygon
from pipeline.core.masks import grown, islands, touching
from pipeline.errors import InputError
from pipeline.networks.backbone import PATCH
from pipeline.perception.hands import find_hands
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.perceiver import Perceiver
from pipeline.perception.pose import Pose
from pipeline.perception.refine import label_pixels

SEARCH_PATCHES, PARSE_PATCHES = 300, 700
SEARCH_SIDE, POSE_SIDE = 1024, 512
CANVAS_PIXELS = 2_000_000
SMALLEST_PERSON = 110
"""Pixels of height."""
COMPANY = 0.4
"""Others who fill this share of the chosen person's area might have been meant."""
NO_PERSON = (
    "no person was found. Use a photo of one person facing the camera, from the head to the hips or further."
)


@dataclass(frozen=True)
class Figure:
    box: Box
    """The part of the photo that dressing may change."""
    canvas: Pixels
    """That part, made smaller if it is huge. All that is known of a person is in its pixels."""
    labels: Labels
    pose: Pose
    company: bool = False
    """Whether the photo shows someone else who is nearly as large."""


def find_figure(photo: Pixels, perceiver: Perceiver) -> Figure:
    small = shrink_to(photo, SEARCH_SIDE)
    mask, others = _most_prominent(small, perceiver)
    tight = Box.of_mask(mask).scaled(photo.shape[0] / mask.shape[0]).within(size_of(photo))
    width, height = tight.size
    pose = _pose(photo, tight, others, perceiver)
    if max(width, height) < SMALLEST_PERSON:
        raise InputError("the person is too small in the photo. Use a closer or larger one.")
    box = tight.grown(0.13 * height, 0.06 * height).within(size_of(photo))
    scale = min(1.0, np.sqrt(CANVAS_PIXELS / np.prod(box.size)))
    size = (round(box.size[0] * scale), round(box.size[1] * scale))
    canvas = box.cut(photo, size)
    pose = pose.moved(box.to_cut(pose.joints, size))
    labels = label_picture(canvas, perceiver)
    everyone, labels = np.count_nonzero(labels), _without_companions(labels, pose)
    rest = others.sum() / mask.sum() + everyone / max(1, np.count_nonzero(labels)) - 1
    torso = np.array(
        [pose[name] for name in ("left_shoulder", "nose", "right_shoulder", "right_hip", "left_hip")]
    )
    own = touching(grown(labels > 0, 0.008 * max(size)), polygon(torso, size) | _at_joints(pose, size))
    labels = labels * own
    pose = replace(pose, hands=find_hands(canvas, labels, pose, perceiver.hands))
    return Figure(box, canvas, labels, pose, bool(rest > COMPANY))


def label_picture(picture: Pixels, perceiver: Perceiver) -> Array:
    return label_pixels(picture, perceiver.parse(in_patches(picture, PARSE_PATCHES)))


def check_facing(figure: Figure) -> None:
    """MediaPipe sees people in empty clothes and faces on the backs of heads; the labels do not."""
    pose = figure.pose
    torso = distance(pose.between("shoulder"), pose.between("hip"))
    face = Box.of_points(pose["nose"]).grown(0.09 * torso, 0.09 * torso).within(size_of(figure.labels))
    counts = np.bincount(figure.labels[face.slices].ravel(), minlength=len(Label))
    headless = counts[[Label.BACKGROUND, *CLOTHES]].sum() > 0.8 * counts.sum() > 0.02 * torso**2
    if headless or any_of(figure.labels, Label.SKIN, Label.HAIR).sum() < 0.02 * torso**2:
        raise InputError(NO_PERSON)
    turned = pose["right_shoulder"][0] - pose["left_shoulder"][0] > 0.25 * torso
    if turned or counts[Label.HAIR] + counts[Label.HAT] > 0.85 * max(1, counts.sum()):
        raise InputError("the person is seen from behind. Use a photo in which they face the camera.")
    if pose.between("shoulder")[1] + 0.3 * torso > len(figure.labels):
        raise InputError("too little of the body is in the photo. Use one that reaches the waist or further.")


def in_patches(picture: Pixels, count: int) -> Array:
    width, height = size_of(picture)
    columns = int(np.clip(round(np.sqrt(count * width / height)), 6, count // 6))
    return resize(picture, (columns * PATCH, round(count / columns) * PATCH))


def _most_prominent(photo: Pixels, perceiver: Perceiver) -> tuple[Array, Array]:
    """Small masks of the largest person, favouring the middle of the photo, and of everyone else."""
    logits = perceiver.parse(in_patches(photo, SEARCH_PATCHES))
    people = resize(logits[1:].max(0) - logits[0], size_of(shrink_to(photo, 256))) > -0.5
    numbers, areas = islands(grown(people, 1))
    if not people.any():
        raise InputError(NO_PERSON)
    centrality = 1 - np.abs(np.linspace(-0.4, 0.4, people.shape[1]))
    scores = np.bincount(numbers.ravel(), (people * centrality).ravel(), len(areas))
    chosen = numbers == scores.argmax()
    return chosen, np.take(areas > 0.15 * areas[scores.argmax()], numbers) & ~chosen


def _pose(photo: Pixels, tight: Box, others: Array, perceiver: Perceiver) -> Pose:
    """The pose in a square round the person, with other people painted out."""
    side = max(tight.size)
    box = tight.grown((1.15 * side - tight.size[0]) / 2, 0.08 * side).within(size_of(photo))
    picture = shrink_to(photo[box.slices], POSE_SIDE).copy()
    part = box.scaled(others.shape[0] / photo.shape[0]).within(size_of(others))
    if not part.empty:
        picture[part.cut(others.view(np.uint8), size_of(picture)) > 0] = 127
    for margin in (0, len(picture) // 4):
        pose = perceiver.pose(np.pad(picture, [(margin, margin)] * 2 + [(0, 0)], constant_values=127))
        if pose is not None:
            return pose.moved(box.to_picture(pose.joints - margin, size_of(picture)))
    raise InputError(NO_PERSON)


def _without_companions(labels: Labels, pose: Pose) -> Array:
    """Someone who stands arm in arm is in the same patch. What is nearer their head is theirs."""
    neck, hips = pose.between("shoulder"), pose.between("hip")
    torso = distance(neck, hips)
    heads = any_of(labels, Label.HAIR, Label.HAT)[: max(1, round(neck[1] + 0.1 * torso))]
    _, _, stats, centres = cv2.connectedComponentsWithStats(heads.view(np.uint8))
    for (left, _, width, _, area), (x, y) in zip(stats[1:], centres[1:], strict=True):
        face = labels[round(y) : round(y + 0.4 * torso), left : left + width] == Label.SKIN
        if min(area, face.sum()) > 0.025 * torso**2 and abs(x - pose["nose"][0]) > 0.4 * torso:
            rows, columns = np.ogrid[: labels.shape[0], : labels.shape[1]]
            spine = np.interp(rows, (neck[1], max(hips[1], neck[1] + 1)), (neck[0], hips[0]))
            border = spine + np.sign(x - neck[0]) * max(abs(x - neck[0]) / 2, 0.45 * torso)
            labels = labels * ((columns - border) * (x - neck[0]) < 0)
    return labels


def _at_joints(pose: Pose, size: Size) -> Array:
    mask = np.zeros(size[::-1], np.uint8)
    for joint in pose.joints.round().astype(int).tolist():
        cv2.circle(mask, joint, 3, (1,), -1)
    return mask.view(bool)
