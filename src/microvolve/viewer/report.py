"""The report of a run: one page, the same bytes each time, for a few more games."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from microvolve.controllers.policy import Policy
from microvolve.files import write_atomically
from microvolve.games.statistics import evenly
from microvolve.search.evaluator import Evaluator
from microvolve.search.run import Run
from microvolve.viewer import palette
from microvolve.viewer.curves import fitness_curve, spread_curve
from microvolve.viewer.labels import short_name
from microvolve.viewer.pages import render
from microvolve.viewer.parameter_rows import MOST_TYPES_DRAWN, parameter_rows
from microvolve.viewer.repeating import Recipe
from microvolve.viewer.replay import Replay
from microvolve.viewer.sensitivity import sweep_all
from microvolve.viewer.trials import BASELINES, Tally, games_a_row, play, unseen_fights

# The report's games, as shares of the search's.
BASELINE_SHARE, UNSEEN_SHARE, SWEEP_SHARE = 0.035, 0.035, 0.11
SEED_STREAM = 1  # apart from the search's, which is the run's seed alone
MOST_PAIRINGS_CHANGED = 8


def write_report(run: Run, evaluator: Evaluator, path: Path) -> None:
    """`evaluator` is the run's own, still open."""
    sequence = np.random.SeedSequence(run.settings.seed, spawn_key=(SEED_STREAM,))
    unseen_seed, sweep_seed = (sequence.generate_state(2) >> 1).tolist()
    start, rivals = _play_baselines(run, evaluator)
    champion = Tally(run.results)
    page = render(
        "report.html",
        title=_title(evaluator),
        run=run,
        controller=short_name(run.policy.controller.name),
        opponents=_opponent_names(evaluator),
        champion=champion,
        start=start,
        rivals=rivals,
        by_pairing=[(each.scenario, short_name(each.players[1]), Tally([each])) for each in run.results],
        unseen=_play_unseen(run, evaluator, unseen_seed),
        replays=_replays(run, evaluator.start),
        curves=[fitness_curve(run, start.fitness, champion.fitness), spread_curve(run)],
        rows=parameter_rows(run, sweep_all(evaluator, run.point, int(run.games * SWEEP_SHARE), sweep_seed)),
        series=palette.SERIES[:MOST_TYPES_DRAWN],
        recipe=Recipe(evaluator, run.settings),
    )
    write_atomically(path, page)


def _title(evaluator: Evaluator) -> str:
    first, *others = (scenario.name for scenario in evaluator.scenarios)
    if len(others) > 1:
        return f"{first} and {len(others)} more scenarios"
    return " and ".join([first, *others])


def _opponent_names(evaluator: Evaluator) -> list[str]:
    opponents = evaluator.opponents or [pairing.theirs for pairing in evaluator.pairings]
    return list(dict.fromkeys(short_name(each.name) if isinstance(each, Policy) else "itself" for each in opponents))


def _play_baselines(run: Run, evaluator: Evaluator) -> tuple[Tally, dict[str, Tally]]:
    """The start and each baseline play the first of the champion's own fresh games, in every pairing."""
    games = games_a_row(int(run.games * BASELINE_SHARE), 1 + len(BASELINES))
    players = evaluator.start, *map(Policy, BASELINES)
    start, *others = (play(evaluator.runner, run.pairings, player, games, run.result.seed) for player in players)
    return start, dict(zip(BASELINES, others, strict=True))


def _play_unseen(run: Run, evaluator: Evaluator, seed: int) -> dict[str, list[Tally]]:
    """The start's and the champion's results in each."""
    budget, players = int(run.games * UNSEEN_SHARE), (evaluator.start, run.policy)
    fights = unseen_fights(evenly(run.pairings, MOST_PAIRINGS_CHANGED), run.pairings)
    games = games_a_row(budget, max(len(players) * len(fights), 1))
    return {
        description: [play(evaluator.runner, pairings, player, games, seed) for player in players]
        for description, pairings in fights.items()
    }


def _replays(run: Run, start: Policy) -> list[Replay]:
    """The champion's median game in the first pairing, as the start plays it and as the champion does."""
    pairing, game = run.pairings[0], run.result.notable_games["median"]
    return [Replay(replace(pairing, ours=player), run.result.seed, game) for player in (start, run.policy)]
