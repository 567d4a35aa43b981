"""The scripts and bots that have parameters, in words. `docs/controllers.md` has the finer points."""

from microvolve.controllers.built_in.scripts import KITING_RANGE_PX
from microvolve.controllers.built_in.ualbertabot import MELEE_RANGE_PX
from microvolve.controllers.explanations.definition import (
    IMMOBILE,
    OUTRANGES_NOTHING,
    Explanation,
    Inert,
    Rule,
    Section,
)
from microvolve.controllers.explanations.situations import Situation


def _each_unit(*rules: Rule) -> list[Section]:
    return [Section("Each unit", rules, ordered=True)]


def _too_short_to_kite(fight: Situation) -> bool:
    return fight.unit.ground_weapon is None or fight.unit.ground_weapon.range < KITING_RANGE_PX


def _is_melee(fight: Situation) -> bool:
    return all(weapon.range <= MELEE_RANGE_PX for weapon in fight.unit.weapons.values())


_CLOSEST = Rule("Attack", "Every {period} frames, or on losing the target, attack the closest enemy.")

ATTACK_CLOSEST = Explanation(_each_unit(_CLOSEST))
ATTACK_WEAKEST = Explanation(
    _each_unit(
        Rule(
            "Attack",
            "Every {period} frames, or on losing the target, attack the enemy with the least health.",
            "It must be within range plus {margin} px.",
        ),
        Rule("Close in", "If there is no such enemy, attack the closest."),
    ),
    [Inert("margin", IMMOBILE, lambda fight: not fight.moves)],
)
KITE = Explanation(
    _each_unit(
        Rule(
            "Step back",
            "With more than {k} frames of cooldown left, move {flee} px straight away from the closest enemy.",
            "That enemy must be within {radius} px, where 0 stands for any distance.",
        ),
        _CLOSEST,
    ),
    [
        Inert("k flee radius", IMMOBILE, lambda fight: not fight.moves),
        Inert("k flee radius", f"The unit's range on the ground is under {KITING_RANGE_PX} px.", _too_short_to_kite),
    ],
)
UALBERTABOT = Explanation(
    _each_unit(
        Rule("Advance", "With no enemy within {awareness} px of any unit or of the goal, attack-move to the goal."),
        Rule(
            "Kite",
            "Step back from a target that the unit outranges, if it is nearer than {too_close} px "
            "or the unit would be in range before it is loaded.",
        ),
        Rule(
            "Attack",
            "Prefer enemies that can attack the unit, and then workers. Among those, a ranged unit takes the one "
            "in range with the fewest hit points, and otherwise the nearest.",
        ),
    ),
    [
        Inert("too_close", IMMOBILE, lambda fight: not fight.moves),
        Inert("too_close", OUTRANGES_NOTHING, lambda fight: _is_melee(fight) or not any(fight.outranges)),
    ],
)
