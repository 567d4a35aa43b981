"""Mines and scarabs, which run at a target and explode."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.status import bring_forth, check_presence, set_status, take_up_room
from microvolve.engine.combat.bullets import launch
from microvolve.engine.geometry import Box, along, contains, gap, squared_distance
from microvolve.engine.model.abilities import BURROWED, CARRIED, HOVERING, STASIS, UNDER_WEB
from microvolve.engine.movement.obstacles import has_room
from microvolve.engine.movement.steering import at_goal, note_standing, set_goal, stop
from microvolve.engine.orders.pursuit import intercept, meeting_point
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import move_to_free_spot, remove
from microvolve.engine.state.powers import Phase
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.view.nearby import near
from microvolve.engine.view.traits import traits_of
from microvolve.engine.view.world import NOBODY, Unit
from microvolve.scenario.specs import ORDER_CYCLE_FRAMES

ARMING_FRAMES = 76
REARMING_FRAMES = 2 * ORDER_CYCLE_FRAMES
MINE_LEASH_PX = 576
SCARAB_START_PX = 25
SCARAB_STILL_FRAMES = 2


@compiled
def _explode(game: Game, unit: Unit) -> None:
    launch(game, unit, unit, unit.heading, 0)
    remove(game, unit)


@compiled
def _step_clear(game: Game, unit: Unit) -> None:
    """Before it runs, it must be out from under any other unit."""
    if not unit.solid and not has_room(game, unit, unit.x, unit.y):
        move_to_free_spot(game, unit, unit.x, unit.y)
    take_up_room(game, unit)


@compiled
def _keeps_target(game: Game, unit: Unit) -> bool:
    """`Powers.patient` is its target, since it goes on after one that cannot be seen."""
    powers = game.powers[unit.id]
    if powers.patient != NOBODY:
        target = game.world.units[powers.patient]
        powers.patient = target.id if target.alive and not target.status & CARRIED else NOBODY
    return powers.patient != NOBODY


@compiled
def _victim_for(game: Game, mine: Unit) -> int:
    """The nearest enemy that walks, whether or not it is detected."""
    world, radius = game.world, game.world.types[mine.type].trigger_range
    area, chosen, nearest = Box(mine.x - radius, mine.y - radius, mine.x + radius - 1, mine.y + radius - 1), NOBODY, 0
    for enemy in near(world, 1 - mine.side, area):
        spared = enemy.flyer or world.types[enemy.type].building or traits_of(world, enemy) & (HOVERING | STASIS)
        if (
            not spared
            and contains(area, enemy.x, enemy.y)
            and (chosen == NOBODY or squared_distance(mine, enemy) < nearest)
        ):
            chosen, nearest = enemy.id, squared_distance(mine, enemy)
    return chosen


@compiled
def _rearm(game: Game, mine: Unit) -> None:
    stop(game, mine)
    game.powers[mine.id].phase, game.powers[mine.id].phase_until = Phase.ARMING, game.world.frame + REARMING_FRAMES


@compiled
def _chase_as_mine(game: Game, mine: Unit, target: Unit) -> None:
    """It takes aim only once a run."""
    kind, body = game.world.types[mine.type], body_of(mine)
    if gap(mine, target) <= kind.ground_weapon.range:
        _explode(game, mine)
    elif gap(mine, target) > MINE_LEASH_PX or (body.stuck and at_goal(mine, body)):
        _rearm(game, mine)
    else:
        _step_clear(game, mine)
        x, y = meeting_point(game, mine, target, 2 * kind.fine_speed)
        set_goal(game, mine, x, y, NOBODY)


@compiled
def _think_as_mine(game: Game, mine: Unit, has_target: bool) -> None:
    powers = game.powers[mine.id]
    if powers.phase == Phase.LURKING:
        powers.patient = NOBODY if mine.status & UNDER_WEB else _victim_for(game, mine)
        if powers.patient != NOBODY:
            powers.phase, body_of(mine).stuck = Phase.RISING, False
            set_status(game, mine, mine.status & ~BURROWED)
    elif not has_target:
        _rearm(game, mine)
    elif powers.phase == Phase.RISING:
        powers.phase = Phase.RUNNING
        take_up_room(game, mine)
    else:
        _chase_as_mine(game, mine, game.world.units[powers.patient])


@compiled
def run_mine(game: Game, mine: Unit) -> None:
    powers, mind, frame = game.powers[mine.id], mind_of(mine), game.world.frame
    has_target = _keeps_target(game, mine)
    if powers.phase == Phase.STARTING:
        powers.phase, powers.phase_until = Phase.ARMING, frame + ARMING_FRAMES
    if powers.phase == Phase.ARMING:
        take_up_room(game, mine)
        if frame >= powers.phase_until:
            powers.phase, mind.think_frame = Phase.LURKING, frame
            set_status(game, mine, mine.status | BURROWED)
    if powers.phase != Phase.ARMING and frame >= mind.think_frame:
        mind.think_frame = frame + ORDER_CYCLE_FRAMES
        _think_as_mine(game, mine, has_target)
    note_standing(game, mine)


@compiled
def send_scarab(game: Game, launcher: Unit, target: Unit) -> bool:
    """Return whether there was a slot for it."""
    dx, dy = along(launcher.heading, SCARAB_START_PX)
    kind = game.world.types[launcher.type].launches
    scarab_id = bring_forth(game, launcher.side, kind, launcher.x + dx, launcher.y + dy, launcher.heading)
    if scarab_id != NOBODY:
        scarab, powers = game.world.units[scarab_id], game.powers[scarab_id]
        scarab.carrier, scarab.order_x, scarab.order_y = launcher.id, target.x, target.y
        powers.patient, powers.phase_until = target.id, game.world.frame + SCARAB_STILL_FRAMES
        launcher.ammo -= 1
        check_presence(game, scarab)
    return scarab_id != NOBODY


@compiled
def run_scarab(game: Game, scarab: Unit) -> None:
    """If its target dies, it explodes where it was going."""
    powers, kind = game.powers[scarab.id], game.world.types[scarab.type]
    has_target = _keeps_target(game, scarab)
    if game.world.frame < powers.phase_until:
        return
    if powers.phase == Phase.STARTING:
        powers.phase = Phase.RUNNING
        _step_clear(game, scarab)
        set_goal(game, scarab, scarab.order_x, scarab.order_y, powers.patient)
    if has_target:
        intercept(game, scarab, game.world.units[powers.patient], kind.fine_speed)
        has_arrived = gap(scarab, game.world.units[powers.patient]) <= kind.ground_weapon.range
    else:
        has_arrived = at_goal(scarab, body_of(scarab))
    note_standing(game, scarab)
    if has_arrived:
        _explode(game, scarab)
