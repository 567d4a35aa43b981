"""What a finished search leaves behind."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from microvolve.controllers.policy import Policy
from microvolve.games.batch import Pairing
from microvolve.games.notebook import html_table
from microvolve.games.results import FightResult
from microvolve.search.assessment.changes import Change
from microvolve.search.assessment.comparison import Comparison, PooledResult
from microvolve.search.assessment.tables import Table, change_tables, comparison_table, value_table
from microvolve.search.assessment.verdict import Verdict
from microvolve.search.checkpoint import Settings
from microvolve.search.space import Floats, Space


@dataclass(frozen=True)
class Snapshot:
    """The population after one generation. Its fitness is from few games, and flatters the best."""

    games: int
    best: float
    mean: float
    centre: Floats = field(repr=False)  # the mean of each parameter's share, and its standard deviation
    spread: Floats = field(repr=False)


@dataclass(frozen=True)
class Run:
    policy: Policy  # the champion, which has the start's values if no candidate was shown to beat them
    results: list[FightResult]  # its fresh games: one for each scenario and opponent
    verdict: Verdict = field(repr=False)
    start: Policy = field(repr=False)  # after a search from random bits, the best of its first generation
    unpruned: Policy = field(repr=False)  # the winner of the play-off, as the search left it
    changes: list[Change] | None = field(repr=False)  # from the start; None if the champion was not pruned
    held_out: dict[str, Comparison] = field(repr=False)  # the start and the champion, by the fight's description
    notes: list[str] = field(repr=False)  # one for each time that a resumed run was taken forward
    history: list[Snapshot] = field(repr=False)
    settings: Settings = field(repr=False)
    space: Space = field(repr=False)
    point: Floats = field(repr=False)  # the champion's, in the space
    pairings: list[Pairing] = field(repr=False)  # the champion and each opponent, as in `results`
    out: Path | None = None

    @property
    def result(self) -> FightResult:
        """The first of `results`."""
        return self.results[0]

    @property
    def games(self) -> int:
        """Those of the search itself. Choosing, pruning and testing the champion take more."""
        return self.history[-1].games

    @property
    def comparison(self) -> Comparison:
        """The start and the champion, on the games of `results`."""
        return Comparison(self.verdict.comparison.before, PooledResult(self.results))

    @property
    def summary(self) -> str:
        """The figures behind the verdict's headline, and what the champion does in a game."""
        before, after = self.comparison.before, self.comparison.after
        play = f"kills {after.killed:.2f} enemies and loses {after.lost:.2f} units a game"
        if self.verdict.keeps_start:
            return f"{self.verdict.evidence} The start {play}."
        return f"{self.verdict.evidence} It {play}, from {before.killed:.2f} and {before.lost:.2f}."

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.settings.model_dump(include={"rules_version", "optimizer", "budget", "seed", "fitness"}),
            "games": self.games,
            "out": self.out and str(self.out),
            "notes": self.notes,
            "verdict": self.verdict.to_dict(),
            "changes": self.changes and [change.to_dict() for change in self.changes],
            "held_out": [{"fight": name, **each.to_dict()} for name, each in self.held_out.items()],
            "policy": self.policy.to_dict(),
            "result": self.result.to_dict(),
            "results": [result.to_dict() for result in self.results],
            "start_results": [result.to_dict() for result in self.comparison.before.results],
            "history": [{"games": each.games, "best": each.best, "mean": each.mean} for each in self.history],
        }

    def by_pairing(self) -> list[tuple[str, Comparison]]:
        """Each is named by its opponent, and by its scenario if there are several."""
        several = len(self.settings.scenarios) > 1
        names = [f"{each.scenario if several else ''} against {each.players[1]}".strip() for each in self.results]
        return list(zip(names, self.comparison.by_pairing(), strict=True))

    def tables(self) -> list[Table]:
        """What the terminal and the notebook show below the verdict."""
        trained = self.by_pairing()
        if len(trained) > 1:
            trained.append(("all of them together", self.comparison))
        tables = [
            comparison_table("the fights that it was trained on", trained, self.verdict),
            comparison_table("fights that it was not trained on", list(self.held_out.items()), self.verdict),
        ]
        if self.changes is None:
            tables.append(value_table(self.space, self.point))
        else:
            tables += change_tables(self.changes, len(self.space))
        return [table for table in tables if table.rows]

    def _repr_html_(self) -> str:
        verdict = f"<p><b>{escape(self.verdict.headline)}</b> {escape(self.summary)}</p>"
        return verdict + "".join(html_table(each.title, [each.headings, *each.rows]) for each in self.tables())
