"""One step of many games: actions in, the engine and the opponent for some frames, and rewards out."""

from typing import Annotated

from microvolve.bridges.learning.ability_actions import slot_id, take
from microvolve.bridges.learning.observing import (
    CARRY_ON,
    FIRST_ATTACK,
    FIRST_MOVE,
    HOLD_POSITION,
    Layout,
    most_slots,
    observe,
)
from microvolve.compiler import Array, Float32, Grid, Handle, Link, Record, compiled
from microvolve.controllers.shared.commands import attack, hold, move
from microvolve.controllers.shared.senses import health
from microvolve.engine.frame import RUNNING, TIMED_OUT, status_of
from microvolve.engine.geometry import EIGHTH_TURN, along
from microvolve.engine.state.start import is_mustered
from microvolve.engine.state.views import view_of
from microvolve.engine.view.world import NOBODY
from microvolve.games.loop import Outcome, ScheduledGame, begin, play_on, report
from microvolve.games.match import Match, bot_for

MOVE_PX = 128  # far enough that a unit does not brake before the next step
WIN_REWARD = 2.0
HARM_PENALTY = 0.5  # against 1 for harming the enemy, so that fighting and losing pays better than hiding


class Episode(Record):
    """What is kept of each game beside its match."""

    due: bool  # its next game is to begin at the next call
    terminated: bool
    truncated: bool
    scheduled: ScheduledGame
    rewards: Annotated[Array[float], 2]  # by side
    outcome: Outcome  # of the last game that ended


class Environment(Handle):
    seed: int
    frames: int  # in a step
    auto_reset: bool
    layout: Layout
    values: Link[Grid[float]]
    matches: Link[Array[Match]]
    episodes: Link[Array[Episode]]


@compiled
def _act(match: Match, layout: Layout, side: int, slot: int, action: int) -> None:
    world, squad = view_of(match.game, side), bot_for(match, side).squad
    unit = world.units[slot_id(world, side, slot)]
    if action == HOLD_POSITION:
        hold(world, squad, unit, NOBODY)
    elif action < FIRST_ATTACK:
        dx, dy = along((action - FIRST_MOVE) * EIGHTH_TURN, MOVE_PX)
        move(world, squad, unit, unit.x + dx, unit.y + dy, NOBODY)
    elif action >= FIRST_ATTACK + layout.attacks:
        take(world, squad, unit, most_slots(layout), action - FIRST_ATTACK - layout.attacks)
    else:
        attack(world, squad, unit, world.units[slot_id(world, 1 - side, action - FIRST_ATTACK)], NOBODY)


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
        episode.rewards[side] = losses[1 - side] - HARM_PENALTY * losses[side] + WIN_REWARD * (result == side)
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
                side, action = int(agent >= layout.slots[0]), actions[number, agent]
                if action != CARRY_ON and masks[number * layout.agents + agent, action]:
                    _act(match, layout, side, agent - side * layout.slots[0], action)
            _play(match, episode, environment.values, environment.frames)
            if environment.auto_reset and (episode.terminated or episode.truncated):
                observe(match, layout, games + number, observations, states, masks)
                episode.scheduled.number += games
                episode.due = True
        if episode.due:
            begin(match, environment.values, environment.seed, episode.scheduled)
            episode.due = False
        observe(match, layout, number, observations, states, masks)
