"""`play`: a player in the real game, for one match after another."""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from microvolve import limits
from microvolve.bridges.bwapi.connection import Connection, ServerError, Transport, connect, usual_transport
from microvolve.bridges.bwapi.match import Setup
from microvolve.bridges.bwapi.results import Results
from microvolve.bridges.bwapi.series import Saving, Series
from microvolve.bridges.live.checks import LARGEST
from microvolve.bridges.live.moment import check_destination
from microvolve.bridges.setting import whole_pair
from microvolve.controllers.players import Player, load_player
from microvolve.controllers.policy import Policy
from microvolve.errors import InputError, check_whole_number
from microvolve.files import as_text
from microvolve.games.loop import Outcome
from microvolve.games.own_fitness import BUILT_IN_NAMES, FitnessLike, load_fitness
from microvolve.games.results import FightResult
from microvolve.scenario.loading import Scenario, ScenarioLike, load_scenario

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
    theirs: Player | None = None,
    corner: tuple[int, int] = (0, 0),
    games: int = 1,
    seed: int = 0,
    speed: int = 0,
    max_frames: int | None = None,
    leave: bool = True,
    goal: tuple[int, int] | None = None,
    fog: bool | None = None,
    fitness: FitnessLike | None = None,
    save_scenario: str | os.PathLike[str] | None = None,
    save_frame: int | None = None,
    force: bool = False,
    process: int | Sequence[int] | None = None,
    wait: float = 0,
    transport: Transport | None = None,
    progress: Callable[[FightResult], None] | None = None,
) -> FightResult:
    """Play consecutive matches on a BWAPI server. `progress` is given the result so far after each.

    `scenario` is the one that the game's map was written from, with its top left corner at `corner`. It gives own
    types, objectives and goals, and is the default for `max_frames`, `fog` and `fitness`. With `theirs`, the client
    takes both servers of a two-player game, and that player has the scenario's other side.

    `speed` is in milliseconds a frame. With `leave`, the client leaves a match once it is decided, as a map without
    triggers never ends by itself. It always leaves at `max_frames`. `save_scenario` is a file for the moment at
    `save_frame`, or else at the first attack.
    """
    given = None if scenario is None else load_scenario(scenario)
    max_frames = (given.file.max_frames if given else limits.MAX_FRAMES) if max_frames is None else max_frames
    check_whole_number("games", games, 1, limits.MAX_GAMES)
    check_whole_number("speed", speed, 0, SLOWEST_MILLISECONDS)
    check_whole_number("max_frames", max_frames, 1, LARGEST)
    if not isinstance(wait, int | float) or not wait >= 0:
        raise InputError(f"wait: must be a number of seconds, not {wait!r}")
    if goal is not None:
        whole_pair("goal", goal, 0, (limits.MAX_MAP_PX - 1, limits.MAX_MAP_PX - 1))
    foggy = bool(given and given.file.fog if fog is None else fog)
    setups = [Setup(load_player(player), given, corner, foggy, seed)]
    if theirs is not None:
        setups.append(Setup(load_player(theirs), _turned_about(given), corner, foggy, seed))
    processes = _processes(process, len(setups))
    scorer = load_fitness(_usual_fitness(setups[0].policy, given) if fitness is None else fitness)
    series = Series(setups, speed, max_frames, leave, goal, _saving(save_scenario, save_frame, force))
    for setup in setups:
        setup.rehearse()
    players = setups[0].policy.name, "" if theirs is None else setups[1].policy.name
    words = tuple(str(each) if each else None for each in (given.objectives if given else (None, None)))
    blank = FightResult("", players, int(seed), "", max_frames, np.zeros(0, Outcome.dtype), objectives=words)
    results, transport = Results(blank.scored_by(scorer)), transport or usual_transport()
    try:
        with ExitStack() as stack:
            connections: list[Connection] = []
            for each in processes:
                taken = [connection.process for connection in connections]
                connections.append(stack.enter_context(closing(connect(transport, each, wait, taken))))
            for played in series.matches(connections, games):
                result = results.add(played)
                if progress:
                    progress(result)
    except ServerError as error:
        finished = f", after {results.latest.games:,} of {games:,} matches" if results.latest else ""
        raise PlayError(f"{error}{finished}", results.latest) from None
    if series.saving:
        _log.warning("%s was not written, since no match came to that moment", series.saving.path)
    return result


def _turned_about(scenario: Scenario | None) -> Scenario:
    """As the enemy sees it."""
    if scenario is None:
        raise InputError("theirs: needs the scenario that the map was written from, to tell the two sides apart")
    table = scenario.to_dict()
    return scenario.but(ours=table["theirs"], theirs=table["ours"], fitness=None)


def _processes(given: int | Sequence[int] | None, servers: int) -> Sequence[int | None]:
    if given is None:
        return [None] * servers
    processes = given if isinstance(given, list | tuple) else [given]
    if len(processes) != servers:
        raise InputError(f"process: give one for each of our player and `theirs`, which is {servers} in all")
    for each in processes:
        check_whole_number("process", each, 1, MAX_PROCESS)
    return processes  # type: ignore[return-value]


def _usual_fitness(policy: Policy, scenario: Scenario | None) -> str:
    """A policy that names a user's own fitness never gets that code run."""
    evolved_for = policy.origin.get("fitness")
    return evolved_for if evolved_for in BUILT_IN_NAMES else scenario.fitness if scenario else USUAL_FITNESS


def _saving(path: str | os.PathLike[str] | None, frame: int | None, force: bool) -> Saving | None:
    if frame is not None:
        check_whole_number("save_frame", frame, 0, LARGEST)
    if path is None and frame is not None:
        raise InputError("save_frame: needs a file to save the scenario in")
    if path is None:
        return None
    check_destination(file := Path(as_text("save_scenario", path)), force)
    return Saving(file, frame, force)
