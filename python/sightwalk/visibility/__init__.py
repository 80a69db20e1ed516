"""Image visibility graphs: pixels in line with each other are linked if the view is clear."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
