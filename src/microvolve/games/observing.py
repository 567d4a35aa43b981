"""What the agents of a match are shown, what they may do, and doing it."""

from typing import Annotated

from microvolve.compiler import Array, Float32, Grid, Record, compiled, inlined
from microvolve.controllers.learned.ability_actions import ABILITY_COLUMNS, describe_abilities, may_take, slot_id, take
from microvolve.controllers.learned.actions import (
    ATTACKING,
    CARRY_ON,
    FIRST_ATTACK,
    FIRST_MOVE,
    HOLD_POSITION,
    HOLDING,
    WAYS,
    may_attack,
    may_move,
    move_along,
)
from microvolve.controllers.learned.features import (
    AGENT_COLUMNS,
    RELATION_COLUMNS,
    UNIT_COLUMNS,
    X,
    Y,
    bearings,
    describe,
    relation,
)
from microvolve.controllers.learned.surroundings import show_terrain, terrain_size
from microvolve.controllers.shared.commands import attack, hold
from microvolve.controllers.shared.senses import kind_of
from microvolve.engine.state.views import view_of
from microvolve.engine.view.world import NOBODY, Unit, World
from microvolve.games.match import Match, bot_for


class Layout(Record):
    """A side has a slot for each unit that it can start with. Agents are one side's slots, or both sides'."""

    slots: Annotated[Array[int], 2]  # by side
    player: int  # whose units are the first agents
    agents: int
    actions: int
    attacks: int  # one for each of the enemy's slots. Any later actions are those of `ability_actions.py`.
    abilities: bool
    more_columns: int  # of a unit's row: those for its type, and then any for its abilities
    swapped_types: int  # how many types each side has, if their columns change places when the ends do
    state_size: int
    observation_size: int
    terrain_radius: int  # in tiles, or 0 if agents are not shown the ground


@inlined
def _place_of(match: Match, layout: Layout, agent: int) -> tuple[int, int]:
    """An agent's side and slot."""
    side = layout.player ^ match.swapped
    return (side, agent) if agent < layout.slots[side] else (1 - side, agent - layout.slots[side])


@inlined
def _most_slots(layout: Layout) -> int:
    return max(layout.slots[0], layout.slots[1])


@inlined
def _fill_mask(world: World, layout: Layout, unit: Unit, masks: Grid[bool], line: int) -> None:
    masks[line, CARRY_ON] = masks[line, HOLD_POSITION] = True
    for way in range(WAYS):
        masks[line, FIRST_MOVE + way] = may_move(world, unit, way)
    for slot in range(layout.attacks):
        target = slot_id(world, 1 - unit.side, slot)
        masks[line, FIRST_ATTACK + slot] = target != NOBODY and may_attack(world, unit, world.units[target])
    for action in range(FIRST_ATTACK + layout.attacks, layout.actions):
        masks[line, action] = may_take(world, unit, _most_slots(layout), action - FIRST_ATTACK - layout.attacks)


@inlined
def _clear(numbers: Array[Float32], start: int, count: int) -> None:
    for column in range(count):
        numbers[start + column] = 0


@inlined
def _describe(world: World, layout: Layout, unit: Unit, swapped: bool, row: Array[Float32]) -> None:
    describe(world, unit, row)
    number = kind_of(world, unit).usual
    if swapped and number < 2 * layout.swapped_types:
        number = (number + layout.swapped_types) % (2 * layout.swapped_types)
    for column in range(UNIT_COLUMNS, len(row)):
        row[column] = column - UNIT_COLUMNS == number
    if layout.abilities:
        describe_abilities(world, unit, row[len(row) - ABILITY_COLUMNS :])


