"""Running the network: each unit scores every action that it may take, and takes the best.

The same weights serve for every unit and for each unit that it looks at, so they suit armies of any size. There are
only sums, products, quotients and square roots, which every processor rounds alike.
"""

import math
from typing import Annotated

import numpy as np

from microvolve.compiler import Array, Float32, Grid, Record, compiled, inlined
from microvolve.controllers.built_in.network.weights import (
    ATTACK_SCORE,
    ENEMY_PULL,
    FIRST_PAIR_INPUT,
    FIRST_TRAIT,
    FRIEND_PULL,
    GOAL_PULL,
    HIDDEN,
    HOLD_SCORE,
    MOVE_SCORE,
    OWN_COUNT,
    PAIR_COUNT,
    TRAIT_COUNT,
    Weights,
)
from microvolve.controllers.definition import Acquaintance, Controller
from microvolve.controllers.learned import features
from microvolve.controllers.learned.actions import (
    ATTACKING,
    HOLDING,
    REASONS,
    STEP_FRAMES,
    WAYS,
    may_attack,
    may_move,
    move_along,
)
from microvolve.controllers.learned.features import UNIT_COLUMNS, bearings, describe, relation
from microvolve.controllers.shared.commands import attack, hold
from microvolve.controllers.shared.senses import (
    around,
    closest_enemy,
    enemies,
    friends,
    full_health,
    in_range,
    longest_range,
    top_speed,
)
from microvolve.engine.geometry import COSINE, EIGHTH_TURN, SINE, gap
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import NOBODY, Unit, World

FRIEND_PX = 96  # a unit looks at the friends within this gap,
ENEMY_PX = 128  # at the enemies within this beyond its range, and at the closest enemy wherever it is
GAP_SCALE, LARGEST_GAP = 4.0, 3.0  # so that a Marine's range is an input of 1
RANGE_PX, TYPICAL_HEALTH = 256, 100
NO_SCORE = -1e9


class Notes(Record):
    """Of any unit in view, worked out once for each step."""

    row: Annotated[Array[Float32], UNIT_COLUMNS]
    inputs: Annotated[Array[float], OWN_COUNT]
    sums: Annotated[Array[float], HIDDEN]  # what its traits add to the hidden layer of a unit that looks at it


class Plan(Record):
    """Work space for the unit that is choosing."""

    sums: Annotated[Array[float], HIDDEN]  # what its own inputs add to the hidden layer
    hidden: Annotated[Array[float], HIDDEN]


@inlined
def _add_inputs(sums: Array[float], layer: Grid[float], first: int, inputs: Array[float], count: int) -> None:
    for node in range(HIDDEN):
        sums[node] = 0.0
    for number in range(count):
        for node in range(HIDDEN):
            sums[node] += inputs[number] * layer[first + number, node]


@inlined
def _output(layer: Grid[float], output: int, inputs: Array[float]) -> float:
    total = 0.0
    for number in range(len(inputs)):
        total += layer[output, number] * inputs[number]
    return total


@compiled
def _take_note(world: World, unit: Unit, layer: Grid[float], note: Notes) -> None:
    describe(world, unit, note.row[:])
    inputs, health = note.inputs[:], full_health(world, unit)
    for number, column in enumerate((features.HP, features.SHIELDS, features.COOLDOWN)):
        inputs[number] = 2 * np.float64(note.row[column]) - 1
    inputs[3], inputs[4] = longest_range(world, unit) / RANGE_PX, top_speed(world, unit) / features.SPEED_PX
    inputs[5] = health / (health + TYPICAL_HEALTH)
    _add_inputs(note.sums[:], layer, FIRST_TRAIT, inputs, TRAIT_COUNT)


@inlined
def _unit_vector(x: float, y: float) -> tuple[float, float]:
    length = max(math.sqrt(x * x + y * y), 1e-9)
    return x / length, y / length


@inlined
def _along(note: Notes, column: int, x: float, y: float) -> float:
    """The part of one of a row's vectors that lies in a direction."""
    return np.float64(note.row[column]) * x + np.float64(note.row[column + 1]) * y


@inlined
def _look_at(
    world: World, unit: Unit, other: Unit, layer: Grid[float], notes: Array[Notes], plan: Plan
) -> tuple[float, float]:
    """Fill in the hidden layer for a pair of units, and return the direction of the other."""
    x, y, between, within = relation(world, unit, other)
    x, y = _unit_vector(x, y)
    seen = notes[other.id]
    inputs = (
        min(GAP_SCALE * between, LARGEST_GAP),
        1.0 if within else 0.0,
        _along(seen, features.VELOCITY_X, -x, -y),
        _along(seen, features.FACING_X, -x, -y),
        _along(notes[unit.id], features.FACING_X, x, y),
    )
    for node in range(HIDDEN):
        total = plan.sums[node] + seen.sums[node]
        for number in range(PAIR_COUNT):
            total += inputs[number] * layer[FIRST_PAIR_INPUT + number, node]
        plan.hidden[node] = max(total, 0.0)
    return x, y


