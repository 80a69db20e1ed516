"""Running chunks on a Dask cluster, whose workers see the files under the same paths."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from sightwalk import _core
from sightwalk._extras import require
from sightwalk._ordered import ordered_map

Item = TypeVar("Item")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10
# Workers may yet join a cluster that grows on demand, and it grows only when tasks wait.
_FEWEST_WORKERS_PLANNED_FOR = 16


def cluster_map(
    step: Callable[[Item], Result], items: Iterable[Item], scheduler: str
) -> Iterator[Result]:
    """Like `map`. Dask repeats the tasks of a worker that dies."""
    require("dask")
    from distributed import Client, KilledWorker

    version = _core.__version__

    def checked(item: Item) -> Result:
        _check_version(version)
        return step(item)

    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise ConnectionError(
            f"no Dask scheduler answers at {scheduler}; check the address"
        ) from error
    with client:
        workers = max(sum(client.nthreads().values()), _FEWEST_WORKERS_PLANNED_FOR)
        try:
            yield from ordered_map(checked, items, workers, client.get_executor(pure=False))
        except KilledWorker as error:
            raise ChildProcessError(
                "the same files killed several workers, probably for lack of memory; "
                "give them more and run the command again to resume"
            ) from error


def _check_version(wanted: str) -> None:
    if _core.__version__ != wanted:
        raise RuntimeError(f"a worker has sightwalk {_core.__version__}; install {wanted} on each")
