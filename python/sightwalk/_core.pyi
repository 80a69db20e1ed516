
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

_Arrays = tuple[NDArray[np.generic], NDArray[np.uint8] | None]
_Block = tuple[str, bool, int]

def degree_map(arrays: _Arrays, natural: bool, n_jobs: int) -> NDArray[np.int32]: ...
def patch_codes(
    arrays: _Arrays, natural: bool, n_jobs: int
) -> tuple[NDArray[np.uint8], NDArray[np.uint8] | None]: ...
def image_histogram(arrays: _Arrays, block: _Block, n_jobs: int) -> NDArray[np.float64]: ...
def batch_histograms(
    batch: list[_Arrays], wanted: list[_Block], n_jobs: int
) -> NDArray[np.float64]: ...
