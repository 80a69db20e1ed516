"""The definitions in plain Python with exact arithmetic: slow, and easy to check by eye."""

from . import boundary, contour, multiplex, shape, texture, visibility

__all__ = ["boundary", "contour", "multiplex", "shape", "texture", "visibility"]
