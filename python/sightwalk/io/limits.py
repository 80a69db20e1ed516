"""How large an input may be. Readers check these against the header, before decoding."""

MAX_PIXELS = 250_000_000
MAX_VALUES = 4 * MAX_PIXELS
MAX_POINTS = 250_000


def check_picture(height: int, width: int, channels: int) -> None:
    if min(height, width, channels) < 1:
        raise ValueError(f"the image is empty: {width} x {height} pixels, {channels} channel(s)")
    if height * width > MAX_PIXELS:
        raise ValueError(
            f"{width} x {height} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels; "
            "cut the image into parts"
        )
    if height * width * channels > MAX_VALUES:
        raise ValueError(
            f"{channels} channels of {width} x {height} pixels are over the limit of "
            f"{MAX_VALUES:,} values; cut the image into parts"
        )


def check_points(count: int) -> None:
    if count > MAX_POINTS:
        raise ValueError(f"{count:,} points is over the limit of {MAX_POINTS:,} for one outline")
