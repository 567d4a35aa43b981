"""What an agent is shown and what it may do."""

from typing import Annotated

from microvolve.bridges.learning.ability_actions import ABILITY_COLUMNS, describe_abilities, may_take, slot_id
from microvolve.bridges.learning.surroundings import show_terrain, terrain_size
from microvolve.compiler import Array, Float32, Grid, Record, compiled, inlined
from microvolve.controllers.shared.senses import cell_walkable, clearance_at, in_range, kind_of
from microvolve.engine.combat.weapons import can_attack
from microvolve.engine.geometry import COSINE, EIGHTH_TURN, FULL_TURN, SINE, along, gap
from microvolve.engine.model.unit_types import FINE, FIXED
from microvolve.engine.state.views import view_of
from microvolve.engine.view.world import CELL_PX, NOBODY, Unit, World
from microvolve.games.match import Match, bot_for

CARRY_ON, HOLD_POSITION, FIRST_MOVE = range(3)
FIRST_ATTACK = FIRST_MOVE + FULL_TURN // EIGHTH_TURN

UNIT_FEATURES = ("alive", "x", "y", "velocity_x", "velocity_y", "facing_x", "facing_y", "hp", "shields", "cooldown")
RELATION_FEATURES = ("gap", "in_range")
AGENT_FEATURES = ("goal_x", "goal_y", "room", "time_left")
_X, _Y = UNIT_FEATURES.index("x"), UNIT_FEATURES.index("y")
_UNIT_COLUMNS, _RELATION_COLUMNS, _AGENT_COLUMNS = len(UNIT_FEATURES), len(RELATION_FEATURES), len(AGENT_FEATURES)

LENGTH_PX = 512  # the length that an observation calls 1
SPEED_PX = 8
ROOM_CELLS = 8
LARGEST_FEATURE = 32.0


class Layout(Record):
    """A side has a slot for each unit that it can start with. Agents are our slots, and then perhaps theirs."""

    slots: Annotated[Array[int], 2]
    agents: int
    actions: int
    attacks: int  # one for each of the enemy's slots. Any later actions are those of `ability_actions.py`.
    abilities: bool
    more_columns: int  # of a unit's row: those for its type, and then any for its abilities
    state_size: int
    observation_size: int
    terrain_radius: int  # in tiles, or 0 if agents are not shown the ground


