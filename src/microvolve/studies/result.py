"""A finished study."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from microvolve.controllers.policy import Policy
from microvolve.engine import RULES_VERSION
from microvolve.games.flat_tables import FlatTable, length_of, rows_of
from microvolve.games.notebook import html_table
from microvolve.games.statistics import estimate_mean
from microvolve.search.assessment import wording
from microvolve.search.assessment.tables import Table
from microvolve.studies.jobs import Keys
from microvolve.studies.rows import TABLE_NAMES


@dataclass(frozen=True, repr=False)
class Study:
    """Each table is a dictionary of columns. One to which no job added a row is empty."""

    results: FlatTable  # a row for each match
    games: FlatTable
    losses: FlatTable  # for each match and unit type
    rankings: FlatTable  # for each player of each tournament
    searches: FlatTable
    history: FlatTable  # for each generation of each search
    champions: dict[Keys, Policy]  # by scenario, seed, controller and optimiser
    out: Path | None = None

    @property
    def tables(self) -> dict[str, FlatTable]:
        return {name: getattr(self, name) for name in TABLE_NAMES}

    def summary(self) -> list[Table]:
        """Means over the seeds, for people to read."""
        ranked = [
            (*keys, f"{np.mean([row['score'] for row in rows]):.1%}", f"{np.mean([row['rank'] for row in rows]):.3g}")
            for keys, rows in _grouped(self.rankings, "scenario", "player").items()
        ]
        searched = []
        for keys, rows in _grouped(self.searches, "scenario", "controller", "optimizer").items():
            fitness = estimate_mean([row["fitness"] for row in rows])
            figure = wording.mean(fitness) if len(rows) > 1 else wording.number(fitness.value)
            searched.append((*keys, str(len(rows)), f"{np.mean([row['win_rate'] for row in rows]):.1%}", figure))
        tables = [
            Table("Tournaments", ("Scenario", "Player", "Score", "Rank"), ranked),
            Table(
                "Champions on fresh games. Brackets hold the 95% interval over the seeds",
                ("Scenario", "Controller", "Optimiser", "Seeds", "Win rate", "Fitness"),
                searched,
            ),
        ]
        return [table for table in tables if table.rows]

    def to_dict(self) -> dict[str, Any]:
        """Every table as a list of rows, but for the games, which can be millions."""
        tables = {name: rows_of(table) for name, table in self.tables.items() if name != "games"}
        return {"rules_version": RULES_VERSION, "out": self.out and str(self.out), **tables}

    def __repr__(self) -> str:
        return f"<Study: {length_of(self.results):,} matches, {len(self.champions):,} searches>"

    def _repr_html_(self) -> str:
        return "".join(html_table(each.title, [each.headings, *each.rows]) for each in self.summary())


def _grouped(table: FlatTable, *headings: str) -> dict[tuple[str, ...], list[dict[str, Any]]]:
    groups = defaultdict(list)
    for row in rows_of(table):
        groups[tuple(row[heading] for heading in headings)].append(row)
    return groups
