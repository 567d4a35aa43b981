"""Questions about the sides' objectives, which are in `world.sides[side].objective`. Public: controllers ask them."""

from microvolve.compiler import inlined
from microvolve.engine.model.objective import Circle, Objective
from microvolve.engine.view.world import Unit, World


@inlined
def is_wanted(world: World, unit: Unit) -> bool:
    """Whether its enemy's objective is to kill units of its type."""
    return world.types[unit.type].wanted


@inlined
def is_protected(world: World, unit: Unit) -> bool:
    """Whether its own side's objective is to keep units of its type alive."""
    return world.types[unit.type].protected


@inlined
def is_inside(circle: Circle, x: int, y: int) -> bool:
    return (x - circle.x) ** 2 + (y - circle.y) ** 2 <= circle.radius**2


@inlined
def has_tasks(objective: Objective) -> bool:
    """Whether it gives its side something to do before time runs out. Protecting units is only a way to lose."""
    return objective.kills_needed != 0 or objective.frames_needed != 0 or objective.survive_until != 0
