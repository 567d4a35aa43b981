"""A bot: a policy at work in one game, with its memory and each unit's choice of parameters.

The simulator and the real game both call controllers through one.
"""

from typing import Any, NamedTuple, cast

import numpy as np

from microvolve.compiler import (
    Array,
    Assumptions,
    Grid,
    Handle,
    Link,
    Opaque,
    Routine,
    call_routine,
    compiled,
    fill_item,
    inlined,
    linkable,
    not_inlined,
    plain,
    records,
    wipe_item,
)
from microvolve.controllers.common_rules.stage import run_common_rules
from microvolve.controllers.definition import Acquaintance, Controller
from microvolve.controllers.footing import GROUND_COUNT, GROUNDS, OPEN, ground_of
from microvolve.controllers.policy import Policy, condition_of
from microvolve.controllers.shared.senses import closest_enemy, friends
from microvolve.controllers.shared.targets import withdraw_pledge
from microvolve.engine.chance import seed_stream
from microvolve.engine.model.model import Model
from microvolve.engine.view.nearby import members
from microvolve.engine.view.squad import MAX_TECHS, Member, Squad, enlist, write_command
from microvolve.engine.view.world import GUARD, LIVING_UNITS, LONG_AGO, NOBODY, Unit, World
from microvolve.errors import InputError
from microvolve.scenario.specs import UnitSpec

SWITCH_FRAMES = 8


class Equipment(NamedTuple):
    """What `equip` was told of a fight, for a controller that plays games and bots of its own."""

    slots: int
    assumptions: Assumptions
    rules: bool
    own_rules: bool
    model: Model


class Bot(Handle):
    """Only the controller reads its parameters, notes and plan as records. To the engine they are bytes."""

    address: int  # of the controller
    rules_address: int  # of `run_common_rules`, or 0 if they play no part
    own_rules_address: int  # of the controller's `rules`, or 0
    switches: bool  # whether some unit's parameters depend on the type that it is fighting, or on the ground
    reads_ground: bool
    by_set: bool  # the controller has arrays, so `parameters` has a record for each set, and not for each unit
    first_row: int  # of the values, at which its parameter sets begin
    changes: int  # the world's count when it last looked for new units
    places: Link[Array[int]]  # by type: the place of its name in `set_for`, which a type's forms share
    set_for: Link[Grid[int]]  # by own place * GROUND_COUNT + ground, and then by 1 + the enemy's place, or 0 for none
    known: Link[Array[Acquaintance]]
    parameters: Link[Array[Opaque]]
    notes: Link[Array[Opaque]]
    plan: Link[Opaque]
    squad: Squad


def programs_of(
    controller: Controller, assumptions: Assumptions = (), rules: bool = False, own_rules: bool = False
) -> dict[str, Routine[..., None]]:
    """What a bot calls, by its field for each address. The arguments are those of `equip`."""
    programs = {"address": controller.decide.assuming(*assumptions)}
    if controller.rules and (rules or own_rules):
        programs["own_rules_address"] = controller.rules
    if controller.shares_rules and rules:
        programs["rules_address"] = run_common_rules
    return programs


def equip(
    bot: Bot,
    controller: Controller,
    slots: int,
    assumptions: Assumptions = (),
    rules: bool = False,
    own_rules: bool = False,
    model: Model | None = None,
) -> None:
    """Compile the controller if need be, and give the bot memory for this many units.

    `rules` says that the fight has a use for the common rules, and so for the controller's own.
    `own_rules` says that it has a use for the controller's own in any case.
    `model` must be ready to play. Only a controller that simulates needs one.
    """
    if controller.agent:
        raise InputError(f"{controller.agent.name}: is a function of observations, so it plays only in the simulator")
    squad = bot.squad
    parameters, notes, plan = controller.record_types
    bot.rules_address = bot.own_rules_address = 0
    for field, program in programs_of(controller, assumptions, rules, own_rules).items():
        setattr(bot, field, program.address)
    squad.variant = controller.variant
    squad.searches, squad.first_common_reason = controller.searches, len(controller.reasons)
    bot.by_set = bool(controller.arrays)
    bot.parameters, bot.notes = records(parameters, 1 if bot.by_set else slots), records(notes, slots)
    if controller.make_plan is None:
        bot.plan = records(plan, 1)[0]
    elif model is None:
        raise InputError(f"{controller.name}: plays games of its own, and so cannot be used without the simulator")
    else:
        bot.plan = cast(Opaque, controller.make_plan(Equipment(slots, assumptions, rules, own_rules, model)))
    bot.known, squad.members = records(Acquaintance, slots), records(Member, slots)
    squad.commanded = linkable(np.zeros(slots, np.int64))


