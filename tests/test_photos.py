import io
import os
import resource
import struct
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageFile, ImageOps

from pipeline import InputError
from pipeline.core.writing import write_whole
from pipeline.photos import EDITED, MOST_BYTES, PhotoFile, encode_picture, read_photo, save_picture

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
KINDS = ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF"]
ORIENTATION, GPS = 274, 34853


@pytest.fixture(scope="module")
def clean(photos):
    return Image.open(photos["woman-slim"]).resize((192, 256))


def saved(image, kind, **options):
    data = io.BytesIO()
    image.save(data, kind, **options if kind == "TIFF" else {"quality": 95, **options})
    return PhotoFile("photo", data.getvalue())


def difference(photo, clean):
    return np.abs(read_photo(photo)[0].astype(int) - np.array(clean.convert("RGB"))).mean()


def exif_of(orientation):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    return exif.tobytes()


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        *(("RGB", kind) for kind in KINDS),
        ("CMYK", "JPEG"),
        ("CMYK", "TIFF"),
        ("RGBA", "PNG"),
        ("LAB", "TIFF"),
    ],
)
def test_formats_read_alike_whatever_their_name(tmp_path, clean, mode, kind):
    path = tmp_path / "写真 é صورة.jpg"
    path.write_bytes(saved(clean.convert(mode), kind).data)
    assert difference(path, clean) < 3
    assert read_photo(path)[1] is None


@pytest.mark.parametrize(
    ("kind", "dtype", "white"),
    [
        ("PNG", "u1", 255),
        ("PNG", "u2", 65535),
        ("TIFF", ">u2", 65535),
        ("TIFF", "i4", 255),
        ("TIFF", "f4", 1),
    ],
)
def test_grey_of_any_depth(clean, kind, dtype, white):
    grey = clean.convert("L")
    deep = Image.fromarray((np.array(grey, float) * white / 255).astype(dtype))
    assert difference(saved(deep, kind), grey) == 0


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
def test_sixteen_bit_colour(clean, suffix):
    data = cv2.imencode(suffix, np.array(clean, np.uint16)[..., ::-1] * 257)[1].tobytes()
    assert difference(PhotoFile("photo", data), clean) == 0


@pytest.mark.parametrize(("mode", "kind"), [("RGBA", "PNG"), ("LA", "PNG"), ("P", "PNG"), ("RGBA", "WEBP")])
def test_a_cut_out_is_laid_on_white_and_keeps_its_alpha(clean, mode, kind):
    cut = Image.new("RGBA", clean.size)
    cut.paste(clean.crop((0, 0, 192, 100)))
    picture, alpha = read_photo(saved(cut.convert(mode), kind))
    assert (picture[100:] == 255).all() and (alpha[100:] == 0).all() and (alpha[:100] == 255).all()
    assert np.abs(picture[:100].mean(2) - np.array(clean)[:100].mean(2)).mean() < 5


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_across_bands(orientation):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (610, 470, 4), np.uint8))
    file = saved(noise, "PNG", exif=exif_of(orientation), compress_level=0)
    expected = read_photo(np.array(ImageOps.exif_transpose(Image.open(io.BytesIO(file.data)))))
    assert all(map(np.array_equal, read_photo(file), expected))


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "HEIF", "AVIF", "TIFF"])
def test_rotation_is_applied_once_in_every_format(clean, kind):
    file = saved(clean.rotate(90, expand=True), kind, exif=exif_of(6))
    assert difference(file, clean) < 3
    assert difference(Image.open(io.BytesIO(file.data)), clean) < 3


def test_phone_jpegs_with_more_frames_or_a_film(clean):
    assert difference(saved(clean, "MPO", save_all=True, append_images=[clean.rotate(180)]), clean) < 2
    assert difference(PhotoFile("motion", saved(clean, "JPEG").data + b"ftypmp42\xff\xda" * 500), clean) < 2


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
def test_a_colour_profile_is_applied_whatever_it_is_called(clean, kind):
    swapped = SRGB.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    assert (
        difference(saved(Image.fromarray(np.array(clean)[..., ::-1]), kind, icc_profile=swapped), clean) < 3
    )


def test_a_heic_that_names_display_p3_by_number():
    red_in_p3, data = Image.new("RGB", (128, 128), (184, 64, 55)), io.BytesIO()
    pillow_heif.from_pillow(red_in_p3).save(data, quality=95, color_primaries=12, transfer_characteristics=13)
    assert difference(PhotoFile("photo", data.getvalue()), Image.new("RGB", (128, 128), (200, 50, 47))) < 2


@pytest.mark.parametrize(
    "metadata",
    [{"icc_profile": SRGB}, {"icc_profile": SRGB[:200]}, {"exif": exif_of(6)[:12]}, {"exif": b"Exif\0\0?"}],
)
def test_idle_or_damaged_metadata_changes_nothing(clean, metadata):
    assert difference(saved(clean, "PNG", **metadata), clean) == 0


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [0, 0.002, 0.7])
def test_empty_and_cut_off_files_are_refused(clean, kind, share):
    data = saved(clean, kind).data
    with pytest.raises(InputError, match="cannot be read"):
        read_photo(PhotoFile("photo", data[: int(share * len(data))]))


