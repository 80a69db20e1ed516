"""NumPy's .npy files, which do not say what their axes are."""

from typing import BinaryIO

import numpy as np

from sightwalk.io.pages import PageRole, Pages
from sightwalk.io.pixels import without_lone_channel

# An array's last axis is taken for channels, unasked, up to this length.
MOST_PLAIN_CHANNELS = 16


def npy_pages(file: BinaryIO, role: PageRole | None) -> Pages:
    try:
        array = np.load(file.name, mmap_mode="r", allow_pickle=False)
    except ValueError as error:
        raise ValueError(
            f"the file is truncated, or is not an array of numbers ({error})"
        ) from error
    if array.dtype.kind not in "biuf" or array.ndim not in (2, 3, 4) or array.size == 0:
        raise ValueError(f"an array of {array.dtype} with shape {array.shape} is not an image")
    if array.ndim == 2:
        array = array[None, ..., None]
    elif array.ndim == 3:
        channels_last = {
            None: array.shape[2] <= MOST_PLAIN_CHANNELS,
            "channels": array.shape[2] <= array.shape[0],
            "samples": array.shape[2] <= min(4, array.shape[0]),
        }[role]
        array = array[None] if channels_last else array[..., None]
    native = array.dtype.newbyteorder("=")
    return Pages(
        [array.shape[1:]] * len(array),
        lambda page: without_lone_channel(np.array(array[page], native)),
    )
