from . import points as points
from .polygon import fill_polygon as fill_polygon
from .tracing import outline as outline
