"""Giving a game that has been begun from a View the timed effects and the zones that the View shows."""

from microvolve.compiler import compiled, lowest_bit
from microvolve.engine.abilities.effects import afflict
from microvolve.engine.abilities.status import check_presence
from microvolve.engine.chance import draw
from microvolve.engine.model.abilities import (
    ACID_SPORES,
    ANY_EFFECT,
    INVISIBLE,
    MATRIX,
    Ability,
    Action,
    Consequence,
    Zone,
)
from microvolve.engine.state.game import Game
from microvolve.engine.state.views import open_views
from microvolve.engine.view.nearby import members
from microvolve.engine.view.traits import abilities_of
from microvolve.engine.view.world import LIVING_UNITS, NOBODY, Unit, World


@compiled
def _resume_effect(game: Game, unit: Unit, shown: Unit, cause: Ability) -> None:
    """A View does not say how long an effect has left, so that is drawn."""
    for _ in range(max(shown.spores, 1) if cause.effect == ACID_SPORES else 1):
        afflict(game, unit, cause, NOBODY)
    ticks_left, number = game.powers[unit.id].ticks_left, lowest_bit(cause.effect)
    if ticks_left[number]:
        ticks_left[number] = draw(game.state.chance, 1, int(ticks_left[number]))
    if cause.effect == MATRIX and shown.fine_matrix:
        unit.fine_matrix = shown.fine_matrix


@compiled
def _can_cloak(world: World, unit: Unit) -> bool:
    for ability in abilities_of(world, world.types[unit.type]):
        if ability.action == Action.CLOAK:
            return True
    return world.types[unit.type].traits & INVISIBLE != 0


@compiled
def _resume_zones(game: Game, view: World) -> None:
    """Their casters are not known, so those that would do anything for a caster are left out."""
    for spell in view.spells[: min(view.spell_count, len(game.world.spells))]:
        ability = view.abilities[spell.ability]
        if ability.zone != Zone.NONE and ability.consequence == Consequence.NONE and not ability.energy_gain:
            game.world.spells[game.state.spell_count] = spell
            game.world.spells[game.state.spell_count].land_frame += game.world.frame - view.frame
            game.world.spell_count = game.state.spell_count = game.state.spell_count + 1


@compiled
def resume_effects(game: Game, view: World) -> None:
    """An effect is put down to the first of the model's abilities that has it.

    A cloak that a unit cannot pay for lasts only while an ally lends it.
    """
    for unit in members(game.world, LIVING_UNITS):
        shown = view.units[unit.id]
        game.powers[unit.id].cloak_on &= _can_cloak(game.world, unit)
        if shown.status & ANY_EFFECT:
            for cause in view.abilities:
                if shown.status & cause.effect & ~unit.status:
                    _resume_effect(game, unit, shown, cause)
            check_presence(game, unit)
    _resume_zones(game, view)
    open_views(game)
