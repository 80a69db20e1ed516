"""Reading images, outline files and tables, and writing results without risk to old ones."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
