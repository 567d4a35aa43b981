"""One frame of the special rules."""

from microvolve.compiler import Array, compiled, wipe
from microvolve.controllers.built_in.tactician.memory import SURVEY_FRAMES, Plan, begin_plan
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.retreat import STEER_FRAMES
from microvolve.controllers.built_in.tactician.special.abilities import use_abilities
from microvolve.controllers.built_in.tactician.special.dodging import (
    leave_spells,
    scatter_from_bombs,
    shun_hidden,
    sidestep_lines,
    sweep_mines,
)
from microvolve.controllers.built_in.tactician.special.forms import empty_shelter, enter_shelter, stalk
from microvolve.controllers.built_in.tactician.special.hunting import hunt, plan_hunt, sees_prey, watch_progress
from microvolve.controllers.built_in.tactician.special.mines import lure
from microvolve.controllers.built_in.tactician.special.objectives import (
    hold_area,
    mark_quarry,
    must_wait,
    serve_objective,
)
from microvolve.controllers.built_in.tactician.special.posts import (
    choose_choke,
    is_worth_holding,
    keep_post,
    take_position,
)
from microvolve.controllers.built_in.tactician.special.senses import is_fighter
from microvolve.controllers.built_in.tactician.special.support import escort
from microvolve.controllers.built_in.tactician.special.survey import survey, survey_map
from microvolve.controllers.built_in.tactician.special.transports import board_transport, is_transport, run_transport
from microvolve.controllers.common_rules.stage import is_occupied
from microvolve.controllers.shared.commands import last_order, mid_attack, since_command
from microvolve.controllers.shared.senses import friends, kind_of
from microvolve.engine.combat.weapons import is_armed
from microvolve.engine.model.abilities import IRRADIATE
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.view.squad import FIGHT, Squad
from microvolve.engine.view.traits import is_detector, takes_commands
from microvolve.engine.view.world import LOAD, NOBODY, Unit, World

ABILITY_FRAMES = 4
LONGEST_ERRAND_FRAMES = 72  # after this, a cast or a boarding that has not come off is thought over


@compiled
def _begin(world: World, squad: Squad, notes: Array[Notes], plan: Plan) -> None:
    """The notes on enemies that are not yet in sight still hold the last game's."""
    for note in notes:
        wipe(note)
    wipe(plan.position)
    begin_plan(world, squad, plan)
    survey_map(world, plan)
    squad.search_x, squad.search_y = world.sides[squad.enemy_side].start_x, world.sides[squad.enemy_side].start_y


@compiled
def _take_stock(world: World, squad: Squad, parameters: Array[Numbers], notes: Array[Notes], plan: Plan) -> None:
    shared, position = parameters[squad.leader], plan.position
    survey(world, squad, shared, notes, plan)
    plan_hunt(world, squad, plan.army)
    mark_quarry(world, squad, shared, notes, plan)
    hold_area(world, squad, parameters, notes, plan)
    raids = world.sides[squad.side].objective.kills_needed > 0
    if squad.fresh and not (position.held or raids) and choose_choke(world, squad, shared.choke_reach, plan):
        take_position(world, squad, parameters, notes, position)
    if position.held and not must_wait(world, squad):
        position.held = is_worth_holding(world, squad, shared.choke_patience, position)
    if position.held:
        plan.engaged, plan.engaged_until = True, world.frame + SURVEY_FRAMES
    if plan.ground.walled:
        for unit in friends(world, squad):
            watch_progress(world, squad, unit, shared.give_up, notes)


@compiled
def _dodge(world: World, squad: Squad, unit: Unit, numbers: Numbers, plan: Plan) -> bool:
    if (world.spell_count or unit.status & IRRADIATE) and leave_spells(world, squad, unit, numbers):
        return True
    if unit.flyer or mid_attack(world, unit):
        return False
    if plan.army.faces_lines and numbers.sidestep > 0 and sidestep_lines(world, squad, unit, numbers):
        return True
    return scatter_from_bombs(world, squad, unit, numbers)


@compiled
def _act(world: World, squad: Squad, unit: Unit, numbers: Numbers, notes: Array[Notes], plan: Plan) -> bool:
    """Use an ability, or board something. Return whether the unit has been given an order."""
    kind, note = kind_of(world, unit), notes[unit.id]
    if use_abilities(world, squad, unit, numbers, note, plan):
        return True
    if kind.shelter_range:
        empty_shelter(world, squad, unit, numbers, note)
    if not (plan.army.carries and kind.space) or kind.movement == FIXED:
        return False
    return enter_shelter(world, squad, unit, numbers) or board_transport(world, squad, unit, numbers, notes)


@compiled
def _position(
    world: World, squad: Squad, unit: Unit, parameters: Array[Numbers], notes: Array[Notes], plan: Plan
) -> bool:
    """Where a unit goes when it has nothing to dodge or use. Return False to leave it to the main program."""
    kind, numbers, note = kind_of(world, unit), parameters[unit.id], notes[unit.id]
    if serve_objective(world, squad, unit, numbers, plan):
        return True
    if is_transport(kind) and run_transport(world, squad, unit, parameters, notes, plan):
        return True
    if (
        plan.army.hidden_enemy != NOBODY
        and not is_detector(world, unit)
        and shun_hidden(world, squad, unit, numbers, notes)
    ):
        return True
    if not is_fighter(world, unit):
        if world.frame % STEER_FRAMES == 0:
            escort(world, squad, unit, numbers, plan)
        return True
    if sweep_mines(world, squad, unit, numbers, notes):
        return True
    if plan.army.has_mines and lure(world, squad, unit, numbers):
        return True
    if plan.position.held and note.post_x:
        return keep_post(world, squad, unit, numbers, note, plan.position)
    if not is_armed(kind) and stalk(world, squad, unit):
        return True
    if sees_prey(world, squad, unit) or (world.sides[squad.enemy_side].living and not world.foggy):
        return False
    hunt(world, squad, unit, numbers, plan.ground)
    return True


@compiled
def _take_charge(
    world: World, squad: Squad, unit: Unit, parameters: Array[Numbers], notes: Array[Notes], plan: Plan
) -> bool:
    numbers, mobile = parameters[unit.id], kind_of(world, unit).movement != FIXED
    if not takes_commands(world, unit):
        return is_occupied(world, squad, unit)
    busy = is_occupied(world, squad, unit) and since_command(world, squad, unit) < LONGEST_ERRAND_FRAMES
    if mobile and not (busy and last_order(squad, unit) == LOAD) and _dodge(world, squad, unit, numbers, plan):
        return True
    if busy or (world.frame % ABILITY_FRAMES == 0 and _act(world, squad, unit, numbers, notes, plan)):
        return True
    return mobile and squad.members[unit.id].task == FIGHT and _position(world, squad, unit, parameters, notes, plan)


@compiled
def run_special_rules(world: World, squad: Squad, parameters: Array[Numbers], notes: Array[Notes], plan: Plan) -> None:
    if squad.fresh:
        _begin(world, squad, notes, plan)
    if squad.fresh or world.frame % SURVEY_FRAMES == 0:
        _take_stock(world, squad, parameters, notes, plan)
    for unit in friends(world, squad):
        squad.members[unit.id].reserved = False
    for unit in friends(world, squad):
        member = squad.members[unit.id]
        member.reserved = member.reserved or _take_charge(world, squad, unit, parameters, notes, plan)
