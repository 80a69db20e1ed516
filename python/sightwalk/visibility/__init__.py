"""Image visibility graphs: pixels on one row, column or diagonal are linked if they see each other."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
