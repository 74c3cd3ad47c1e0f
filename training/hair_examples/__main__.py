"""Write `probes.safetensors` and `gallery.json` from the training portraits.

python -m training.hair_examples --data DATA
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.tensors import choose_device
from pipeline.hair.choices import COLOURS
from pipeline.hair.gallery import INDEX, built_in_folder, studio
from pipeline.hair.head import Head, check_uncovered, find_head
from pipeline.hair.mesh import FaceFinder
from pipeline.hair.probes import PROBES, probe
from pipeline.perception.perceiver import Perceiver
from pipeline.research.data import rows, skipping_refusals
from pipeline.research.hair import hair_labels, studio_photo
from training.hair_examples.fitting import write_probes
from training.hair_examples.pairing import sitters_of, write_examples

NATURAL = ("black", "dark brown", "brown", "auburn", "blonde")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=built_in_folder() / INDEX)
    args = parser.parse_args()
    perceiver, finder = Perceiver(choose_device()), FaceFinder()
    photos = ((row.name, row.photo()) for row in rows(args.data, "portraits", "train"))
    heads = dict(_heads(photos, finder, perceiver))
    rendered = dict(_heads(_rendered(), finder, perceiver))
    write_probes(heads, rendered, hair_labels(), perceiver, args.output.with_name(PROBES))
    probe.cache_clear()
    unsmiling = (head for name, head in heads.items() if not name.endswith("-smiling"))
    write_examples(sitters_of(unsmiling, perceiver), args.output)


def _rendered() -> Iterator[tuple[str, Array]]:
    random = np.random.default_rng(0)
    for cut in studio().cuts.values():
        yield cut.id, studio_photo(cut, COLOURS[random.choice(NATURAL)], random)[0]


def _heads(
    photos: Iterator[tuple[str, Array]], finder: FaceFinder, perceiver: Perceiver
) -> Iterator[tuple[str, Head]]:
    for name, photo in photos:
        with skipping_refusals():
            head = find_head(photo, finder, perceiver)
            check_uncovered(head)
            yield name, head


if __name__ == "__main__":
    main()
