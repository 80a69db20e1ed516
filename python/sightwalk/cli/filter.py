"""`sightwalk filter`: an image's visibility filter, as a picture."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import click

from sightwalk.cli.options import jobs_option

Picture = TypeVar("Picture")

_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("image", type=_EXISTING_FILE)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The 8-bit picture to write: .png or .tif.",
)
@click.option(
    "--criterion",
    type=click.Choice(["natural", "horizontal"]),
    default="natural",
    show_default=True,
)
@click.option(
    "--measure",
    type=click.Choice(["degree", "clustering", "neighbor_degree"]),
    default="degree",
    show_default=True,
)
@click.option("--cutoff", type=int, metavar="C", help="Values of C and above become C - 1.")
@click.option("--mask", type=_EXISTING_FILE, help="A picture that is not black inside the region.")
@click.option("--pages", type=click.Choice(["channels"]), help="Read a file's pages as channels.")
@jobs_option
def filter(image: Path, output: Path, mask: Path | None, pages: Any, **options: Any) -> None:
    """Replace each pixel by a measure of its node in the visibility graph.

    Channels are filtered one by one. Pixels outside the mask become 0.
    """
    from sightwalk import io, visibility

    suffix = output.suffix.lower()
    if suffix not in (".png", ".tif", ".tiff"):
        raise ValueError(f"the output must end in .png or .tif, got {output.name}")
    if output.exists() and any(output.samefile(source) for source in (image, mask) if source):
        raise ValueError(f"{output} is an input; choose another name for the output")
    pixels = io.as_grey_if_equal(_only(image, io.read_pictures(image, pages))[1])
    is_picture = pixels.shape[2:] in ((), (3,))
    if suffix == ".png" and not is_picture:
        raise ValueError(f"a PNG cannot hold {pixels.shape[2]} channels; write a .tif")
    inside = None if mask is None else _only(mask, io.read_masks(mask)) != 0
    axis = 2 if pixels.ndim == 3 else None
    filtered = visibility.filter_image(pixels, mask=inside, channel_axis=axis, **options)
    if axis:
        filtered = filtered.transpose(1, 2, 0).copy()
    with io.replacing(output) as file:
        if suffix == ".png":
            import imagecodecs

            file.write(imagecodecs.png_encode(filtered, level=1))
        else:
            import tifffile

            photometric = "rgb" if axis and is_picture else "minisblack"
            layout = "contig" if axis else None
            tifffile.imwrite(file, filtered, photometric=photometric, planarconfig=layout)


def _only(path: Path, pictures: Iterator[Picture]) -> Picture:
    first, *others = islice(pictures, 2)
    if others:
        raise ValueError(
            f"{path} holds several pictures, but filter takes one; try --pages channels"
        )
    return first
