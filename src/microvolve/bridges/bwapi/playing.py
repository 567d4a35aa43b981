"""`play`: a player in the real game, for one match after another."""

import logging
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from microvolve import limits
from microvolve.bridges.bwapi import layout
from microvolve.bridges.bwapi.connection import Connection, ServerError, Transport, connect, usual_transport
from microvolve.bridges.bwapi.match import LiveMatch, Setup
from microvolve.bridges.live.checks import LARGEST
from microvolve.bridges.live.moment import check_destination
from microvolve.bridges.pilot import Pilot
from microvolve.bridges.setting import whole_pair
from microvolve.controllers.players import Player, load_player
from microvolve.controllers.policy import Policy
from microvolve.errors import InputError, check_whole_number
from microvolve.files import as_text
from microvolve.games.loop import LOST, WON, Outcome
from microvolve.games.results import FightResult
from microvolve.names import choose
from microvolve.scenario.loading import Scenario, ScenarioLike, load_scenario
from microvolve.scenario.schema import FITNESS_NAMES

USUAL_FITNESS = "survival"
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
    scenario: ScenarioLike | None = None,
    games: int = 1,
    seed: int = 0,
    speed: int = 0,
    max_frames: int | None = None,
    leave: bool = True,
    goal: tuple[int, int] | None = None,
    fog: bool | None = None,
    fitness: str | None = None,
    save_scenario: str | os.PathLike[str] | None = None,
    save_frame: int | None = None,
    force: bool = False,
    process: int | None = None,
    wait: float = 0,
    transport: Transport | None = None,
    progress: Callable[[FightResult], None] | None = None,
) -> FightResult:
    """Play consecutive matches on a BWAPI server. `progress` is given the result so far after each.

    `scenario` is the one that the game's map was written from. It gives own types, objectives and goals, and is the
    default for `max_frames`, `fog` and `fitness`. `speed` is in milliseconds a frame. With `leave`, the client leaves
    a match once it is decided, as a map without triggers never ends by itself. It always leaves at `max_frames`.
    `save_scenario` is a file for the moment at `save_frame`, or else at the first attack.
    """
    given = None if scenario is None else load_scenario(scenario)
    max_frames = (given.file.max_frames if given else limits.MAX_FRAMES) if max_frames is None else max_frames
    check_whole_number("games", games, 1, limits.MAX_GAMES)
    check_whole_number("speed", speed, 0, SLOWEST_MILLISECONDS)
    check_whole_number("max_frames", max_frames, 1, LARGEST)
    if process is not None:
        check_whole_number("process", process, 1, MAX_PROCESS)
    if not isinstance(wait, int | float) or not wait >= 0:
        raise InputError(f"wait: must be a number of seconds, not {wait!r}")
    setup = Setup(load_player(player), given, bool(given and given.file.fog if fog is None else fog), seed)
    series = _Series(setup, speed, max_frames, leave, goal, _fitness_name(fitness, setup.policy, given))
    series.saving, result = _saving(save_scenario, save_frame, force), None
    # A rehearsal checks the rest and compiles everything, before there is a game to keep waiting.
    Pilot(setup.policy, (limits.MIN_MAP_PX,) * 2, obstacles=[(0, 0, 7, 7)], scenario=given, seed=seed, game=1)
    if goal is not None:
        whole_pair("goal", goal, 0, (limits.MAX_MAP_PX - 1, limits.MAX_MAP_PX - 1))
    try:
        with closing(connect(transport or usual_transport(), process, wait)) as connection:
            while result is None or result.games < games:
                result = series.play_match(connection)
                if progress:
                    progress(result)
    except ServerError as error:
        finished = f", after {result.games:,} of {games:,} matches" if result else ""
        raise PlayError(f"{error}{finished}", result) from None
    if series.saving:
        _log.warning("%s was not written, since no match came to that moment", series.saving.path)
    return result


