from . import contour as contour
from . import visibility as visibility

__version__: str
