"""ECSL in words. `docs/ecsl.md` has the finer points."""

from microvolve.controllers.explanations.casting_rule import CASTING
from microvolve.controllers.explanations.definition import ALONE, LONE_ENEMY, Explanation, Inert, Rule, Section

_INFLUENCE = [
    Rule("Enemies", "A healthy enemy has an influence of {enemy_weight}, which fades over {enemy_radius} cells."),
    Rule("Walls", "A wall has an influence of {terrain_weight}, which fades over {terrain_radius} cells."),
]
_APPROACH = [
    Rule(
        "Gather",
        "Until a unit fires or is hurt, make for the gathering point.",
        "It pulls with {attraction}, divided by its distance to the power of {attraction_exponent}.",
        "Each ally pushes with {repulsion}, divided by its distance to the power of {repulsion_exponent}.",
    ),
]
_FIGHTING = [
    Rule("Pause", "Stand still for {pause} frames after firing."),
    Rule(
        "Attack",
        "When loaded, attack the nearest enemy.",
        "Among the others within {retarget_radius} px of it, prefer the weakest if its share of health is under "
        "{finish_below}, or else the one that most of the squad is attacking.",
    ),
    Rule(
        "Kite",
        "While reloading, with the target nearer than its own range plus {kiting_margin} px, "
        "retreat up to {retreat_length} cells down the influence map if the unit outranges it.",
        "Retreat in the same way from any target when under attack with a share of health under {flee_below}.",
    ),
]

ECSL = Explanation(
    [
        Section("The influence map", _INFLUENCE),
        Section("Before contact", _APPROACH),
        Section("Each unit in the fight", _FIGHTING, ordered=True),
        CASTING,
    ],
    [
        Inert("repulsion repulsion_exponent", ALONE, lambda fight: fight.alone),
        Inert("retarget_radius finish_below", LONE_ENEMY, lambda fight: fight.lone_enemy),
        Inert("flee_below", "The unit outranges every enemy, so it always kites.", lambda fight: all(fight.outranges)),
    ],
    {
        "cells": "Squares of the map, 32 px wide.",
        "influence": "How dangerous a cell is.",
        "gathering point": "The first cell clear of influence, going downhill from the most exposed enemy.",
    },
)
