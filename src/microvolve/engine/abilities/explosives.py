"""Mines and scarabs, which run at a target and explode."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.status import bring_forth, check_presence, set_status
from microvolve.engine.combat.bullets import launch
from microvolve.engine.geometry import Box, along, contains, direction, gap, length, squared_distance
from microvolve.engine.model.abilities import BURROWED, CARRIED, HOVERING, STASIS, UNDER_WEB
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.movement.obstacles import has_room, on_open_ground
from microvolve.engine.movement.steering import aim_at, set_goal, shift
from microvolve.engine.orders.agenda import ORDER_CYCLE_FRAMES
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import remove
from microvolve.engine.state.powers import Phase
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.view.nearby import near
from microvolve.engine.view.traits import traits_of
from microvolve.engine.view.world import NOBODY, Unit

ARMING_FRAMES = 76
RISING_FRAMES = 2 * ORDER_CYCLE_FRAMES
MINE_LEASH_PX = 576
SCARAB_START_PX = 25
SCARAB_STILL_FRAMES, SCARAB_PASSING_FRAMES = 3, 7  # for the second, it goes through everything


@compiled
def _explode(game: Game, unit: Unit) -> None:
    launch(game, unit, unit, unit.heading, 0)
    remove(game, unit)


@compiled
def _run_straight(game: Game, unit: Unit, x: int, y: int, minds_units: bool) -> bool:
    """Take one step towards the point. Return False if something is in the way."""
    body, course = body_of(unit), direction(x - unit.x, y - unit.y)
    dx, dy = along(course, min(game.world.types[unit.type].fine_speed, length(x - unit.x, y - unit.y) * FINE))
    to_x, to_y = (body.fine_x + dx) // FINE, (body.fine_y + dy) // FINE
    if not (has_room(game, unit, to_x, to_y) if minds_units else on_open_ground(game, unit, to_x, to_y)):
        return False
    unit.heading = unit.course = course
    shift(game, unit, body.fine_x + dx, body.fine_y + dy)
    aim_at(body, to_x, to_y)
    return True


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
def _chase_as_mine(game: Game, mine: Unit, thinks: bool) -> None:
    powers = game.powers[mine.id]
    target = game.world.units[powers.patient]
    lost = not target.alive or target.status & (CARRIED | STASIS) != 0 or gap(mine, target) > MINE_LEASH_PX
    if thinks and not lost and gap(mine, target) <= game.world.types[mine.type].ground_weapon.range:
        _explode(game, mine)
        return
    stride = game.world.types[mine.type].fine_speed // FINE
    blocked = not lost and gap(mine, target) > stride // 2 and not _run_straight(game, mine, target.x, target.y, False)
    if thinks and (lost or blocked):
        powers.phase, powers.phase_until = Phase.ARMING, game.world.frame + RISING_FRAMES


@compiled
def run_mine(game: Game, mine: Unit) -> None:
    """`Powers.patient` is its target, since it goes on after one that cannot be seen."""
    powers, mind, frame = game.powers[mine.id], mind_of(mine), game.world.frame
    thinks = frame >= mind.think_frame
    if thinks:
        mind.think_frame = frame + ORDER_CYCLE_FRAMES
    if powers.phase == Phase.STARTING:
        powers.phase, powers.phase_until = Phase.ARMING, frame + ARMING_FRAMES - 1
    elif powers.phase == Phase.ARMING and frame >= powers.phase_until:
        powers.phase = Phase.LURKING
        set_status(game, mine, mine.status | BURROWED)
    elif powers.phase == Phase.LURKING and thinks and not mine.status & UNDER_WEB:
        powers.patient = _victim_for(game, mine)
        if powers.patient != NOBODY:
            powers.phase, powers.phase_until = Phase.RISING, frame + RISING_FRAMES
            set_status(game, mine, mine.status & ~BURROWED)
    elif powers.phase == Phase.RISING and thinks and frame >= powers.phase_until:
        powers.phase = Phase.RUNNING
    if powers.phase == Phase.RUNNING:
        _chase_as_mine(game, mine, thinks)


@compiled
def send_scarab(game: Game, launcher: Unit, target: Unit) -> None:
    dx, dy = along(launcher.heading, SCARAB_START_PX)
    kind = game.world.types[launcher.type].launches
    scarab_id = bring_forth(game, launcher.side, kind, launcher.x + dx, launcher.y + dy, launcher.heading)
    if scarab_id != NOBODY:
        scarab, powers = game.world.units[scarab_id], game.powers[scarab_id]
        scarab.carrier, scarab.order_x, scarab.order_y = launcher.id, target.x, target.y
        powers.patient, powers.phase, powers.phase_until = target.id, Phase.RUNNING, game.world.frame
        launcher.ammo -= 1
        check_presence(game, scarab)


@compiled
def run_scarab(game: Game, scarab: Unit) -> None:
    """It runs straight until something is in its way. If its target dies, it explodes where that last stood."""
    powers, mind, frame = game.powers[scarab.id], mind_of(scarab), game.world.frame
    target, age = game.world.units[powers.patient], frame - powers.phase_until
    lives = target.alive and not target.status & CARRIED
    if lives:
        scarab.order_x, scarab.order_y = target.x, target.y
    x, y, reach = scarab.order_x, scarab.order_y, game.world.types[scarab.type].ground_weapon.range
    if age > SCARAB_STILL_FRAMES and powers.phase == Phase.RUNNING:
        passing = age <= SCARAB_PASSING_FRAMES or not has_room(game, scarab, scarab.x, scarab.y)
        closing = lives and gap(scarab, target) <= reach + game.world.types[scarab.type].fine_speed // FINE
        if not _run_straight(game, scarab, x, y, not (passing or closing)):
            powers.phase, mind.think_frame = Phase.ROUTED, frame
    if powers.phase == Phase.ROUTED and frame >= mind.think_frame:
        mind.think_frame = frame + ORDER_CYCLE_FRAMES
        set_goal(game, scarab, x, y, target.id if lives else NOBODY)
    if (gap(scarab, target) if lives else length(x - scarab.x, y - scarab.y)) <= reach:
        _explode(game, scarab)
