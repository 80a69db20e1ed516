from . import classifiers as classifiers
from .cross_validation import cross_validate as cross_validate
from .discriminant import ShrinkageLDA as ShrinkageLDA
from .methods import METHODS as METHODS
from .methods import Method as Method
from .scores import Scores as Scores
from .search import ComponentSearch as ComponentSearch
from .svm import KernelSVM as KernelSVM
