"""The rows that a tournament or a search adds to a study's tables. `docs/studies.md` describes the columns."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from microvolve.engine import RULES_VERSION
from microvolve.games.flat_tables import FlatTable, labelled, stacked, table_of
from microvolve.games.outcome import SIDE_FIGURES
from microvolve.games.own_fitness import Fitness
from microvolve.games.results import RESULT_NAMES, FightResult
from microvolve.games.tournament import Tournament
from microvolve.scenario.loading import SIDE_LABELS
from microvolve.search.run import Run

TABLE_NAMES = ("results", "games", "losses", "rankings", "searches", "history")
CHAMPION = "champion"  # a table of one cell, with a search's policy as JSON
_COUNTS = ("games", "wins", "losses", "draws", "timeouts")

Tables = dict[str, FlatTable]
"""By name. A job has no entry for a table to which it adds nothing."""


def tournament_tables(played: Tournament, fitness: Fitness | None) -> Tables:
    matches = [(match.players[0], match.scored_by(fitness) if fitness else match) for match in played.matches]
    standings = [
        {"player": each.player, "rank": each.rank, **_with_interval("score", each.score, each.score_interval)}
        | {name: getattr(each, name) for name in _COUNTS}
        for each in played.ranking
    ]
    return _match_tables(matches) | {"rankings": table_of(standings)}


def search_tables(run: Run) -> Tables:
    comparison = run.comparison
    figures = {"budget": run.settings.budget, "games": run.games, "finding": run.verdict.finding}
    for name, estimate in (
        ("win_rate", comparison.after.win_rate),
        ("fitness", comparison.after.fitness),
        ("win_rate_gain", comparison.win_rate_gain),
        ("fitness_gain", comparison.fitness_gain),
    ):
        figures |= _with_interval(name, estimate.value, estimate.interval)
    history = [
        {"generation": number, "games": each.games, "best": each.best, "mean": each.mean}
        for number, each in enumerate(run.history)
    ]
    matches = [("start", each) for each in comparison.before.results] + [("champion", each) for each in run.results]
    return _match_tables(matches) | {
        "searches": table_of([figures | {"changes": int(run.space.changed(run.point).sum())}]),
        "history": table_of(history),
        CHAMPION: table_of([{"policy": json.dumps(run.policy.to_dict())}]),
    }


def _match_tables(matches: Sequence[tuple[str, FightResult]]) -> Tables:
    """Each match comes with the name of the player from whose side it is seen."""
    parts = {"results": _result_row, "games": _game_rows, "losses": _loss_rows}
    return {
        name: stacked(
            [labelled(rows_of(match), {"player": player, "opponent": match.players[1]}) for player, match in matches]
        )
        for name, rows_of in parts.items()
    }


def _result_row(match: FightResult) -> FlatTable:
    row = {name: getattr(match, name) for name in _COUNTS}
    row |= _with_interval("win_rate", match.win_rate, match.win_rate_interval)
    row |= _with_interval("fitness", match.fitness, match.fitness_interval)
    row |= {"fitness_name": match.fitness_name, "killed": match.theirs.lost, "lost": match.ours.lost}
    return table_of([row | {"frames": match.frames, "match_seed": match.seed, "rules_version": RULES_VERSION}])


def _game_rows(match: FightResult) -> FlatTable:
    games = match.per_game
    return {
        "game": np.arange(match.games),
        "result": np.array(RESULT_NAMES, object)[games["result"]],
        "frames": games["frames"],
        "fitness": match.fitness_per_game,
        **{f"{label}_{name}": games[label][name] for label in SIDE_LABELS for name in SIDE_FIGURES},
    }


def _loss_rows(match: FightResult) -> FlatTable:
    losses = zip(SIDE_LABELS, (match.ours.lost_by_type, match.theirs.lost_by_type), strict=True)
    return table_of([{"side": side, "type": name, "lost": lost} for side, own in losses for name, lost in own.items()])


def _with_interval(name: str, value: float, interval: tuple[float, float]) -> dict[str, Any]:
    return {name: value, f"{name}_low": interval[0], f"{name}_high": interval[1]}
