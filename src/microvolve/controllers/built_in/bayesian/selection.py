"""Centralised target selection: the enemy with the least health that is not already spoken for."""

from microvolve.compiler import compiled, inlined
from microvolve.controllers.shared.senses import (
    ANYWHERE,
    UNRANKED,
    around,
    closest_enemy,
    expected_damage,
    in_range,
    kind_of,
    longest_range,
    prey_of,
)
from microvolve.controllers.shared.stock import (
    ARCHON,
    DRAGOON,
    HYDRALISK,
    SIEGE_TANK,
    SIEGE_TANK_SIEGED,
    ZEALOT,
)
from microvolve.controllers.shared.targets import pledge, unpledged_health, withdraw_pledge
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import MAX_UNITS, NOBODY, Unit, World

ORDINARY_COST = 1 << 20  # more than any health


@compiled
def is_priority(world: World, unit: Unit, enemy: Unit) -> bool:
    """The authors' other priority types need mechanics that are not modelled."""
    own, other = kind_of(world, unit).bwapi_id, kind_of(world, enemy).bwapi_id
    if other == SIEGE_TANK or other == SIEGE_TANK_SIEGED:
        return own == DRAGOON or own == ZEALOT
    return (own == DRAGOON and other == ARCHON) or (own == ZEALOT and other == HYDRALISK)


@inlined
def _first(world: World, squad: Squad, unit: Unit, radius: int, within_range: bool) -> int:
    """Ranks are whole numbers here, which is quicker than `chooser`, and every unit asks on every frame."""
    least = UNRANKED
    for enemy in around(world, prey_of(world, squad, unit), unit, radius):
        left = unpledged_health(squad, enemy)
        rank = (left if is_priority(world, unit, enemy) else left + ORDINARY_COST) * MAX_UNITS + enemy.id
        if (left > 0) & (rank < least):
            least = rank if in_range(world, unit, enemy) == within_range else least
    return NOBODY if least == UNRANKED else least % MAX_UNITS


@compiled
def select_target(world: World, squad: Squad, unit: Unit) -> int:
    """Choose afresh, and pledge one attack."""
    withdraw_pledge(squad, unit)
    target = _first(world, squad, unit, longest_range(world, unit), True)
    if target == NOBODY:
        target = closest_enemy(world, squad, unit)
    if target != NOBODY:
        pledge(squad, unit, world.units[target], expected_damage(world, unit, world.units[target]))
    return target


@compiled
def priority_target(world: World, squad: Squad, unit: Unit) -> int:
    """The enemy out of range that the unit would most like to reach, or NOBODY."""
    return _first(world, squad, unit, ANYWHERE, False)
