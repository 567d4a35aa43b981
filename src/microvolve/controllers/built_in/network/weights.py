"""The network's inputs, outputs and weights."""

from typing import Annotated

import numpy as np

from microvolve.compiler import Grid, Record
from microvolve.controllers.definition import ArrayParameter

# Of a unit by itself. The last three stand for the environments' columns of types, and mean the same in any fight.
TRAITS = ("hp", "shields", "cooldown", "range", "top_speed", "toughness")
# Of the unit that is choosing, and of each other unit as it sees it. Directions are taken along the line between
# the two, so that the network plays alike whichever way the enemy lies.
OWN_INPUTS = (*TRAITS, "room", "bias")
PAIR_INPUTS = ("gap", "in_range", "its_approach", "its_facing", "own_facing")
INPUTS = (*OWN_INPUTS, *TRAITS, *PAIR_INPUTS)
TRAIT_COUNT, OWN_COUNT, PAIR_COUNT = len(TRAITS), len(OWN_INPUTS), len(PAIR_INPUTS)
FIRST_TRAIT, FIRST_PAIR_INPUT = OWN_COUNT, OWN_COUNT + TRAIT_COUNT

HIDDEN = 12
ATTACK_SCORE, ENEMY_PULL, FRIEND_PULL = OUTPUTS = range(3)
HOLD_SCORE, MOVE_SCORE, GOAL_PULL = OWN_OUTPUTS = range(3)

LARGEST_WEIGHT = 1
FIRST_WEIGHTS = 0.3  # are drawn from within this of zero

_chance = np.random.RandomState(0)  # NumPy promises never to change this generator's numbers

LAYER, OUTPUT_LAYER, OWN_LAYER = (len(INPUTS), HIDDEN), (len(OUTPUTS), HIDDEN), (len(OWN_OUTPUTS), OWN_COUNT)


def _random(shape: tuple[int, int], meaning: str) -> ArrayParameter:
    first = _chance.uniform(-FIRST_WEIGHTS, FIRST_WEIGHTS, shape).round(3)
    return ArrayParameter(-LARGEST_WEIGHT, LARGEST_WEIGHT, first, meaning)


_ENEMIES = _random(LAYER, "Weights from the inputs to the hidden layer, for an enemy")
_FRIENDS = _random(LAYER, "Weights from the inputs to the hidden layer, for a friend")
_OUTPUTS = _random(OUTPUT_LAYER, "Weights from the hidden layers to an enemy's score and pull, and to a friend's pull")
_OWN = _random(OWN_LAYER, "Weights from a unit's own inputs to its scores to hold and to move, and its goal's pull")


class Weights(Record):
    enemy_layer: Annotated[Grid[float], LAYER, _ENEMIES]
    friend_layer: Annotated[Grid[float], LAYER, _FRIENDS]
    output_layer: Annotated[Grid[float], OUTPUT_LAYER, _OUTPUTS]
    own_layer: Annotated[Grid[float], OWN_LAYER, _OWN]
