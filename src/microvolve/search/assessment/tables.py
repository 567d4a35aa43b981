"""A run's figures as plain tables, for the terminal and the notebook. They are meant to fit 80 columns."""

from collections.abc import Sequence
from typing import NamedTuple

from microvolve.controllers.definition import Parameter
from microvolve.search.assessment import wording
from microvolve.search.assessment.changes import Change, typical
from microvolve.search.assessment.comparison import Comparison
from microvolve.search.assessment.verdict import Verdict
from microvolve.search.space import Floats, Space


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def comparison_table(subject: str, fights: Sequence[tuple[str, Comparison]], verdict: Verdict) -> Table:
    games = min((each.games for _, each in fights), default=0)
    title = f"Win rates in {subject}, over {games:,} fresh games{' each' if len(fights) > 1 else ''}"
    if verdict.keeps_start:
        rows = [(name, wording.rate(each.after.win_rate), wording.mean(each.after.fitness)) for name, each in fights]
        return Table(title, ("", "Start", "Fitness"), rows)
    gains = [
        (name, f"{each.before.win_rate.value:.1%}", wording.rate(each.after.win_rate), _marked_gain(each))
        for name, each in fights
    ]
    return Table(title, ("", "First" if verdict.from_random_bits else "Start", "Champion", "Gain in fitness"), gains)


def change_tables(changes: Sequence[Change], numbers: int) -> list[Table]:
    games = changes[0].worth.games if changes else 0
    changed = sum(change.count for change in changes)
    title = f"{changed:,} of {numbers:,} numbers changed, each weighed by undoing it in {games:,} games"
    rows = [
        (
            change.name,
            f"{change.start:g} to {change.value:g}",
            wording.gain(change.worth.fitness_gain),
            wording.points(change.worth.win_rate_gain),
        )
        for change in changes
    ]
    meanings = {change.name.partition(" ")[0]: _meaning(change.parameter) for change in changes}
    return [
        Table(title, ("", "Change", "Worth in fitness", "Points of win rate"), rows),
        Table("What they mean", (), list(meanings.items())),
    ]


def value_table(space: Space, point: Floats) -> Table:
    """Every number that can act, for a champion that was not pruned."""
    values = space.to_vectors(point)
    numbers = zip(space.names, values[: space.singles], space.parameters, space.can_act, strict=False)
    rows = [(name, f"{value:g} {each.unit}".strip(), each.meaning) for name, value, each, acts in numbers if acts]
    for name, places in space.arrays.items():
        size = f"{len(values[places]):,} numbers, root mean square {typical(values[places]):g}"
        rows.append((name, size, space.parameters[places.start].meaning))
    return Table("The champion's numbers that can act in this fight", (), rows)


def _marked_gain(comparison: Comparison) -> str:
    return wording.gain(comparison.fitness_gain) + (" worse" if comparison.fitness_gain.high < 0 else "")


def _meaning(parameter: Parameter) -> str:
    unit = f"multiples {parameter.unit}" if parameter.unit.startswith("of ") else parameter.unit
    return f"{parameter.meaning} ({unit})" if unit else parameter.meaning
