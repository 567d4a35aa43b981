"""The built-in bots on the champion's own fresh games."""

from collections.abc import Sequence

from microvolve.controllers.policy import Policy
from microvolve.games.batch import Pairing
from microvolve.games.runners import Progress, Runner
from microvolve.search.assessment.comparison import PooledResult, games_for_each, play

BASELINES = ("attack-closest", "kite", "no-overkill", "ualbertabot", "nova")
BASELINE_GAMES = 200


def play_baselines(
    runner: Runner, pairings: Sequence[Pairing], seed: int, progress: Progress | None = None
) -> dict[str, PooledResult]:
    games = games_for_each(pairings, BASELINE_GAMES)
    return {name: play(runner, pairings, Policy(name), games, seed, progress) for name in BASELINES}
