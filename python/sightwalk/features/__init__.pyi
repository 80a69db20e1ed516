from .base import Extractor as Extractor
from .dpsw import DPSWFeatures as DPSWFeatures
from .multiplex_pca import MultiplexPCA as MultiplexPCA
from .visibility import VisibilityFeatures as VisibilityFeatures
from .shape import ShapeFeatures as ShapeFeatures
