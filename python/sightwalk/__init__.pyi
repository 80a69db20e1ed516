from . import batch as batch
from . import contour as contour
from . import evaluation as evaluation
from . import features as features
from . import io as io
from . import plot as plot
from . import reference as reference
from . import testing as testing
from . import visibility as visibility
from .batch import Sampling as Sampling
from .batch import extract as extract
from .evaluation import evaluate as evaluate
from .evaluation import load_model as load_model
from .evaluation import train as train
from .features import DPSWFeatures as DPSWFeatures
from .features import MultiplexPCA as MultiplexPCA
from .features import ShapeFeatures as ShapeFeatures
from .features import TextureFeatures as TextureFeatures
from .features import VisibilityFeatures as VisibilityFeatures
from .io import read_image as read_image
from .io import read_outlines as read_outlines
from .io import read_table as read_table

__version__: str
