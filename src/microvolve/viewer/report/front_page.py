"""The report of a search for a front."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from markupsafe import Markup

from microvolve.search.assessment import wording
from microvolve.search.evaluator import Evaluator
from microvolve.search.front.result import Front, TradeOff
from microvolve.viewer import palette
from microvolve.viewer.labels import short_name
from microvolve.viewer.pages import inline_figure, new_figure, render
from microvolve.viewer.replay import Replay
from microvolve.viewer.report.page import meaning_of, opponent_names, title_of
from microvolve.viewer.report.repeating import Recipe


def front_page(front: Front, evaluator: Evaluator) -> str:
    space = evaluator.space
    return render(
        "front.html",
        title=title_of(evaluator),
        front=front,
        wording=wording,
        short_name=short_name,
        opponents=opponent_names(evaluator),
        plots=[_plot(front, *pair) for pair in combinations(front.names, 2)],
        replay=_extremes(front, evaluator),
        numbers=_differing_numbers(front, evaluator) if not space.arrays else [],
        meanings={each.name: meaning_of(each) for each in evaluator.fitnesses},
        recipe=Recipe(evaluator, front.settings),
    )


def _plot(front: Front, across: str, up: str) -> Markup:
    def mark(each: TradeOff, label: str, colour: str, shape: str) -> None:
        x, y = each.scores[across], each.scores[up]
        doubts = ([[max(score.value - score.low, 0)], [max(score.high - score.value, 0)]] for score in (y, x))
        axes.errorbar(x.value, y.value, *doubts, fmt=shape, color=colour, elinewidth=0.8, markersize=5)
        offset = (5, -12) if each is front.start else (5, 5)
        axes.annotate(label, (x.value, y.value), offset, textcoords="offset points", color=colour)

    with new_figure() as figure:
        axes: Any = figure.subplots()
        if len(front.names) == 2:
            line = ([member.scores[name].value for member in front.members] for name in (across, up))
            axes.plot(*line, color=palette.SKY, lw=1)
        mark(front.start, "start", palette.MUTED, "s")
        for place, member in enumerate(front.members):
            mark(member, str(place + 1), palette.ORANGE if place == front.compromise else palette.BLUE, "o")
        axes.set(xlabel=across, ylabel=up)
        axes.margins(0.1)
        return inline_figure(figure, f"Each policy's {up} against its {across}")


def _extremes(front: Front, evaluator: Evaluator) -> Replay:
    """The first policy's median game in the first pairing, beside the same game as the last plays it."""
    first, last = front.members[0], front.members[-1]
    pairing, seed, game = (
        evaluator.seated(first.policy)[0],
        first.results[0].seed,
        first.results[0].notable_games["median"],
    )
    replay = Replay(pairing, seed, game, name="policy 1")
    if last is first:
        return replay
    return Replay(replace(pairing, ours=last.policy), seed, game, replay, f"policy {len(front.members)}")


def _differing_numbers(front: Front, evaluator: Evaluator) -> list[tuple[str, str, list[float]]]:
    """Each number's name and meaning, and its value in every member and then the start, unless all are the same."""
    space = evaluator.space
    vectors = space.to_vectors([*map(space.point_of, front.policies), space.start])
    columns = zip(space.names, space.parameters, vectors.T.tolist(), strict=True)
    return [(name, parameter.meaning, values) for name, parameter, values in columns if len(set(values)) > 1]
