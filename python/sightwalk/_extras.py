"""Optional dependencies, and what to tell a user who lacks one."""

from importlib.util import find_spec

_MODULES = {"dask": "distributed", "plot": "matplotlib", "testing": "hypothesis"}


def require(extra: str) -> None:
    """Raise ModuleNotFoundError, with the install command, unless `extra` is installed."""
    module = _MODULES[extra]
    if find_spec(module) is None:
        raise ModuleNotFoundError(
            f"this needs sightwalk's '{extra}' extra; install it with: pip install {module}",
            name=module,
        )
