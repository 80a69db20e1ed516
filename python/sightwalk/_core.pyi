
__version__: str

def available_backends() -> list[str]: ...
def choose_backend(name: str) -> str: ...
def thread_count(n_jobs: int) -> int: ...

# Contour networks

_Contour = NDArray[np.int64] | NDArray[np.float64]
_Fraction = tuple[int, int]
_Walk = tuple[_Fraction, int, bool, bool]

def contour_degrees(
    contour: _Contour, fractions: list[_Fraction], n_jobs: int
) -> tuple[NDArray[np.int64], int]: ...
def contour_adjacency(
    contour: _Contour, fraction: _Fraction, n_jobs: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]: ...
def contour_walks(
    contour: _Contour, options: _Walk, n_jobs: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]: ...
def contour_trajectory(
    contour: _Contour, options: _Walk, start: int, n_jobs: int
) -> tuple[NDArray[np.int64], int]: ...
def dpsw_signature(
    contour: _Contour, fractions: list[_Fraction], max_memory: int, bins: int, n_jobs: int
) -> NDArray[np.float64]: ...
def dpsw_signatures(
    contours: list[_Contour], fractions: list[_Fraction], max_memory: int, bins: int, n_jobs: int
) -> NDArray[np.float64]: ...

# Visibility graphs
