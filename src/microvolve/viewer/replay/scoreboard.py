"""The objectives of a recorded game: their areas, and their scores as the game goes on."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from microvolve.compiler import plain
from microvolve.engine.model.objective import NO_OBJECTIVE, Objective
from microvolve.games.match import Match


class Area(NamedTuple):
    player: int
    word: str  # what its player is to do there
    x: int
    y: int
    radius: int


class Counter(NamedTuple):
    player: int
    words: str  # with {} where the count goes
    counts: list[int]  # by sample

    def at(self, sample: int) -> str:
        return self.words.format(self.counts[sample])


class Scoreboard:
    def __init__(self, match: Match, samples: int) -> None:
        self._objectives, self._swapped = plain(match.game.world.sides)["objective"], int(match.swapped)
        self._scores: Any = np.zeros((samples, 2), Objective.dtype)  # by [sample, side]

    def note_state(self, sample: int) -> None:
        self._scores[sample] = self._objectives

    @property
    def areas(self) -> list[Area]:
        """Where they lay in this game, which a scenario's `rotation` varies."""
        return [
            Area(player, word, *scores[0][field].tolist())
            for player, scores in self._by_player()
            for field, word in (("hold", "hold"), ("exit", "leave"))
            if scores[0][field]["radius"]
        ]

    @property
    def counters(self) -> list[Counter]:
        counters = []
        for player, scores in self._by_player():
            kills, frames, allowed = (scores[0][name] for name in ("kills_needed", "frames_needed", "losses_allowed"))
            parts = (
                (kills, f"killed {{}} of {kills}", "kills"),
                (frames, f"held {{}} of {frames} frames", "frames_held"),
                (scores[0]["protects"], f"lost {{}} protected, of {allowed} allowed", "losses"),
            )
            counters += [Counter(player, words, scores[field].tolist()) for has, words, field in parts if has]
            if until := scores[0]["survive_until"]:
                counters.append(Counter(player, f"must last until frame {until}", [0] * len(scores)))
        return counters

    def _by_player(self) -> Iterator[tuple[int, Any]]:
        for side in range(2):
            if self._scores[0, side]["standing"] != NO_OBJECTIVE:
                yield side ^ self._swapped, self._scores[:, side]
