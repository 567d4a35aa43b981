"""One match after another on a connection, or on two that share a game."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from microvolve.bridges.bwapi import layout
from microvolve.bridges.bwapi.connection import Connection, ServerError
from microvolve.bridges.bwapi.match import LiveMatch, Setup
from microvolve.bridges.bwapi.opening import Opening
from microvolve.bridges.bwapi.scoring import verdict_when_time_is_up
from microvolve.errors import InputError
from microvolve.games.loop import LOST, WON, Outcome

_log = logging.getLogger("microvolve")


@dataclass(frozen=True)
class Saving:
    path: Path
    frame: int | None  # or the first attack
    force: bool

    def is_due(self, match: LiveMatch) -> bool:
        if self.frame is None:
            return any(match.pilot.tally(side) != (0, 0) for side in range(2))
        return match.frame >= self.frame and match.has_both_sides


class Played(NamedTuple):
    side: int  # of the scenario
    opening: Opening
    outcome: Outcome
    losses: list[Counter[str]]  # by side and type


@dataclass
class Series:
    setups: Sequence[Setup]  # by the scenario's side; only one, unless two clients play each other
    speed: int
    max_frames: int
    leave: bool
    goal: tuple[int, int] | None
    saving: Saving | None  # until that is done
    named: set[int] = field(default_factory=lambda: set(layout.MARKERS))

    def matches(self, connections: Sequence[Connection], games: int) -> Iterator[Played]:
        """Our side's, as they finish. Two servers wait for each other, so each connection needs a thread."""
        if len(connections) == 1:
            yield from (self._play_match(connections[0], number) for number in range(games))
            return
        news: list[SimpleQueue[Played | Exception]] = [SimpleQueue() for _ in connections]
        failures: list[Exception] = []

        def serve(connection: Connection, queue: SimpleQueue[Played | Exception]) -> None:
            try:
                for number in range(games):
                    queue.put(self._play_match(connection, number))
            except Exception as error:
                failures.append(error)
                for each in news:  # the other thread may now be waiting for ever
                    each.put(error)

        for arguments in zip(connections, news, strict=True):
            threading.Thread(target=serve, args=arguments, daemon=True).start()
        for _ in range(games):
            both = [each for queue in news if isinstance(each := queue.get(), Played)]
            if len(both) < len(news):
                raise failures[0]
            if both[0].side == both[1].side:
                raise ServerError("the two servers are not the two sides of one game of this scenario")
            yield min(both, key=lambda played: played.side)

    def _play_match(self, connection: Connection, number: int) -> Played:
        match, side, verdict = None, 0, None
        while True:
            events = connection.exchange()
            values = {kind: value for kind, value, _ in events}
            if layout.MATCH_START in values:
                (match, side), verdict = self._start(connection, events, number), None
            if match is None:
                continue
            if len(events) > (layout.MATCH_FRAME in values):
                match.note_events(len(events))
            if layout.MATCH_END in values:  # the units' records are not refreshed for this exchange
                games_own = WON if values[layout.MATCH_END] else LOST  # which is a loss whenever the client has left
                outcome = match.outcome(games_own if verdict is None else verdict)
                return Played(side, match.opening, outcome, match.losses())
            if layout.MATCH_FRAME in values and verdict is None:
                verdict = self._play_frame(match, side)
                if verdict is not None:
                    connection.command_game(layout.LEAVE_GAME)

    def _start(self, connection: Connection, events: list[list[int]], number: int) -> tuple[LiveMatch, int]:
        opening, ours = Opening(connection.data, events), self.setups[0]
        side = opening.side_in(ours.scenario, ours.corner) if ours.scenario and len(self.setups) > 1 else 0
        match = LiveMatch(connection, opening, self.setups[side], number)
        if self.goal is not None and side == 0:
            match.pilot.set_goal(self.goal)
        connection.command_game(layout.ENABLE_FLAG, layout.COMPLETE_MAP_INFORMATION)
        connection.command_game(layout.SET_LATENCY_COMPENSATION, 0)  # controllers allow for the latency themselves
        connection.command_game(layout.SET_LOCAL_SPEED, self.speed)
        return match, side

    def _play_frame(self, match: LiveMatch, side: int) -> int | None:
        """Return the result if it is time to leave."""
        match.play_frame()
        for kind in match.left_alone():
            if kind not in self.named:
                self.named.add(kind)
                _log.warning("unit type %d is not modelled, so such units get no orders and do not count", kind)
        if side == 0 and self.saving and self.saving.is_due(match):
            self._save(match, self.saving)
        verdict = match.verdict if self.leave else None
        if verdict is None and match.frame >= self.max_frames:
            return verdict_when_time_is_up(match.pilot.world)
        return verdict

    def _save(self, match: LiveMatch, saving: Saving) -> None:
        """A moment that no scenario can hold is no reason to abandon the match."""
        self.saving = None
        try:
            match.pilot.save_scenario(saving.path, force=saving.force)
        except InputError as error:
            _log.warning("%s was not written: %s", saving.path, error)
