"""Runs a task over batches, here or in worker processes. The results come in input order either way."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from .. import limits
from ..findings.redact import adopt, remembered
from ..formats.base import Batch
from ..sources.page_files import Unread

if TYPE_CHECKING:
    from concurrent.futures import Future

# Starting workers costs about as much as converting this many bundles.
_BUNDLES_BEFORE_WORKERS = 4
# The default stops here, as the main process cannot feed more.
_MOST_WORKERS = 16
# What a small file costs beyond its bytes.
_BATCH_OVERHEAD = 1000
_LARGEST_BUNDLE = limits.MIB * 0.7
# How far the others may run ahead of a slow bundle, whose result must come first.
_BYTES_AHEAD = 16 * limits.MIB


T = TypeVar("T")
Task = Callable[[list[Batch]], T]


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def tune_process() -> None:
    """Tune the handling of memory. This is for a process that is vidcross's own, never for a library user's."""
    # The records hold no cycles, so frequent collections would only cost time.
    gc.freeze()
    gc.set_threshold(5000)
    # Once glibc has seen a block this large freed, it keeps a batch's memory for the next one (see mallopt(3)).
    bytes(8 * limits.MIB)


def run_task(task: Task[T], batches: Iterable[Batch], jobs: int) -> Iterator[T]:
    bundles = _bundles(batches)
    if jobs > 1:
        first = list(islice(bundles, _BUNDLES_BEFORE_WORKERS))
        if len(first) == _BUNDLES_BEFORE_WORKERS:
            # Done before the fork, so that each worker inherits the imports and the compiled tables.
            yield task(first[0])
            yield from _in_workers(task, chain(first[1:], bundles), jobs)
            return
        bundles = iter(first)
    yield from map(task, bundles)


def _size_of(batch: Batch) -> int:
    size = batch.weight if isinstance(batch, Unread) else len(batch.data)
    size += _BATCH_OVERHEAD * max(1, len(batch.videos), len(batch.records))
    return size * limits.batch_divisor.get()


def _bundles(batches: Iterable[Batch]) -> Iterator[list[Batch]]:
    """Gather the batches into lists that are each worth a trip to a worker."""
    bundle: list[Batch] = []
    size = total = 0
    for batch in batches:
        bundle.append(batch)
        size += _size_of(batch)
        # Each bundle costs about a millisecond, so they grow once the job has proved long.
        if size >= max(limits.BATCH_BYTES * 0.9, min(total / 16, _LARGEST_BUNDLE)):
            yield bundle
            total += size
            bundle = []
            size = 0
    if bundle:
        yield bundle


def _in_workers(task: Task[T], bundles: Iterator[list[Batch]], jobs: int) -> Iterator[T]:
    from .pool import Pool

    running: deque[tuple[Future[T], int]] = deque()
    ahead = 0
    with closing(Pool(partial(_work, task), tune_process)) as pool:
        pool.start(jobs)
        for bundle in bundles:
            size = sum(map(_size_of, bundle))
            running.append((pool.submit(bundle, remembered()), size))
            ahead += size
            while running and (running[0][0].done() or (len(running) > 2 * jobs and ahead > _BYTES_AHEAD)):
                future, size = running.popleft()
                ahead -= size
                yield future.result()
        while running:
            yield running.popleft()[0].result()
        pool.finish()


def _work(task: Task[T], bundle: list[Batch], secrets: frozenset[str]) -> T:
    adopt(secrets)
    return task(bundle)
