"""The model's tables and the state machine's thresholds. The defaults are the authors'."""

from typing import Annotated

from microvolve.compiler import Record
from microvolve.controllers.built_in.casting_rule import CastFriendlyFire, CastLead, CastReach, CastWorth
from microvolve.controllers.definition import Parameter

NONE_PROBABILITY = 0.9  # of no damage, no ally and no enemy, which the other entries are weighed against
FREE_GROUND, TERRAIN = 0.999899, 0.000001


def _entry(default: float, meaning: str) -> Parameter:
    return Parameter(0.001, 1, default, "", meaning, step=0.001)


class Tables(Record):
    objective_floor: Annotated[float, _entry(0.3, "P(Obj) for a direction that does not serve the objective")]
    damage_low: Annotated[float, _entry(0.06, "P(Dmg) up to half of full health; none is 0.9")]
    damage_medium: Annotated[float, _entry(0.03, "P(Dmg) below full health")]
    damage_high: Annotated[float, _entry(0.01, "P(Dmg) from full health up")]
    ally_small: Annotated[float, _entry(0.066, "P(A) with one small ally there; none is 0.9")]
    ally_big: Annotated[float, _entry(0.033, "P(A) with a larger ally, or several")]
    enemy_small: Annotated[float, _entry(0.066, "P(E) with one small enemy there; none is 0.9")]
    enemy_big: Annotated[float, _entry(0.033, "P(E) with a larger enemy, or several")]
    building: Annotated[float, _entry(0.001, "P(Occ) with a building there")]
    engage_radius: Annotated[
        float,
        Parameter(128, 1024, 416, "px", "Fight once an enemy is this near the group's centre", shared=True),
    ]
    attack_frames: Annotated[float, Parameter(0, 20, 9, "frames", "Leave an attack alone this long after its order")]
    move_frames: Annotated[float, Parameter(0, 15, 4, "frames", "Wait this long, plus latency, between moves")]
    flee_loss: Annotated[float, Parameter(0, 127, 20, "health", "Flee after losing more in 24 frames")]
    dragoon_flee_loss: Annotated[
        float, Parameter(0, 127, 22, "health", "The same for a Dragoon, counting the volleys aimed at it")
    ]
    bare_dragoon_flee_loss: Annotated[float, Parameter(0, 127, 12, "health", "The same once its shields are below 10")]
    zealot_flee_shields: Annotated[float, Parameter(0, 63, 5, "shields", "An attacked Zealot flees below this")]
    retreat_ratio: Annotated[
        float,
        Parameter(0, 1.5, 0.9, "", "Retreat when our strength over theirs is below this", 0.01, shared=True),
    ]
    advance_ratio: Annotated[float, Parameter(0.5, 3, 1.5, "", "Advance when it is above this", 0.01, shared=True)]
    stance_frames: Annotated[
        float, Parameter(0, 480, 240, "frames", "Keep to a retreat or an advance this long", shared=True)
    ]
    flock_radius: Annotated[float, Parameter(0, 384, 192, "px", "Flock with three or more allies this near")]
    # Not the paper's, and off unless they are evolved or set.
    cast_worth: CastWorth
    cast_friendly_fire: CastFriendlyFire
    cast_reach: CastReach
    cast_lead: CastLead
