from ._input import Criterion as Criterion
from .batch import Block as Block
from .batch import histograms as histograms
from .degrees import degree_distribution as degree_distribution
from .degrees import degree_map as degree_map
from .patches import motif_profile as motif_profile
from .patches import patch_codes as patch_codes
from .patches import patch_profile as patch_profile
