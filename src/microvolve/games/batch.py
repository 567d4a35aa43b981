"""A batch: games of one scenario between two controllers, each game with its own parameter values."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import records
from microvolve.controllers.definition import blame_own_code
from microvolve.controllers.players import ticket_for, values_of
from microvolve.controllers.policy import Policy
from microvolve.controllers.seat import Ticket
from microvolve.engine.setup import Arena
from microvolve.games.loop import Fixture, Outcome, Table, play_games
from microvolve.limits import MAX_FRAMES, MAX_PARAMETERS

Outcomes: TypeAlias = NDArray[Any]  # of `loop.Outcome`

_local = threading.local()


@dataclass(frozen=True)
class Pairing:
    """A scenario and two players. Other values may be played in place of the policies' own."""

    arena: Arena
    ours: Policy
    theirs: Policy

    @cached_property
    def tickets(self) -> Any:
        tickets = records(Ticket, 2)
        for number, policy in enumerate((self.ours, self.theirs)):
            tickets[number] = ticket_for(policy, self.arena.kinds, self.arena.assumptions)
        return tickets

    def batch(
        self,
        seed: int,
        numbers: Sequence[int] | NDArray[np.int64],
        ours: NDArray[np.float64] | None = None,
        theirs: NDArray[np.float64] | None = None,
        swap_ends: bool | None = None,
    ) -> "Batch":
        """The games with these numbers, shared out evenly, in order, between our candidates.

        `ours` and `theirs` are values by [candidate, set, parameter]. Their candidates take turns by game
        number, so the same number always meets the same one.
        """
        ours = values_of(self.ours)[None] if ours is None else ours
        theirs = values_of(self.theirs)[None] if theirs is None else theirs
        our_rows = ours.shape[0] * ours.shape[1]
        values = np.zeros((our_rows + theirs.shape[0] * theirs.shape[1], MAX_PARAMETERS))
        values[:our_rows, : ours.shape[2]] = ours.reshape(our_rows, ours.shape[2])
        values[our_rows:, : theirs.shape[2]] = theirs.reshape(len(values) - our_rows, theirs.shape[2])
        fixtures = np.zeros(len(numbers), Fixture.dtype)
        fixtures["number"] = numbers
        if self.arena.scenario.file.swap_ends if swap_ends is None else swap_ends:
            fixtures["swapped"] = fixtures["number"] % 2
        fixtures["ours"] = np.arange(len(fixtures)) * len(ours) // max(len(fixtures), 1) * ours.shape[1]
        fixtures["theirs"] = our_rows + fixtures["number"] // 2 % len(theirs) * theirs.shape[1]
        return Batch(self, values, seed, fixtures)


@dataclass(frozen=True)
class Batch:
    pairing: Pairing
    values: NDArray[np.float64]
    seed: int
    fixtures: NDArray[Any]

    def __len__(self) -> int:
        return len(self.fixtures)

    def part(self, first: int, end: int) -> "Batch":
        return replace(self, fixtures=self.fixtures[first:end])

    def play(self, table: Table | None = None, frames: int = MAX_FRAMES) -> Outcomes:
        """Play on this thread. A table that is passed in is left as the last game ended."""
        return self._run(_own_table() if table is None else table, self.fixtures, len(self), frames)

    def play_on(self, table: Table, frames: int) -> Outcomes:
        """Go on with a game that `play` left unfinished."""
        return self._run(table, self.fixtures[:0], 1, frames)

    def _run(self, table: Table, fixtures: Any, count: int, frames: int) -> Outcomes:
        outcomes: Any = np.zeros(count, Outcome.dtype)
        values: Any = self.values
        pairing = self.pairing
        with blame_own_code(pairing.ours.controller, pairing.theirs.controller):
            play_games(table, pairing.arena.playable, pairing.tickets, values, self.seed, fixtures, outcomes, frames)
        return outcomes  # type: ignore[no-any-return]


def _own_table() -> Table:
    if not hasattr(_local, "table"):
        _local.table = Table.new()
    return _local.table  # type: ignore[no-any-return]
