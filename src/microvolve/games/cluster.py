"""Playing games on the workers of a Dask cluster. A game's outcome does not depend on where or how often it runs."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

import numpy as np

from microvolve.errors import InputError, MicrovolveError, brief
from microvolve.games.batch import Batch, Outcomes
from microvolve.games.parcels import IDENTITY, pack, pack_pairing
from microvolve.games.runners import Progress

TASK_SECONDS = 0.5  # long beside the few milliseconds that Dask spends on a task, and short for a progress bar
GROWTH = 4  # the most that tasks grow by, each time that the pace is measured
POLL_SECONDS = 1.0
SCHEDULER_SECONDS = 10.0  # how long a scheduler may take to answer
WORKER_SECONDS = 30.0  # how long a cluster may be without workers
DASK_LOGGERS = ("distributed", "distributed.client")  # they give a traceback for what is reported here in a line

Share = list[tuple[int, slice]]
"""One task's games: a batch's number, and which of its games."""


class ClusterRunner:
    """`cluster` is a scheduler's address, or a Dask client or cluster. A client that is passed in is left open."""

    def __init__(self, cluster: Any) -> None:
        self._dask = _import_dask()
        self._task_games, self._threads, self._counted = 1, 0, time.monotonic()
        self._staffed = self._counted  # when the cluster was last known to have workers
        # Finished tasks are let go only after the next submission, which Dask would otherwise hold back for 10 ms.
        self._spent: list[Any] = []
        self._visit = _visitor(IDENTITY)
        with ExitStack() as resources:
            self._client = cluster if isinstance(cluster, self._dask.Client) else self._connect(cluster, resources)
            if self._client.asynchronous or self._client.status != "running":
                raise InputError("cluster: needs a Dask client that is open, and not asynchronous")
            self._address = self._client.scheduler.address
            with self._explaining_failures():
                for worker, (identity, _) in self._client.run(self._visit, None).items():
                    _check_identity(worker, identity)
                self._count_threads()
            self._resources = resources.pop_all()

    def play(self, batches: Sequence[Batch], progress: Progress | None = None) -> list[Outcomes]:
        """Games go out in rounds of one task for each thread. A second round waits behind the one in play."""
        packed = [pack_pairing(batch.pairing) for batch in batches]
        outcomes = [np.zeros(len(batch), batch.dtype) for batch in batches]
        dealer, finished = _Dealer([len(batch) for batch in batches]), SimpleQueue[Any]()
        running: dict[Any, Share] = {}
        self._staffed = time.monotonic()
        try:
            with self._explaining_failures():
                while dealer.left or running:
                    threads = max(self._threads, 1)  # an adaptive cluster starts workers only once it has tasks
                    if dealer.left and len(running) <= threads:
                        shares = dealer.deal(threads, self._task_games)
                        parcels = [pack([(packed[n], batches[n], games) for n, games in share]) for share in shares]
                        running.update(zip(self._submit(parcels, finished.put), shares, strict=True))
                    elif done := self._collect(finished):
                        games = self._store(*done[1:], running.pop(done[0]), outcomes)
                        if progress:
                            progress(games)
        finally:
            for future in running:
                future.release()
        return outcomes

    def close(self) -> None:
        self._spent.clear()
        self._resources.close()

    def _connect(self, cluster: Any, resources: ExitStack) -> Any:
        is_address = isinstance(cluster, str) and cluster.strip()  # given none, Dask would start a cluster itself
        if not (is_address or hasattr(cluster, "scheduler_address")):
            raise InputError(f"cluster: must be a scheduler's address or a Dask client, not {brief(cluster)}")
        for logger in map(logging.getLogger, DASK_LOGGERS):
            resources.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        # A client that fails to connect must be closed too: left to the garbage collector, it can deadlock the next.
        client = self._dask.Client.__new__(self._dask.Client)
        resources.callback(_disconnect, client)
        try:
            client.__init__(cluster, timeout=SCHEDULER_SECONDS, set_as_default=False)
        except OSError:
            raise InputError(
                f"cluster: no Dask scheduler answers at {cluster}; check the address, and any TLS settings"
            ) from None
        except (ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"cluster: cannot use {brief(cluster)} (try tcp://HOST:8786): {error}") from None
        return client

    def _submit(self, parcels: list[bytes], on_finish: Callable[[Any], None]) -> list[Any]:
        keys = [f"microvolve-{uuid4().hex}" for _ in parcels]
        futures: list[Any] = self._client.map(self._visit, parcels, key=keys)
        for future in futures:
            future.add_done_callback(on_finish)
        self._spent.clear()
        return futures

    def _collect(self, finished: SimpleQueue[Any]) -> tuple[Any, list[bytes], float] | None:
        """Return a task with its outcomes and seconds, or None if none is ready soon."""
        if time.monotonic() - self._counted >= POLL_SECONDS:
            self._count_threads()
        try:
            future = finished.get(timeout=POLL_SECONDS)
            identity, played = future.result(timeout=SCHEDULER_SECONDS)
        except Empty:
            return None
        except TimeoutError:  # its worker died with the outcomes, so Dask is playing the games again
            future.add_done_callback(finished.put)
            return None
        if played is None:
            _check_identity(", ".join(self._client.who_has([future])[future.key]), identity)
        self._spent.append(future)
        return future, *played

    def _store(self, played: list[bytes], seconds: float, share: Share, outcomes: list[Outcomes]) -> int:
        count = 0
        for (number, games), content in zip(share, played, strict=True):
            outcomes[number][games] = piece = np.frombuffer(content, outcomes[number].dtype)
            count += len(piece)
        self._task_games = min(int(count / max(seconds, 1e-6) * TASK_SECONDS), GROWTH * self._task_games) or 1
        return count

    def _count_threads(self) -> None:
        """Workers may come and go at any time."""
        self._threads = sum(self._client.nthreads(callback_timeout=SCHEDULER_SECONDS).values())
        self._counted = time.monotonic()
        if self._threads:
            self._staffed = self._counted
        elif self._counted - self._staffed >= WORKER_SECONDS:
            raise MicrovolveError(
                f"cluster: the scheduler at {self._address} has had no workers for {WORKER_SECONDS:g} seconds; "
                f"start one with `dask worker {self._address}`"
            )

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except self._dask.KilledWorker:
            raise MicrovolveError("cluster: workers keep dying on the same games; see their logs") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise MicrovolveError(
                f"cluster: lost the scheduler at {self._address}; an evolve run can go on from there with --resume"
            ) from None


