from . import contour as contour
from . import features as features
from . import visibility as visibility
from .features import DPSWFeatures as DPSWFeatures
from .features import MultiplexPCA as MultiplexPCA
from .features import VisibilityFeatures as VisibilityFeatures

__version__: str
