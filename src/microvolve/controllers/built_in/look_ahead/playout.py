"""A playout: a game that is begun from the View, played on by scripts for a while, and scored."""

import math

from microvolve.compiler import call_routine, compiled, not_inlined
from microvolve.compiler.copying import copy_fields, copy_linked
from microvolve.controllers.bot import Bot, begin_playing, consult
from microvolve.controllers.built_in.look_ahead.memory import Plan
from microvolve.controllers.shared.senses import friends, health_fraction, kind_of
from microvolve.engine.frame import RUNNING, status_of
from microvolve.engine.model.abilities import HALLUCINATION, LAUNCHED
from microvolve.engine.model.objective import FAILED, MET
from microvolve.engine.orders.commands import post_commands
from microvolve.engine.resuming import resume_from
from microvolve.engine.state.views import view_of
from microvolve.engine.view.nearby import members
from microvolve.engine.view.sets import owned_by
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import GUARD, LIVING_UNITS, NOBODY, World

SETUP_FRAMES = 8  # what beginning a playout is charged to the budget


@not_inlined
def ask(bot: Bot, world: World, plan: Plan) -> None:
    consult(bot, world, plan.values)


@compiled
def _copy_mind(bot: Bot, adviser: Bot, world: World, view: World) -> None:
    """Have a bot go on in the playout, whose View this is, from what the adviser knows of the real game."""
    copy_fields(bot.squad, adviser.squad)
    copy_linked(bot.squad, adviser.squad, "members", world.unit_count)
    copy_linked(bot, adviser, "known", world.unit_count)
    copy_linked(bot, adviser, "notes", world.unit_count)
    copy_linked(bot, adviser, "plan", 1)
    bot.changes = NOBODY
    for unit in members(view, LIVING_UNITS):  # it then keeps its notes on each, and looks up its parameters afresh
        known = bot.known[unit.id]
        known.serial, known.type = unit.serial if known.serial == world.units[unit.id].serial else 0, NOBODY


@compiled
def _send_again(world: World, squad: Squad) -> None:
    """The commands that are still on their way in the real game, which no View shows."""
    for unit in friends(world, squad):
        member = squad.members[unit.id]
        if 0 < world.frame - member.command_frame < world.latency:
            member.command_frame, squad.commanded[squad.commanded_count] = world.frame, unit.id
            squad.commanded_count += 1


@compiled
def _keep_own_commands(squad: Squad, plan: Plan, script: int) -> None:
    """A bot commands every unit. Drop its commands to those that follow other scripts."""
    kept = 0
    for unit_id in squad.commanded[: squad.commanded_count]:
        if plan.trial[unit_id] == script:
            squad.commanded[kept] = unit_id
            kept += 1
        else:
            squad.members[unit_id].instant.order = GUARD
    squad.commanded_count = kept


@compiled
def _worth(world: World, side: int) -> float:
    """The square root favours several wounded units over one whole one, as the paper's LTD2 does."""
    total = 0.0
    for unit in members(world, owned_by(side)):
        kind = kind_of(world, unit)
        if unit.alive and not (kind.traits & LAUNCHED or unit.status & HALLUCINATION):
            total += max(kind.destroy_score, 1) * math.sqrt(health_fraction(world, unit))
    return total


@compiled
def _achievement(world: World, side: int) -> float:
    objective = world.sides[side].objective
    return objective.progress + (objective.standing == MET) - (objective.standing == FAILED)


@not_inlined
def play_out(world: World, squad: Squad, plan: Plan, enemy_script: int, horizon: int) -> float:
    """Play `plan.trial` against a script. Return our lead at the end, as a share of both armies' worth now."""
    game, side, enemy, in_use = plan.game, squad.side, plan.enemies[enemy_script], 0
    game.world.latency = game.views[0].latency = game.views[1].latency = world.latency
    resume_from(game, world, plan.seed, 0)
    ours, theirs = view_of(game, side), view_of(game, 1 - side)
    for unit in members(world, owned_by(side)):
        in_use |= 1 << plan.trial[unit.id]
    for script in range(len(plan.friends)):
        if in_use >> script & 1:
            _copy_mind(plan.friends[script], plan.advisers[script], world, ours)
            _send_again(ours, plan.friends[script].squad)
    begin_playing(enemy, theirs, 1 - side, plan.seed, 0)
    enemy.changes = NOBODY
    while game.world.frame < world.frame + horizon and status_of(game) == RUNNING:
        for script in range(len(plan.friends)):
            if in_use >> script & 1:
                ask(plan.friends[script], ours, plan)
                _keep_own_commands(plan.friends[script].squad, plan, script)
                post_commands(game, plan.friends[script].squad)
        ask(enemy, theirs, plan)
        post_commands(game, enemy.squad)
        call_routine(game.model.step_address, (game,))
    plan.frames_left -= SETUP_FRAMES + game.world.frame - world.frame
    lead = (_worth(game.world, side) - _worth(game.world, 1 - side)) / max(_worth(world, 0) + _worth(world, 1), 1.0)
    return lead + _achievement(game.world, side) - _achievement(game.world, 1 - side)
