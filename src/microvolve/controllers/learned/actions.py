"""The actions that every learned player has. Those of `ability_actions.py` may follow them."""

from microvolve.compiler import inlined
from microvolve.controllers.shared.commands import move
from microvolve.controllers.shared.senses import cell_walkable, kind_of
from microvolve.engine.combat.weapons import can_attack
from microvolve.engine.geometry import EIGHTH_TURN, FULL_TURN, along
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import CELL_PX, Unit, World

WAYS = FULL_TURN // EIGHTH_TURN
CARRY_ON, HOLD_POSITION, FIRST_MOVE = range(3)
FIRST_ATTACK = FIRST_MOVE + WAYS  # one for each of the enemy's slots

MOVE_PX = 128  # far enough that a unit does not brake before the next step
STEP_FRAMES = 8  # between choices, by default

REASONS = ("holding position", "moving", "attacking {subject} at {gap} px", "using an ability")
HOLDING, MOVING, ATTACKING, USING = range(len(REASONS))


@inlined
def may_move(world: World, unit: Unit, way: int) -> bool:
    dx, dy = along(way * EIGHTH_TURN, CELL_PX)
    x, y = unit.x + dx, unit.y + dy
    if unit.flyer:
        return 0 <= x < world.width and 0 <= y < world.height
    return kind_of(world, unit).movement != FIXED and cell_walkable(world, x // CELL_PX, y // CELL_PX)


@inlined
def may_attack(world: World, unit: Unit, target: Unit) -> bool:
    return target.targetable and can_attack(world, unit, target)


@inlined
def move_along(world: World, squad: Squad, unit: Unit, way: int) -> None:
    dx, dy = along(way * EIGHTH_TURN, MOVE_PX)
    move(world, squad, unit, unit.x + dx, unit.y + dy, MOVING)
