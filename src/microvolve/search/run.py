"""What a finished search leaves behind."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from microvolve.controllers.policy import Policy
from microvolve.games.batch import Pairing
from microvolve.games.notebook import html_table
from microvolve.games.results import FightResult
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
    policy: Policy  # the champion
    results: list[FightResult]  # on games played for no other purpose: one for each scenario and opponent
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
        """Those of the search itself. Choosing and testing the champion take some more."""
        return self.history[-1].games

    def parameter_rows(self) -> list[tuple[str, str, str]]:
        """Name, value in game units, and meaning."""
        rows = zip(self.space.names, self.space.to_vectors(self.point), self.space.parameters, strict=True)
        return [(name, f"{value:g} {each.unit}".strip(), each.meaning) for name, value, each in rows]

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.settings.model_dump(include={"rules_version", "optimizer", "budget", "seed", "fitness"}),
            "games": self.games,
            "out": self.out and str(self.out),
            "policy": self.policy.to_dict(),
            "result": self.result.to_dict(),
            "results": [result.to_dict() for result in self.results],
            "history": [{"games": each.games, "best": each.best, "mean": each.mean} for each in self.history],
        }

    def _repr_html_(self) -> str:
        parameters = html_table("The champion", [("Parameter", "Value", "Meaning"), *self.parameter_rows()])
        return "".join(result._repr_html_() for result in self.results) + parameters