@compiled
def _weigh_friends(
    world: World, squad: Squad, unit: Unit, weights: Weights, notes: Array[Notes], plan: Plan
) -> tuple[float, float]:
    """Their mean pull."""
    _add_inputs(plan.sums[:], weights.friend_layer[:], 0, notes[unit.id].inputs[:], OWN_COUNT)
    pull_x, pull_y, count = 0.0, 0.0, 0
    for friend in around(world, squad.side, unit, FRIEND_PX):
        if friend.id != unit.id and gap(unit, friend) <= FRIEND_PX:
            x, y = _look_at(world, unit, friend, weights.friend_layer[:], notes, plan)
            pull = _output(weights.output_layer[:], FRIEND_PULL, plan.hidden[:])
            pull_x, pull_y, count = pull_x + pull * x, pull_y + pull * y, count + 1
    return pull_x / max(count, 1), pull_y / max(count, 1)


@compiled
def _weigh_enemies(
    world: World, squad: Squad, unit: Unit, weights: Weights, notes: Array[Notes], plan: Plan
) -> tuple[float, float, int, float]:
    """Their mean pull, and the best one to attack with its score."""
    _add_inputs(plan.sums[:], weights.enemy_layer[:], 0, notes[unit.id].inputs[:], OWN_COUNT)
    closest, reach = closest_enemy(world, squad, unit), longest_range(world, unit) + ENEMY_PX
    if closest != NOBODY:
        reach = max(reach, gap(unit, world.units[closest]))
    pull_x, pull_y, count, target, best = 0.0, 0.0, 0, NOBODY, NO_SCORE
    for enemy in around(world, squad.enemy_side, unit, reach):
        if gap(unit, enemy) <= reach:
            x, y = _look_at(world, unit, enemy, weights.enemy_layer[:], notes, plan)
            pull = _output(weights.output_layer[:], ENEMY_PULL, plan.hidden[:])
            pull_x, pull_y, count = pull_x + pull * x, pull_y + pull * y, count + 1
            score = _output(weights.output_layer[:], ATTACK_SCORE, plan.hidden[:])
            if score > best and may_attack(world, unit, enemy):
                target, best = enemy.id, score
    return pull_x / max(count, 1), pull_y / max(count, 1), target, best


@compiled
def _best_way(world: World, unit: Unit, pull_x: float, pull_y: float) -> tuple[int, float]:
    """The open way that follows the pull most closely, and how much of the pull lies along it."""
    best_way, best = NOBODY, NO_SCORE
    for way in range(WAYS):
        score = (pull_x * SINE[way * EIGHTH_TURN] - pull_y * COSINE[way * EIGHTH_TURN]) / FINE
        if score > best and may_move(world, unit, way):
            best_way, best = way, score
    return best_way, best


@compiled
def _choose(world: World, squad: Squad, unit: Unit, weights: Weights, notes: Array[Notes], plan: Plan) -> None:
    own = notes[unit.id].inputs[:]
    goal_x, goal_y, room = bearings(world, squad, unit)
    own[TRAIT_COUNT], own[TRAIT_COUNT + 1] = room, 1.0
    goal_x, goal_y = _unit_vector(goal_x, goal_y)
    goal_pull = _output(weights.own_layer[:], GOAL_PULL, own)
    friend_x, friend_y = _weigh_friends(world, squad, unit, weights, notes, plan)
    enemy_x, enemy_y, target, attacking = _weigh_enemies(world, squad, unit, weights, notes, plan)
    way, moving = _best_way(
        world, unit, friend_x + enemy_x + goal_pull * goal_x, friend_y + enemy_y + goal_pull * goal_y
    )
    moving += _output(weights.own_layer[:], MOVE_SCORE, own)
    # A unit that holds also fires, at the game's choice of target. If it could hold in a fight, the search would soon
    # settle on doing only that, since it beats playing at random, and no small change of weights would then matter.
    closest = closest_enemy(world, squad, unit)
    fighting = closest != NOBODY and in_range(world, unit, world.units[closest])
    holding = NO_SCORE if fighting else _output(weights.own_layer[:], HOLD_SCORE, own)
    if attacking > max(moving, holding):
        attack(world, squad, unit, world.units[target], ATTACKING)
    elif moving > holding:
        move_along(world, squad, unit, way)
    else:
        hold(world, squad, unit, HOLDING)


@compiled
def decide(
    world: World, squad: Squad, parameters: Array[Weights], notes: Array[Notes], plan: Plan, known: Array[Acquaintance]
) -> None:
    squad.rest_until = (world.frame // STEP_FRAMES + 1) * STEP_FRAMES
    if world.frame % STEP_FRAMES:
        return
    weights = parameters[0]
    for unit in friends(world, squad):
        _take_note(world, unit, weights.friend_layer[:], notes[unit.id])
    for unit in enemies(world, squad):
        _take_note(world, unit, weights.enemy_layer[:], notes[unit.id])
    for unit in friends(world, squad):
        _choose(world, squad, unit, weights, notes, plan)


NETWORK = Controller("network", "A small neural network, which plays at random until it is evolved", decide, REASONS)
