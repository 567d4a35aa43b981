"""One step of many games: actions in, the engine and the opponent for some frames, and rewards out."""

from typing import Annotated

from microvolve.compiler import Array, Float32, Grid, Handle, Link, Record, compiled
from microvolve.controllers.shared.senses import health
from microvolve.engine.frame import RUNNING, TIMED_OUT, status_of
from microvolve.engine.state.start import is_mustered
from microvolve.games.loop import Outcome, ScheduledGame, begin, play_on, report
from microvolve.games.match import Match
from microvolve.games.observing import Layout, act, observe

WIN_REWARD = 2.0
HARM_PENALTY = 0.5  # against 1 for harming the enemy, so that fighting and losing pays better than hiding


class Episode(Record):
    """What is kept of each game beside its match."""

    due: bool  # its next game is to begin at the next call
    terminated: bool
    truncated: bool
    scheduled: ScheduledGame
    rewards: Annotated[Array[float], 2]  # by player
    outcome: Outcome  # of the last game that ended


class Environment(Handle):
    seed: int
    frames: int  # in a step
    auto_reset: bool
    swap_ends: bool
    layout: Layout
    values: Link[Grid[float]]
    matches: Link[Array[Match]]
    episodes: Link[Array[Episode]]


@compiled
def _health_share(match: Match, side: int) -> float:
    total = 0
    for unit in match.game.world.units[match.game.state.sides[side].first : match.game.state.sides[side].end]:
        total += health(unit) * (unit.side == side and is_mustered(match.game, unit))
    return total / max(match.game.state.totals[side].full_health, 1)


@compiled
def _play(match: Match, episode: Episode, values: Grid[float], frames: int) -> None:
    """Health that grows back is paid back, so wounding one unit again and again earns nothing."""
    before = _health_share(match, 0), _health_share(match, 1)
    play_on(match, values, frames)
    losses = before[0] - _health_share(match, 0), before[1] - _health_share(match, 1)
    result = status_of(match.game)
    for side in range(2):
        episode.rewards[side ^ match.swapped] = (
            losses[1 - side] - HARM_PENALTY * losses[side] + WIN_REWARD * (result == side)
        )
    episode.terminated, episode.truncated = result != RUNNING and result != TIMED_OUT, result == TIMED_OUT
    if result != RUNNING:
        report(match, episode.outcome)


@compiled
def step_games(
    environment: Environment,
    actions: Grid[int],
    observations: Array[Float32],
    states: Array[Float32],
    masks: Grid[bool],
    first: int,
    end: int,
) -> None:
    """Step these games, or begin those that are due. The three outputs have a second half, for games that end."""
    layout, games = environment.layout, len(environment.matches)
    for number in range(first, end):
        match, episode = environment.matches[number], environment.episodes[number]
        episode.rewards[0] = episode.rewards[1] = 0.0
        if episode.due:
            episode.terminated = episode.truncated = False
        elif status_of(match.game) == RUNNING:
            for agent in range(layout.agents):
                if masks[number * layout.agents + agent, actions[number, agent]]:
                    act(match, layout, agent, actions[number, agent])
            _play(match, episode, environment.values, environment.frames)
            if environment.auto_reset and (episode.terminated or episode.truncated):
                observe(match, layout, games + number, observations, states, masks)
                episode.scheduled.number += games
                episode.due = True
        if episode.due:
            episode.scheduled.swapped = environment.swap_ends and episode.scheduled.number % 2 == 1
            begin(match, environment.values, environment.seed, episode.scheduled)
            episode.due = False
        observe(match, layout, number, observations, states, masks)
