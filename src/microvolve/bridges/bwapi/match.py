"""One match of the real game: showing its frames to a pilot, and sending the orders."""

from collections import Counter, deque
from dataclasses import dataclass

import numpy as np

from microvolve import limits
from microvolve.bridges.bwapi import layout, scoring
from microvolve.bridges.bwapi.connection import Connection, ServerError
from microvolve.bridges.bwapi.opening import Opening
from microvolve.bridges.bwapi.reading import new_reader, read_events, read_frame
from microvolve.bridges.live.bwapi_orders import CommandType
from microvolve.bridges.pilot import Pilot
from microvolve.compiler import compile_together, plain
from microvolve.controllers.policy import Policy
from microvolve.engine.frame import RUNNING
from microvolve.errors import InputError
from microvolve.games.loop import Outcome
from microvolve.scenario.loading import Scenario

_COMMAND_FIELDS = ["bwapi_type", "unit", "target", "x", "y", "bwapi_extra"]


@dataclass(frozen=True)
class Setup:
    """What all of one side's matches have in common. The `scenario` has that side as `ours`."""

    policy: Policy
    scenario: Scenario | None
    corner: tuple[int, int]
    fog: bool
    seed: int

    def rehearse(self) -> None:
        """Check it and compile everything, before there is a game to keep waiting."""
        size, obstacles = (limits.MIN_MAP_PX,) * 2, [(0, 0, 7, 7)]
        Pilot(
            self.policy, size, obstacles=obstacles, scenario=self.scenario, corner=self.corner, seed=self.seed, game=1
        )
        compile_together([read_events, read_frame, scoring.verdict])


class LiveMatch:
    def __init__(self, connection: Connection, opening: Opening, setup: Setup, number: int) -> None:
        self._connection, self._data, self._fog, self.opening = connection, connection.data, setup.fog, opening
        try:
            self.pilot = Pilot(
                setup.policy,
                opening.size,
                walkable=opening.walkable,
                heights=opening.heights,
                obstacles=opening.obstacles,
                scenario=setup.scenario,
                corner=setup.corner,
                fog=setup.fog,
                latency=opening.latency,
                seed=setup.seed,
                game=number,
            )
        except InputError as error:
            raise ServerError(f"the game's settings make no sense: {error}") from None
        self.frame, self._ledger, self._world = -1, scoring.new_ledger(), self.pilot.world
        self._reader = reader = new_reader(self._data, self._ledger, self.pilot.roster, setup.scenario)
        self._counts, self._flags = plain(reader.counts), self._data["flags"]
        self._most_commands, frames = connection.transport.command_room(opening.latency)
        self._lately_sent: deque[int] = deque(maxlen=frames - 1)
        self._strangers = 0

    @property
    def has_both_sides(self) -> bool:
        return bool(plain(self._ledger.met).all())

    @property
    def verdict(self) -> int | None:
        result = scoring.verdict(self._ledger, self._world, self._is_complete)
        return None if result == RUNNING else result

    def outcome(self, result: int) -> Outcome:
        return scoring.outcome_of(self._ledger, self.pilot, result, max(self.frame, 0))

    def losses(self) -> list[Counter[str]]:
        return [scoring.losses_by_type(self._ledger, self.pilot, side) for side in range(2)]

    def left_alone(self) -> list[int]:
        """The types of either side's units that are not modelled, if there are more than at the last call."""
        if self._reader.strangers == self._strangers:
            return []
        self._strangers = self._reader.strangers
        return np.flatnonzero(plain(self._reader.left_alone)).tolist()

    def note_events(self, count: int) -> None:
        read_events(self._reader, count, self.frame + 1)

    def play_frame(self) -> None:
        frame, reader = int(self._data["frameCount"]), self._reader
        if frame <= self.frame:  # the game is paused
            return
        self.frame, complete = frame, self._is_complete
        self._world.foggy = fog = self._fog or (frame > 0 and not complete)  # the flag takes a frame to act
        read_frame(reader, frame, fog, complete)
        (ours, theirs), room = self._counts.tolist(), self._most_commands - sum(self._lately_sent)
        try:
            directives = self.pilot.step_records(
                frame, reader.ours[:ours], reader.theirs[:theirs], reader.spells[: reader.spell_count], room
            )
        except InputError as error:
            if str(error).startswith(("ours:", "theirs:", "frame:")):
                raise ServerError(f"the game's units make no sense: {error}") from None
            raise
        self._lately_sent.append(len(directives))
        if len(directives):
            rows = directives[_COMMAND_FIELDS].tolist()
            self._connection.command_units([row for row in rows if row[0] != CommandType.NONE])

    @property
    def _is_complete(self) -> bool:
        return bool(self._flags[layout.COMPLETE_MAP_INFORMATION])
