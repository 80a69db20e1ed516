"""Which pages of a file make up which picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sightwalk.io.limits import check_picture
from sightwalk.io.pixels import Image

PageRole = Literal["channels", "samples"]
PAGE_ROLES = ("channels", "samples")


@dataclass(frozen=True)
class Pages:
    """An open file, of which only the headers have been read."""

    shapes: Sequence[tuple[int, int, int]]
    """Height, width and channels of each page."""
    decode: Callable[[int], Image]
    declared: Sequence[Sequence[int]] | None = None
    """The pages of each picture, if the file's metadata says."""

    def pictures(self, role: PageRole | None) -> Sequence[Sequence[int]]:
        """Return the pages of each picture, having checked its size."""
        count = len(self.shapes)
        if role == "channels" or count == 1:
            pictures: Sequence[Sequence[int]] = [range(count)]
        elif self.declared is not None and (role is None or len(self.declared) > 1):
            pictures = self.declared
        elif role == "samples":
            pictures = [[page] for page in range(count)]
        else:
            raise ValueError(
                f"the file has {count} pages and does not say what they are; "
                "choose --pages channels or --pages samples (in Python, pages=...)"
            )
        for pages in pictures:
            sizes = {self.shapes[page][:2] for page in pages}
            if len(sizes) > 1:
                raise ValueError(f"pages of different sizes cannot be channels: {sorted(sizes)}")
            check_picture(*sizes.pop(), sum(self.shapes[page][2] for page in pages))
        return pictures

    def picture(self, pages: Sequence[int]) -> Image:
        if len(pages) == 1:
            return self.decode(pages[0])
        return stacked([np.atleast_3d(self.decode(page)) for page in pages], axis=2)


def stacked(parts: list[Image], axis: int) -> Image:
    """Concatenate, keeping masks if there are any."""
    concatenate = np.ma.concatenate if any(map(np.ma.isMaskedArray, parts)) else np.concatenate
    joined: Image = concatenate(parts, axis=axis)
    return joined