def instruct(bot: Bot, policy: Policy, kinds: list[UnitSpec]) -> None:
    """Tell a bot which of the policy's parameter sets applies between these types, on each ground."""
    conditions = [condition_of(key) for key in policy.by_type]
    bot.reads_ground = any(each.ground for each in conditions)
    bot.switches = bot.reads_ground or any(each.against for each in conditions)
    places, table = np.zeros(len(kinds), np.int64), np.zeros((1, GROUND_COUNT, 2), np.int64)
    if conditions and kinds:
        distinct = {(kind.name, kind.stock_name): kind for kind in kinds}
        place_of, named = {names: place for place, names in enumerate(distinct)}, list(distinct.values())
        places[:] = [place_of[kind.name, kind.stock_name] for kind in kinds]
        table = np.zeros((len(named), GROUND_COUNT, 1 + len(named)), np.int64)
        for ground in range(GROUND_COUNT if bot.reads_ground else 1):
            table[:, ground] = policy.set_numbers(named, [None, *named], GROUNDS[ground])
    bot.places, bot.set_for = linkable(places), linkable(table.reshape(-1, table.shape[-1]))
    if bot.by_set and len(bot.parameters) != 1 + len(conditions):
        bot.parameters = records(policy.controller.record_types[0], 1 + len(conditions))


def memory_of(bot: Bot) -> list[Any]:
    """A copy of all that a bot has learnt in its game, which holds no address."""
    return [np.array(getattr(owner, name)) for owner, name in remembered(bot)]


def restore_memory(bot: Bot, memory: list[Any]) -> None:
    for (owner, name), contents in zip(remembered(bot), memory, strict=True):
        if name in owner.links:
            plain(getattr(owner, name))[...] = contents
        else:
            setattr(owner, name, contents)


def remembered(bot: Bot) -> list[tuple[Handle, str]]:
    """The fields that hold a bot's memory. A plan that is a handle lists its own."""
    plan: Any = bot.plan
    own = [(bot, name) for name in ("first_row", "changes", "known", "parameters", "notes")]
    squad = [(bot.squad, name) for name in Squad.dtype.names or ()]
    return [*own, *squad, *(plan.remembered() if hasattr(plan, "remembered") else [(bot, "plan")])]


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
    if not bot.by_set:
        fill_item(bot.parameters, unit.id, values, bot.first_row + number)


@not_inlined
def meet_new_units(bot: Bot, world: World, values: Grid[float]) -> None:
    """Give a new unit, of either side, blank notes; and it or one of a new type, that type's parameters."""
    bot.changes = world.changes
    for number in range(len(bot.parameters) if bot.by_set and bot.squad.fresh else 0):
        fill_item(bot.parameters, number, values, bot.first_row + number)
    for unit in members(world, LIVING_UNITS):
        known = bot.known[unit.id]
        if known.serial != unit.serial:
            if known.serial:
                _forget(world, bot.squad, unit.id)
            wipe_item(bot.notes, unit.id)
        if known.serial != unit.serial or known.type != unit.type:
            known.serial, known.type = unit.serial, unit.type
            _use_set(bot, unit, values, bot.set_for[bot.places[unit.type] * GROUND_COUNT + OPEN, 0])


@not_inlined
def _switch_sets(bot: Bot, world: World, values: Grid[float]) -> None:
    """The type being fought is that of the closest enemy."""
    for unit in friends(world, bot.squad):
        enemy = closest_enemy(world, bot.squad, unit)
        ground = ground_of(world, unit, enemy) if bot.reads_ground else OPEN
        against = 0 if enemy == NOBODY else 1 + bot.places[world.units[enemy].type]
        number = bot.set_for[bot.places[unit.type] * GROUND_COUNT + ground, against]
        if number != bot.known[unit.id].parameter_set:
            _use_set(bot, unit, values, number)


@inlined
def consult(bot: Bot, world: World, values: Grid[float]) -> None:
    """Let the controller give this frame's commands."""
    squad = bot.squad
    if bot.changes != world.changes:
        meet_new_units(bot, world, values)
        squad.rest_until = 0
    if bot.switches and world.frame % SWITCH_FRAMES == 0:
        _switch_sets(bot, world, values)
    if bot.rules_address:
        call_routine(bot.rules_address, (world, squad))
    if bot.own_rules_address:
        call_routine(bot.own_rules_address, (world, squad, bot.parameters, bot.notes, bot.plan))
    if world.frame >= squad.rest_until:
        if bot.by_set:
            call_routine(bot.address, (world, squad, bot.parameters, bot.notes, bot.plan, bot.known))
        else:
            call_routine(bot.address, (world, squad, bot.parameters, bot.notes, bot.plan))
        squad.fresh = False
