"""The look-ahead player in the real game: search now and then, and pass on each unit's commands from its script."""

from microvolve.compiler import Array, compiled
from microvolve.controllers.bot import begin_playing
from microvolve.controllers.built_in.look_ahead.memory import DEFAULT_SCRIPT, SEEDS, Notes, Plan, Settings
from microvolve.controllers.built_in.look_ahead.opponent import watch_enemy
from microvolve.controllers.built_in.look_ahead.playout import ask
from microvolve.controllers.built_in.look_ahead.search import search
from microvolve.controllers.shared.commands import list_as_commanded
from microvolve.controllers.shared.senses import friends
from microvolve.engine.chance import draw
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import GUARD, NOBODY, World


@compiled
def _begin(world: World, squad: Squad, plan: Plan) -> None:
    plan.search_frame, plan.turn = world.frame, 0
    for script in range(len(plan.advisers)):
        adviser, shadow = plan.advisers[script], plan.shadows[script]
        begin_playing(adviser, world, squad.side, draw(squad.chance, 0, SEEDS - 1), 0)
        begin_playing(shadow, world, squad.enemy_side, draw(squad.chance, 0, SEEDS - 1), 0)
        adviser.changes = shadow.changes = NOBODY
        plan.likeness[script] = 0.0
    plan.enemy_script = DEFAULT_SCRIPT


@compiled
def _brief_advisers(world: World, squad: Squad, notes: Array[Notes], plan: Plan) -> None:
    """Tell them each unit's mission, and the command that it was really given, if that was not their own."""
    for script in range(len(plan.advisers)):
        adviser = plan.advisers[script].squad
        adviser.rest_until, adviser.leader = 0, squad.leader
        for unit in friends(world, squad):
            real, member = squad.members[unit.id], adviser.members[unit.id]
            member.task, member.goal_x, member.goal_y = real.task, real.goal_x, real.goal_y
            if notes[unit.id].script != script:
                member.command, member.command_frame = real.command, real.command_frame


@compiled
def _pass_on(world: World, squad: Squad, notes: Array[Notes], plan: Plan, script: int) -> None:
    adviser = plan.advisers[script].squad
    for unit_id in adviser.commanded[: adviser.commanded_count]:
        real, member = squad.members[unit_id], adviser.members[unit_id]
        if notes[unit_id].script == script:
            list_as_commanded(world, squad, world.units[unit_id])
            real.command, real.command_frame = member.command, member.command_frame
            real.instant, real.instant_frame = member.instant, member.instant_frame
        member.instant.order = GUARD
    adviser.commanded_count = 0
    for unit in friends(world, squad):
        real, member = squad.members[unit.id], adviser.members[unit.id]
        if notes[unit.id].script == script and member.reason != NOBODY:
            real.reason, real.subject = plan.first_reasons[script] + member.reason, member.subject


@compiled
def decide(world: World, squad: Squad, parameters: Array[Settings], notes: Array[Notes], plan: Plan) -> None:
    if squad.fresh:
        _begin(world, squad, plan)
    if world.frame >= plan.search_frame:
        settings = parameters[squad.leader]
        plan.search_frame = world.frame + int(settings.period)
        _brief_advisers(world, squad, notes, plan)
        if world.sides[0].living and world.sides[1].living:
            search(world, squad, settings, notes, plan)
    for script in range(len(plan.advisers)):
        ask(plan.advisers[script], world, plan)
        _pass_on(world, squad, notes, plan, script)
    watch_enemy(world, plan)
