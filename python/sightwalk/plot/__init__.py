"""Pictures of graphs, walks and results. They need Matplotlib, the `plot` extra.

Every function returns its `Figure`. Those that draw one chart take `ax=`, to draw into yours.
"""

import lazy_loader

from sightwalk._extras import require

require("plot")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
