"""Gathering live matches into the result that a simulated fight has."""

from dataclasses import replace

import numpy as np
from numpy.lib.recfunctions import assign_fields_by_name

from microvolve.bridges.bwapi.series import Played
from microvolve.games.batch import outcome_dtype
from microvolve.games.results import FightResult
from microvolve.scenario.loading import SIDE_LABELS


class Results:
    """`latest` covers the matches so far. Neither their names nor their unit types are known beforehand."""

    def __init__(self, blank: FightResult) -> None:
        """An empty name for the second player in `blank` stands for the game's own opponent."""
        self._blank, self._rows = blank, blank.per_game
        self._numbers: tuple[dict[str, int], ...] = ({}, {})  # by side: each type's column
        self.latest: FightResult | None = None

    def add(self, played: Played) -> FightResult:
        count = self.latest.games if self.latest else 0
        for numbers, losses in zip(self._numbers, played.losses, strict=True):
            for name in losses:
                numbers.setdefault(name, len(numbers))
        dtype = outcome_dtype(max(1, *map(len, self._numbers)))
        if count == len(self._rows) or dtype != self._rows.dtype:
            self._rows, earlier = np.zeros(2 * count + 1, dtype), self._rows[:count]
            assign_fields_by_name(self._rows[:count], earlier)
        row = self._rows[count]
        assign_fields_by_name(self._rows[count : count + 1], np.array([played.outcome]))
        for label, numbers, losses in zip(SIDE_LABELS, self._numbers, played.losses, strict=True):
            for name, lost in losses.items():
                row["losses"][f"{label}_{numbers[name]}"] = lost
        ours, theirs = self._blank.players
        self.latest = replace(
            self._blank,
            scenario=played.opening.map_name,
            players=(ours, theirs or played.opening.opponent or "the game"),
            per_game=self._rows[: count + 1],
            types=tuple(dict(enumerate(numbers)) for numbers in self._numbers),
        )
        return self.latest
