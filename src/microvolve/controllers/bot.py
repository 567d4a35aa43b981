"""A bot: a policy at work in one game, with its memory and each unit's choice of parameters.

The simulator and the real game both call controllers through one.
"""

from typing import Any

import numpy as np

from microvolve.compiler import (
    Array,
    Assumptions,
    Grid,
    Handle,
    Link,
    Opaque,
    Record,
    call_routine,
    compiled,
    fill_item,
    inlined,
    linkable,
    not_inlined,
    records,
    wipe_item,
)
from microvolve.controllers.common_rules.stage import run_common_rules
from microvolve.controllers.definition import Controller
from microvolve.controllers.policy import Policy
from microvolve.controllers.shared.senses import closest_enemy, friends
from microvolve.controllers.shared.targets import withdraw_pledge
from microvolve.engine.chance import seed_stream
from microvolve.engine.view.nearby import members
from microvolve.engine.view.squad import MAX_TECHS, Member, Squad, enlist, write_command
from microvolve.engine.view.world import GUARD, LIVING_UNITS, LONG_AGO, NOBODY, Unit, World
from microvolve.scenario.specs import UnitSpec

SWITCH_FRAMES = 8


class Acquaintance(Record):
    """What a bot last knew of the unit in a slot."""

    serial: int
    type: int
    parameter_set: int


class Bot(Handle):
    """Only the controller reads its parameters, notes and plan as records. To the engine they are bytes."""

    address: int  # of the controller
    rules_address: int  # of `run_common_rules`, or 0 if they play no part
    own_rules_address: int  # of the controller's `rules`, or 0
    switches: bool  # whether some unit's parameters depend on the type that it is fighting
    first_row: int  # of the values, at which its parameter sets begin
    changes: int  # the world's count when it last looked for new units
    set_for: Link[Grid[int]]  # by own type, and then by 1 + the enemy's type, or 0 for none
    known: Link[Array[Acquaintance]]
    parameters: Link[Array[Opaque]]
    notes: Link[Array[Opaque]]
    plan: Link[Opaque]
    squad: Squad


def equip(
    bot: Bot,
    controller: Controller,
    slots: int,
    assumptions: Assumptions = (),
    rules: bool = False,
    own_rules: bool = False,
) -> None:
    """Compile the controller if need be, and give the bot memory for this many units.

    `rules` says that the fight has a use for the common rules, and so for the controller's own.
    `own_rules` says that it has a use for the controller's own in any case.
    """
    squad = bot.squad
    parameters, notes, plan = controller.record_types
    bot.address, squad.variant = controller.decide.assuming(*assumptions).address, controller.variant
    bot.rules_address = run_common_rules.address if rules and controller.shares_rules else 0
    bot.own_rules_address = controller.rules.address if controller.rules and (rules or own_rules) else 0
    squad.searches, squad.first_common_reason = controller.searches, len(controller.reasons)
    bot.parameters, bot.notes, bot.plan = records(parameters, slots), records(notes, slots), records(plan, 1)[0]
    bot.known, squad.members = records(Acquaintance, slots), records(Member, slots)
    squad.commanded = linkable(np.zeros(slots, np.int64))


def instruct(bot: Bot, policy: Policy, kinds: list[UnitSpec]) -> None:
    """Tell a bot which of the policy's parameter sets applies between these types."""
    table = np.zeros((len(kinds), 1 + len(kinds)), np.int64)
    for row, own in enumerate(kinds if policy.by_type else []):
        table[row] = [policy.set_number(own, against) for against in (None, *kinds)]
    bot.set_for, bot.switches = linkable(table), any(against for _, against in policy.by_type)


def memory_of(bot: Bot) -> dict[str, Any]:
    """A copy of all that a bot has learnt in its game, which holds no address."""
    return {name: np.array(getattr(owner, name)) for owner, name in _remembered(bot)}


def restore_memory(bot: Bot, memory: dict[str, Any]) -> None:
    for owner, name in _remembered(bot):
        if name in owner.links:
            np.asarray(getattr(owner, name))[...] = memory[name]
        else:
            setattr(owner, name, memory[name])


def _remembered(bot: Bot) -> list[tuple[Handle, str]]:
    own = ("first_row", "changes", "known", "parameters", "notes", "plan")
    return [*((bot, name) for name in own), *((bot.squad, name) for name in Squad.dtype.names or ())]


@compiled
def begin_playing(bot: Bot, world: World, side: int, seed: int, game_number: int) -> None:
    squad = bot.squad
    squad.side, squad.enemy_side, squad.leader, squad.fresh = side, 1 - side, world.sides[side].first, True
    squad.commanded_count = squad.rest_until = 0
    seed_stream(squad.chance, seed, game_number, side)
    for tech in range(MAX_TECHS):
        squad.tech_frames[tech] = LONG_AGO
    for slot in range(world.unit_count):
        enlist(world, squad, slot)
        bot.known[slot].serial = 0


@compiled
def _forget(world: World, squad: Squad, slot: int) -> None:
    """Drop all that the squad knows of the unit that had this slot."""
    for unit in world.units[: world.unit_count]:
        member = squad.members[unit.id]
        if unit.id == slot or member.promised_to == slot:
            withdraw_pledge(squad, unit)
        if member.command.target == slot:
            write_command(member.command, GUARD, NOBODY, 0, 0)
        if member.nearest == slot:
            member.nearest = NOBODY
        member.hunters, member.hunting = 0, NOBODY  # `count_hunters` will count afresh
    enlist(world, squad, slot)


@compiled
def _use_set(bot: Bot, unit: Unit, values: Grid[float], number: int) -> None:
    bot.known[unit.id].parameter_set = number
    fill_item(bot.parameters, unit.id, values, bot.first_row + number)


@not_inlined
def meet_new_units(bot: Bot, world: World, values: Grid[float]) -> None:
    """Give a new unit, of either side, blank notes; and it or one of a new type, that type's parameters."""
    bot.changes = world.changes
    for unit in members(world, LIVING_UNITS):
        known = bot.known[unit.id]
        if known.serial != unit.serial:
            if known.serial:
                _forget(world, bot.squad, unit.id)
            wipe_item(bot.notes, unit.id)
        if known.serial != unit.serial or known.type != unit.type:
            known.serial, known.type = unit.serial, unit.type
            _use_set(bot, unit, values, bot.set_for[unit.type, 0])


@inlined
def consult(bot: Bot, world: World, values: Grid[float]) -> None:
    """Let the controller give this frame's commands. The type being fought is that of the closest enemy."""
    squad = bot.squad
    if bot.changes != world.changes:
        meet_new_units(bot, world, values)
        squad.rest_until = 0
    if bot.switches and world.frame % SWITCH_FRAMES == 0:
        for unit in friends(world, squad):
            enemy = closest_enemy(world, squad, unit)
            number = bot.set_for[unit.type, 0 if enemy == NOBODY else 1 + world.units[enemy].type]
            if number != bot.known[unit.id].parameter_set:
                _use_set(bot, unit, values, number)
    if bot.rules_address:
        call_routine(bot.rules_address, (world, squad))
    if bot.own_rules_address:
        call_routine(bot.own_rules_address, (world, squad, bot.parameters, bot.notes, bot.plan))
    if world.frame >= squad.rest_until:
        call_routine(bot.address, (world, squad, bot.parameters, bot.notes, bot.plan))
        squad.fresh = False
