"""The result of many games between two players."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.engine import RULES_VERSION
from microvolve.engine.frame import DRAWN, TIMED_OUT
from microvolve.engine.model.objective import FAILED, MET, NO_OBJECTIVE
from microvolve.games.batch import Outcomes
from microvolve.games.bounded_means import bounded_mean_interval
from microvolve.games.fitness import fitness
from microvolve.games.loop import LOST, WON
from microvolve.games.notebook import html_table
from microvolve.games.outcome import SIDE_FIGURES, GameOutcome, SideOutcome
from microvolve.games.own_fitness import Fitness, FitnessLike, load_fitness
from microvolve.games.statistics import WinRate
from microvolve.scenario.loading import SIDE_LABELS

RESULT_NAMES = ("win", "loss", "draw", "timeout")
_OBJECTIVE_WORDS = {
    "targets_killed": "{:.2f} targets killed",
    "protected_lost": "{:.2f} protected units lost",
    "frames_held": "{:,.0f} frames held",
}


@dataclass(frozen=True)
class SideResult:
    """Means over the games. `per_game` has each game's own figures, by the same names and more."""

    player: str
    per_game: NDArray[Any] = field(repr=False)
    lost_by_type: dict[str, float]  # by the type that each unit began as

    @property
    def survivors(self) -> float:
        return float(self.per_game["survivors"].mean())

    @property
    def lost_per_game(self) -> NDArray[np.int64]:
        return np.asarray(self.per_game["units"] - self.per_game["survivors"], np.int64)

    @property
    def lost(self) -> float:
        return float(self.lost_per_game.mean())

    @property
    def lost_interval(self) -> tuple[float, float]:
        return bounded_mean_interval(self.lost_per_game, 0.0, float(self.per_game["units"].max()))

    @property
    def health(self) -> float:
        """Hit points and shields left."""
        return float(self.per_game["health"].mean())

    @property
    def damage_taken(self) -> float:
        return float(self.per_game["damage_taken"].mean())

    @property
    def shots(self) -> float:
        return float(self.per_game["shots"].mean())

    @property
    def arrival_frame(self) -> float | None:
        """Over the games in which the side reached its goal; None if there were none."""
        frames = self.per_game["arrival_frame"]
        return float(frames[frames > 0].mean()) if frames.any() else None

    @property
    def objective(self) -> dict[str, float] | None:
        """Over the games in which the player had one: the shares `met` and `failed`, and the means of its score."""
        games = self.per_game[self.per_game["objective"] != NO_OBJECTIVE]
        if not len(games):
            return None
        figures = {"met": games["objective"] == MET, "failed": games["objective"] == FAILED}
        figures |= {name: games[name] for name in ("progress", *_OBJECTIVE_WORDS)}
        return {name: float(values.mean()) for name, values in figures.items()}

    def to_dict(self) -> dict[str, Any]:
        names = ("player", "survivors", "lost", "lost_by_type", "health", "damage_taken", "shots", "arrival_frame")
        figures = {name: getattr(self, name) for name in names}
        return figures | {"lost_interval": list(self.lost_interval), "objective": self.objective}


