"""Work on all cores, in threads."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np

from .arrays import Floats
from .progress import SILENT, Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 16  # each holds a tile in memory, and beyond this they only wait for Python's lock
_SERIAL_PRODUCT = 2**18  # OpenBLAS keeps a product of up to this many terms in the calling thread


def map_in_threads(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress = SILENT,
    threads: int = 0,
) -> Iterator[Result]:
    """Yield results in order, working only a little ahead so that memory stays bounded.

    ``threads`` = 0 uses every core.
    """
    threads = threads or min(os.cpu_count() or 1, _MOST_THREADS)
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque(pool.submit(work, i) for i in items[: 2 * threads])
    try:
        for done in range(len(items)):
            future = pending.popleft()
            while not wait([future], timeout=0.2).done:
                progress(done / len(items))
            if done + 2 * threads < len(items):
                pending.append(pool.submit(work, items[done + 2 * threads]))
            yield future.result()
            progress((done + 1) / len(items))
    finally:
        pool.shutdown(cancel_futures=True)


def serial_product(left: Floats, right: Floats) -> Floats:
    """``left @ right`` for a tall ``left``, as a stack of products too small for BLAS to thread.

    BLAS's own threads would queue up behind each other when several of ours call it at once.
    """
    rows = 1 << max((_SERIAL_PRODUCT // max(right.size, 1)).bit_length() - 1, 4)
    whole = len(left) // rows * rows
    result = np.empty((len(left), right.shape[1]), np.result_type(left, right))
    np.matmul(
        left[:whole].reshape(whole // rows, rows, left.shape[1]),
        right,
        out=result[:whole].reshape(whole // rows, rows, right.shape[1]),
    )
    np.matmul(left[whole:], right, out=result[whole:])
    return result


def chunks(count: int, size: int) -> Iterator[slice]:
    """Slices that cover ``count`` items."""
    return (slice(start, start + size) for start in range(0, count, size))
