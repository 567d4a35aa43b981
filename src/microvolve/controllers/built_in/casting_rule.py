"""The casting rule that evolution can turn on for ECSL and the Bayesian controller. Neither paper has one."""

from typing import Annotated

from microvolve.compiler import compiled
from microvolve.controllers.common_rules.reasons import USING_ON
from microvolve.controllers.common_rules.stage import RULE_FRAMES, is_occupied
from microvolve.controllers.definition import Parameter
from microvolve.controllers.shared.casting import Casting, cast_best_spell, is_spell
from microvolve.controllers.shared.senses import kind_of
from microvolve.engine.model.abilities import BURROWED, HALLUCINATION
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import abilities_of
from microvolve.engine.view.world import Unit, World

CastWorth = Annotated[
    float,
    Parameter(0, 6.3, 0, "health per energy", "Cast a spell that gains this much; 0 is off", 0.1, needs="spells"),
]
CastFriendlyFire = Annotated[
    float, Parameter(0, 3, 1, "", "What a spell's harm to a friend counts for", 0.2, needs="spells")
]
CastReach = Annotated[
    float, Parameter(0, 240, 32, "px", "Look this far beyond a spell's range for a target", 16, needs="spells")
]
CastLead = Annotated[
    float, Parameter(0, 30, 8, "frames", "Aim where the targets will be after this long", 2, needs="spells")
]


@compiled
def cast_by_worth(world: World, squad: Squad, unit: Unit, casting: Casting) -> None:
    """Call it before the common rules, which then leave the unit's spells alone, unless the rule is off."""
    if casting.worth == 0 or world.frame % RULE_FRAMES:
        return
    for ability in abilities_of(world, kind_of(world, unit)):
        if is_spell(ability):
            squad.tech_frames[ability.tech] = world.frame  # the common rules do not repeat a spell so soon
    if not (unit.status & (BURROWED | HALLUCINATION) or is_occupied(world, squad, unit)):
        squad.members[unit.id].reserved = False
        cast_best_spell(world, squad, unit, casting, squad.first_common_reason + USING_ON)
