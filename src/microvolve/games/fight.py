"""Playing many games between two players."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from microvolve.controllers.players import Player, player_for
from microvolve.engine.arena import build_arena
from microvolve.errors import check_whole_number
from microvolve.games.batch import Outcomes, Pairing
from microvolve.games.results import FightResult
from microvolve.games.runners import Progress, Runner, check_threads, open_runner
from microvolve.limits import MAX_GAMES, MAX_SEED
from microvolve.scenario.loading import ScenarioLike, load_scenario

KEPT_ARENAS = 16

_arena_of = lru_cache(KEPT_ARENAS)(build_arena)  # a loaded scenario never changes


def fight(
    scenario: ScenarioLike,
    ours: Player | None = None,
    theirs: Player | None = None,
    *,
    games: int = 1000,
    seed: int = 0,
    threads: int | None = None,
    cluster: Any = None,
    progress: Progress | None = None,
) -> FightResult:
    """Play a scenario. A player that is not given is the one that the scenario names."""
    check_whole_number("games", games, 1, MAX_GAMES)
    check_whole_number("seed", seed, 0, MAX_SEED)
    check_threads(threads)
    pairing = pair(scenario, ours, theirs)
    with open_runner(threads, cluster) as runner:
        return fight_all(runner, [pairing], games, int(seed), progress)[0]


def pair(scenario: ScenarioLike, ours: Player | None, theirs: Player | None) -> Pairing:
    scenario = load_scenario(scenario)
    players = player_for(scenario, 0, ours), player_for(scenario, 1, theirs)
    return Pairing(_arena_of(scenario), *players)


def fight_all(
    runner: Runner, pairings: Sequence[Pairing], games: int, seed: int, progress: Progress | None = None
) -> list[FightResult]:
    played = runner.play([pairing.batch(seed, np.arange(games)) for pairing in pairings], progress)
    return [result_of(pairing, seed, outcomes) for pairing, outcomes in zip(pairings, played, strict=True)]


def result_of(pairing: Pairing, seed: int, outcomes: Outcomes) -> FightResult:
    scenario, players = pairing.arena.scenario, (pairing.ours.name, pairing.theirs.name)
    types = tuple(pairing.arena.players_types)
    objectives = tuple(str(each) if each else None for each in scenario.objectives)
    result = FightResult(
        scenario.name, players, int(seed), scenario.fitness, scenario.file.max_frames, outcomes, types, objectives
    )
    return result.scored_by(pairing.fitness) if pairing.fitness else result
