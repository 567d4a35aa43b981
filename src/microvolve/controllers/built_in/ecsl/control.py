"""Reactive control: approach, choose targets, pause, kite and flee."""

from typing import NamedTuple

from microvolve.compiler import Array, Record, compiled
from microvolve.controllers.built_in.casting_rule import cast_by_worth
from microvolve.controllers.built_in.ecsl.fields import GATHERED_PX, Falloff, Forces, clear_falloff, find_forces
from microvolve.controllers.built_in.ecsl.genes import Genes
from microvolve.controllers.built_in.ecsl.influence import (
    Influence,
    clear_influence,
    gathering_point,
    retreat_point,
    update_influence,
)
from microvolve.controllers.common_rules.stage import run_common_rules
from microvolve.controllers.definition import Controller
from microvolve.controllers.shared.casting import Casting
from microvolve.controllers.shared.commands import attack, explain, mid_attack, move, stop
from microvolve.controllers.shared.senses import (
    around,
    count_hunters,
    distance,
    friends,
    health,
    health_fraction,
    kind_of,
    prey_of,
    weapon_range,
)
from microvolve.controllers.shared.targets import nearest_by_gap
from microvolve.controllers.shared.wayfinding import in_sight
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import gap
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import NOBODY, Unit, World

SETTLED_FRAMES = 10
LOADED_COOLDOWN = 1

REASONS = (
    "approaching the gathering point",
    "waiting at the gathering point",
    "attacking {subject} at {gap} px",
    "pausing after a shot",
    "kiting: reloading, {subject} at {gap} px",
    "fleeing: wounded and hunted, {subject} at {gap} px",
    "keeping to its last order while reloading, {subject} at {gap} px",
)
APPROACHING, GATHERED, ATTACKING, PAUSING, KITING, FLEEING, RELOADING = range(len(REASONS))


class Choice(NamedTuple):
    """All that a unit brings to its choice of target. Neighbours often bring the same."""

    nearest: int
    prey: int
    radius: int
    finish_below: float


class Notes(Record):
    x: int  # where it stood on the frame before
    y: int
    forces: Forces


class Plan(Record):
    attacking: bool
    walled_off: bool  # a wall has stood in a unit's way. The fields know no way round one, so the game finds it
    moved_frame: int
    gathering_version: int  # of the enemy map from which the point was found
    gathering_x: int
    gathering_y: int
    influence: Influence
    falloff: Falloff


@compiled
def _watch_approach(world: World, squad: Squad, notes: Array[Notes], plan: Plan) -> None:
    for unit in friends(world, squad):
        note = notes[unit.id]
        if unit.x != note.x or unit.y != note.y:
            note.x, note.y, plan.moved_frame = unit.x, unit.y, world.frame
        plan.attacking |= unit.cooldown > 0 or unit.hurt_frame == world.frame
    plan.attacking |= world.frame - plan.moved_frame > SETTLED_FRAMES


@compiled
def choose_target(world: World, squad: Squad, choice: Choice) -> int:
    """Near the nearest enemy: one to finish off, or else the most hunted. Failing both, the nearest itself."""
    nearest_id, prey, radius, finish_below = choice
    nearest = world.units[nearest_id]
    weakest, least_health, favourite, most_hunters = NOBODY, 0, nearest_id, 0
    for enemy in around(world, prey, nearest, radius):
        if enemy.id != nearest_id and gap(nearest, enemy) <= radius:
            if weakest == NOBODY or health(enemy) < least_health:
                weakest, least_health = enemy.id, health(enemy)
            if squad.members[enemy.id].hunters > most_hunters:
                favourite, most_hunters = enemy.id, squad.members[enemy.id].hunters
    if weakest != NOBODY and health_fraction(world, world.units[weakest]) < finish_below:
        return weakest
    return favourite


