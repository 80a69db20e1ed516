import io
import struct
import zlib

import imagecodecs
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps

import sightwalk as sw


def noise(shape, dtype=np.uint8, top=256):
    return np.random.default_rng(0).integers(0, top, shape).astype(dtype)


def assert_reads(path, expected, **options):
    image = sw.read_image(path, **options)
    assert (type(image), image.dtype, image.shape) == (
        type(expected),
        expected.dtype,
        expected.shape,
    )
    assert_array_equal(np.ma.getmaskarray(image), np.ma.getmaskarray(expected))
    assert_array_equal(np.ma.filled(image, 0), np.ma.filled(expected, 0))


GREY, RGB = noise((20, 30)), noise((20, 30, 3))
GREY16, RGB16 = noise((20, 30), np.uint16, 65536), noise((20, 30, 3), np.uint16, 65536)
STACK = noise((3, 20, 30), np.uint16, 4096)
ALPHA = np.where(GREY < 80, 0, 200).astype(np.uint8)


@pytest.mark.parametrize("suffix", ["png", "tif", "bmp", "pnm"])
@pytest.mark.parametrize("image", [GREY > 99, GREY, RGB], ids=["1-bit", "grey", "colour"])
def test_plain_pictures(tmp_path, suffix, image):
    Image.fromarray(image).save(path := tmp_path / f"a.{suffix}")
    assert_reads(path, image)


def test_gif_webp_and_jpeg(tmp_path):
    Image.fromarray(GREY).save(tmp_path / "a.gif")
    assert_reads(tmp_path / "a.gif", GREY)
    Image.fromarray(RGB).save(tmp_path / "a.webp", lossless=True)
    assert_reads(tmp_path / "a.webp", RGB)
    Image.fromarray(RGB).save(tmp_path / "a.jpg")
    with Image.open(tmp_path / "a.jpg") as saved:
        assert_reads(tmp_path / "a.jpg", np.array(saved))


def test_format_comes_from_the_content(tmp_path):
    Image.fromarray(GREY).save(tmp_path / "a.jpg", "PNG")
    assert_reads(tmp_path / "a.jpg", GREY)


@pytest.mark.parametrize("image", [GREY16, RGB16, GREY.astype(np.uint16), RGB.astype(np.uint16)])
def test_16_bit_png_keeps_depth_even_when_dim(tmp_path, image):
    (path := tmp_path / "a.png").write_bytes(imagecodecs.png_encode(image))
    assert_reads(path, image)


@pytest.mark.parametrize(("magic", "top"), [(5, 100), (5, 4095), (5, 65535), (6, 65535), (2, 1023)])
def test_netpbm_values_are_not_stretched(tmp_path, magic, top):
    image = noise(
        (20, 30, 3) if magic == 6 else (20, 30), np.uint16 if top > 255 else np.uint8, top
    )
    raw = image.astype(image.dtype.newbyteorder(">")).tobytes()
    body = " ".join(map(str, image.ravel())).encode() if magic == 2 else raw
    (path := tmp_path / "a.pgm").write_bytes(b"P%d\n# note\n30 20\n%d\n" % (magic, top) + body)
    assert_reads(path, image)


@pytest.mark.parametrize("dtype", ["i1", "u2", "i2", "u4", "i4", "f2", "f4", "f8"])
@pytest.mark.parametrize(
    "options", [{"compression": "lzw"}, {"byteorder": ">"}, {"tile": (16, 16)}]
)
def test_tiff_types_and_encodings(tmp_path, dtype, options):
    image = (GREY16 / 7 - 900).astype(dtype) if dtype[0] == "f" else noise((20, 30), dtype, 2**32)
    tifffile.imwrite(path := tmp_path / "a.tif", image, **options)
    assert_reads(path, image)


@pytest.mark.parametrize("bands", [2, 3, 4, 5])
def test_tiff_bands_however_laid_out(tmp_path, bands):
    image, path = noise((20, 30, bands), np.uint16, 4096), tmp_path / "a.tif"
    tifffile.imwrite(path, image, photometric="minisblack", planarconfig="contig")
    assert_reads(path, image)
    planes = np.moveaxis(image, 2, 0)
    tifffile.imwrite(path, planes, photometric="minisblack", planarconfig="separate")
    assert_reads(path, image)
    for metadata in ({}, {"axes": "YXC"}):
        tifffile.imwrite(path, image, photometric="minisblack", metadata=metadata)
        assert_reads(path, image)


@pytest.mark.parametrize("image", [GREY > 99, GREY, GREY16])
def test_min_is_white_is_read_as_it_is_shown(tmp_path, image):
    tifffile.imwrite(path := tmp_path / "a.tif", ~image, photometric="miniswhite")
    assert_reads(path, image)