def test_refusals_come_before_decoding(clean, monkeypatch):
    jpeg, png = saved(clean, "JPEG", progressive=True).data, saved(clean, "PNG").data
    size = jpeg.index(b"\xff\xc2") + 5
    scan = jpeg[jpeg.rindex(b"\xff\xda") : -2]
    files = [
        ("cut off", jpeg[:-50]),
        ("cut off", png[:-50]),
        ("cannot be read", b"<svg/>"),
        ("scans", jpeg[:-2] + scan * 100 + jpeg[-2:]),
        ("RAW", saved(clean, "TIFF", tiffinfo={254: 1}).data),
        *(
            (words, jpeg[:size] + struct.pack(">HH", *shape) + jpeg[size + 4 :])
            for words, shape in [
                ("megapixels", (8001, 8000)),
                ("megapixels", (60000, 60000)),
                ("only 40x400", (400, 40)),
                ("pixels long", (100, 30001)),
            ]
        ),
    ]
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: pytest.fail("It was decoded."))
    for words, data in files:
        with pytest.raises(InputError, match=words):
            read_photo(PhotoFile("photo", data))


def test_paths_that_are_no_photo_name_the_cause(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    for name, words in [("huge.jpg", "over 50 MB"), ("absent.jpg", "no such file"), (".", "directory")]:
        with pytest.raises(InputError, match=words):
            read_photo(tmp_path / name)


def test_float_array_is_refused():
    with pytest.raises(InputError, match="uint8"):
        read_photo(np.zeros((200, 200, 3)))


@pytest.fixture(scope="module")
def samples(clean):
    return [saved(clean.resize((96, 96)), kind, exif=exif_of(6), icc_profile=SRGB).data for kind in KINDS]


@given(st.lists(st.tuples(st.integers(0, 900), st.integers(0, 255)), max_size=4))
def test_damaged_files_are_read_or_refused(samples, damage):
    for sample in samples:
        data = bytearray(sample)
        for place, value in damage:
            data[place % len(data)] = value
        try:
            assert read_photo(PhotoFile("photo", bytes(data)))[0].shape[2] == 3
        except InputError as error:
            assert "\n" not in str(error)


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the size of the process from /proc.")
def test_48_megapixels_are_read_under_a_cap_on_memory(tmp_path):
    Image.new("RGB", (8000, 6000), "teal").save(tmp_path / "a.jpg", exif=exif_of(6))
    script = f"""
import resource, sys
from pipeline.photos import InputError, read_photo
for room in (100e6, 400e6):
    used = int(open("/proc/self/statm").read().split()[0]) * {resource.getpagesize()}
    resource.setrlimit(resource.RLIMIT_AS, (used + int(room), resource.getrlimit(resource.RLIMIT_AS)[1]))
    try:
        print(read_photo(sys.argv[1])[0].shape)
    except InputError as error:
        print(error)
"""
    command = [sys.executable, "-c", script, tmp_path / "a.jpg"]
    lines = subprocess.check_output(command, text=True, cwd=Path(__file__).parents[1]).splitlines()
    assert "not enough memory" in lines[0] and lines[1] == "(8000, 6000, 3)"


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".JPEG", ".webp"])
def test_results_are_marked_as_edited_and_carry_nothing_else(tmp_path, clean, suffix):
    exif = Image.Exif()
    exif[GPS] = {1: "N", 27: "secret"}
    private = {"exif": exif, "xmp": b"secret", "comment": "secret", "icc_profile": SRGB}
    save_picture(Image.open(io.BytesIO(saved(clean, "JPEG", **private).data)), tmp_path / f"a{suffix}")
    result = Image.open(tmp_path / f"a{suffix}")
    assert EDITED.encode() in result.info["xmp"]
    assert not result.getexif() and not result.info.get("icc_profile")
    assert b"secret" not in (tmp_path / f"a{suffix}").read_bytes()


def test_an_animation_is_marked_too(clean):
    film = Image.open(
        io.BytesIO(encode_picture(clean, ".webp", save_all=True, append_images=[clean.rotate(9)]))
    )
    assert film.n_frames == 2 and EDITED.encode() in film.info["xmp"] and not film.getexif()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    write_whole(tmp_path / "a.png", b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"a\.png"):
            write_whole(tmp_path / "a.png", bytes(2000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_links_pipes_and_permissions_survive_a_write(tmp_path):
    (tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to("private")
    write_whole(tmp_path / "link", b"new")
    assert (tmp_path / "private").read_bytes() == b"new"
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(tmp_path / "pipe", b"new")
        assert reader.read() == b"new"
