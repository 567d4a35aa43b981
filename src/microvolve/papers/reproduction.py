"""`reproduce`: run the papers' searches and matches again."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from microvolve.controllers.built_in.ecsl.genes import PUBLISHED_GENOMES
from microvolve.controllers.genome import genes_of, to_hex
from microvolve.controllers.players import GENOME_PREFIX, load_player
from microvolve.controllers.policy import Policy
from microvolve.errors import check_whole_number
from microvolve.files import as_text, json_text
from microvolve.games.fight import fight_all, pair
from microvolve.games.results import FightResult
from microvolve.games.runners import Runner, open_runner
from microvolve.limits import MAX_SEED
from microvolve.papers.findings import Comparison, ComparisonTable, Curve, Genome, Reproduction
from microvolve.papers.measures import MEASURES, interval_over_runs
from microvolve.papers.page import reproduction_page
from microvolve.papers.published import EVOLVED, PUBLISHED, Experiment, Match, Search, papers
from microvolve.scenario.loading import load_scenario
from microvolve.search.evaluator import Evaluator
from microvolve.search.evolution import Evolution, Status, describe
from microvolve.search.run import Run
from microvolve.viewer.destinations import check_destinations, save

GAMES, RUNS, GENERATIONS = 200, 10, 30
MOST_GAMES, MOST_RUNS, MOST_GENERATIONS = 100_000, 1000, 10_000
GENERATION_GAMES = 100  # 20 genomes, with 5 games each
FILES = ("reproduction.html", "reproduction.json", "reproduction.md")
CURVES_TITLE = "ECSL Figures 4 and 5: best fitness"
CURVES_NOTE = "The mean over the runs of the best five-game score, which luck inflates in the paper and here alike."

Watcher = Callable[[str, int, int], None]
"""Told what is being played, and how many games are done out of how many."""


def reproduce(
    *,
    games: int = GAMES,
    runs: int = RUNS,
    generations: int = GENERATIONS,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
    threads: int | None = None,
    cluster: Any = None,
    progress: Watcher | None = None,
) -> Reproduction:
    """Play every published table and curve. Nothing is written unless `out` names a folder.

    Run k of a search is `evolve(scenario, optimizer="chc", seed=seed + k)`.
    """
    check_whole_number("games", games, 1, MOST_GAMES)
    check_whole_number("runs", runs, 1, MOST_RUNS)
    check_whole_number("generations", generations, 0, MOST_GENERATIONS)
    check_whole_number("seed", seed, 0, MAX_SEED - runs)
    paths = [] if out is None else [Path(as_text("out", out)) / name for name in FILES]
    check_destinations(paths, force)

    searches, experiments = papers().searches, papers().tables
    budget, seeds = (generations + 1) * GENERATION_GAMES, range(seed, seed + runs)
    matches = sum(EVOLVED not in match.players for each in experiments for match in each.matches)
    counter = _Counter(progress, len(searches) * runs * budget + matches * games)
    evolved = {each.scenario: _evolve(each, budget, seeds, threads, cluster, counter) for each in searches}
    with open_runner(threads, cluster) as runner:
        tables = [_table(runner, each, games, seed, evolved.get(each.scenario, []), counter) for each in experiments]
    curves = [_curve(each, evolved[each.scenario]) for each in searches if each.curve]
    tables.append(_curve_table(searches, curves))
    genomes = [_genome(each, evolved[each.scenario]) for each in searches]
    found = Reproduction(int(seed), int(games), int(runs), int(generations), tables, curves, genomes)

    if paths:
        contents = reproduction_page(found), json_text(found.to_dict()), found.to_markdown()
        for path, content in zip(paths, contents, strict=True):
            save(path, content, force)
    return found


class _Counter:
    def __init__(self, watcher: Watcher | None, total: int) -> None:
        self._watcher, self._total = watcher, total
        self.label, self.done = "", 0

    def advance(self, games: int) -> None:
        self.done += games
        self._show(self.done)

    def follow(self, status: Status) -> None:
        """Show a search's games without counting them yet."""
        if status.stage == "evolving":
            self._show(self.done + status.done)

    def _show(self, done: int) -> None:
        if self._watcher:
            self._watcher(self.label, done, self._total)


