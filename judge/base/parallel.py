"""Running many things at once. Threads suffice: the work is done by other processes."""

from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Generator[Result, None, None]:
    """Yield results as they finish. Items are taken in the calling thread, one for each free job.

    If a call raises, the running ones finish before the error leaves. If the caller stops or is
    interrupted, they do not: closing the sandbox ends them.
    """
    if jobs <= 1:
        yield from map(function, items)
        return
    from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

    remaining = iter(items)
    threads = ThreadPoolExecutor(jobs)
    try:
        running = {threads.submit(function, item) for item in islice(remaining, jobs)}
        while running:
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for future in finished:
                if future.exception() is not None:
                    wait(running)
                yield future.result()
                running.update(threads.submit(function, item) for item in islice(remaining, 1))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
