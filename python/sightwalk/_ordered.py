"""Parallel work over a long stream, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Enough tasks in waiting that one slow task does not idle the other workers.
_TASKS_A_WORKER = 3


def ordered_map(
    step: Callable[[Item], Result],
    items: Iterable[Item],
    workers: int,
    executor: Executor | None = None,
) -> Iterator[Result]:
    """Like `map`, on threads or on `executor`, reading only a few items ahead."""
    if executor is None and workers == 1:
        yield from map(step, items)
        return
    executor = executor or ThreadPoolExecutor(workers)
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(executor.submit(step, item))
            if len(running) >= _TASKS_A_WORKER * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for task in running:
            task.cancel()
        executor.shutdown(wait=False)
