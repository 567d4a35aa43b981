"""The ground that a unit is fighting on, by which a policy may switch its parameters."""

from microvolve.compiler import compiled
from microvolve.controllers.shared.ground import ground_height, nearest_choke
from microvolve.engine.view.world import NOBODY, Unit, World

GROUNDS = ("open", "choke", "uphill", "downhill")
OPEN, CHOKE, UPHILL, DOWNHILL = range(len(GROUNDS))
GROUND_COUNT = len(GROUNDS)
GROUND_WORDS = {
    "open": "on open ground",
    "choke": "at a choke",
    "uphill": "fighting uphill",
    "downhill": "fighting downhill",
}
GROUND_NEEDS = {"choke": "walls", "uphill": "heights", "downhill": "heights"}  # see `needs.py`
CHOKE_REACH_PX = 96  # from the middle of a choke, beyond half of its width


@compiled
def ground_of(world: World, unit: Unit, enemy_id: int) -> int:
    """Heights count only between two ground units, and they come before a choke. A flyer is always in the open."""
    if unit.flyer:
        return OPEN
    if enemy_id != NOBODY and not world.units[enemy_id].flyer:
        enemy = world.units[enemy_id]
        rise = ground_height(world, enemy.x, enemy.y) - ground_height(world, unit.x, unit.y)
        if rise:
            return UPHILL if rise > 0 else DOWNHILL
    x, y, width = nearest_choke(world, unit.x, unit.y, 0)
    reach = width // 2 + CHOKE_REACH_PX
    return CHOKE if width and (x - unit.x) ** 2 + (y - unit.y) ** 2 <= reach * reach else OPEN
