"""`play`: a player in the real game, for one match after another."""

import logging
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np

from microvolve import limits
from microvolve.bridges.bwapi import layout
from microvolve.bridges.bwapi.connection import Connection, ServerError, Transport, connect, usual_transport
from microvolve.bridges.bwapi.match import LiveMatch
from microvolve.bridges.pilot import LAST_FRAME, Pilot
from microvolve.controllers.players import Player
from microvolve.controllers.policy import Policy
from microvolve.engine.frame import TIMED_OUT
from microvolve.errors import InputError, check_whole_number
from microvolve.games.loop import LOST, WON, Outcome
from microvolve.games.results import FightResult

FITNESS = "survival"
MAX_PROCESS = 2**32 - 1
SLOWEST_MILLISECONDS = 1000

_log = logging.getLogger("microvolve")


class PlayError(ServerError):
    """`result` covers the matches that were finished, and is None if there were none."""

    def __init__(self, message: str, result: FightResult | None = None) -> None:
        super().__init__(message)
        self.result = result


def play(
    player: Player,
    *,
    games: int = 1,
    seed: int = 0,
    speed: int = 0,
    max_frames: int = limits.MAX_FRAMES,
    leave: bool = True,
    goal: tuple[int, int] | None = None,
    process: int | None = None,
    wait: float = 0,
    transport: Transport | None = None,
    progress: Callable[[FightResult], None] | None = None,
) -> FightResult:
    """Play consecutive matches on a BWAPI server. `progress` is given the result so far after each.

    `speed` is in milliseconds a frame. With `leave`, the client leaves a match once a side is wiped out, as a
    map without triggers never ends by itself. It always leaves at `max_frames`.
    """
    check_whole_number("games", games, 1, limits.MAX_GAMES)
    check_whole_number("speed", speed, 0, SLOWEST_MILLISECONDS)
    check_whole_number("max_frames", max_frames, 1, LAST_FRAME)
    if process is not None:
        check_whole_number("process", process, 1, MAX_PROCESS)
    if not isinstance(wait, int | float) or not wait >= 0:
        raise InputError(f"wait: must be a number of seconds, not {wait!r}")
    # A rehearsal checks the rest and compiles everything, before there is a game to keep waiting.
    rehearsal = Pilot(player, (limits.MAX_MAP_PX, limits.MAX_MAP_PX), seed=seed)
    if goal is not None:
        rehearsal.set_goal(goal)
    series, result = _Series(rehearsal.policy, seed, speed, max_frames, leave, goal), None
    try:
        with closing(connect(transport or usual_transport(), process, wait)) as connection:
            while True:
                result = series.play_match(connection)
                if progress:
                    progress(result)
                if result.games == games:
                    return result
    except ServerError as error:
        finished = f", after {result.games:,} of {games:,} matches" if result else ""
        raise PlayError(f"{error}{finished}", result) from None


@dataclass
class _Series:
    policy: Policy
    seed: int
    speed: int
    max_frames: int
    leave: bool
    goal: tuple[int, int] | None
    outcomes: bytes = b""
    played: int = 0
    named: set[str] = field(default_factory=set)

    def play_match(self, connection: Connection) -> FightResult:
        match, verdict = None, None
        while True:
            events = connection.exchange()
            values = {kind: value for kind, value, _ in events}
            if layout.MATCH_START in values:
                match, verdict = self._start(connection), None
            if match is None:
                continue
            for kind, value, _ in events:
                match.note(kind, value)
            if layout.MATCH_END in values:  # the units' records are not refreshed for this exchange
                games_own = WON if values[layout.MATCH_END] else LOST  # which is a loss whenever the client has left
                return self._finish(match, games_own if verdict is None else verdict)
            if layout.MATCH_FRAME in values and verdict is None:
                verdict = self._play_frame(match)
                if verdict is not None:
                    connection.command_game(layout.LEAVE_GAME)

    def _start(self, connection: Connection) -> LiveMatch:
        match = LiveMatch(connection, self.policy, self.seed, self.played)
        if self.goal is not None:
            match.pilot.set_goal(self.goal)
        connection.command_game(layout.ENABLE_FLAG, layout.COMPLETE_MAP_INFORMATION)
        connection.command_game(layout.SET_LATENCY_COMPENSATION, 0)  # controllers allow for the latency themselves
        connection.command_game(layout.SET_LOCAL_SPEED, self.speed)
        return match

    def _play_frame(self, match: LiveMatch) -> int | None:
        """Return the result if it is time to leave."""
        match.play_frame()
        for name in sorted(match.pilot.left_alone - self.named):
            self.named.add(name)
            _log.warning("%s is not modelled, so such units get no orders and are not attacked", name)
        verdict = match.verdict if self.leave else None
        return TIMED_OUT if verdict is None and match.frame >= self.max_frames else verdict

    def _finish(self, match: LiveMatch, result: int) -> FightResult:
        self.outcomes += np.array(match.outcome(result)).tobytes()
        self.played += 1
        players = self.policy.name, match.opponent or "the game"
        outcomes = np.frombuffer(self.outcomes, Outcome.dtype)
        return FightResult(match.map_name, players, int(self.seed), FITNESS, self.max_frames, outcomes)
