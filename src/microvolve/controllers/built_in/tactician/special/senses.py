"""Questions that several of the special rules ask."""

from microvolve.compiler import compiled
from microvolve.controllers.built_in.tactician.retreat import STEER_FRAMES
from microvolve.controllers.built_in.tactician.threats import Threats, sense_threats
from microvolve.controllers.shared.commands import explain, move, since_command
from microvolve.controllers.shared.senses import enemies, kind_of
from microvolve.engine.geometry import along, gap, length
from microvolve.engine.model.abilities import ARMED, HOVERING
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import abilities_of, is_detector
from microvolve.engine.view.world import NOBODY, Unit, World

LOOKOUT_PX = 512  # for threats
HUNTED_PX = 48  # an enemy that is after a unit counts from this margin


@compiled
def threats_to(world: World, squad: Squad, unit: Unit) -> Threats:
    return sense_threats(world, squad, unit, LOOKOUT_PX, HUNTED_PX)


@compiled
def is_fighter(world: World, unit: Unit) -> bool:
    """It has a weapon in some form and, if that launches something, has something left to launch."""
    kind = kind_of(world, unit)
    return kind.traits & ARMED != 0 and (kind.launches == NOBODY or unit.ammo > 0)


@compiled
def is_healer(world: World, unit: Unit) -> bool:
    found = False
    for ability in abilities_of(world, kind_of(world, unit)):
        found |= ability.automatic_within > 0
    return found


@compiled
def closing_speed(enemy: Unit, unit: Unit) -> float:
    """How many px nearer to the unit the enemy comes in a frame; 0 if it comes no nearer."""
    fine_x, fine_y = along(enemy.course, enemy.fine_speed)
    dx, dy = unit.x - enemy.x, unit.y - enemy.y
    return max((fine_x * dx + fine_y * dy) / (FINE * max(length(dx, dy), 1)), 0.0)


@compiled
def is_watched(world: World, squad: Squad, unit: Unit) -> bool:
    """Whether an enemy in sight would detect the unit."""
    for enemy in enemies(world, squad):
        if is_detector(world, enemy) and gap(unit, enemy) <= kind_of(world, enemy).sight:
            return True
    return False


@compiled
def triggers_mines(world: World, unit: Unit) -> bool:
    return not (unit.flyer or kind_of(world, unit).building or kind_of(world, unit).traits & HOVERING)


@compiled
def steer(world: World, squad: Squad, unit: Unit, x: int, y: int, reason: int, subject: int) -> None:
    """Move to a point that may itself be moving, without a new command on every frame."""
    if squad.members[unit.id].reason != reason or since_command(world, squad, unit) >= 2 * STEER_FRAMES:
        move(world, squad, unit, x, y, reason)
    explain(squad, unit, reason, subject)