@inlined
def _show_units(world: World, layout: Layout, unit: Unit, state: Array[Float32], seen: Array[Float32]) -> None:
    """The agent's own row comes first, then its friends' and then its enemies', by slot.

    This is most of an observation's cost, so it indexes the two arrays directly, without slicing a row.
    """
    own_slot, width = unit.id - world.sides[unit.side].first, UNIT_COLUMNS + layout.more_columns
    for side in (unit.side, 1 - unit.side):
        for slot in range(layout.slots[side]):
            place = layout.slots[unit.side] + slot
            if side == unit.side:
                place = 0 if slot == own_slot else slot + (slot < own_slot)
            row, source = place * (width + RELATION_COLUMNS), (side * layout.slots[0] + slot) * width
            for column in range(UNIT_COLUMNS):  # apart from the types, so that the count is a constant
                seen[row + column] = state[source + column]
            for column in range(UNIT_COLUMNS, width):
                seen[row + column] = state[source + column]
            between, within = 0.0, False
            if place and state[source]:
                other = world.units[world.sides[side].first + slot]
                if other.alive:
                    seen[row + X], seen[row + Y], between, within = relation(world, unit, other)
                else:
                    _clear(seen, row, width)  # the state has it, but this side cannot see it
                if layout.abilities and side != unit.side:
                    seen[row + width - ABILITY_COLUMNS] = 0  # its energy
            seen[row + width], seen[row + width + 1] = between, within


@inlined
def _show(match: Match, layout: Layout, unit: Unit, state: Array[Float32], seen: Array[Float32]) -> None:
    world, squad = view_of(match.game, unit.side), bot_for(match, unit.side).squad
    last = len(seen) - terrain_size(layout.terrain_radius) - AGENT_COLUMNS
    _show_units(world, layout, unit, state, seen)
    seen[last], seen[last + 1], seen[last + 2] = bearings(world, squad, unit)
    seen[last + 3] = state[len(state) - 1]
    if layout.terrain_radius:
        show_terrain(world, unit, layout.terrain_radius, seen[last + AGENT_COLUMNS :])


@compiled
def observe(
    match: Match, layout: Layout, number: int, observations: Array[Float32], states: Array[Float32], masks: Grid[bool]
) -> None:
    """Fill that game's part of the states, and its agents' parts of the observations and masks."""
    world, width = match.game.world, UNIT_COLUMNS + layout.more_columns
    state = states[number * layout.state_size : (number + 1) * layout.state_size]
    for place in range(layout.slots[0] + layout.slots[1]):
        side = int(place >= layout.slots[0])
        unit_id = slot_id(world, side, place - side * layout.slots[0])
        if unit_id == NOBODY:
            _clear(state, place * width, width)
        else:
            _describe(world, layout, world.units[unit_id], match.swapped, state[place * width : (place + 1) * width])
    state[len(state) - 1] = 1 - world.frame / match.game.model.max_frames
    for agent in range(layout.agents):
        side, slot = _place_of(match, layout, agent)
        line = number * layout.agents + agent
        unit_id, start = slot_id(world, side, slot), line * layout.observation_size
        if unit_id != NOBODY:
            _show(match, layout, world.units[unit_id], state, observations[start : start + layout.observation_size])
            _fill_mask(view_of(match.game, side), layout, world.units[unit_id], masks, line)
        elif masks[line, HOLD_POSITION] or not masks[line, CARRY_ON]:  # or else it was blanked on an earlier step
            _clear(observations, start, layout.observation_size)
            for action in range(layout.actions):
                masks[line, action] = action == CARRY_ON


@compiled
def act(match: Match, layout: Layout, agent: int, action: int) -> None:
    """The action must not be masked."""
    if action == CARRY_ON:
        return
    side, slot = _place_of(match, layout, agent)
    world, squad = view_of(match.game, side), bot_for(match, side).squad
    unit = world.units[slot_id(world, side, slot)]
    if action == HOLD_POSITION:
        hold(world, squad, unit, HOLDING)
    elif action < FIRST_ATTACK:
        move_along(world, squad, unit, action - FIRST_MOVE)
    elif action >= FIRST_ATTACK + layout.attacks:
        take(world, squad, unit, _most_slots(layout), action - FIRST_ATTACK - layout.attacks)
    else:
        attack(world, squad, unit, world.units[slot_id(world, 1 - side, action - FIRST_ATTACK)], ATTACKING)
