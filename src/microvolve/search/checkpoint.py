"""A run's checkpoint: its settings, and the fitness that its optimiser has been told.

Format 2 added keys to format 1. Their defaults describe a run of format 1, which is all that its migration takes.
"""

import json
import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from microvolve.errors import brief
from microvolve.files import Document, Versioned, one_of, read_json, write_atomically
from microvolve.games.own_fitness import MAX_FITNESS, MAX_FITNESSES
from microvolve.limits import MAX_BUDGET, MAX_NESTING, MAX_SEED, MIN_BUDGET
from microvolve.scenario.schema import Name
from microvolve.search.evaluator import SELF
from microvolve.search.optimizers.contract import OPTIMIZER_NAMES
from microvolve.search.space import BY_TYPE_CHOICES

CHECKPOINT_FORMAT = 2
MAX_CHECKPOINT_BYTES = 500_000_000
MAX_CHECKPOINT_NESTING = MAX_NESTING + 3  # it holds policies this far down
CHECKPOINT_FILE = "checkpoint.json"
FRONT_OPTIMIZER = "nsga2"


def _policy_or_self(opponent: object) -> object:
    """Other text would be read as a player's name, and that can be code to run."""
    if not (isinstance(opponent, dict) or opponent == SELF):
        raise ValueError(f"must be a policy or {SELF!r}, not {brief(opponent)}")
    return opponent


class Settings(Document):
    """Everything that decides a run's outcome."""

    rules_version: int
    fingerprint: str = ""  # of the scores that a user's own fitness gives; empty if all are built in
    scenarios: list[dict[str, Any]]
    controller: dict[str, Any]  # the starting policy
    opponents: list[Annotated[dict[str, Any] | str, BeforeValidator(_policy_or_self)]]  # those asked for
    own_opponents: list[dict[str, Any]]  # if none were, each scenario's own or the panel
    optimizer: Annotated[str, one_of("optimizer", *OPTIMIZER_NAMES, FRONT_OPTIMIZER)]
    budget: Annotated[int, Field(ge=MIN_BUDGET, le=MAX_BUDGET)]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    by_type: Annotated[str, one_of("by_type", *BY_TYPE_CHOICES)]
    fitness: Name
    more_fitnesses: Annotated[list[Name], Field(max_length=MAX_FITNESSES)] = Field(default=[])  # for a front
    panel: bool = False  # whether a scenario that names no opponent meets the panel
    prune: bool = True
    controller_name: str | None = None  # as it was typed; this only labels the results
    opponent_names: list[str] = Field(default=[])  # likewise

    @property
    def fitnesses(self) -> list[str]:
        return [self.fitness, *self.more_fitnesses]

    @property
    def from_random_bits(self) -> bool:
        """The paper's method ignores the start's values, so there are no changes to prune and no start to keep."""
        return self.optimizer == "chc"


class Generation(Document):
    games: Annotated[int, Field(ge=1, le=MAX_BUDGET)]  # played so far
    digest: str  # of the points that were asked, to prove that a resumed run asks the same
    fitness: Annotated[list[Annotated[float, Field(ge=-MAX_FITNESS, le=MAX_FITNESS)]], Field(min_length=1)]
    # For a front, `fitness` has all of the first point's scores, then all of the second's, and so on.


class Restart(Document):
    """Where a search began again, because its optimiser could not be led along the stored course."""

    games: Annotated[int, Field(ge=1, le=MAX_BUDGET)]  # played before
    policy: dict[str, Any]  # the best by then


class Checkpoint(Versioned):
    FORMAT = CHECKPOINT_FORMAT

    settings: Settings
    generations: list[Generation]  # since the restart, if there was one
    restart: Restart | None = None
    notes: list[str] = Field(default=[])  # one for each time that the run was taken forward
    written: dict[str, list[str]] = Field(default={})  # by file, the digests of what the run may have left in it

    def save(self, folder: Path) -> None:
        write_atomically(folder / CHECKPOINT_FILE, json.dumps(self.model_dump(), allow_nan=False) + "\n")


def load_checkpoint(folder: Path) -> Checkpoint | None:
    path = folder / CHECKPOINT_FILE
    if not os.path.exists(path):  # noqa: PTH110 (never raises)
        return None
    return Checkpoint.check(read_json(path, MAX_CHECKPOINT_BYTES, MAX_CHECKPOINT_NESTING), str(path))
