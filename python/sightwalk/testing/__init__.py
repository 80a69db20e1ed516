"""Hypothesis strategies, and a check that holds a variant of an algorithm against the reference."""

from sightwalk._extras import require

require("testing")

from sightwalk.testing.check import check_variant  # noqa: E402
from sightwalk.testing.pictures import image_shapes, images, masked_images, masks  # noqa: E402
from sightwalk.testing.points import (  # noqa: E402
    outline_points,
    point_sets,
    scattered_points,
    symmetric_points,
    thresholds,
)

__all__ = [
    "check_variant",
    "image_shapes",
    "images",
    "masked_images",
    "masks",
    "outline_points",
    "point_sets",
    "scattered_points",
    "symmetric_points",
    "thresholds",
]
