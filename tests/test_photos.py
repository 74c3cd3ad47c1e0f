import numpy as np
import pytest
from PIL import Image, ImageCms

from pipeline import InputError
from pipeline.photos import EDITED, read_photo, save_picture


@pytest.fixture
def clean(photos):
    return Image.open(photos["woman-slim"]).resize((192, 256))


def difference(path, clean):
    return np.abs(read_photo(path)[0].astype(int) - np.array(clean.convert("RGB"))).mean()


@pytest.mark.parametrize(
    ("name", "mode", "kind"),
    [
        ("a.heic", "RGB", "HEIF"),
        ("a.avif", "RGB", "AVIF"),
        ("a.webp", "RGB", "WEBP"),
        ("a.jpg", "CMYK", "JPEG"),
        ("a.png", "RGBA", "PNG"),
        ("a.gif", "RGB", "GIF"),
        ("写真 é.jpg", "RGB", "PNG"),
    ],
)
def test_formats_read_alike(tmp_path, clean, name, mode, kind):
    clean.convert(mode).save(tmp_path / name, kind, quality=95)
    assert difference(tmp_path / name, clean) < 3
    assert read_photo(tmp_path / name)[1] is None


def test_sixteen_bit_grey(tmp_path, clean):
    grey = clean.convert("L")
    Image.fromarray(np.array(grey).astype(np.uint16) * 257).save(tmp_path / "a.png")
    assert difference(tmp_path / "a.png", grey) == 0


def test_exif_rotation(tmp_path, clean):
    exif = Image.Exif()
    exif[274] = 6
    clean.rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif, quality=95)
    assert difference(tmp_path / "a.jpg", clean) < 2


def test_multi_frame_phone_jpeg(tmp_path, clean):
    clean.save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[clean.rotate(180)], quality=95)
    assert difference(tmp_path / "a.jpg", clean) < 2


def test_colour_profile_is_applied(tmp_path, clean):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "wide".encode("utf-16-be"))
    Image.fromarray(np.array(clean)[..., ::-1]).save(tmp_path / "a.png", icc_profile=swapped)
    assert difference(tmp_path / "a.png", clean) < 1


@pytest.mark.parametrize("keep", [0, 20, 2000])
def test_empty_and_cut_off_files_are_refused(tmp_path, photos, keep):
    (tmp_path / "a.jpg").write_bytes(photos["woman-slim"].read_bytes()[:keep])
    with pytest.raises(InputError, match="cannot be read"):
        read_photo(tmp_path / "a.jpg")


@pytest.mark.parametrize(
    ("size", "words"),
    [((9000, 9000), "megapixels"), ((20000, 20000), "megapixels"), ((40, 400), "only 40x400")],
)
def test_sizes_past_the_limits_are_refused(tmp_path, size, words):
    Image.new("1", size).save(tmp_path / "a.png")
    with pytest.raises(InputError, match=words):
        read_photo(tmp_path / "a.png")


def test_float_array_is_refused():
    with pytest.raises(InputError, match="uint8"):
        read_photo(np.zeros((200, 200, 3)))


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp"])
def test_results_are_marked_as_edited_and_carry_nothing_else(tmp_path, clean, suffix):
    save_picture(clean, tmp_path / f"a{suffix}")
    assert list(Image.open(tmp_path / f"a{suffix}").getexif().values()) == [EDITED]