@pytest.mark.parametrize("meaning", [0, 1, 2, 999])
def test_grey_with_an_opaque_extra_sample(tmp_path, meaning):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, np.dstack([GREY, np.full_like(GREY, 255)]), extrasamples=[2])
    with tifffile.TiffFile(path, mode="r+") as tiff:
        tiff.pages[0].tags["ExtraSamples"].overwrite(meaning)
    assert_reads(path, GREY)


@pytest.mark.parametrize("suffix", ["png", "gif", "bmp", "tif"])
def test_palette_gives_colours_for_a_picture_and_indices_for_labels(tmp_path, suffix):
    indices, palette = noise((20, 30), top=6), noise((6, 3))
    picture = Image.fromarray(indices)
    picture.putpalette(palette.tobytes())
    picture.save(path := tmp_path / f"a.{suffix}", optimize=False)
    assert_reads(path, palette[indices])
    assert_array_equal(next(sw.io.read_masks(path)), indices)


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "tif"])
@pytest.mark.parametrize("orientation", [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 300])
def test_exif_orientation(tmp_path, suffix, orientation):
    picture, path = Image.fromarray(RGB), tmp_path / f"a.{suffix}"
    picture.save(path)
    stored = Image.fromarray(sw.read_image(path))
    exif = stored.getexif()
    exif[274] = orientation
    picture.save(path, exif=exif)
    assert_reads(path, np.array(ImageOps.exif_transpose(stored)))


def test_ycbcr_becomes_rgb(tmp_path):
    picture = Image.fromarray(RGB).convert("YCbCr")
    picture.save(tmp_path / "a.tif")
    assert_reads(tmp_path / "a.tif", np.array(picture.convert("RGB")))


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_cmyk_becomes_rgb(tmp_path, suffix):
    Image.frombytes("CMYK", (30, 20), noise((20, 30, 4))).save(path := tmp_path / f"a.{suffix}")
    with Image.open(path) as saved:
        assert_reads(path, np.array(saved.convert("RGB")))


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize("image", [GREY, RGB])
def test_transparent_pixels_are_masked(tmp_path, suffix, image):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(np.dstack([image, ALPHA])).save(path)
    outside = np.broadcast_to((ALPHA == 0).T, image.T.shape).T
    assert_reads(path, np.ma.array(image, mask=outside))
    Image.fromarray(np.dstack([image, ALPHA | 1])).save(path)
    assert_reads(path, image)


def test_16_bit_grey_with_alpha(tmp_path):
    (path := tmp_path / "a.png").write_bytes(imagecodecs.png_encode(np.dstack([GREY16, ALPHA])))
    assert_reads(path, np.ma.array(GREY16, mask=ALPHA == 0))


