"""The state machine: which mode each unit is in, and how the battle stands."""

from functools import partial

from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.bayesian.fight import fight
from microvolve.controllers.built_in.bayesian.memory import (
    ADVANCING,
    APPROACHING,
    BEST,
    HEURISTIC,
    LOSS_FRAMES,
    REASONS,
    RETREATING,
    SAMPLE,
    STEADY,
    Notes,
    Plan,
)
from microvolve.controllers.built_in.bayesian.steering import may_move
from microvolve.controllers.built_in.bayesian.tables import Tables
from microvolve.controllers.built_in.bayesian.travel import travel
from microvolve.controllers.built_in.casting_rule import cast_by_worth
from microvolve.controllers.common_rules.stage import run_common_rules
from microvolve.controllers.definition import Controller
from microvolve.controllers.shared.arithmetic import magnitude
from microvolve.controllers.shared.casting import Casting
from microvolve.controllers.shared.commands import attack_move, mid_attack
from microvolve.controllers.shared.senses import (
    UNRANKED,
    centre_of,
    count_hunters,
    enemies,
    friends,
    health,
    kind_of,
    longest_range,
)
from microvolve.controllers.shared.targets import withdraw_pledges_of_the_dead
from microvolve.engine.view.nearby import members
from microvolve.engine.view.squad import FIGHT, SCOUT, Squad
from microvolve.engine.view.world import ATTACK, ATTACK_MOVE, Unit, World


@compiled
def _strength(world: World, side: int) -> int:
    total = 0
    for unit in members(world, side):
        total += kind_of(world, unit).cost
    return total


@compiled
def _take_stock(world: World, squad: Squad, plan: Plan) -> None:
    """What changes only when a unit comes or goes."""
    plan.changes, plan.enemy_reach = world.changes, 0
    withdraw_pledges_of_the_dead(world, squad)
    plan.strength_ratio = _strength(world, squad.side) / max(_strength(world, squad.enemy_side), 1)
    for enemy in enemies(world, squad):
        plan.enemy_reach = max(plan.enemy_reach, longest_range(world, enemy) + enemy.right - enemy.left + 1)


@compiled
def _enemy_within(world: World, squad: Squad, x: int, y: int, radius: float) -> bool:
    for enemy in enemies(world, squad):
        if (enemy.x - x) ** 2 + (enemy.y - y) ** 2 <= radius**2:
            return True
    return False


@compiled
def _head_for_the_nearest(world: World, squad: Squad, x: int, y: int, plan: Plan) -> None:
    """The centre of a divided army is empty ground, where the squad would stand for ever."""
    least = UNRANKED
    for enemy in enemies(world, squad):
        squared = (enemy.x - x) ** 2 + (enemy.y - y) ** 2
        if squared < least:
            least, plan.enemy_x, plan.enemy_y = squared, enemy.x, enemy.y


@compiled
def _survey(world: World, squad: Squad, tables: Tables, plan: Plan) -> None:
    x, y = centre_of(world, squad.side)
    plan.enemy_x, plan.enemy_y = centre_of(world, squad.enemy_side)
    plan.fighting = _enemy_within(world, squad, x, y, tables.engage_radius)
    if not (plan.fighting or _enemy_within(world, squad, plan.enemy_x, plan.enemy_y, tables.engage_radius / 2)):
        _head_for_the_nearest(world, squad, x, y, plan)
    if squad.fresh or plan.changes != world.changes:
        _take_stock(world, squad, plan)
    if plan.fighting and world.frame >= plan.stance_until:
        ratio = plan.strength_ratio
        plan.stance = (
            RETREATING if ratio < tables.retreat_ratio else ADVANCING if ratio > tables.advance_ratio else STEADY
        )
        if plan.stance != STEADY:
            plan.stance_until = world.frame + int(tables.stance_frames)


@compiled
def _note_losses(unit: Unit, note: Notes, slot: int) -> None:
    lost = max(note.last_health - health(unit), 0)
    note.recent_loss += lost - note.hurt[slot]
    note.hurt[slot], note.last_health = lost, health(unit)


@compiled
def _approach(world: World, squad: Squad, unit: Unit, tables: Tables, plan: Plan) -> None:
    """A new order would cancel the shots of a column's head, and have the rest plan their routes afresh."""
    command = squad.members[unit.id].command
    off_course = magnitude(command.x - plan.enemy_x, command.y - plan.enemy_y) > tables.engage_radius
    if unit.order != ATTACK and (unit.order != ATTACK_MOVE or off_course):
        attack_move(world, squad, unit, plan.enemy_x, plan.enemy_y, APPROACHING)


@compiled
def decide(world: World, squad: Squad, parameters: Array[Tables], notes: Array[Notes], plan: Plan) -> None:
    if squad.fresh:
        plan.stance, plan.stance_until, plan.wayfinder.made = STEADY, 0, 0
    _survey(world, squad, parameters[squad.leader], plan)
    if plan.fighting:
        count_hunters(world, squad, squad.enemy_side)
    slot = world.frame % LOSS_FRAMES
    for unit in friends(world, squad):
        tables, note, task = parameters[unit.id], notes[unit.id], squad.members[unit.id].task
        _note_losses(unit, note, slot)
        if mid_attack(world, unit) or (
            plan.fighting and task != SCOUT and fight(world, squad, unit, tables, note, plan)
        ):
            continue
        if not may_move(world, squad, unit, tables):
            continue
        if task != FIGHT:
            travel(world, squad, unit, tables, note, plan)
        elif world.sides[squad.enemy_side].living:
            _approach(world, squad, unit, tables, plan)


@compiled
def use_abilities(world: World, squad: Squad, parameters: Array[Tables], notes: Array[Notes], plan: Plan) -> None:
    for unit in friends(world, squad):
        tables = parameters[unit.id]
        casting = Casting(tables.cast_worth, tables.cast_friendly_fire, int(tables.cast_reach), int(tables.cast_lead))
        cast_by_worth(world, squad, unit, casting)
    run_common_rules(world, squad)


_variant = partial(Controller, decide=decide, reasons=REASONS, rules=use_abilities)
BAYESIAN = _variant("bayesian", "Bayesian unit control, taking the likeliest direction", variant=BEST)
BAYESIAN_SAMPLE = _variant("bayesian-sample", "Bayesian unit control, drawing a direction", variant=SAMPLE)
BAYESIAN_HEURISTIC = _variant(
    "bayesian-heuristic", "The same targeting and fight logic without the model", variant=HEURISTIC
)
