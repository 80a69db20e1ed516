"""The definitions in plain Python with exact arithmetic: slow, and easy to check by eye."""

from . import contour, multiplex, texture, visibility

__all__ = ["contour", "multiplex", "texture", "visibility"]
