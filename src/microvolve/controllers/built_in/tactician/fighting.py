"""One unit's rules in a fight, in order. The first that applies gives its command."""

from microvolve.compiler import Array, compiled, inlined
from microvolve.controllers.built_in.tactician.memory import Plan
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import (
    ATTACKING,
    DUCKING,
    GIVING_GROUND,
    HOLDING_FIRE,
    KITING,
    PRESSING,
    PULLING_BACK,
    RUNNING,
    SHAKING_OFF,
    SPREADING,
    SWINGING,
    UNSTICKING,
)
from microvolve.controllers.built_in.tactician.retreat import STEER_FRAMES, retreat
from microvolve.controllers.built_in.tactician.targets import choose_target, frames_to_land, is_immune, nearest_quarry
from microvolve.controllers.built_in.tactician.threats import Threats, crowding_ally, lead_over, reach_of, sense_threats
from microvolve.controllers.needs import MELEE_PX
from microvolve.controllers.shared.commands import (
    attack,
    commanded_target,
    explain,
    last_order,
    move,
    point_away,
    since_command,
    stop,
    windup,
)
from microvolve.controllers.shared.senses import (
    expected_damage,
    frames_to_load,
    full_health,
    health,
    health_fraction,
    in_range,
    kind_of,
    longest_range,
    top_speed,
    weapon_range,
)
from microvolve.controllers.shared.targets import nearest_by_gap, pledge, withdraw_pledge
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import angle_between, bearing, gap
from microvolve.engine.model.unit_types import FIXED, GLIDES, SUICIDE, WALKS
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import ATTACK, MOVE, NOBODY, Unit, World

COMMITMENT_FRAMES = 12  # an attack that has not started by then is thought over
NEARLY_IN_RANGE_PX = 32
LEAST_LOOKOUT = 1.25  # times its own range, a unit looks for threats at least this far
MOST_HOLD_MARGIN = 0.8


@compiled
def _frames_to_aim(world: World, unit: Unit, enemy: Unit) -> float:
    kind, weapon = kind_of(world, unit), weapon_against(world, unit, enemy)
    turning = max(angle_between(unit.heading, bearing(unit, enemy)) - weapon.attack_angle, 0) / max(kind.turn_rate, 1)
    return turning + max(gap(unit, enemy) - weapon.range, 0) / max(top_speed(world, unit), 1.0)


@compiled
def _must_swing(world: World, unit: Unit, target: Unit, numbers: Numbers, note: Notes) -> bool:
    """A glider that attacks while facing away brakes before it turns. A move turns it at full speed."""
    if kind_of(world, unit).movement != GLIDES or unit.fine_speed == 0 or numbers.swing_frames == 0:
        return False
    if gap(unit, target) > weapon_range(world, unit, target) + NEARLY_IN_RANGE_PX:
        return False
    off = angle_between(unit.heading, bearing(unit, target))
    return off > numbers.swing_angle and world.frame - note.swing_frame < numbers.swing_frames


@compiled
def _fire(world: World, squad: Squad, unit: Unit, nearest: Unit, numbers: Numbers, notes: Array[Notes]) -> None:
    note = notes[unit.id]
    if not note.chosen_frame:
        note.swing_frame = world.frame
    if (
        not note.chosen_frame
        or not world.units[note.target].alive
        or world.frame - note.chosen_frame > COMMITMENT_FRAMES
    ):
        withdraw_pledge(squad, unit)
        note.target, note.chosen_frame = choose_target(world, squad, unit, nearest, numbers, notes), world.frame + 1
    target = world.units[note.target]
    if (
        gap(unit, target) <= weapon_range(world, unit, target) + NEARLY_IN_RANGE_PX
        and squad.members[unit.id].promised_to == NOBODY
    ):
        pledge(squad, unit, target, expected_damage(world, unit, target))
        note.pledge_until = world.frame + unit.cooldown + COMMITMENT_FRAMES
    if last_order(squad, unit) != ATTACK and _must_swing(world, unit, target, numbers, note):
        move(world, squad, unit, target.x, target.y, SWINGING)
        explain(squad, unit, SWINGING, target.id)
    elif kind_of(world, unit).movement != FIXED or in_range(world, unit, target):
        attack(world, squad, unit, target, ATTACKING)


@compiled
def _about_to_fire(world: World, squad: Squad, unit: Unit, note: Notes) -> bool:
    """A command now would only cancel the shot."""
    target = commanded_target(world, squad, unit)
    if not note.chosen_frame or target == NOBODY or world.frame - note.chosen_frame > COMMITMENT_FRAMES:
        return False
    return frames_to_load(world, unit) <= 0 and in_range(world, unit, world.units[target])


