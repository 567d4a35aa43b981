"""Where to go under fog when no enemy is in sight."""

from microvolve.compiler import compiled
from microvolve.controllers.common_rules.choices import FAR
from microvolve.controllers.shared.senses import cell_walkable, is_visible
from microvolve.engine.chance import draw
from microvolve.engine.view.nearby import members
from microvolve.engine.view.sets import owned_by
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import CELL_PX, NOBODY, World

SEARCH_FRAMES = 600  # after which a place that it has not come to see is given up


@compiled
def _last_sighting(world: World, squad: Squad) -> int:
    """The enemy, if any, that was last seen nearest to the present search, at a place not looked at since."""
    chosen, least = NOBODY, FAR
    for enemy in members(world, owned_by(squad.enemy_side)):
        member = squad.members[enemy.id]
        member.looked_for = not enemy.alive and (member.looked_for or is_visible(world, squad, enemy.x, enemy.y))
        distance = (enemy.x - squad.search_x) ** 2 + (enemy.y - squad.search_y) ** 2
        if not (enemy.alive or member.looked_for) and distance < least:
            chosen, least = enemy.id, distance
    return chosen


@compiled
def plan_search(world: World, squad: Squad) -> None:
    """First the enemy's start, or where one was last seen. After those, places drawn at random."""
    if squad.fresh:
        enemy_side = world.sides[squad.enemy_side]
        squad.search_x, squad.search_y, squad.search_until = enemy_side.start_x, enemy_side.start_y, FAR
    sighted = _last_sighting(world, squad)
    if sighted != NOBODY:
        enemy = world.units[sighted]
        if enemy.x != squad.search_x or enemy.y != squad.search_y:
            squad.search_x, squad.search_y, squad.search_until = enemy.x, enemy.y, world.frame + SEARCH_FRAMES
        squad.members[sighted].looked_for = world.frame >= squad.search_until
    elif world.frame >= squad.search_until or is_visible(world, squad, squad.search_x, squad.search_y):
        x, y = draw(squad.chance, 0, world.width - 1), draw(squad.chance, 0, world.height - 1)
        if cell_walkable(world, x // CELL_PX, y // CELL_PX):
            squad.search_x, squad.search_y, squad.search_until = x, y, world.frame + SEARCH_FRAMES
