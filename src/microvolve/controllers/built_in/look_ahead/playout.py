"""A playout: a game that is begun from the View, played on by scripts for a while, and scored."""

import math

from microvolve.compiler import call_routine, compiled, not_inlined
from microvolve.compiler.copying import copy_fields, copy_linked
from microvolve.controllers.bot import Bot, consult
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
FRAME_UNITS = 24  # a frame of a larger fight is charged in proportion to its units
FRAME_NODES = 8  # this many nodes of a search for a path cost as much as a frame; in a jam they are most of the work
SAMPLE_FRAMES = 8


@not_inlined
def ask(bot: Bot, world: World, plan: Plan) -> None:
    consult(bot, world, plan.values)


@compiled
def _send_again(world: World, squad: Squad) -> None:
    """The commands that are still on their way in the real game, which no View shows."""
    for unit in friends(world, squad):
        member = squad.members[unit.id]
        if 0 < world.frame - member.command_frame < world.latency:
            member.command_frame, squad.commanded[squad.commanded_count] = world.frame, unit.id
            squad.commanded_count += 1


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
    _send_again(view, bot.squad)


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


@compiled
def _lead(world: World, side: int, stake: float) -> float:
    lead = (_worth(world, side) - _worth(world, 1 - side)) / stake
    return lead + _achievement(world, side) - _achievement(world, 1 - side)


@compiled
def cost_of(world: World, frames: int) -> int:
    """What a playout of this length is charged to the budget, before its searches for paths."""
    return (SETUP_FRAMES + frames) * max(world.sides[0].living + world.sides[1].living, FRAME_UNITS) // FRAME_UNITS


@compiled
def shots_were_fired(plan: Plan) -> bool:
    """In the last playout."""
    return plan.game.state.totals[0].shots + plan.game.state.totals[1].shots > 0


@compiled
def _set_up(world: World, side: int, plan: Plan, number: int) -> int:
    """Begin the playout's game and its bots. Return a bit for each script that some unit of ours follows."""
    game, enemy, in_use = plan.game, plan.enemies[plan.enemy_script], 0
    game.world.latency = game.views[0].latency = game.views[1].latency = world.latency
    resume_from(game, world, plan.seed, number)
    for unit in members(world, owned_by(side)):
        in_use |= 1 << plan.trial[unit.id]
    for script in range(len(plan.friends)):
        if in_use >> script & 1:
            _copy_mind(plan.friends[script], plan.advisers[script], world, view_of(game, side))
    _copy_mind(enemy, plan.shadows[plan.enemy_script], world, view_of(game, 1 - side))
    return in_use


@compiled
def _play_frame(side: int, plan: Plan, in_use: int) -> int:
    """Return the size of the frame's last search for a path, or 0 if it had none."""
    game, enemy = plan.game, plan.enemies[plan.enemy_script]
    for script in range(len(plan.friends)):
        if in_use >> script & 1:
            ask(plan.friends[script], view_of(game, side), plan)
            _keep_own_commands(plan.friends[script].squad, plan, script)
            post_commands(game, plan.friends[script].squad)
    ask(enemy, view_of(game, 1 - side), plan)
    post_commands(game, enemy.squad)
    game.search.node_count = 0
    call_routine(game.model.step_address, (game,))
    return game.search.node_count


@not_inlined
def play_out(world: World, squad: Squad, plan: Plan, number: int, horizon: int) -> float:
    """Play `plan.trial`, with the luck of this number. Return our lead, as a share of both armies' worth now.

    It is the mean over the second half of the playout, since the lead on any one frame turns on who has just fired.
    """
    game, in_use = plan.game, _set_up(world, squad.side, plan, number)
    stake, total, samples, nodes = max(_worth(world, 0) + _worth(world, 1), 1.0), 0.0, 0, 0
    for frames_left in range(horizon - 1, -1, -1):
        if status_of(game) == RUNNING:
            nodes += _play_frame(squad.side, plan, in_use)
        if frames_left % SAMPLE_FRAMES == 0 and 2 * frames_left < horizon:
            total, samples = total + _lead(game.world, squad.side, stake), samples + 1
    plan.dearest = max(plan.dearest, cost_of(world, horizon) + nodes // FRAME_NODES)
    plan.frames_left -= cost_of(world, game.world.frame - world.frame) + nodes // FRAME_NODES
    return total / samples