@compiled
def _health_edge(world: World, unit: Unit, plan: Plan) -> float:
    """How much more of its health the unit has left than the squad has on average."""
    return health_fraction(world, unit) - plan.squad_health if world.sides[unit.side].living > 1 else 0.0


@compiled
def _must_pull_back(world: World, unit: Unit, threats: Threats, loaded: bool, numbers: Numbers, plan: Plan) -> bool:
    if not threats.volleys or world.sides[unit.side].living == 1:
        return False
    left = max(health(unit) - numbers.dodge * threats.volleys, 0.0) / full_health(world, unit)
    limit = numbers.desperate if loaded else numbers.wounded
    limit *= numbers.melee_nerve if longest_range(world, unit) <= MELEE_PX else 1.0
    return left < plan.squad_health * limit and -threats.margin <= numbers.escape * top_speed(world, unit)


@compiled
def _must_shake_off(world: World, unit: Unit, threats: Threats, numbers: Numbers) -> bool:
    """Under a gunner's fire, the unit can still keep a pursuer of shorter range from adding to it."""
    if threats.chaser == NOBODY:
        return False
    margin = numbers.shake_off * lead_over(world, unit, world.units[threats.chaser], numbers.hunted_speed)
    return margin > 0 and threats.chaser_margin < margin


@compiled
def _stride_of_a_reload(world: World, unit: Unit, enemy: Unit) -> float:
    """How far the unit could go, and come back, between two shots."""
    return weapon_against(world, unit, enemy).cooldown * top_speed(world, unit) / 2


@compiled
def _evasion(world: World, unit: Unit, threats: Threats, loaded: bool, numbers: Numbers, plan: Plan) -> int:
    """The reason to retreat, or NOBODY."""
    kind = kind_of(world, unit)
    if threats.closest == NOBODY or kind.movement == FIXED:
        return NOBODY
    threat, caution = world.units[threats.closest], numbers.caution * max(threats.pursuers - 1, 0)
    if weapon_against(world, unit, threat).delivery == SUICIDE:
        return NOBODY
    least_speed = min(numbers.kite_speed, numbers.hunted_speed) if threat.target == unit.id else numbers.kite_speed
    lead, own_range = lead_over(world, unit, threat, least_speed), weapon_range(world, unit, threat)
    outrun = numbers.outrun if world.sides[unit.side].living > 1 else 1.0  # alone, it leaves nobody in the lurch
    outruns = kind.fine_speed > outrun * kind_of(world, threat).fine_speed
    if lead and loaded and outruns and threats.margin < lead * min(numbers.hold_margin + caution, MOST_HOLD_MARGIN):
        return HOLDING_FIRE
    if lead and not loaded and threats.margin < lead * (numbers.kite_margin + caution):
        return KITING
    if not (lead or loaded) and _must_shake_off(world, unit, threats, numbers):
        return SHAKING_OFF
    if _must_pull_back(world, unit, threats, loaded, numbers, plan):
        return PULLING_BACK
    if not loaded and own_range > MELEE_PX and own_range >= reach_of(world, threat, unit):
        share = min(numbers.give_ground - numbers.rotation * _health_edge(world, unit, plan), LEAST_LOOKOUT)
        if gap(unit, threat) < share * own_range:
            return GIVING_GROUND
    outranged = MELEE_PX < own_range < reach_of(world, threat, unit)
    if not loaded and outranged and outruns and threats.margin < 0:
        return DUCKING if -threats.margin < numbers.duck * _stride_of_a_reload(world, unit, threat) else NOBODY
    return NOBODY


@compiled
def _pressing_share(world: World, unit: Unit, enemy: Unit, numbers: Numbers, plan: Plan) -> float:
    """The share of its range to which the unit closes while it reloads."""
    share = numbers.press - numbers.rotation * _health_edge(world, unit, plan)
    if weapon_against(world, enemy, unit).min_range:
        share -= numbers.dive
    elif reach_of(world, enemy, unit) > weapon_range(world, unit, enemy):
        share -= numbers.pursue
    return max(share, 0.0)


