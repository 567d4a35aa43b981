"""Everything that a user's own controller needs, in one import. `docs/own-controllers.md` describes these names."""

from microvolve.compiler import Array, Grid, Record, compiled
from microvolve.controllers.common_rules.abilities import use_abilities
from microvolve.controllers.definition import ArrayParameter, Nothing, Parameter
from microvolve.controllers.shared import wayfinding
from microvolve.controllers.shared.ability_commands import (
    can_use,
    danger_at,
    glimpsed_enemies,
    has,
    launched_units,
    load,
    passengers,
    revert,
    tech_of,
    unload,
    unload_all,
    use,
    use_at,
    use_on,
)
from microvolve.controllers.shared.commands import (
    attack,
    attack_move,
    commanded_target,
    follow,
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
from microvolve.controllers.shared.ground import can_stand, ground_height, is_walkable, nearest_choke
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
    is_visible,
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
from microvolve.engine.model.abilities import (
    ACID_SPORES,
    ARMED,
    BLIND,
    BURROWED,
    CARRIED,
    CHANGING_FORM,
    CLOAKED,
    DETECTOR,
    DISABLED,
    ENSNARE,
    HALLUCINATION,
    HOVERING,
    IRRADIATE,
    LOCKDOWN,
    MAELSTROM,
    MATRIX,
    MECHANICAL,
    ORGANIC,
    PARASITE,
    PLAGUE,
    STASIS,
    STIM,
    UNDER_SWARM,
    UNDER_WEB,
)
from microvolve.engine.model.unit_types import FINE, UnitType, Weapon
from microvolve.engine.view.squad import FIGHT, SCOUT, TRAVEL, Member, Squad
from microvolve.engine.view.traits import can_board, takes_commands
from microvolve.engine.view.world import (
    ATTACK,
    ATTACK_MOVE,
    CELL_PX,
    FOLLOW,
    GUARD,
    HOLD,
    LOAD,
    MOVE,
    NOBODY,
    PATROL,
    REVERT,
    STOP,
    UNLOAD_ALL,
    USE,
    Unit,
    World,
)
from microvolve.names import choose
from microvolve.scenario.catalogue import catalogue

__all__ = [
    "ACID_SPORES",
    "ARMED",
    "ATTACK",
    "ATTACK_MOVE",
    "BLIND",
    "BURROWED",
    "CARRIED",
    "CELL_PX",
    "CHANGING_FORM",
    "CLOAKED",
    "DETECTOR",
    "DISABLED",
    "ENSNARE",
    "FIGHT",
    "FINE",
    "FOLLOW",
    "GUARD",
    "HALLUCINATION",
    "HOLD",
    "HOVERING",
    "IRRADIATE",
    "LOAD",
    "LOCKDOWN",
    "MAELSTROM",
    "MATRIX",
    "MECHANICAL",
    "MOVE",
    "NOBODY",
    "ORGANIC",
    "PARASITE",
    "PATROL",
    "PLAGUE",
    "REVERT",
    "SCOUT",
    "STASIS",
    "STIM",
    "STOP",
    "TRAVEL",
    "UNDER_SWARM",
    "UNDER_WEB",
    "UNLOAD_ALL",
    "USE",
    "Array",
    "ArrayParameter",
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
    "can_board",
    "can_stand",
    "can_use",
    "cell_walkable",
    "centre_of",
    "closest_enemy",
    "commanded_target",
    "danger_at",
    "direction",
    "distance",
    "draw",
    "draw_fraction",
    "enemies",
    "expected_damage",
    "follow",
    "friends",
    "full_health",
    "gap",
    "glimpsed_enemies",
    "ground_height",
    "has",
    "health",
    "health_fraction",
    "hold",
    "in_range",
    "is_idle",
    "is_visible",
    "is_walkable",
    "kind_of",
    "last_order",
    "launched_units",
    "load",
    "longest_range",
    "member_of",
    "mention",
    "mid_attack",
    "move",
    "nearest_choke",
    "passengers",
    "patrol",
    "pledge",
    "point_along",
    "point_away",
    "revert",
    "since_command",
    "stop",
    "takes_commands",
    "tech",
    "tech_of",
    "top_speed",
    "unload",
    "unload_all",
    "unpledged_health",
    "use",
    "use_abilities",
    "use_at",
    "use_on",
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


def tech(name: str) -> int:
    """The number by which commands know one of the game's abilities. Call it at the top of the file."""
    return catalogue().abilities[choose("ability", name, catalogue().abilities)].tech
