"""The memory in which moments are played out. Python and an exported library both lay it out with these."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from microvolve.bridges.live.view import open_view
from microvolve.bridges.prediction.forecasting import (
    LARGE,
    TO_THE_END,
    WITH_ABILITIES,
    Forecaster,
    Nature,
    Troupe,
)
from microvolve.bridges.prediction.prices import price_of
from microvolve.bridges.setting import engine_programs, open_model, size_of
from microvolve.compiler import Assumptions, Routine, linkable
from microvolve.controllers.bot import Bot, equip, instruct, programs_of
from microvolve.controllers.players import values_of
from microvolve.controllers.policy import Policy
from microvolve.engine.model.capacities import most_offspring
from microvolve.engine.model.roster import Roster
from microvolve.engine.model.type_table import can_conceal, needs_abilities
from microvolve.engine.state.game import Game, link_game
from microvolve.engine.terrain.walls import Terrain
from microvolve.engine.view.world import MAX_UNITS, WORD_BITS
from microvolve.limits import MAX_LATENCY
from microvolve.scenario.arsenal import Arsenal
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.specs import UnitSpec


def open_forecaster(forecaster: Forecaster, roster: Roster, terrain: Terrain) -> None:
    open_view(forecaster.view, roster)
    forecaster.view.omniscient = True
    forecaster.view.world.width, forecaster.view.world.height = size_of(terrain)
    arsenal = Arsenal("roster", [*catalogue().abilities, *catalogue().upgrades], roster.own_types)
    natures = {name: _nature_of(arsenal.kind(name), arsenal) for name in {kind.name for kind in roster.kinds}}
    forecaster.natures = linkable(np.array([natures[kind.name] for kind in roster.kinds], Nature.dtype))


def _nature_of(able: UnitSpec, arsenal: Arsenal) -> tuple[float, ...]:
    bare = able.but(abilities=[])
    births = [most_offspring(kind, kind.ammo, arsenal, TO_THE_END) for kind in (bare, able)]
    return price_of(able), needs_abilities(bare), can_conceal(bare), can_conceal(able), *births


def _slots_of(number: int) -> int:
    return MAX_UNITS if number & LARGE else WORD_BITS


def programs_for(
    policies: Sequence[Policy], number: int, walls: bool, assumptions: Assumptions = ()
) -> list[Routine[..., Any]]:
    """All that the stage of this number and its troupe call, for `compile_together`."""
    abilities = bool(number & WITH_ABILITIES)
    controllers = [each for policy in policies for each in (policy.controller, *policy.controller.delegates)]
    bots = [programs_of(controller, assumptions, abilities, True) for controller in controllers]
    engine = engine_programs(_slots_of(number), abilities, walls)
    return [program for part in (engine, *bots) for program in part.values()]


def open_stage(stage: Game, roster: Roster, terrain: Terrain, number: int, walls: bool = False) -> None:
    """Compile the engine if need be. `walls` is as for `open_model`."""
    abilities = bool(number & WITH_ABILITIES)
    link_game(stage, open_model(roster, terrain, _slots_of(number), abilities, walls))


def open_troupe(
    troupe: Troupe, policies: Sequence[Policy], roster: Roster, stage: Game, assumptions: Assumptions = ()
) -> None:
    """Compile the controllers if need be."""
    model, tables = stage.model, [values_of(policy) for policy in policies]
    # A player that simulates sizes its own game by the model, which the last question has narrowed.
    model.conceals, model.latency = model.has_abilities, MAX_LATENCY
    troupe.bots = Bot.many(2 * len(policies))
    values, row = np.zeros((sum(map(len, tables)), max(table.shape[1] for table in tables))), 0
    for number, (policy, table) in enumerate(zip(policies, tables, strict=True)):
        values[row : row + len(table), : table.shape[1]] = table
        for bot in troupe.bots[2 * number : 2 * number + 2]:
            equip(bot, policy.controller, int(model.reserved_slots), assumptions, model.has_abilities, True, model)
            instruct(bot, policy, roster.kinds)
            bot.first_row = row
        row += len(table)
    troupe.values = linkable(values)
