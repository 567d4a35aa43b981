"""Timed effects. Each unit has a tick every 8 frames, on its own phase, when its timers run and harm is done."""

from microvolve.compiler import compiled, lowest_bit
from microvolve.engine.abilities.status import set_status
from microvolve.engine.combat.damage import harm, wound
from microvolve.engine.combat.regeneration import regenerate
from microvolve.engine.geometry import box_of, gap, widened
from microvolve.engine.model.abilities import (
    ACID_SPORES,
    ANY_EFFECT,
    BURROWED,
    CARRIED,
    EFFECT_COUNT,
    INERT,
    IRRADIATE,
    MATRIX,
    ORGANIC,
    PLAGUE,
    STASIS,
    STIM,
    Ability,
)
from microvolve.engine.model.unit_types import PIERCING
from microvolve.engine.state.game import Game
from microvolve.engine.state.powers import MAX_SPORES
from microvolve.engine.state.private import mind_of
from microvolve.engine.view.nearby import near
from microvolve.engine.view.traits import traits_of
from microvolve.engine.view.world import ALL_UNITS, Unit
from microvolve.scenario.specs import TICK_FRAMES

IRRADIATION_PX = 32
BURNING_PERCENT = 34
FINE_BURNING = 20  # hit points a frame
CURABLE = ANY_EFFECT & ~(STIM | MATRIX | STASIS)


@compiled
def _add_spore(game: Game, unit: Unit, ticks: int) -> None:
    """One more than a unit can carry renews the oldest."""
    spores, oldest = game.powers[unit.id].spore_ticks, 0
    for number in range(MAX_SPORES):
        oldest = number if spores[number] < spores[oldest] else oldest
    unit.spores += spores[oldest] == 0
    spores[oldest] = ticks


@compiled
def afflict(game: Game, unit: Unit, ability: Ability, caster_id: int) -> None:
    """Give a unit the ability's effect, or restart its timer."""
    powers, effect, ticks = game.powers[unit.id], ability.effect, ability.duration // TICK_FRAMES
    powers.ticks_left[lowest_bit(effect)] = ticks
    if effect == MATRIX:
        unit.fine_matrix = ability.fine_strength
    elif effect == IRRADIATE:
        powers.fine_irradiation, powers.irradiated_by = ability.fine_strength, caster_id
    elif effect == PLAGUE:
        powers.fine_plague = ability.fine_strength
    elif effect == ACID_SPORES:
        _add_spore(game, unit, ticks)
    set_status(game, unit, unit.status | effect)


@compiled
def end_effects(game: Game, unit: Unit, effects: int) -> None:
    if effects & MATRIX:
        unit.fine_matrix = 0
    if effects & ACID_SPORES:
        unit.spores = 0
        for number in range(MAX_SPORES):
            game.powers[unit.id].spore_ticks[number] = 0
    set_status(game, unit, unit.status & ~effects)


@compiled
def _irradiate(game: Game, unit: Unit) -> None:
    """A unit that is burrowed or carried neither spreads it nor catches it."""
    world, powers = game.world, game.powers[unit.id]
    if unit.status & (BURROWED | CARRIED):
        if traits_of(world, unit) & ORGANIC:
            harm(game, powers.irradiated_by, unit, powers.fine_irradiation, PIERCING)
        return
    for victim in near(world, ALL_UNITS, widened(box_of(unit), IRRADIATION_PX + 1)):
        exposed = traits_of(world, victim) & (ORGANIC | INERT | BURROWED) == ORGANIC
        if exposed and not world.types[victim.type].building and gap(unit, victim) <= IRRADIATION_PX:
            harm(game, powers.irradiated_by, victim, powers.fine_irradiation, PIERCING)


@compiled
def _run_timers(game: Game, unit: Unit) -> int:
    """Return the effects that have run out."""
    powers, ended = game.powers[unit.id], 0
    for number in range(EFFECT_COUNT):
        if unit.status >> number & 1 and powers.ticks_left[number] > 0:
            powers.ticks_left[number] -= 1
            ended |= int(powers.ticks_left[number] == 0) << number
    for number in range(MAX_SPORES if unit.spores else 0):
        unit.spores -= powers.spore_ticks[number] == 1
        powers.spore_ticks[number] = max(powers.spore_ticks[number] - 1, 0)
    return ended | (MATRIX if unit.status & MATRIX and unit.fine_matrix == 0 else 0)


@compiled
def tick(game: Game, unit: Unit) -> None:
    if unit.status & PLAGUE and not unit.status & STASIS:
        regenerate(game, unit)
        if mind_of(unit).fine_hp > game.powers[unit.id].fine_plague:
            wound(game, unit, game.powers[unit.id].fine_plague, 0)
    if unit.status & IRRADIATE:
        _irradiate(game, unit)
    ended = _run_timers(game, unit)
    if ended and unit.alive:
        end_effects(game, unit, ended)


@compiled
def burn(game: Game, unit: Unit) -> None:
    if unit.hp * 100 < game.world.types[unit.type].hp * BURNING_PERCENT:
        wound(game, unit, FINE_BURNING, 0)
