from .dataset import Dataset as Dataset
from .dataset import collect as collect
from .rows import Failure as Failure
from .rows import Row as Row
from .settings import Sampling as Sampling
from .settings import configured as configured
from .table import Summary as Summary
from .table import extract as extract