def _evolve(
    search: Search, budget: int, seeds: range, threads: int | None, cluster: Any, counter: _Counter
) -> list[Run]:
    counter.label, runs = f"evolving against {search.label}", []
    with Evaluator(search.scenario, "ecsl", threads=threads, cluster=cluster) as evaluator:
        for seed in seeds:
            runs.append(Evolution(evaluator, describe(evaluator, "chc", budget, seed), None, counter.follow).run())
            counter.advance(budget)
    return runs


def _table(
    runner: Runner, experiment: Experiment, games: int, seed: int, runs: Sequence[Run], counter: _Counter
) -> ComparisonTable:
    counter.label, rows = f"playing {experiment.scenario}", []
    for match in experiment.matches:
        if EVOLVED in match.players:
            results = [run.result for run in runs]
        else:
            scenario = load_scenario(experiment.scenario).but(swap_ends=match.swap_ends)
            players = [_published_genome(experiment.scenario) if name == PUBLISHED else name for name in match.players]
            results = fight_all(runner, [pair(scenario, *players)], games, seed, counter.advance)
        rows += [_compare(match, name, experiment.games, results) for name in experiment.measures]
    sizes = f"Games a match: {experiment.games} in the paper, and {games:,} here."
    if evolved := next((run.result.games for run in runs), None):
        sizes += f" Champions evolved here: {len(runs):,}, on {evolved:,} games each."
    return ComparisonTable(experiment.key, experiment.title, f"{experiment.note} {sizes}", rows)


def _compare(match: Match, name: str, paper_games: int, results: Sequence[FightResult]) -> Comparison:
    measure, paper, units = MEASURES[name], match.published(name), results[0].ours.per_game["units"].mean()
    openbw = measure.in_openbw(match.openbw, units) if match.openbw else None
    ours, interval = measure.here(results, EVOLVED in match.players)
    paper_interval = measure.in_paper(paper, paper_games, results)
    return Comparison(match.label, measure.label, paper, paper_interval, openbw, ours, interval, measure.style)


def _curve(search: Search, runs: Sequence[Run]) -> Curve:
    assert search.curve
    best = np.array([[snapshot.best for snapshot in run.history] for run in runs])
    mean = np.array([[snapshot.mean for snapshot in run.history] for run in runs])
    label = f"{search.curve.label}, against {search.label}"
    return Curve(
        label, search.scenario, search.curve.best, best.mean(axis=0).tolist(), mean.mean(axis=0).tolist(), best.tolist()
    )


def _curve_table(searches: Sequence[Search], curves: Sequence[Curve]) -> ComparisonTable:
    """A published point that a shortened search never reaches is left out."""
    paper_runs, rows = {each.scenario: each.curve.runs for each in searches if each.curve}, []
    for curve in curves:
        for generation, paper in curve.paper:
            if generation < len(curve.best):
                scores = [run[generation] for run in curve.best_by_run]
                published = paper, interval_over_runs(scores, paper_runs[curve.scenario], paper)
                ours = curve.best[generation], interval_over_runs(scores)
                rows.append(Comparison(curve.label, f"generation {generation}", *published, None, *ours, ".0f"))
    sizes = f"Runs a search: {max(paper_runs.values())} in the paper, and {len(curves[0].best_by_run):,} here."
    return ComparisonTable("curves", CURVES_TITLE, f"{CURVES_NOTE} {sizes}", rows)


def _published_genome(scenario: str) -> Policy:
    return load_player(GENOME_PREFIX + PUBLISHED_GENOMES[scenario])


def _genome(search: Search, runs: Sequence[Run]) -> Genome:
    published = _published_genome(search.scenario)
    table = genes_of(published.controller)

    def listed(policy: Policy) -> dict[str, int]:
        """The paper counts each gene in its own steps."""
        return {name: round(policy.parameters[name] / gene.step) for name, gene in table.items()}

    champions = [run.policy for run in sorted(runs, key=lambda run: -run.result.fitness)]
    values = ([champion.parameters[name] for name in table] for champion in champions)
    players = [GENOME_PREFIX + to_hex(each, list(table.values())) for each in values]
    return Genome(search.label, search.scenario, listed(published), [listed(each) for each in champions], players)
