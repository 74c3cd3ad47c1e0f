import os
from functools import cache

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image

from pipeline import FittingRoom
from pipeline.examples import find_examples

pytest_plugins = ["serving"]
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

EXAMPLES = find_examples()
PHOTOS = {example.path.stem: example.path for example in [*EXAMPLES.people, *EXAMPLES.garments]}


def pytest_configure():
    """The two processes that run the tests, and their servers, get a core each."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def room():
    return FittingRoom("cpu")


@pytest.fixture(scope="session")
def photos():
    return PHOTOS


@pytest.fixture(scope="session")
def pixels():
    return lambda name: np.array(Image.open(PHOTOS[name]))


@pytest.fixture(scope="session")
def person(room):
    return cache(lambda name: room.person(PHOTOS[name]))


@pytest.fixture(scope="session")
def garment(room):
    return cache(lambda name: room.garment(PHOTOS[name]))


@pytest.fixture(scope="session")
def dress(room, person, garment):
    """Dress an example person in example garments, all by name."""
    return lambda who, names, *args, **kwargs: room.dress(
        person(who), [garment(name) for name in names.split()], *args, **kwargs
    )
