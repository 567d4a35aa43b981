"""What the Bayesian controller remembers, and the names of its rules."""

from typing import Annotated

from microvolve.compiler import Array, Record
from microvolve.controllers.built_in.bayesian.model import Directions, Question, Senses
from microvolve.controllers.shared.wayfinding import Wayfinder

BEST, SAMPLE, HEURISTIC = range(3)  # `Squad.variant`
STEADY, RETREATING, ADVANCING = range(3)
LOSS_FRAMES = 24

REASONS = (
    "scouting",
    "moving",
    "flocking",
    "in position",
    "approaching the battle",
    "firing at {subject} at {gap} px",
    "closing on {subject} at {gap} px",
    "fleeing: losing health fast",
    "kiting: reloading, outranges {subject} at {gap} px",
    "repositioning: retreating, the group is weaker",
    "repositioning: advancing, the group is stronger",
    "repositioning while reloading",
)
SCOUTING, MOVING, FLOCKING, IN_POSITION, APPROACHING, FIRING, CLOSING, FLEEING, KITING = range(9)
FALLING_BACK, PRESSING_ON, REPOSITIONING = range(9, len(REASONS))


class Notes(Record):
    in_position: bool
    mark_x: int  # where it last was when it had made headway, and when
    mark_y: int
    mark_frame: int
    attack_until: int
    hurt: Annotated[Array[int], LOSS_FRAMES]  # health lost on each recent frame, as a ring
    recent_loss: int
    last_health: int
    question: Question
    directions: Directions


class Plan(Record):
    fighting: bool
    stance: int
    stance_until: int
    enemy_x: int  # the enemies' centre, or the nearest of them if that is empty ground
    enemy_y: int
    changes: int  # the world's count when the next two were worked out
    strength_ratio: float
    enemy_reach: int
    senses: Senses
    wayfinder: Wayfinder
