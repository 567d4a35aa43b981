"""Where games run. The outcomes are the same bytes on any number of threads, or on a cluster."""

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol, runtime_checkable

import numpy as np

from microvolve.compiler import usable_cores
from microvolve.errors import check_whole_number
from microvolve.games.batch import Batch, Outcomes
from microvolve.games.batch import Progress as Progress
from microvolve.limits import MAX_THREADS

PART_SECONDS = 0.05  # a thread looks up this often, so Ctrl-C and the progress bar are prompt


@runtime_checkable
class Runner(Protocol):
    def play(self, batches: Sequence[Batch], progress: Progress | None = None) -> list[Outcomes]: ...

    def close(self) -> None: ...


def check_threads(threads: int | None) -> None:
    if threads is not None:
        check_whole_number("threads", threads, 1, MAX_THREADS)


@contextmanager
def open_runner(threads: int | None = None, cluster: Any = None) -> Iterator[Runner]:
    """`cluster` is a Dask scheduler's address or a Dask client. It may also be a runner, which is left open."""
    runner: Runner
    check_threads(threads)
    if isinstance(cluster, Runner):
        yield cluster
        return
    if cluster is None:
        runner = ThreadRunner(threads or usable_cores())
    else:
        from microvolve.games.cluster import ClusterRunner

        runner = ClusterRunner(cluster)
    try:
        yield runner
    finally:
        runner.close()


class _Queue:
    """Hands out parts of batches. They shrink as the work runs out, so that the threads finish together."""

    def __init__(self, batches: Sequence[Batch], threads: int) -> None:
        self._lengths, self._threads = [len(batch) for batch in batches], threads
        self._left = sum(self._lengths)
        self._batch = self._next = 0
        self._lock = threading.Lock()

    def take(self, wanted: int) -> tuple[int, int, int] | None:
        with self._lock:
            if self._left <= 0:
                return None
            while self._next == self._lengths[self._batch]:
                self._batch, self._next = self._batch + 1, 0
            share = self._left if self._threads == 1 else self._left // (2 * self._threads)
            first, self._next = (
                self._next,
                min(self._next + max(min(wanted, share), 1), self._lengths[self._batch]),
            )
            self._left -= self._next - first
            return self._batch, first, self._next

    def abandon(self) -> None:
        with self._lock:
            self._left = 0


class ThreadRunner:
    """The calling thread plays too. It alone calls a player that is a function, always in the same order."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads, "microvolve")
        self._part_games = 1

    def play(self, batches: Sequence[Batch], progress: Progress | None = None) -> list[Outcomes]:
        if not any(batch.games_in_step for batch in batches):
            return self._share_out(batches, progress)
        shared = iter(self._share_out([batch for batch in batches if not batch.games_in_step], progress))
        return [batch.play(progress=progress) if batch.games_in_step else next(shared) for batch in batches]

    def _share_out(self, batches: Sequence[Batch], progress: Progress | None) -> list[Outcomes]:
        for batch in batches:
            batch.part(0, 0).play()  # compile here, where it can be announced and interrupted
        outcomes = [np.zeros(len(batch), batch.dtype) for batch in batches]
        queue = _Queue(batches, self._threads)
        reporting = threading.Lock()

        def work() -> None:
            try:
                while part := queue.take(self._part_games):
                    number, first, end = part
                    started = time.perf_counter()
                    outcomes[number][first:end] = batches[number].part(first, end).play()
                    pace = (end - first) / max(time.perf_counter() - started, 1e-6)
                    self._part_games = min(int(pace * PART_SECONDS), 4 * self._part_games) or 1
                    if progress:
                        with reporting:
                            progress(end - first)
            finally:
                queue.abandon()

        helpers = [self._pool.submit(work) for _ in range(min(self._threads, sum(map(len, batches))) - 1)]
        work()
        for helper in helpers:
            helper.result()
        return outcomes

    def close(self) -> None:
        self._pool.shutdown()
