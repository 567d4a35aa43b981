"""The report's figures of how the search went."""

from typing import Any

import numpy as np
from markupsafe import Markup

from microvolve.games.statistics import evenly
from microvolve.search.run import Run
from microvolve.viewer import palette
from microvolve.viewer.pages import inline_figure, new_figure

MOST_GENERATIONS_DRAWN = 300
_LAST_POINT = {"marker": "o", "markersize": 4, "markevery": [-1]}  # so that a single generation shows too


def fitness_curve(run: Run) -> Markup:
    start, champion = run.comparison.before.fitness.value, run.comparison.after.fitness.value
    history = evenly(run.history, MOST_GENERATIONS_DRAWN)
    games = [each.games for each in history]
    with new_figure() as figure:
        axes: Any = figure.subplots()
        axes.plot(games, [each.best for each in history], label="best", color=palette.SKY, lw=1, **_LAST_POINT)
        axes.plot(games, [each.mean for each in history], label="mean", color=palette.BLUE, lw=2, **_LAST_POINT)
        axes.axhline(
            start, label="first best" if run.settings.from_random_bits else "start", color=palette.MUTED, lw=1, ls=":"
        )
        if not run.verdict.keeps_start:
            axes.axhline(champion, label="champion", color=palette.ORANGE, lw=1.5, ls="--")
        _label(axes, "fitness")
        return inline_figure(figure, "The best and mean fitness of each generation")


def spread_curve(run: Run) -> Markup:
    history = evenly(run.history, MOST_GENERATIONS_DRAWN)
    games = [each.games for each in history]
    low, middle, high = np.percentile([100 * each.spread for each in history], (10, 50, 90), axis=1)
    with new_figure() as figure:
        axes: Any = figure.subplots()
        axes.plot(games, middle, label="median parameter", color=palette.BLUE, lw=2, **_LAST_POINT)
        axes.fill_between(games, low, high, label="middle 80%", color=palette.SKY, alpha=0.3, lw=0)
        axes.set_ylim(bottom=0)
        _label(axes, "spread, % of range")
        return inline_figure(figure, "The spread of the parameters in each generation")


def _label(axes: Any, measure: str) -> None:
    axes.set(xlabel="games", ylabel=measure, xlim=(0, None))
    axes.legend(ncols=4, loc="lower left", bbox_to_anchor=(0, 1), borderpad=0, columnspacing=1, handlelength=1.5)
