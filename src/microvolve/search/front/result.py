"""What a search for several fitnesses leaves behind."""

from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from microvolve.controllers.policy import Policy
from microvolve.games.flat_tables import FlatTable, table_of
from microvolve.games.notebook import html_table
from microvolve.games.results import FightResult
from microvolve.games.statistics import Estimate
from microvolve.search.assessment import wording
from microvolve.search.assessment.tables import Table
from microvolve.search.checkpoint import Settings


@dataclass(frozen=True)
class TradeOff:
    """A policy, and how it did on fresh games."""

    policy: Policy
    scores: dict[str, Estimate]  # by fitness
    win_rate: Estimate
    results: list[FightResult] = field(repr=False)  # one for each scenario and opponent

    @property
    def figures(self) -> dict[str, float]:
        figures: dict[str, float] = {}
        for name, estimate in [("win_rate", self.win_rate), *self.scores.items()]:
            figures |= {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
        return figures


@dataclass(frozen=True)
class Front:
    members: list[TradeOff]  # by falling first fitness. None is matched in every fitness by another
    start: TradeOff = field(repr=False)
    games: int  # those of the search itself
    history: FlatTable = field(repr=False)  # a row for each generation
    notes: list[str] = field(repr=False)
    settings: Settings = field(repr=False)
    out: Path | None = None

    @property
    def names(self) -> list[str]:
        return list(self.start.scores)

    @property
    def policies(self) -> list[Policy]:
        return [member.policy for member in self.members]

    @cached_property
    def compromise(self) -> int:
        """The place of the member that is nearest to being best at everything, each fitness scaled to its range."""
        scores = np.array([[score.value for score in member.scores.values()] for member in self.members])
        shortfalls = (scores.max(axis=0) - scores) / np.maximum(np.ptp(scores, axis=0), np.finfo(float).tiny)
        return int((shortfalls**2).sum(axis=1).argmin())

    @property
    def policy(self) -> Policy:
        return self.members[self.compromise].policy

    @property
    def files(self) -> list[str]:
        return [f"policy-{number}.json" for number in range(1, len(self.members) + 1)]

    @property
    def fresh_games(self) -> int:
        return sum(result.games for result in self.start.results)

    @property
    def table(self) -> FlatTable:
        """A row for each member, and one for the start."""
        rows = zip([*self.files, "start"], [*self.members, self.start], strict=True)
        return table_of([{"policy": name, "games": self.fresh_games, **each.figures} for name, each in rows])

    @property
    def headline(self) -> str:
        names = wording.listed(self.names)
        if self.policies == [self.start.policy]:
            return f"No policy was found that does better than the start at any of {names}."
        if len(self.members) == 1:
            return f"One policy did best at {names} at once, so no trade-off was found."
        return f"{len(self.members)} policies trade {names} against each other."

    @property
    def summary(self) -> str:
        reason = ", which comes nearest to the best of each" * (len(self.members) > 1)
        return f"policy.json is a copy of {self.files[self.compromise]}{reason}."

    def tables(self) -> list[Table]:
        rows = [
            (name, *map(wording.mean, each.scores.values()), wording.rate(each.win_rate))
            for name, each in zip([*self.files, "the start"], [*self.members, self.start], strict=True)
        ]
        return [Table(f"Means over {self.fresh_games:,} fresh games each", ("", *self.names, "Win rate"), rows)]

    def to_dict(self) -> dict[str, Any]:
        def entry(each: TradeOff) -> dict[str, Any]:
            return {"figures": each.figures, "policy": each.policy.to_dict()}

        return {
            **self.settings.model_dump(include={"rules_version", "optimizer", "budget", "seed"}),
            "fitness": self.names,
            "games": self.games,
            "fresh_games": self.fresh_games,
            "out": self.out and str(self.out),
            "notes": self.notes,
            "front": [{"file": file, **entry(each)} for file, each in zip(self.files, self.members, strict=True)],
            "compromise": self.compromise,
            "start": entry(self.start),
            "history": {name: column.tolist() for name, column in self.history.items()},
        }

    def _repr_html_(self) -> str:
        tables = "".join(html_table(each.title, [each.headings, *each.rows]) for each in self.tables())
        return f"<p><b>{escape(self.headline)}</b></p>{tables}"