@compiled
def _approach(world: World, squad: Squad, unit: Unit, genes: Genes, note: Notes, plan: Plan) -> None:
    update_influence(plan.influence, world, squad, genes)
    if plan.gathering_version != plan.influence.enemy.version:
        plan.gathering_version = plan.influence.enemy.version
        plan.gathering_x, plan.gathering_y = gathering_point(plan.influence, world, squad)
    dx, dy = plan.gathering_x - unit.x, plan.gathering_y - unit.y
    if dx * dx + dy * dy < GATHERED_PX * GATHERED_PX:
        stop(world, squad, unit, GATHERED)
    elif plan.walled_off or not in_sight(world, unit, unit.x, unit.y, plan.gathering_x, plan.gathering_y):
        plan.walled_off = True
        move(world, squad, unit, plan.gathering_x, plan.gathering_y, APPROACHING)
    else:
        x, y = find_forces(world, squad, unit, genes, plan.falloff, note.forces, dx, dy)
        move(world, squad, unit, x, y, APPROACHING)


@compiled
def _is_hunted(world: World, squad: Squad, unit: Unit) -> bool:
    count_hunters(world, squad, squad.enemy_side)
    return squad.members[unit.id].hunters > 0


@compiled
def _while_reloading(world: World, squad: Squad, unit: Unit, target: Unit, genes: Genes, plan: Plan) -> None:
    explain(squad, unit, RELOADING, target.id)
    its_range = weapon_range(world, target, unit)
    if distance(unit, target) >= its_range + genes.kiting_margin:
        return
    kiting = weapon_range(world, unit, target) > its_range
    if kiting or (health_fraction(world, unit) < genes.flee_below and _is_hunted(world, squad, unit)):
        update_influence(plan.influence, world, squad, genes)
        x, y = retreat_point(plan.influence, world, unit.x, unit.y, int(genes.retreat_length))
        move(world, squad, unit, x, y, KITING)
        explain(squad, unit, KITING if kiting else FLEEING, target.id)


@compiled
def decide(world: World, squad: Squad, parameters: Array[Genes], notes: Array[Notes], plan: Plan) -> None:
    if squad.fresh:
        plan.attacking = plan.walled_off = False
        plan.moved_frame, plan.gathering_version = world.frame, 0
        clear_influence(plan.influence, world, parameters[squad.leader])
        clear_falloff(plan.falloff)
    if not plan.attacking:
        _watch_approach(world, squad, notes, plan)
    count_hunters(world, squad, squad.side)
    answered, target_id = Choice(NOBODY, 0, 0, 0.0), NOBODY
    for unit in friends(world, squad):
        genes = parameters[unit.id]
        nearest_id = NOBODY if mid_attack(world, unit) else nearest_by_gap(world, squad, unit)
        if nearest_id == NOBODY:
            continue
        choice = Choice(nearest_id, prey_of(world, squad, unit), int(genes.retarget_radius), genes.finish_below)
        if choice != answered:
            answered, target_id = choice, choose_target(world, squad, choice)
        target = world.units[target_id]
        if unit.cooldown > 0 and weapon_against(world, unit, target).cooldown - unit.cooldown < genes.pause:
            explain(squad, unit, PAUSING, NOBODY)
        elif unit.cooldown > LOADED_COOLDOWN:
            _while_reloading(world, squad, unit, target, genes, plan)
        elif not plan.attacking and gap(unit, target) > kind_of(world, unit).sight:
            _approach(world, squad, unit, genes, notes[unit.id], plan)
        else:
            attack(world, squad, unit, target, ATTACKING)


@compiled
def use_abilities(world: World, squad: Squad, parameters: Array[Genes], notes: Array[Notes], plan: Plan) -> None:
    for unit in friends(world, squad):
        genes = parameters[unit.id]
        casting = Casting(genes.cast_worth, genes.cast_friendly_fire, int(genes.cast_reach), int(genes.cast_lead))
        cast_by_worth(world, squad, unit, casting)
    run_common_rules(world, squad)


ECSL = Controller(
    "ecsl", "ECSLBot: influence maps, potential fields and reactive control", decide, REASONS, rules=use_abilities
)
