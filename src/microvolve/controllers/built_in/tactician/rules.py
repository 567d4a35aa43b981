"""The tactician's rules, in order. The first that applies gives the unit's command."""

from microvolve.compiler import Array, Record, compiled
from microvolve.controllers.built_in.tactician.gathering import Arc, place_on_arc, plan_arc
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.retreat import Ground, retreat_point, survey_ground
from microvolve.controllers.built_in.tactician.targets import choose_target, frames_to_land
from microvolve.controllers.built_in.tactician.threats import Threats, crowding_ally, lead_over, sense_threats
from microvolve.controllers.definition import Controller
from microvolve.controllers.shared.commands import (
    attack,
    attack_move,
    commanded_target,
    explain,
    last_order,
    move,
    point_away,
    since_command,
    windup,
)
from microvolve.controllers.shared.senses import (
    count_hunters,
    enemies,
    expected_damage,
    frames_to_load,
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
from microvolve.controllers.shared.targets import nearest_by_gap, pledge, withdraw_pledge, withdraw_pledges_of_the_dead
from microvolve.controllers.shared.wayfinding import in_sight
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import angle_between, bearing, gap
from microvolve.engine.model.unit_types import FIXED, GLIDES
from microvolve.engine.view.squad import FIGHT, SCOUT, Squad
from microvolve.engine.view.world import ATTACK, MOVE, NOBODY, Unit, World

SURVEY_FRAMES = 8
STEER_FRAMES = 3  # between changes of direction
COMMITMENT_FRAMES = 12  # an attack that has not started by then is thought over
IN_PLACE_PX = 24
NEARLY_IN_RANGE_PX = 32
CONTACT_LOST_PX = 96  # beyond the alarm
ARRIVING_PX = 128

REASONS = (
    "gathering on the arc that faces {subject}",
    "travelling to the goal",
    "attacking {subject} at {gap} px",
    "swinging round to fire at {subject} at {gap} px",
    "holding fire: pressed by {subject} at {gap} px",
    "kiting: reloading, {subject} at {gap} px",
    "pulling back: wounded and hunted, {subject} at {gap} px",
    "spreading out against splash, away from {subject}",
    "pressing in on {subject} at {gap} px",
    "running from {subject} at {gap} px, which it cannot hit",
)
GATHERING, TRAVELLING, ATTACKING, SWINGING, HOLDING_FIRE, KITING, PULLING_BACK, SPREADING, PRESSING, RUNNING = range(
    len(REASONS)
)


class Notes(Record):
    chosen_frame: int  # when it chose the target of its next attack, plus one; 0 if it has not
    target: int
    swing_frame: int
    pledge_until: int


class Plan(Record):
    engaged: bool
    engaged_until: int  # a charge is not called off before this
    waited: int  # frames since the first unit came near its place on the arc
    squad_health: float  # the mean of its units' shares of full health
    enemy_range: int
    ground: Ground
    arc: Arc


@compiled
def _retreat(world: World, squad: Squad, unit: Unit, numbers: Numbers, plan: Plan, reason: int, threat: int) -> None:
    if squad.members[unit.id].reason != reason or since_command(world, squad, unit) >= STEER_FRAMES:
        x, y = retreat_point(world, plan.ground, unit, numbers)
        move(world, squad, unit, x, y, reason)
    explain(squad, unit, reason, threat)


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
def _fire(world: World, squad: Squad, unit: Unit, nearest: Unit, numbers: Numbers, note: Notes) -> None:
    if not note.chosen_frame:
        note.swing_frame = world.frame
    if (
        not note.chosen_frame
        or not world.units[note.target].alive
        or world.frame - note.chosen_frame > COMMITMENT_FRAMES
    ):
        withdraw_pledge(squad, unit)
        note.target, note.chosen_frame = choose_target(world, squad, unit, nearest, numbers), world.frame + 1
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
def _evasion(world: World, unit: Unit, threats: Threats, loaded: bool, numbers: Numbers, plan: Plan) -> int:
    """The reason to retreat, or NOBODY."""
    if threats.closest == NOBODY or kind_of(world, unit).movement == FIXED:
        return NOBODY
    threat = world.units[threats.closest]
    lead, caution = lead_over(world, unit, threat, numbers.kite_speed), numbers.caution * max(threats.pursuers - 1, 0)
    faster = kind_of(world, unit).fine_speed > kind_of(world, threat).fine_speed
    if lead and loaded and faster and threats.margin < lead * min(numbers.hold_margin + caution, 0.8):
        return HOLDING_FIRE
    if lead and not loaded and threats.margin < lead * (numbers.kite_margin + caution):
        return KITING
    left = max(health(unit) - numbers.dodge * threats.volleys, 0.0) / full_health(world, unit)
    has_cover = world.sides[unit.side].living > 1
    if threats.volleys and has_cover and left < plan.squad_health * (numbers.desperate if loaded else numbers.wounded):
        return PULLING_BACK
    return NOBODY


@compiled
def _while_reloading(world: World, squad: Squad, unit: Unit, nearest: Unit, threats: Threats, numbers: Numbers) -> None:
    if kind_of(world, unit).movement == FIXED or (
        last_order(squad, unit) == MOVE and since_command(world, squad, unit) < STEER_FRAMES
    ):
        return
    room = int(numbers.splash_room * threats.splash)
    ally = crowding_ally(world, unit, room) if room else NOBODY
    if ally != NOBODY:
        x, y = point_away(unit, world.units[ally], room)
        move(world, squad, unit, x, y, SPREADING)
        explain(squad, unit, SPREADING, ally)
    elif gap(unit, nearest) > numbers.press * weapon_range(world, unit, nearest) + NEARLY_IN_RANGE_PX // 2:
        move(world, squad, unit, nearest.x, nearest.y, PRESSING)
        explain(squad, unit, PRESSING, nearest.id)
    elif commanded_target(world, squad, unit) == NOBODY:
        attack(world, squad, unit, nearest, ATTACKING)


@compiled
def _fight(world: World, squad: Squad, unit: Unit, numbers: Numbers, note: Notes, plan: Plan) -> None:
    if world.frame - unit.shot_frame < max(windup(world, unit) - world.latency, 0) + numbers.pause:
        return
    if _about_to_fire(world, squad, unit, note):
        return
    radius = max(
        plan.enemy_range + int(numbers.shelter), int(longest_range(world, unit) * max(numbers.kite_margin, 1.25))
    )
    threats = sense_threats(world, squad, unit, radius, int(numbers.shelter))
    nearest_id = nearest_by_gap(world, squad, unit)
    if nearest_id == NOBODY:
        if threats.closest != NOBODY:
            _retreat(world, squad, unit, numbers, plan, RUNNING, threats.closest)
        return
    nearest = world.units[nearest_id]
    early = numbers.ready + numbers.turn_allowance * _frames_to_aim(world, unit, nearest)
    loaded = note.chosen_frame > 0 or frames_to_load(world, unit) <= early
    reason = _evasion(world, unit, threats, loaded, numbers, plan)
    if reason != NOBODY:
        if note.chosen_frame:
            note.chosen_frame = note.pledge_until = 0
        _retreat(world, squad, unit, numbers, plan, reason, threats.closest)
    elif loaded:
        _fire(world, squad, unit, nearest, numbers, note)
    else:
        _while_reloading(world, squad, unit, nearest, threats, numbers)


@compiled
def _in_contact(world: World, squad: Squad, parameters: Array[Numbers], margin: int) -> bool:
    for unit in friends(world, squad):
        enemy = nearest_by_gap(world, squad, unit)
        if world.frame - unit.hurt_frame < SURVEY_FRAMES:
            return True
        if enemy != NOBODY:
            reach = max(longest_range(world, unit), longest_range(world, world.units[enemy]))
            if gap(unit, world.units[enemy]) <= reach + parameters[unit.id].alarm + margin:
                return True
    return False


@compiled
def _gather(world: World, squad: Squad, parameters: Array[Numbers], shared: Numbers, plan: Plan) -> None:
    """Send each unit to its place, and charge once all are there or patience has run out. Kiters need none."""
    plan_arc(world, squad, plan.arc, shared)
    nearest, furthest, all_lead = ARRIVING_PX, 0, True
    for unit in friends(world, squad):
        if squad.members[unit.id].task != FIGHT or kind_of(world, unit).movement == FIXED:
            continue
        x, y, off = place_on_arc(world, unit, plan.arc, parameters[unit.id])
        anchor = world.units[plan.arc.anchor]
        if not in_sight(world, unit, unit.x, unit.y, anchor.x, anchor.y):
            attack_move(world, squad, unit, anchor.x, anchor.y, GATHERING)
        elif off > IN_PLACE_PX // 2:
            move(world, squad, unit, x, y, GATHERING)
        explain(squad, unit, GATHERING, anchor.id)
        all_lead &= lead_over(world, unit, anchor, parameters[unit.id].kite_speed) > 0
        nearest, furthest = min(nearest, 0 if unit.fine_speed == 0 and not squad.fresh else off), max(furthest, off)
    plan.waited += SURVEY_FRAMES if nearest < ARRIVING_PX else 0
    formed = furthest <= IN_PLACE_PX and not plan.arc.oncoming
    if formed or plan.waited > (0 if all_lead else shared.patience):
        plan.engaged, plan.engaged_until = True, world.frame + int(shared.patience) + 6 * SURVEY_FRAMES


@compiled
def _survey(world: World, squad: Squad, parameters: Array[Numbers], plan: Plan) -> None:
    plan.squad_health, plan.enemy_range = 0.0, 0
    for unit in friends(world, squad):
        plan.squad_health += health_fraction(world, unit) / world.sides[squad.side].living
    for enemy in enemies(world, squad):
        plan.enemy_range = max(plan.enemy_range, longest_range(world, enemy))
    shared = parameters[squad.leader]
    if not plan.engaged:
        _gather(world, squad, parameters, shared, plan)
    elif world.frame > plan.engaged_until and shared.patience >= SURVEY_FRAMES:
        plan.engaged = _in_contact(world, squad, parameters, CONTACT_LOST_PX)
        plan.waited, plan.arc.anchor, plan.arc.oncoming = 0, NOBODY, False


@compiled
def _keep_pledge(world: World, squad: Squad, unit: Unit, note: Notes) -> None:
    """A pledge lasts until its shot has landed."""
    if unit.shot_frame == world.frame:
        note.chosen_frame = 0
        if unit.target != NOBODY:
            target = world.units[unit.target]
            pledge(squad, unit, target, expected_damage(world, unit, target))
            note.pledge_until = world.frame + frames_to_land(world, unit, target)
    if world.frame >= note.pledge_until:
        withdraw_pledge(squad, unit)


@compiled
def decide(world: World, squad: Squad, parameters: Array[Numbers], notes: Array[Notes], plan: Plan) -> None:
    if squad.fresh:
        plan.engaged, plan.engaged_until, plan.waited, plan.arc.anchor, plan.arc.oncoming = False, 0, 0, NOBODY, False
        survey_ground(world, plan.ground)
    if not world.sides[squad.enemy_side].living or not world.sides[squad.side].living:
        return
    if not plan.engaged and world.frame % 2 == 0:
        plan.engaged = _in_contact(world, squad, parameters, 0)
    if world.frame % SURVEY_FRAMES == 0 or squad.fresh:
        _survey(world, squad, parameters, plan)
    count_hunters(world, squad, squad.side)
    withdraw_pledges_of_the_dead(world, squad)
    for unit in friends(world, squad):
        member, note = squad.members[unit.id], notes[unit.id]
        _keep_pledge(world, squad, unit, note)
        if plan.engaged and member.task != SCOUT:
            _fight(world, squad, unit, parameters[unit.id], note, plan)
        elif member.task != FIGHT:
            move(world, squad, unit, member.goal_x, member.goal_y, TRAVELLING)


TACTICIAN = Controller(
    "tactician", "Gathers, focuses fire, kites and pulls back its wounded, for any unit", decide, REASONS
)
