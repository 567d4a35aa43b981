"""Everything that a user's own controller needs, in one import. `docs/own-controllers.md` describes these names."""

from microvolve.compiler import Array, Grid, Record, compiled
from microvolve.controllers.definition import Nothing, Parameter
from microvolve.controllers.shared import wayfinding
from microvolve.controllers.shared.commands import (
    attack,
    attack_move,
    commanded_target,
    hold,
    is_idle,
    last_order,
    mid_attack,
    move,
    patrol,
    point_along,
    point_away,
    since_command,
    stop,
)
from microvolve.controllers.shared.senses import (
    around,
    cell_walkable,
    centre_of,
    closest_enemy,
    distance,
    enemies,
    expected_damage,
    friends,
    full_health,
    health,
    health_fraction,
    in_range,
    kind_of,
    longest_range,
    top_speed,
    weapon_range,
)
from microvolve.controllers.shared.targets import (
    pledge,
    unpledged_health,
    withdraw_pledge,
    withdraw_pledges_of_the_dead,
)
from microvolve.controllers.shared.wayfinding import Wayfinder
from microvolve.engine.chance import draw, draw_fraction
from microvolve.engine.combat.weapons import can_attack, weapon_against
from microvolve.engine.geometry import along, angle_between, bearing, direction, gap, map_box, nearest_in
from microvolve.engine.model.unit_types import FINE, UnitType, Weapon
from microvolve.engine.view.squad import FIGHT, SCOUT, TRAVEL, Member, Squad
from microvolve.engine.view.world import (
    ATTACK,
    ATTACK_MOVE,
    CELL_PX,
    GUARD,
    HOLD,
    MOVE,
    NOBODY,
    PATROL,
    STOP,
    Unit,
    World,
)

__all__ = [
    "ATTACK",
    "ATTACK_MOVE",
    "CELL_PX",
    "FIGHT",
    "FINE",
    "GUARD",
    "HOLD",
    "MOVE",
    "NOBODY",
    "PATROL",
    "SCOUT",
    "STOP",
    "TRAVEL",
    "Array",
    "Grid",
    "Member",
    "Nothing",
    "Parameter",
    "Record",
    "Squad",
    "Unit",
    "UnitType",
    "Wayfinder",
    "Weapon",
    "World",
    "along",
    "angle_between",
    "around",
    "attack",
    "attack_move",
    "bearing",
    "can_attack",
    "cell_walkable",
    "centre_of",
    "closest_enemy",
    "commanded_target",
    "direction",
    "distance",
    "draw",
    "draw_fraction",
    "enemies",
    "expected_damage",
    "friends",
    "full_health",
    "gap",
    "health",
    "health_fraction",
    "hold",
    "in_range",
    "is_idle",
    "kind_of",
    "last_order",
    "longest_range",
    "member_of",
    "mention",
    "mid_attack",
    "move",
    "patrol",
    "pledge",
    "point_along",
    "point_away",
    "since_command",
    "stop",
    "top_speed",
    "unpledged_health",
    "waypoint",
    "weapon_against",
    "weapon_range",
    "withdraw_pledge",
    "withdraw_pledges_of_the_dead",
]


@compiled
def member_of(squad: Squad, unit: Unit) -> Member:
    """What the squad knows about a unit: its task, its goal and its last command."""
    return squad.members[unit.id]


@compiled
def mention(squad: Squad, unit: Unit, other: Unit) -> None:
    """Make the other unit the `{subject}` of the reason just given for the unit's command."""
    squad.members[unit.id].subject = other.id


@compiled
def waypoint(world: World, finder: Wayfinder, unit: Unit, x: int, y: int, wary: bool) -> tuple[int, int, bool]:
    """Where to head for a point, round walls and, if `wary`, round enemies' fire; and whether there is a way."""
    x, y = nearest_in(map_box(world), x, y)
    return wayfinding.waypoint(world, finder, unit, x, y, wary)
