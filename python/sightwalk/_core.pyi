
__version__: str

def available_backends() -> list[str]: ...
def choose_backend(name: str) -> str: ...
def thread_count(n_jobs: int) -> int: ...

# Contour networks

# Visibility graphs
