"""A run's folder. It belongs to one run, and at every moment holds a whole checkpoint and policy."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

from filelock import FileLock, Timeout
from pydantic import BeforeValidator, Field

from microvolve.controllers.players import POLICY_FILE as POLICY_FILE
from microvolve.errors import InputError, brief
from microvolve.files import Document, Versioned, file_errors, one_of, read_json, write_atomically
from microvolve.limits import MAX_BUDGET, MAX_NESTING, MAX_SEED, MIN_BUDGET
from microvolve.scenario.schema import FITNESS_NAMES
from microvolve.search.evaluator import SELF
from microvolve.search.optimizer import OPTIMIZER_NAMES
from microvolve.search.space import BY_TYPE_CHOICES

CHECKPOINT_FORMAT = 1
MAX_CHECKPOINT_BYTES = 500_000_000
MAX_CHECKPOINT_NESTING = MAX_NESTING + 3  # it holds policies this far down
MAX_FITNESS = 10**12  # beyond any game's, and far from overflowing an optimiser's sums
CHECKPOINT_FILE, REPORT_FILE, LOCK_FILE = "checkpoint.json", "report.html", ".lock"


def _policy_or_self(opponent: object) -> object:
    """Other text would be read as a player's name, and that can be code to run."""
    if not (isinstance(opponent, dict) or opponent == SELF):
        raise ValueError(f"must be a policy or {SELF!r}, not {brief(opponent)}")
    return opponent


class Settings(Document):
    """Everything that decides a run's outcome."""

    rules_version: int
    scenarios: list[dict[str, Any]]
    controller: dict[str, Any]  # the starting policy
    opponents: list[Annotated[dict[str, Any] | str, BeforeValidator(_policy_or_self)]]  # those asked for
    own_opponents: list[dict[str, Any]]  # if none were, each scenario's own
    optimizer: Annotated[str, one_of("optimizer", *OPTIMIZER_NAMES)]
    budget: Annotated[int, Field(ge=MIN_BUDGET, le=MAX_BUDGET)]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    by_type: Annotated[str, one_of("by_type", *BY_TYPE_CHOICES)]
    fitness: Annotated[str, one_of("fitness", *FITNESS_NAMES)]
    opponent_names: list[str] = Field(default=[])  # as they were typed; these only label the results


class Generation(Document):
    games: Annotated[int, Field(ge=1, le=MAX_BUDGET)]  # played so far
    digest: str  # of the points that were asked, to prove that a resumed run asks the same
    fitness: Annotated[list[Annotated[float, Field(ge=-MAX_FITNESS, le=MAX_FITNESS)]], Field(min_length=1)]


class Checkpoint(Versioned):
    FORMAT = CHECKPOINT_FORMAT

    settings: Settings
    generations: list[Generation]

    def save(self, folder: Path) -> None:
        write_atomically(folder / CHECKPOINT_FILE, json.dumps(self.model_dump(), allow_nan=False) + "\n")


def load_checkpoint(folder: Path) -> Checkpoint | None:
    path = folder / CHECKPOINT_FILE
    if not os.path.exists(path):  # noqa: PTH110 (never raises)
        return None
    return Checkpoint.check(read_json(path, MAX_CHECKPOINT_BYTES, MAX_CHECKPOINT_NESTING), str(path))


def check_vacant(folder: Path, resume: bool) -> None:
    """Refuse a folder that holds anything but the run which is to be resumed."""
    names = set()
    with file_errors(f"out: {folder} cannot be used"), suppress(FileNotFoundError):
        names = {path.name for path in folder.iterdir()} - {LOCK_FILE, f".{CHECKPOINT_FILE}.part"}
    if CHECKPOINT_FILE in names and not resume:
        raise InputError(f"out: {folder} already holds a run; resume it with --resume, or choose another folder")
    if names and CHECKPOINT_FILE not in names:
        raise InputError(f"out: {folder} is not empty, and holds no run; choose another folder")


@contextmanager
def claim(folder: Path, resume: bool) -> Iterator[None]:
    """Hold the folder against other runs. If nothing comes to be saved, no trace is left."""
    check_vacant(folder, resume)
    new_folders = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
    lock = FileLock(folder / LOCK_FILE, blocking=False)
    with file_errors(f"out: {folder} cannot be written"):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"out: {folder} is in use by a run that is still going") from None
    try:
        check_vacant(folder, resume)
        yield
    finally:
        lock.release()
        if not (folder / CHECKPOINT_FILE).exists():
            with suppress(OSError):  # another run may have moved into a parent
                (folder / LOCK_FILE).unlink(missing_ok=True)
                for each in new_folders:
                    each.rmdir()