@pytest.mark.parametrize("suffix", ["png", "gif"])
def test_a_transparent_colour_is_masked(tmp_path, suffix):
    Image.fromarray(GREY // 64).save(path := tmp_path / f"a.{suffix}", transparency=2)
    assert_reads(path, np.ma.masked_equal(GREY // 64, 2))


def test_a_transparent_rgb_colour_is_masked(tmp_path):
    Image.fromarray(RGB).save(path := tmp_path / "a.png", transparency=tuple(RGB[4, 5].tolist()))
    assert np.argwhere(sw.read_image(path).mask.all(axis=2)).tolist() == [[4, 5]]


@pytest.mark.parametrize(
    ("dtype", "text"),
    [("i2", "-9999"), ("u1", "0"), ("f4", "-3.4028234663852886e+38"), ("f4", "-3.40282e+38")],
)
def test_geotiff_no_data_is_masked(tmp_path, dtype, text):
    image = np.where(ALPHA == 0, float(text), GREY // 2 + 1).astype(dtype)
    tifffile.imwrite(path := tmp_path / "a.tif", image, extratags=[(42113, "s", 0, text, True)])
    assert_reads(path, np.ma.array(image, mask=ALPHA == 0))


def test_no_data_below_the_range_of_the_type_is_its_lowest_value(tmp_path):
    image = np.where(ALPHA == 0, np.finfo("f4").min, GREY).astype("f4")
    tags = [(42113, "s", 0, "-1.7976931348623157e+308", True)]
    tifffile.imwrite(path := tmp_path / "a.tif", image, extratags=tags)
    assert_reads(path, np.ma.array(image, mask=ALPHA == 0))


def test_pure_red_is_data_where_no_data_is_zero(tmp_path):
    image = RGB | 1
    image[0, :2] = [[0, 0, 0], [255, 0, 0]]
    tifffile.imwrite(path := tmp_path / "a.tif", image, extratags=[(42113, "s", 0, "0", True)])
    assert np.argwhere(sw.read_image(path).mask.any(axis=2)).tolist() == [[0, 0]]


def write_stack(path, writer):
    if writer == "tifffile":
        tifffile.imwrite(path, STACK, photometric="minisblack")
    elif writer == "appended":
        for page in STACK:
            tifffile.imwrite(path, page, append=True)
    elif writer == "numpy":
        with path.open("wb") as file:
            np.save(file, STACK)
    else:
        first, *rest = map(Image.fromarray, STACK)
        first.save(path, writer, save_all=True, append_images=rest)


@pytest.mark.parametrize("writer", ["tifffile", "appended", "TIFF", "numpy"])
def test_three_pages_are_not_taken_for_rgb(tmp_path, writer):
    write_stack(path := tmp_path / "a.tif", writer)
    with pytest.raises(ValueError, match=r"3 pages.*--pages channels or --pages samples"):
        sw.read_image(path)
    assert_reads(path, np.moveaxis(STACK, 0, 2), pages="channels")
    assert_reads(path, STACK, pages="samples")


@pytest.mark.parametrize("name", ["a.gif", "a.png"])
def test_frames_of_an_animation_are_pages(tmp_path, name):
    frames = noise((2, 20, 30))
    first, second = map(Image.fromarray, frames)
    first.save(path := tmp_path / name, save_all=True, append_images=[second])
    with pytest.raises(ValueError, match="2 pages"):
        sw.read_image(path)
    assert_reads(path, frames, pages="samples")


@pytest.mark.parametrize(
    "flavour", [{"imagej": True}, {"imagej": True, "truncate": True}, {"ome": True}]
)
def test_metadata_says_what_pages_are(tmp_path, flavour):
    path, options = tmp_path / "a.tif", {"photometric": "minisblack", **flavour}
    tifffile.imwrite(path, STACK, metadata={"axes": "CYX"}, **options)
    assert_reads(path, np.moveaxis(STACK, 0, 2))

    series = np.stack([STACK, STACK + 1])
    tifffile.imwrite(path, series, metadata={"axes": "ZCYX"}, **options)
    numbers, pictures = zip(*sw.io.read_pictures(path), strict=True)
    assert numbers == (1, 2)
    assert_array_equal(pictures, np.moveaxis(series, 1, 3))
    with pytest.raises(ValueError, match="several pictures"):
        sw.read_image(path)


def test_a_thumbnail_is_not_a_page(tmp_path):
    with tifffile.TiffWriter(path := tmp_path / "a.tif") as tiff:
        tiff.write(GREY, metadata=None)
        tiff.write(GREY[:7, :7], subfiletype=1, metadata=None)
    assert_reads(path, GREY)


@pytest.mark.parametrize("image", [GREY > 9, RGB16, GREY / 3, noise((20, 30, 5))])
def test_npy(tmp_path, image):
    np.save(path := tmp_path / "a.npy", image)
    assert_reads(path, image)


def test_npy_never_unpickles(tmp_path):
    np.save(path := tmp_path / "a.npy", np.array([[{}, {}]]))
    with pytest.raises(ValueError, match=r"a\.npy"):
        sw.read_image(path)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP", "GIF", "WEBP", "PPM", "TIFF"])
@pytest.mark.parametrize("image", [GREY, RGB], ids=["grey", "colour"])
@pytest.mark.parametrize("kept", [0.02, 0.5, 0.9])
def test_a_truncated_file_is_named(tmp_path, kind, image, kept):
    Image.fromarray(image).save(whole := io.BytesIO(), kind)
    (path := tmp_path / "cut.img").write_bytes(whole.getvalue()[: int(whole.tell() * kept)])
    with pytest.raises(ValueError, match=r"cut\.img: .*truncated"):
        sw.read_image(path)


@pytest.mark.parametrize("writer", ["tifffile", "appended", "TIFF", "numpy"])
@pytest.mark.parametrize("kept", [0.4, 0.7, 0.9])
def test_a_truncated_stack_does_not_just_lose_pages(tmp_path, writer, kept):
    write_stack(path := tmp_path / "a.tif", writer)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(ValueError, match=r"a\.tif: .*truncated"):
        sw.read_image(path, "samples")


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


def test_the_limit_is_checked_from_the_header(tmp_path):
    (tmp_path / "a.png").write_bytes(png_header(20_000, 20_000))
    (tmp_path / "a.pgm").write_bytes(b"P5 20000 20000 255 ")
    tifffile.imwrite(tmp_path / "a.tif", GREY, metadata=None)
    with tifffile.TiffFile(tmp_path / "a.tif", mode="r+") as tiff:
        for tag in ("ImageWidth", "ImageLength", "RowsPerStrip"):
            tiff.pages[0].tags[tag].overwrite(20_000)
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match="20000 x 20000 pixels is over the limit of 250 mega"):
            sw.read_image(path)


def test_pillows_lower_limit_does_not_apply(tmp_path, monkeypatch):
    Image.fromarray(GREY).save(tmp_path / "a.png")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    assert_reads(tmp_path / "a.png", GREY)


def test_other_files(tmp_path):
    with pytest.raises(FileNotFoundError):
        sw.read_image(tmp_path / "a.png")
    for content, cause in [(b"", "empty"), (b"<html>", "not a PNG")]:
        (tmp_path / "a.png").write_bytes(content)
        with pytest.raises(ValueError, match=cause):
            sw.read_image(tmp_path / "a.png")