@compiled
def _while_reloading(
    world: World, squad: Squad, unit: Unit, nearest: Unit, splash: int, numbers: Numbers, plan: Plan
) -> None:
    if kind_of(world, unit).movement == FIXED or (
        last_order(squad, unit) == MOVE and since_command(world, squad, unit) < STEER_FRAMES
    ):
        return
    room = int(numbers.splash_room * max(splash, plan.spell_radius))
    ally = crowding_ally(world, unit, room) if room else NOBODY
    wanted = _pressing_share(world, unit, nearest, numbers, plan) * weapon_range(world, unit, nearest)
    if ally != NOBODY:
        x, y = point_away(unit, world.units[ally], room)
        move(world, squad, unit, x, y, SPREADING)
        explain(squad, unit, SPREADING, ally)
    elif gap(unit, nearest) > wanted + NEARLY_IN_RANGE_PX // 2:
        move(world, squad, unit, nearest.x, nearest.y, PRESSING)
        explain(squad, unit, PRESSING, nearest.id)
    elif commanded_target(world, squad, unit) == NOBODY:
        attack(world, squad, unit, nearest, ATTACKING)


@compiled
def _is_loaded(world: World, unit: Unit, nearest: Unit, numbers: Numbers, note: Notes) -> bool:
    """One that launches flyers has no pause between shots in which to do anything else."""
    launches = kind_of(world, unit).launches
    if note.chosen_frame > 0 or (launches != NOBODY and world.types[launches].flyer):
        return True
    return frames_to_load(world, unit) <= numbers.ready + numbers.turn_allowance * _frames_to_aim(world, unit, nearest)


@compiled
def _is_stuck(unit: Unit, numbers: Numbers, note: Notes) -> bool:
    """A walker can freeze, as Dragoons do in the game, or jam in a crowd. Only a new order frees it."""
    told = unit.order == MOVE or (unit.order == ATTACK and unit.cooldown == 0)
    still = unit.x == note.stuck_x and unit.y == note.stuck_y and unit.order == note.stuck_order
    turns = unit.order == MOVE and unit.heading != note.stuck_heading
    note.stuck_frames = note.stuck_frames + 1 if told and still and not turns else 0
    note.stuck_x, note.stuck_y, note.stuck_heading, note.stuck_order = unit.x, unit.y, unit.heading, unit.order
    return 0 < (numbers.thaw if unit.order == MOVE else numbers.restless) <= note.stuck_frames


@inlined
def fight(world: World, squad: Squad, unit: Unit, numbers: Numbers, notes: Array[Notes], plan: Plan) -> None:
    note = notes[unit.id]
    if world.frame - unit.shot_frame < max(windup(world, unit) - world.latency, 0) + numbers.pause:
        return
    if _is_stuck(unit, numbers, note) and kind_of(world, unit).movement == WALKS:
        note.stuck_frames = 0
        stop(world, squad, unit, UNSTICKING)
        return
    if _about_to_fire(world, squad, unit, note):
        return
    lookout = int(longest_range(world, unit) * max(numbers.kite_margin, LEAST_LOOKOUT))
    threats = sense_threats(
        world, squad, unit, max(plan.enemy_range + int(numbers.shelter), lookout), int(numbers.shelter)
    )
    nearest_id = nearest_quarry(world, squad, unit, notes) if plan.has_detours else nearest_by_gap(world, squad, unit)
    nearest, reason, loaded = world.units[unit.id if nearest_id == NOBODY else nearest_id], RUNNING, False
    if nearest_id != NOBODY and not is_immune(world, unit, nearest):
        loaded = _is_loaded(world, unit, nearest, numbers, note)
        reason = _evasion(world, unit, threats, loaded, numbers, plan)
    if reason != NOBODY:
        if note.chosen_frame:
            note.chosen_frame = note.pledge_until = 0
        if threats.closest != NOBODY and kind_of(world, unit).movement != FIXED:
            threat = threats.chaser if reason == SHAKING_OFF else threats.closest
            retreat(world, squad, unit, numbers, plan.ground, reason, threat)
    elif loaded:
        _fire(world, squad, unit, nearest, numbers, notes)
    else:
        _while_reloading(world, squad, unit, nearest, threats.splash, numbers, plan)


@compiled
def keep_pledge(world: World, squad: Squad, unit: Unit, note: Notes) -> None:
    """A pledge lasts until its shot has landed."""
    if unit.shot_frame == world.frame:
        note.chosen_frame = 0
        if unit.target != NOBODY:
            target = world.units[unit.target]
            pledge(squad, unit, target, expected_damage(world, unit, target))
            note.pledge_until = world.frame + frames_to_land(world, unit, target)
    if world.frame >= note.pledge_until:
        withdraw_pledge(squad, unit)