@dataclass(frozen=True)
class FightResult(WinRate):
    """Counts and means as plain attributes. `per_game` is a NumPy record array with a row for each game."""

    scenario: str
    players: tuple[str, str]
    seed: int
    fitness_name: str
    max_frames: int
    per_game: Outcomes = field(repr=False)
    types: tuple[dict[int, str], ...] = field(default=({}, {}), repr=False)  # each player's, by number
    objectives: tuple[str | None, ...] = field(default=(None, None), repr=False)  # each side's, in words
    scorer: Fitness | None = field(default=None, repr=False)  # what `fitness_name` stands for, if not the scenario's

    @property
    def games(self) -> int:
        return len(self.per_game)

    @property
    def wins(self) -> int:
        return self._count(WON)

    @property
    def losses(self) -> int:
        return self._count(LOST)

    @property
    def draws(self) -> int:
        """Games that both sides won or lost on the same frame."""
        return self._count(DRAWN)

    @property
    def timeouts(self) -> int:
        return self._count(TIMED_OUT)

    @property
    def frames(self) -> float:
        return float(self.per_game["frames"].mean())

    @property
    def ours(self) -> SideResult:
        return SideResult(self.players[0], self.per_game["ours"], self._lost_by_type(0))

    @property
    def theirs(self) -> SideResult:
        return SideResult(self.players[1], self.per_game["theirs"], self._lost_by_type(1))

    @cached_property
    def fitness_per_game(self) -> NDArray[np.float64]:
        scorer = self.scorer or Fitness(self.fitness_name)
        if scorer.function:
            return np.fromiter(map(scorer.score, self.outcomes()), np.float64, self.games)
        return fitness(scorer.option or scorer.name, self.per_game, self.max_frames)

    def scored_by(self, fitness: FitnessLike) -> "FightResult":
        """The same games under another fitness."""
        scorer = load_fitness(fitness)
        return replace(self, fitness_name=scorer.name, scorer=scorer)

    def outcomes(self) -> Iterator[GameOutcome]:
        """Each game, as a fitness function is given it."""
        ends = zip(self.per_game["result"].tolist(), self.per_game["frames"].tolist(), strict=True)
        for (result, frames), ours, theirs in zip(ends, self._side_outcomes(0), self._side_outcomes(1), strict=True):
            yield GameOutcome(RESULT_NAMES[result], frames, 1 - frames / self.max_frames, ours, theirs)

    @property
    def fitness(self) -> float:
        return float(self.fitness_per_game.mean())

    @property
    def fitness_interval(self) -> tuple[float, float]:
        """It allows for a rout either way. A user's function is not tried on games that were never played."""
        possible = self.fitness_per_game
        if not (self.scorer and self.scorer.is_users_own):
            possible = np.concatenate([possible, replace(self, per_game=_routs(self.per_game)).fitness_per_game])
        return bounded_mean_interval(self.fitness_per_game, float(possible.min()), float(possible.max()))

    @property
    def notable_games(self) -> dict[str, int]:
        """The numbers of the best, median and worst game, by fitness and then by health, for `replay`."""
        margin = self.per_game["ours"]["health"] - self.per_game["theirs"]["health"]
        ranked = np.lexsort((margin, self.fitness_per_game))
        return {"best": int(ranked[-1]), "median": int(ranked[len(ranked) // 2]), "worst": int(ranked[0])}

    def to_dict(self) -> dict[str, Any]:
        counts = ("scenario", "seed", "games", "wins", "losses", "draws", "timeouts", "win_rate")
        return {name: getattr(self, name) for name in counts} | {
            "win_rate_interval": list(self.win_rate_interval),
            "frames": self.frames,
            "objectives": dict(zip(SIDE_LABELS, self.objectives, strict=True)),
            "ours": self.ours.to_dict(),
            "theirs": self.theirs.to_dict(),
            "fitness_name": self.fitness_name,
            "fitness": self.fitness,
            "fitness_interval": list(self.fitness_interval),
            "notable_games": self.notable_games,
            "rules_version": RULES_VERSION,
        }

    def summary(self) -> list[tuple[str, str]]:
        """Labelled lines for people to read."""
        low, high = self.win_rate_interval
        endings = f"{self.wins:,} won, {self.losses:,} lost, {self.draws:,} drawn, {self.timeouts:,} timed out"
        lines = [
            ("Win rate", f"{self.win_rate:.1%}  (95%: {low:.1%} to {high:.1%})"),
            ("Games", f"{self.games:,}: {endings}"),
            *self.objective_lines(),
        ]
        for label, side in (("Enemies killed", self.theirs), ("Own units lost", self.ours)):
            (low, high), units = side.lost_interval, side.per_game["units"].mean()
            lines.append((label, f"{side.lost:.2f} of {units:.4g}  (95%: {low:.2f} to {high:.2f})"))
            if len(side.lost_by_type) > 1:
                lines.append(("  by type", ", ".join(f"{name} {lost:.2f}" for name, lost in side.lost_by_type.items())))
        lines.append(("Damage taken", f"{self.ours.damage_taken:,.0f}"))
        if self.ours.arrival_frame is not None:
            lines.append(("Arrival", f"frame {self.ours.arrival_frame:,.0f}"))
        return [*lines, ("Length", f"{self.frames:,.0f} frames")]

    @property
    def has_objective(self) -> bool:
        return any(self.objectives)

    @property
    def title(self) -> str:
        return f"{self.scenario}: {self.players[0]} against {self.players[1]}"

    def _repr_html_(self) -> str:
        return html_table(self.title, [("Measure", "Result"), *self.summary()])

    def objective_lines(self) -> list[tuple[str, str]]:
        """Objectives belong to the sides, and scores to the players, who may have swapped ends."""
        named = zip(("Our objective", "Their objective"), self.objectives, strict=True)
        lines = [(label, words) for label, words in named if words]
        for label, side in (("Our progress", self.ours), ("Their progress", self.theirs)):
            if score := side.objective:
                figures = [f"{score['progress']:.0%} done"] if score["progress"] else []
                figures += [words.format(score[name]) for name, words in _OBJECTIVE_WORDS.items() if score[name]]
                lines.append((label, ", ".join(figures) or "none"))
        return lines

    def _side_outcomes(self, player: int) -> Iterator[SideOutcome]:
        side, losses = self.per_game[SIDE_LABELS[player]], self._losses_per_game(player)
        rows = np.array(list(losses.values())).reshape(len(losses), self.games).T.tolist()
        by_type = (dict(zip(losses, row, strict=True)) for row in rows)
        return map(SideOutcome, *(side[name].tolist() for name in SIDE_FIGURES), by_type)

    def _lost_by_type(self, player: int) -> dict[str, float]:
        return {name: float(lost.mean()) for name, lost in self._losses_per_game(player).items()}

    def _losses_per_game(self, player: int) -> dict[str, NDArray[np.int64]]:
        label, types = SIDE_LABELS[player], self.types[player]
        if "losses" not in (self.per_game.dtype.names or ()):  # each player has only one type
            own = self.per_game[label]
            return dict.fromkeys(types.values(), own["units"] - own["survivors"])
        losses = {name: np.zeros(self.games, np.int64) for name in types.values()}
        for number, name in types.items():
            losses[name] += self.per_game["losses"][f"{label}_{number}"]
        return losses

    def _count(self, result: int) -> int:
        return int(np.count_nonzero(self.per_game["result"] == result))


def _routs(games: Outcomes) -> Outcomes:
    """The first game as it would be if either side had destroyed the other unharmed: its best and worst ends."""
    routs = games[[0, 0]]
    for rout, result, winner, loser in zip(routs, (WON, LOST), ("ours", "theirs"), ("theirs", "ours"), strict=True):
        won, lost, rout["result"] = rout[winner], rout[loser], result
        won["survivors"], won["health"] = won["units"], won["full_health"]
        won["worth_lost"] = won["damage_taken"] = lost["survivors"] = lost["health"] = 0
        lost["progress"] = won["objective"] = 0
        lost["worth_lost"], lost["damage_taken"] = lost["worth"], lost["full_health"]
    return routs
