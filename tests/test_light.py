import cv2
import numpy as np
import pytest

from pipeline.perception.labels import Label


def lab(pixels):
    return np.median(cv2.cvtColor(np.float32(pixels)[None] / 255, cv2.COLOR_RGB2Lab)[0], axis=0)


def recoloured(person, colour):
    photo, top = person.photo.copy(), person.labels == Label.TOP
    shade = photo[top].mean(1, keepdims=True)
    photo[top] = (shade / np.percentile(shade, 90) * colour).clip(0, 255)
    return photo


def worn_colour(room, photo, shirt):
    result = room.dress(photo, [shirt])
    return lab(np.array(result.image)[result.masks[0]])


def test_the_old_clothes_colour_has_no_effect(room, person, garment, pixels):
    shirt = garment("sunset-t-shirt")
    pink, navy = (
        worn_colour(room, recoloured(person("man-slim"), colour), shirt)
        for colour in ((255, 205, 225), (20, 30, 80))
    )
    assert np.abs(pink - navy).max() < 1
    assert np.hypot(*(pink - lab(pixels("sunset-t-shirt")[shirt.mask]))[1:]) < 3


@pytest.mark.parametrize("brightness", [0.5, 0.25])
def test_a_white_shirt_is_as_dim_as_the_person_s_own(room, person, garment, brightness):
    read = person("man-slim")
    photo = (recoloured(read, (240, 240, 240)) * brightness).astype(np.uint8)
    own = lab(photo[read.labels == Label.TOP])
    assert abs(worn_colour(room, photo, garment("sunset-t-shirt"))[0] - own[0]) < 8
