"""How a search or a fight scales from one Dask worker to several, each with one thread.

    python -m benchmarks.cluster

The scheduler and the workers are real processes on this machine, bound to the loopback address.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from distributed import Client

import microvolve as mv

LOOPBACK = "127.0.0.1"
# Dask serves HTTP even with no dashboard, and on every interface unless it is told otherwise.
PRIVATE = ("--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0")
START_SECONDS = 60
WARM_UP_GAMES = 200


class LoopbackCluster:
    """A scheduler, and the workers that are added to it. Leaving the block ends them all."""

    def __init__(self, folder):
        self.folder, self.processes = Path(folder), []
        self._file = self.folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0")

    def __enter__(self):
        try:
            self.client = Client(scheduler_file=str(self._file), timeout=START_SECONDS, set_as_default=False)
        except BaseException:
            self._end()
            raise
        self.address = self.client.scheduler.address
        return self

    def __exit__(self, *failure):
        try:
            self.client.close()
        finally:
            self._end()

    def add_workers(self, count=1, **options):
        """Return their processes once they have joined. `options` are for `subprocess.Popen`."""
        wanted = len(self.client.nthreads()) + count
        arguments = ("--nthreads", "1", "--no-nanny", "--local-directory", str(self.folder))
        workers = [self._start("worker", *arguments, **options) for _ in range(count)]
        self.client.wait_for_workers(wanted, START_SECONDS)
        return workers

    def _start(self, role, *arguments, **options):
        command = [sys.executable, "-m", "dask", role, "--scheduler-file", str(self._file), *PRIVATE, *arguments]
        with (self.folder / f"{role}-{len(self.processes)}.log").open("w") as log:
            self.processes.append(subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **options))
        return self.processes[-1]

    def _end(self):
        for process in self.processes:
            process.kill()
            process.wait()


def search(scenario, games, **place):
    """The ECSL paper's, whose generations of 100 games are the hardest case for a cluster."""
    return mv.evolve(scenario, "ecsl", optimizer="chc", budget=games, seed=1, held_out=False, **place)


def fight(scenario, games, **place):
    return mv.fight(scenario, "ecsl", games=games, seed=1, **place)


def timed(job, arguments, **place):
    job(arguments.scenario, WARM_UP_GAMES, **place)
    started = time.perf_counter()
    result = job(arguments.scenario, arguments.games, **place)
    return time.perf_counter() - started, result.to_dict()


def main():
    jobs = {job.__name__: job for job in (search, fight)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--job", choices=jobs, default="search")
    parser.add_argument("--scenario", default="vultures-vs-zealots")
    parser.add_argument("--games", type=int, default=36_000)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()

    local_seconds, expected = timed(jobs[arguments.job], arguments, threads=1)
    print(f"one local thread  {local_seconds:6.1f} s", flush=True)
    with tempfile.TemporaryDirectory() as folder, LoopbackCluster(folder) as cluster:
        times = []
        for workers in range(1, arguments.workers + 1):
            cluster.add_workers()
            seconds, found = timed(jobs[arguments.job], arguments, cluster=cluster.address)
            if found != expected:
                sys.exit("the cluster's result differs from the local one")
            times.append(seconds)
            print(f"workers: {workers:<7}  {seconds:6.1f} s  {times[0] / seconds:.2f}x one worker", flush=True)


if __name__ == "__main__":
    main()