class _Dealer:
    """Deals games out like cards, so that a round's tasks take equally long even if some candidates are slower."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self._lengths, self.left = lengths, sum(lengths)
        self._batch = self._next = 0

    def deal(self, hands: int, games_each: int) -> list[Share]:
        total = min(hands * games_each, self.left)
        shares: list[Share] = [[] for _ in range(min(hands, total))]
        dealt = 0
        while dealt < total:
            count = min(total - dealt, self._lengths[self._batch] - self._next)
            for card in range(min(count, hands)):
                games = slice(self._next + card, self._next + count, hands)
                shares[(dealt + card) % hands].append((self._batch, games))
            dealt, self._next = dealt + count, self._next + count
            if self._next == self._lengths[self._batch]:
                self._batch, self._next = self._batch + 1, 0
        self.left -= total
        return shares


def _visitor(expected: str) -> Callable[[bytes | None], tuple[str, Any]]:
    """Dask sends a nested function by value, so the scheduler needs no microvolve, and any worker can answer."""

    def visit(parcel: bytes | None) -> tuple[str, Any]:
        try:
            from microvolve.games import parcels
        except ImportError as error:
            return f"no microvolve that can be used ({error})", None
        return parcels.IDENTITY, parcels.play_parcel(parcel) if parcel and expected == parcels.IDENTITY else None

    return visit


def _check_identity(worker: str, identity: str) -> None:
    if identity != IDENTITY:
        raise MicrovolveError(
            f"cluster: refused the worker at {worker}, which has {identity}, where this process has {IDENTITY}; "
            "install the same microvolve and Numba on both, and restart the worker"
        )


def _import_dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError("cluster: needs Dask, which comes with microvolve's `cluster` extra") from None
    return distributed


def _disconnect(client: Any) -> None:
    with suppress(OSError, AttributeError):  # the scheduler may be gone, or the client never have started
        client.close(timeout=POLL_SECONDS)