def _fitness_name(named: str | None, policy: Policy, scenario: Scenario | None) -> str:
    if named is not None:
        return choose("fitness", named, FITNESS_NAMES)
    evolved_for = policy.origin.get("fitness")
    return evolved_for if evolved_for in FITNESS_NAMES else scenario.fitness if scenario else USUAL_FITNESS


@dataclass(frozen=True)
class _Saving:
    path: Path
    frame: int | None
    force: bool

    def is_due(self, match: LiveMatch) -> bool:
        if self.frame is None:
            return any(match.pilot.tally(side) != (0, 0) for side in range(2))
        return match.frame >= self.frame and all(match.score.met)


def _saving(path: str | os.PathLike[str] | None, frame: int | None, force: bool) -> _Saving | None:
    if frame is not None:
        check_whole_number("save_frame", frame, 0, LARGEST)
    if path is None and frame is not None:
        raise InputError("save_frame: needs a file to save the scenario in")
    if path is None:
        return None
    check_destination(file := Path(as_text("save_scenario", path)), force)
    return _Saving(file, frame, force)


@dataclass
class _Series:
    setup: Setup
    speed: int
    max_frames: int
    leave: bool
    goal: tuple[int, int] | None
    fitness: str
    saving: _Saving | None = None
    outcomes: bytes = b""
    played: int = 0
    named: set[int] = field(default_factory=lambda: {*layout.MARKERS, *layout.SPELL_UNITS})

    def play_match(self, connection: Connection) -> FightResult:
        match, verdict = None, None
        while True:
            events = connection.exchange()
            values = {kind: value for kind, value, _ in events}
            if layout.MATCH_START in values:
                match, verdict = self._start(connection, events), None
            if match is None:
                continue
            match.note(events)
            if layout.MATCH_END in values:  # the units' records are not refreshed for this exchange
                games_own = WON if values[layout.MATCH_END] else LOST  # which is a loss whenever the client has left
                return self._finish(match, games_own if verdict is None else verdict)
            if layout.MATCH_FRAME in values and verdict is None:
                verdict = self._play_frame(match)
                if verdict is not None:
                    connection.command_game(layout.LEAVE_GAME)

    def _start(self, connection: Connection, events: list[list[int]]) -> LiveMatch:
        match = LiveMatch(connection, self.setup, self.played, events)
        if self.goal is not None:
            match.pilot.set_goal(self.goal)
        connection.command_game(layout.ENABLE_FLAG, layout.COMPLETE_MAP_INFORMATION)
        connection.command_game(layout.SET_LATENCY_COMPENSATION, 0)  # controllers allow for the latency themselves
        connection.command_game(layout.SET_LOCAL_SPEED, self.speed)
        return match

    def _play_frame(self, match: LiveMatch) -> int | None:
        """Return the result if it is time to leave."""
        match.play_frame()
        for kind in sorted(match.left_alone - self.named):
            self.named.add(kind)
            _log.warning("unit type %d is not modelled, so such units get no orders and do not count", kind)
        if self.saving and self.saving.is_due(match):
            self._save(match, self.saving)
        verdict = match.verdict if self.leave else None
        return match.score.verdict_when_time_is_up() if verdict is None and match.frame >= self.max_frames else verdict

    def _save(self, match: LiveMatch, saving: _Saving) -> None:
        """A moment that no scenario can hold is no reason to abandon the match."""
        self.saving = None
        try:
            match.pilot.save_scenario(saving.path, force=saving.force)
        except InputError as error:
            _log.warning("%s was not written: %s", saving.path, error)

    def _finish(self, match: LiveMatch, result: int) -> FightResult:
        self.outcomes += np.array(match.score.outcome(result, max(match.frame, 0))).tobytes()
        self.played += 1
        players, scenario = (self.setup.policy.name, match.opponent or "the game"), self.setup.scenario
        words = tuple(str(each) if each else None for each in (scenario.objectives if scenario else (None, None)))
        outcomes = np.frombuffer(self.outcomes, Outcome.dtype)
        seed = int(self.setup.seed)
        return FightResult(match.map_name, players, seed, self.fitness, self.max_frames, outcomes, objectives=words)
