"""The report of a run: one page, the same bytes each time, for a few more games."""

from dataclasses import replace

from microvolve.controllers.explanations.registry import inert_parameters
from microvolve.controllers.explanations.stating import Rulebook
from microvolve.controllers.policy import Policy
from microvolve.games.own_fitness import Fitness
from microvolve.search.assessment import sensitivity, wording
from microvolve.search.assessment.baselines import BASELINE_GAMES, BASELINES, play_baselines
from microvolve.search.assessment.comparison import Comparison, games_for_each
from microvolve.search.champion import Allowance
from microvolve.search.evaluator import Evaluator
from microvolve.search.progress import Stages
from microvolve.search.run import Run
from microvolve.viewer import palette
from microvolve.viewer.labels import distinct_short_names, short_name
from microvolve.viewer.pages import render
from microvolve.viewer.replay import Replay
from microvolve.viewer.report.curves import fitness_curve, spread_curve
from microvolve.viewer.report.parameter_rows import MOST_TYPES_DRAWN, parameter_rows
from microvolve.viewer.report.repeating import Recipe

SENSITIVITY = Allowance(0.5, 0, 100_000)

FITNESS_MEANINGS = {
    "survival": "It gives 100 for each survivor of ours, takes 100 for each of theirs, and adds up to 100 for speed.",
    "survival-paper": "It gives 100 for each survivor of ours, takes 100 for each of theirs, and adds up to 100 "
    "for a short game, won or lost.",
    "destruction": "It is the game's score for the enemies killed, less that for the units lost, plus a win's bonus.",
    "health": "It weighs the units and health that each side has left, with a bonus for a quick win.",
    "mission": "It gives 100 to 150 for a win, by its speed, and takes up to 100 for damage taken.",
    "objective": "It gives 150 to 240 for a win, by the strength that is left and its speed. Any other end gets up to "
    "100 for progress towards the objective, and up to 20 for harm to the enemy.",
}


def report_page(run: Run, evaluator: Evaluator, stages: Stages) -> str:
    """`evaluator` is the run's own, still open."""
    controller, comparison, situations = run.policy.controller, run.comparison, run.space.situations
    inert = inert_parameters(controller, situations)
    names = [name for name in controller.parameters if name not in inert]
    probes = sensitivity.plan_probes(run.policy, comparison.after, names, SENSITIVITY.of(run.settings.budget))
    baseline_games = len(BASELINES) * len(run.pairings) * games_for_each(run.pairings, BASELINE_GAMES)
    progress = stages.begin("reporting", baseline_games + probes.budget)
    rivals = play_baselines(evaluator.runner, run.pairings, run.result.seed, progress)
    sensitivity.play_probes(probes, evaluator.runner, run.pairings, comparison.after, progress)
    return render(
        "report.html",
        title=title_of(evaluator),
        run=run,
        wording=wording,
        short_name=short_name,
        opponents=opponent_names(evaluator),
        comparison=comparison,
        trained=_by_pairing(run),
        rivals=rivals,
        rulebook=Rulebook(run.policy, run.policy if run.changes is None else run.start, situations),
        replay=_replay(run),
        curves=[fitness_curve(run), spread_curve(run)],
        probes=probes,
        sensitivity=sensitivity,
        rows=parameter_rows(run, probes.by_name),
        inert=inert,
        series=palette.SERIES[:MOST_TYPES_DRAWN],
        fitness_meaning=meaning_of(evaluator.fitnesses[0]),
        recipe=Recipe(evaluator, run.settings),
    )


def meaning_of(fitness: Fitness) -> str:
    return fitness.meaning or FITNESS_MEANINGS[fitness.option]


def title_of(evaluator: Evaluator) -> str:
    first, *others = (scenario.name for scenario in evaluator.scenarios)
    if len(others) > 1:
        return f"{first} and {len(others)} more scenarios"
    return " and ".join([first, *others])


def opponent_names(evaluator: Evaluator) -> list[str]:
    opponents = evaluator.opponents or [pairing.theirs for pairing in evaluator.pairings]
    names = dict.fromkeys(each.name if isinstance(each, Policy) else "itself" for each in opponents)
    return list(distinct_short_names(list(names)).values())


def _by_pairing(run: Run) -> list[tuple[str, Comparison]]:
    rows = run.by_pairing()
    shown = distinct_short_names(list(dict(rows)))
    return [(shown[name], comparison) for name, comparison in rows]


def _replay(run: Run) -> Replay:
    """The champion's median game in the first pairing, beside the same game as the start plays it."""
    pairing, seed, game = run.pairings[0], run.result.seed, run.result.notable_games["median"]
    start = Replay(replace(pairing, ours=run.start), seed, game, name="start")
    return (
        start if run.verdict.keeps_start else Replay(replace(pairing, ours=run.policy), seed, game, start, "champion")
    )
