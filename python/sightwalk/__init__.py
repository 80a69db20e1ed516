"""Graph-based texture and shape features: image visibility graphs and walks on contour networks."""

import lazy_loader

from sightwalk._core import __version__ as __version__

# The public names stand in __init__.pyi, and each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