@inlined
def _may_move(world: World, unit: Unit, way: int) -> bool:
    dx, dy = along(way * EIGHTH_TURN, CELL_PX)
    x, y = unit.x + dx, unit.y + dy
    if unit.flyer:
        return 0 <= x < world.width and 0 <= y < world.height
    return kind_of(world, unit).movement != FIXED and cell_walkable(world, x // CELL_PX, y // CELL_PX)


@inlined
def most_slots(layout: Layout) -> int:
    return max(layout.slots[0], layout.slots[1])


@inlined
def _is_open(world: World, unit: Unit, target: Unit) -> bool:
    return target.targetable and can_attack(world, unit, target)


@inlined
def _fill_mask(world: World, layout: Layout, unit: Unit, masks: Grid[bool], line: int) -> None:
    masks[line, CARRY_ON] = masks[line, HOLD_POSITION] = True
    for way in range(FIRST_ATTACK - FIRST_MOVE):
        masks[line, FIRST_MOVE + way] = _may_move(world, unit, way)
    for slot in range(layout.attacks):
        target = slot_id(world, 1 - unit.side, slot)
        masks[line, FIRST_ATTACK + slot] = target != NOBODY and _is_open(world, unit, world.units[target])
    for action in range(FIRST_ATTACK + layout.attacks, layout.actions):
        masks[line, action] = may_take(world, unit, most_slots(layout), action - FIRST_ATTACK - layout.attacks)


@inlined
def _clear(numbers: Array[Float32], start: int, count: int) -> None:
    for column in range(count):
        numbers[start + column] = 0


@inlined
def _describe(world: World, layout: Layout, unit: Unit, row: Array[Float32]) -> None:
    kind, speed = kind_of(world, unit), unit.fine_speed / (FINE * FINE * SPEED_PX)
    row[0], row[_X], row[_Y] = 1, 2 * unit.x / world.width - 1, 2 * unit.y / world.height - 1
    row[3], row[4] = speed * SINE[unit.course], -speed * COSINE[unit.course]
    row[5], row[6] = SINE[unit.heading] / FINE, -COSINE[unit.heading] / FINE
    row[7], row[8] = unit.hp / kind.hp, unit.shields / max(kind.shields, 1)
    row[9] = min(unit.cooldown / max(kind.ground_weapon.cooldown, kind.air_weapon.cooldown, 1), 1.0)
    for column in range(_UNIT_COLUMNS, len(row)):
        row[column] = column - _UNIT_COLUMNS == kind.usual
    if layout.abilities:
        describe_abilities(world, unit, row[len(row) - ABILITY_COLUMNS :])


@inlined
def _show_units(world: World, layout: Layout, unit: Unit, state: Array[Float32], seen: Array[Float32]) -> None:
    """The agent's own row comes first, then its friends' and then its enemies', by slot.

    This is most of an observation's cost, so it indexes the two arrays directly, without slicing a row.
    """
    own_slot, width = unit.id - world.sides[unit.side].first, _UNIT_COLUMNS + layout.more_columns
    for side in (unit.side, 1 - unit.side):
        for slot in range(layout.slots[side]):
            place = layout.slots[unit.side] + slot
            if side == unit.side:
                place = 0 if slot == own_slot else slot + (slot < own_slot)
            row, source = place * (width + _RELATION_COLUMNS), (side * layout.slots[0] + slot) * width
            for column in range(_UNIT_COLUMNS):  # apart from the types, so that the count is a constant
                seen[row + column] = state[source + column]
            for column in range(_UNIT_COLUMNS, width):
                seen[row + column] = state[source + column]
            between, within = 0, False
            if place and state[source]:
                other = world.units[world.sides[side].first + slot]
                if other.alive:
                    between, within = gap(unit, other), side != unit.side and in_range(world, unit, other)
                    seen[row + _X], seen[row + _Y] = (other.x - unit.x) / LENGTH_PX, (other.y - unit.y) / LENGTH_PX
                else:
                    _clear(seen, row, width)  # the state has it, but this side cannot see it
                if layout.abilities and side != unit.side:
                    seen[row + width - ABILITY_COLUMNS] = 0  # its energy
            seen[row + width], seen[row + width + 1] = between / LENGTH_PX, within


@inlined
def _show(match: Match, layout: Layout, unit: Unit, state: Array[Float32], seen: Array[Float32]) -> None:
    world, member = view_of(match.game, unit.side), bot_for(match, unit.side).squad.members[unit.id]
    last = len(seen) - terrain_size(layout.terrain_radius) - _AGENT_COLUMNS
    _show_units(world, layout, unit, state, seen)
    seen[last], seen[last + 1] = (member.goal_x - unit.x) / LENGTH_PX, (member.goal_y - unit.y) / LENGTH_PX
    seen[last + 2] = min(clearance_at(world, unit.x, unit.y) / ROOM_CELLS, 1.0)
    seen[last + 3] = state[len(state) - 1]
    if layout.terrain_radius:
        show_terrain(world, unit, layout.terrain_radius, seen[last + _AGENT_COLUMNS :])


@compiled
def observe(
    match: Match, layout: Layout, number: int, observations: Array[Float32], states: Array[Float32], masks: Grid[bool]
) -> None:
    """Fill that game's part of the states, and its agents' parts of the observations and masks."""
    world, width = match.game.world, _UNIT_COLUMNS + layout.more_columns
    state = states[number * layout.state_size : (number + 1) * layout.state_size]
    for place in range(layout.slots[0] + layout.slots[1]):
        side = int(place >= layout.slots[0])
        unit_id = slot_id(world, side, place - side * layout.slots[0])
        if unit_id == NOBODY:
            _clear(state, place * width, width)
        else:
            _describe(world, layout, world.units[unit_id], state[place * width : (place + 1) * width])
    state[len(state) - 1] = 1 - world.frame / match.game.model.max_frames
    for agent in range(layout.agents):
        side, line = int(agent >= layout.slots[0]), number * layout.agents + agent
        unit_id, start = slot_id(world, side, agent - side * layout.slots[0]), line * layout.observation_size
        if unit_id != NOBODY:
            _show(match, layout, world.units[unit_id], state, observations[start : start + layout.observation_size])
            _fill_mask(view_of(match.game, side), layout, world.units[unit_id], masks, line)
        elif masks[line, HOLD_POSITION] or not masks[line, CARRY_ON]:  # or else it was blanked on an earlier step
            _clear(observations, start, layout.observation_size)
            for action in range(layout.actions):
                masks[line, action] = action == CARRY_ON
