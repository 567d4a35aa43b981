"""Scores for games, higher being better. `docs/fitness.md` gives the formulas and where they come from."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.engine.frame import TIMED_OUT
from microvolve.engine.model.objective import FAILED
from microvolve.games.batch import Outcomes
from microvolve.games.loop import LOST, WON

UNIT_POINTS = TIME_POINTS = WIN_POINTS = HEALTH_POINTS = PROGRESS_POINTS = 100
SIDE_POINTS = 20  # for each of the things that an objective does not ask for: harm to the enemy, and speed


def fitness(name: str, outcomes: Outcomes, max_frames: int) -> NDArray[np.float64]:
    games = outcomes if name == "objective" else _as_eliminations(outcomes)
    return np.asarray(_FORMULAS[name](games, 1 - outcomes["frames"] / max_frames), np.float64)


def _as_eliminations(outcomes: Outcomes) -> Outcomes:
    """A side that was beaten to a goal, or by an objective, is scored as if it had been wiped out."""
    if not any(outcomes[side][field].any() for side in ("ours", "theirs") for field in ("arrival_frame", "objective")):
        return outcomes
    games = outcomes.copy()
    for label, result in (("theirs", WON), ("ours", LOST)):
        side, beaten = games[label], games["result"] == result
        side["survivors"][beaten] = side["health"][beaten] = 0
        side["worth_lost"][beaten] = side["worth"][beaten]
    return games


def _survival_paper(games: Outcomes, time_left: Any) -> Any:
    return UNIT_POINTS * (games["ours"]["survivors"] - games["theirs"]["survivors"]) + TIME_POINTS * time_left


def _survival(games: Outcomes, time_left: Any) -> Any:
    ours, theirs = games["ours"]["survivors"], games["theirs"]["survivors"]
    score = _survival_paper(games, np.where(ours < theirs, -time_left, time_left))
    # The cap keeps a large army from scoring more by hiding than by winning with losses.
    return np.where(games["result"] == TIMED_OUT, np.minimum(score - UNIT_POINTS * theirs, 0), score)


def _destruction(games: Outcomes, time_left: Any) -> Any:
    """With the bonus, the costliest win beats any other end, and a search that always wins can still improve."""
    bonus = np.where(games["result"] == WON, games["ours"]["worth"] + TIME_POINTS * time_left, 0)
    return games["theirs"]["worth_lost"] - games["ours"]["worth_lost"] + bonus


def _strength(side: Any) -> Any:
    """From 0 to 1: the mean of the shares of units and of health that are left."""
    return (side["survivors"] / side["units"] + np.minimum(side["health"] / side["full_health"], 1)) / 2


def _health(games: Outcomes, time_left: Any) -> Any:
    """Harm done counts double, so that fighting and losing scores more than hiding."""
    balance = (_strength(games["ours"]) - 2 * _strength(games["theirs"]) + 1) / 2
    return HEALTH_POINTS * balance + np.where(games["result"] == WON, WIN_POINTS * (0.5 + time_left / 4), 0)


def _mission(games: Outcomes, time_left: Any) -> Any:
    harm = np.minimum(games["ours"]["damage_taken"] / games["ours"]["full_health"], 1)
    return np.where(games["result"] == WON, WIN_POINTS + TIME_POINTS * time_left / 2, 0) - HEALTH_POINTS * harm


def _objective(games: Outcomes, time_left: Any) -> Any:
    """Our strength only multiplies progress, so an army that is kept at home earns nothing.

    An army that has lost its protected units has none, so nothing is gained by ending a game that way.
    """
    ours, won = games["ours"], games["result"] == WON
    strength = np.where(ours["objective"] == FAILED, 0, _strength(ours))
    achieved = PROGRESS_POINTS * np.where(won, 1, ours["progress"]) * (1 + strength) / 2
    harm = SIDE_POINTS * (1 - _strength(games["theirs"]))
    return achieved + harm + np.where(won, WIN_POINTS + SIDE_POINTS * time_left, 0)


_FORMULAS: dict[str, Callable[[Outcomes, Any], Any]] = {
    "survival": _survival,
    "survival-paper": _survival_paper,
    "destruction": _destruction,
    "health": _health,
    "mission": _mission,
    "objective": _objective,
}
