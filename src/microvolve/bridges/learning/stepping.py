"""One step of many games: actions in, the engine and the opponent for some frames, and rewards out."""

from typing import Annotated

from microvolve.bridges.learning.observing import (
    CARRY_ON,
    FIRST_ATTACK,
    FIRST_MOVE,
    HOLD_POSITION,
    Layout,
    observe,
    slot_id,
)
from microvolve.compiler import Array, Float32, Grid, Record, compiled
from microvolve.controllers.seat import Ticket
from microvolve.controllers.shared.commands import attack, hold, move
from microvolve.controllers.shared.senses import health
from microvolve.engine.frame import RUNNING, TIMED_OUT, standing
from microvolve.engine.geometry import EIGHTH_TURN, along
from microvolve.engine.search import members
from microvolve.engine.start import Setup, load
from microvolve.engine.world import NOBODY
from microvolve.games.loop import Fixture, Outcome, Table, begin, play_on, report

MOVE_PX = 128  # far enough that a unit does not brake before the next step
WIN_REWARD = 2.0
HARM_PENALTY = 0.5  # against 1 for harming the enemy, so that fighting and losing pays better than hiding


class Episode(Record):
    """What is kept of each game beside its table."""

    loaded: bool
    due: bool  # its fixture is to begin at the next call
    terminated: bool
    truncated: bool
    fixture: Fixture
    rewards: Annotated[Array[float], 2]  # by side
    outcome: Outcome  # of the last game that ended


class Lesson(Record):
    """What all of the games share."""

    seed: int
    frames: int  # in a step
    auto_reset: bool
    layout: Layout
    setup: Setup


@compiled
def _act(table: Table, side: int, slot: int, action: int) -> None:
    world, squad = table.game.world, table.game.squads[side]
    unit = world.units[slot_id(world, side, slot)]
    if action == HOLD_POSITION:
        hold(world, squad, unit, NOBODY)
    elif action < FIRST_ATTACK:
        dx, dy = along((action - FIRST_MOVE) * EIGHTH_TURN, MOVE_PX)
        move(world, squad, unit, unit.x + dx, unit.y + dy, NOBODY)
    else:
        attack(world, squad, unit, world.units[slot_id(world, 1 - side, action - FIRST_ATTACK)], NOBODY)


@compiled
def _health_share(table: Table, side: int) -> float:
    total = 0
    for unit in members(table.game.world, side):
        total += health(unit)
    return total / table.full_health[side]


@compiled
def _play(table: Table, episode: Episode, tickets: Array[Ticket], values: Grid[float], frames: int) -> None:
    """Health that grows back is paid back, so wounding one unit again and again earns nothing."""
    before = _health_share(table, 0), _health_share(table, 1)
    play_on(table, tickets, values, frames)
    losses = before[0] - _health_share(table, 0), before[1] - _health_share(table, 1)
    result = standing(table.game)
    for side in range(2):
        episode.rewards[side] = losses[1 - side] - HARM_PENALTY * losses[side] + WIN_REWARD * (result == side)
    episode.terminated, episode.truncated = result != RUNNING and result != TIMED_OUT, result == TIMED_OUT
    if result != RUNNING:
        report(table, episode.outcome)


@compiled
def step_games(
    lesson: Lesson,
    tickets: Array[Ticket],
    values: Grid[float],
    tables: Array[Table],
    episodes: Array[Episode],
    actions: Grid[int],
    observations: Array[Float32],
    states: Array[Float32],
    masks: Grid[bool],
    first: int,
    end: int,
) -> None:
    """Step these games, or begin those that are due. The three outputs have a second half, for games that end."""
    layout, games = lesson.layout, len(tables)
    for number in range(first, end):
        table, episode = tables[number], episodes[number]
        episode.rewards[0] = episode.rewards[1] = 0.0
        if episode.due:
            episode.terminated = episode.truncated = False
        elif standing(table.game) == RUNNING:
            for agent in range(layout.agents):
                side, action = int(agent >= layout.slots[0]), actions[number, agent]
                if action != CARRY_ON and masks[number * layout.agents + agent, action]:
                    _act(table, side, agent - side * layout.slots[0], action)
            _play(table, episode, tickets, values, lesson.frames)
            if lesson.auto_reset and (episode.terminated or episode.truncated):
                observe(table.game, layout, games + number, observations, states, masks)
                episode.fixture.number += games
                episode.due = True
        if episode.due:
            if not episode.loaded:
                load(table.game, lesson.setup)
            begin(table, lesson.setup, tickets, values, lesson.seed, episode.fixture)
            episode.loaded, episode.due = True, False
        observe(table.game, layout, number, observations, states, masks)
