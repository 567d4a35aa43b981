"""A run's figures as plain tables, for the terminal and the notebook."""

from collections.abc import Sequence
from typing import NamedTuple

from microvolve.search.assessment import wording
from microvolve.search.assessment.changes import Change
from microvolve.search.assessment.comparison import Comparison
from microvolve.search.assessment.verdict import Verdict
from microvolve.search.space import Floats, Space


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def comparison_table(title: str, fights: Sequence[tuple[str, Comparison]], verdict: Verdict) -> Table:
    if verdict.keeps_start:
        rows = [
            (
                name,
                f"{each.games:,}",
                wording.rate(each.after.win_rate),
                "{} ({})".format(*wording.parts(each.after.fitness)),
            )
            for name, each in fights
        ]
        return Table(title, ("", "Games", "Start wins", "Fitness"), rows)
    gains = [
        (
            name,
            f"{each.games:,}",
            f"{each.before.win_rate.value:.1%}",
            wording.rate(each.after.win_rate),
            wording.gain(each.fitness_gain) + ("  worse" if each.fitness_gain.high < 0 else ""),
        )
        for name, each in fights
    ]
    before = "First best wins" if verdict.from_random_bits else "Start wins"
    return Table(title, ("", "Games", before, "Champion wins", "Gain in fitness"), gains)


def change_table(changes: Sequence[Change], numbers: int) -> Table:
    games = changes[0].worth.games if changes else 0
    title = (
        f"Changes from the start: {len(changes)} of {numbers} numbers, each weighed by undoing it in {games:,} games"
    )
    rows = [
        (
            change.name,
            f"{change.start:g} to {change.value:g} {change.parameter.unit}".strip(),
            wording.gain(change.worth.fitness_gain),
            wording.points(change.worth.win_rate_gain),
            change.parameter.meaning,
        )
        for change in changes
    ]
    return Table(title, ("", "Change", "Worth in fitness", "In points of win rate", "Meaning"), rows)


def value_table(space: Space, point: Floats) -> Table:
    """Every number that can act, for a champion that was not pruned."""
    numbers = zip(space.names, space.to_vectors(point), space.parameters, space.can_act, strict=True)
    rows = [(name, f"{value:g} {each.unit}".strip(), each.meaning) for name, value, each, acts in numbers if acts]
    return Table("The champion's numbers that can act in this fight", ("", "Value", "Meaning"), rows)
