"""Evolve readable unit micro for real-time strategy fights. `docs/python.md` describes these names."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from microvolve.bridges.bwapi.playing import PlayError as PlayError
    from microvolve.bridges.bwapi.playing import play as play
    from microvolve.bridges.learning.batched import BatchedEnv as BatchedEnv
    from microvolve.bridges.pilot import Pilot as Pilot
    from microvolve.bridges.pilot import SpellState as SpellState
    from microvolve.bridges.pilot import UnitState as UnitState
    from microvolve.bridges.prediction.predictor import Prediction as Prediction
    from microvolve.bridges.prediction.predictor import Predictor as Predictor
    from microvolve.bridges.prediction.predictor import predict as predict
    from microvolve.bridges.scx.writing import write_map as write_map
    from microvolve.controllers.learned.agent import Agent as Agent
    from microvolve.controllers.players import load_player as load_player
    from microvolve.controllers.policy import Policy as Policy
    from microvolve.errors import InputError as InputError
    from microvolve.errors import MicrovolveError as MicrovolveError
    from microvolve.evolving import evolve as evolve
    from microvolve.games.balance import Balance as Balance
    from microvolve.games.balance import balance as balance
    from microvolve.games.fight import fight as fight
    from microvolve.games.outcome import GameOutcome as GameOutcome
    from microvolve.games.results import FightResult as FightResult
    from microvolve.games.tournament import tournament as tournament
    from microvolve.native.exporting import export as export
    from microvolve.papers.reproduction import reproduce as reproduce
    from microvolve.reference import list_names as list_names
    from microvolve.reference import show as show
    from microvolve.scenario.loading import Scenario as Scenario
    from microvolve.scenario.loading import load_scenario as load_scenario
    from microvolve.search.evaluator import Evaluator as Evaluator
    from microvolve.search.front.result import Front as Front
    from microvolve.search.run import Run as Run
    from microvolve.studies.result import Study as Study
    from microvolve.studies.study import study as study
    from microvolve.viewer.directions import direction_probabilities as direction_probabilities
    from microvolve.viewer.replay import Replay as Replay
    from microvolve.viewer.replay import replay as replay

__version__ = "0.1.0"

# Imported on first use, so that `microvolve --help` does not wait for NumPy and Numba.
_HOMES = {
    "Agent": "controllers.learned.agent",
    "BatchedEnv": "bridges.learning.batched",
    "FightResult": "games.results",
    "InputError": "errors",
    "MicrovolveError": "errors",
    "Policy": "controllers.policy",
    "Scenario": "scenario.loading",
    "balance": "games.balance",
    "Balance": "games.balance",
    "fight": "games.fight",
    "load_player": "controllers.players",
    "load_scenario": "scenario.loading",
    "evolve": "evolving",
    "Evaluator": "search.evaluator",
    "Run": "search.run",
    "Front": "search.front.result",
    "GameOutcome": "games.outcome",
    "study": "studies.study",
    "Study": "studies.result",
    "list_names": "reference",
    "show": "reference",
    "replay": "viewer.replay",
    "Replay": "viewer.replay",
    "tournament": "games.tournament",
    "reproduce": "papers.reproduction",
    "play": "bridges.bwapi.playing",
    "PlayError": "bridges.bwapi.playing",
    "predict": "bridges.prediction.predictor",
    "Predictor": "bridges.prediction.predictor",
    "Prediction": "bridges.prediction.predictor",
    "export": "native.exporting",
    "Pilot": "bridges.pilot",
    "UnitState": "bridges.pilot",
    "SpellState": "bridges.pilot",
    "write_map": "bridges.scx.writing",
    "direction_probabilities": "viewer.directions",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'microvolve' has no attribute {name!r}")
    return getattr(importlib.import_module(f"microvolve.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
