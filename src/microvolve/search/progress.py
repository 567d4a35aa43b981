"""What a run tells whoever is watching it."""

from collections.abc import Callable
from typing import NamedTuple

from microvolve.games.runners import Progress
from microvolve.search.run import Snapshot


class Status(NamedTuple):
    stage: str  # "evolving", "choosing", "pruning", "testing", "weighing", "holding out" or "reporting"
    done: int  # games, within the stage
    total: int
    latest: Snapshot | None
    notice: str = ""  # a sentence that the user should see, sent once
    job: str = ""  # in a study, which of its tournaments and searches this is


Watcher = Callable[[Status], None]


class Stages:
    """Keeps the present status, and passes on each change to it."""

    def __init__(self, watcher: Watcher | None) -> None:
        self._watcher = watcher or (lambda status: None)
        self._status = Status("evolving", 0, 0, None)

    def show(self, status: Status) -> None:
        self._status = status._replace(notice="")
        self._watcher(status)

    def announce(self, notice: str) -> None:
        self._watcher(self._status._replace(notice=notice))

    def begin(self, stage: str, total: int) -> Progress:
        """Return what counts the stage's games."""

        def progress(games: int) -> None:
            self.show(self._status._replace(done=min(self._status.done + games, total)))

        self.show(Status(stage, 0, total, self._status.latest))
        return progress
