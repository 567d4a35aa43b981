"""Lifting units out of danger, carrying them to the fight, and dropping them."""

from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.tactician.memory import Plan
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import BOARDING, CARRYING, HOVERING_OVER, HUNTING, KEEPING_SAFE
from microvolve.controllers.built_in.tactician.retreat import retreat
from microvolve.controllers.built_in.tactician.special.senses import is_fighter, steer, threats_to
from microvolve.controllers.built_in.tactician.targets import nearest_quarry
from microvolve.controllers.built_in.tactician.threats import reach_of
from microvolve.controllers.shared.ability_commands import load, passengers, unload
from microvolve.controllers.shared.commands import mid_attack
from microvolve.controllers.shared.ground import is_walkable
from microvolve.controllers.shared.senses import around, friends, health_fraction, kind_of, longest_range, top_speed
from microvolve.engine.combat.weapons import is_armed
from microvolve.engine.geometry import gap
from microvolve.engine.model.abilities import ARMED
from microvolve.engine.model.unit_types import FIXED, UnitType
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import can_board
from microvolve.engine.view.world import NOBODY, Unit, World

BOARDING_PX = 40  # a unit boards only a transport that is this near
SLOW_SHOT_FRAMES = 36  # a unit with this long to reload loses little by a ride
FERRY_PX = 192  # beyond its range
FERRY_SPEEDUP = 1.5
LEAST_DROP_RANGE_PX = 64
GROUND_FRAMES = 56  # a unit that has been dropped stays for a shot, or for this long
LONGEST_WAIT_FRAMES = 120  # for a safe place to drop
DROP_SLACK_PX = 24


@compiled
def is_transport(kind: UnitType) -> bool:
    return kind.room > 0 and kind.movement != FIXED


@compiled
def _wants_lift(world: World, squad: Squad, unit: Unit, transport: Unit, numbers: Numbers, notes: Array[Notes]) -> bool:
    threats, dropped, prey = (
        threats_to(world, squad, unit),
        notes[unit.id].change_frame,
        nearest_quarry(world, squad, unit, notes),
    )
    has_fired = unit.shot_frame > dropped
    if has_fired and unit.cooldown >= SLOW_SHOT_FRAMES and threats.margin < numbers.lift_margin:
        return True
    if not has_fired and world.frame - dropped < GROUND_FRAMES and dropped > 0:
        return False
    if threats.volleys and health_fraction(world, unit) < numbers.lift_health:
        return True
    slow = top_speed(world, unit) * FERRY_SPEEDUP < top_speed(world, transport)
    far = prey == NOBODY or gap(unit, world.units[prey]) > numbers.drop_range * longest_range(world, unit) + FERRY_PX
    return slow and (far or not is_fighter(world, unit))


@compiled
def board_transport(world: World, squad: Squad, unit: Unit, numbers: Numbers, notes: Array[Notes]) -> bool:
    if not is_armed(kind_of(world, unit)) or mid_attack(world, unit):
        return False
    for transport in around(world, squad.side, unit, BOARDING_PX):
        fits = is_transport(kind_of(world, transport)) and can_board(world, unit, transport)
        if fits and _wants_lift(world, squad, unit, transport, numbers, notes):
            load(world, squad, unit, transport, BOARDING)
            notes[unit.id].change_frame = world.frame
            return True
    return False


@compiled
def _deliver(
    world: World,
    squad: Squad,
    transport: Unit,
    rider: Unit,
    parameters: Array[Numbers],
    notes: Array[Notes],
    plan: Plan,
) -> bool:
    """Fly the rider to within range of its target, and drop it where it is safe. Return False if it has no target."""
    numbers, kind = parameters[rider.id], kind_of(world, rider)
    prey = nearest_quarry(world, squad, rider, notes) if is_armed(kind) else plan.arc.anchor
    if prey == NOBODY or not world.units[prey].alive:
        return False
    target, threats, aboard = (
        world.units[prey],
        threats_to(world, squad, rider),
        world.frame - notes[rider.id].change_frame,
    )
    reach = (
        numbers.drop_range * max(longest_range(world, rider), LEAST_DROP_RANGE_PX) if is_armed(kind) else FERRY_PX * 2.0
    )
    room = numbers.drop_margin
    if threats.closest != NOBODY:  # it cannot both be in range, and be further out of the enemy's than its lead allows
        room = min(room, reach - reach_of(world, world.units[threats.closest], rider) - DROP_SLACK_PX)
    safe = threats.margin >= room
    ready = aboard >= numbers.ride_frames + (0 if safe else LONGEST_WAIT_FRAMES) or notes[rider.id].change_frame == 0
    if ready and gap(rider, target) <= reach and is_walkable(world, transport.x, transport.y):
        unload(world, squad, transport, rider)
        notes[rider.id].needed_frame = world.frame
    if gap(rider, target) > reach and safe:
        steer(world, squad, transport, target.x, target.y, CARRYING, prey)
    else:
        retreat(
            world,
            squad,
            transport,
            parameters[transport.id],
            plan.ground,
            KEEPING_SAFE,
            prey if safe else threats.closest,
        )
    return True


@compiled
def _ward_of(world: World, squad: Squad, transport: Unit) -> int:
    """The unit that it could lift with the most at stake: its cost, and more as it is wounded. Or NOBODY."""
    ward, most = NOBODY, 0.0
    for unit in friends(world, squad):
        stake = kind_of(world, unit).cost * (2 - health_fraction(world, unit))
        if stake > most and is_fighter(world, unit) and can_board(world, unit, transport):
            ward, most = unit.id, stake
    return ward


@compiled
def run_transport(
    world: World, squad: Squad, transport: Unit, parameters: Array[Numbers], notes: Array[Notes], plan: Plan
) -> bool:
    """Return False if it has nobody to carry or to watch over."""
    loaded = False
    for rider in passengers(world):
        if rider.carrier == transport.id and (is_fighter(world, rider) or not kind_of(world, rider).traits & ARMED):
            if _deliver(world, squad, transport, rider, parameters, notes, plan):
                return True
            loaded = True
    if loaded:
        steer(world, squad, transport, squad.search_x, squad.search_y, HUNTING, NOBODY)
        return True
    ward = _ward_of(world, squad, transport)
    if ward != NOBODY:
        steer(world, squad, transport, world.units[ward].x, world.units[ward].y, HOVERING_OVER, ward)
    return ward != NOBODY
