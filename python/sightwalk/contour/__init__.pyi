from . import points as points
