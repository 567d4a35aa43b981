"""Cloaks, paid for or lent by an ally. However one ends, the unit stays hidden a little longer."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.status import set_energy
from microvolve.engine.geometry import Box, gap
from microvolve.engine.model.abilities import HALLUCINATION, Ability, Action
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.state.game import Game
from microvolve.engine.view.nearby import near
from microvolve.engine.view.traits import abilities_of, can_afford
from microvolve.engine.view.world import Unit

FADING_FRAMES = 36
FINE_ENERGY_REGAINED = 8  # a frame


@compiled
def switch_cloak(game: Game, unit: Unit, ability: Ability, wanted: bool) -> None:
    powers = game.powers[unit.id]
    if wanted and not powers.cloak_on and can_afford(unit, ability):
        set_energy(game, unit, powers.fine_energy - ability.energy * FINE)
        powers.cloak_on = powers.draining = True
    powers.cloak_on &= wanted


@compiled
def run_energy(game: Game, unit: Unit) -> None:
    """A cloak drains energy, until it has faded, in place of the usual gain."""
    world, powers, change = game.world, game.powers[unit.id], FINE_ENERGY_REGAINED
    if powers.draining:
        kind = world.types[unit.type]
        for ability in abilities_of(world, kind):
            change = -ability.fine_drain if ability.action == Action.CLOAK else change
        powers.cloak_on &= powers.fine_energy + change >= 0
        if powers.cloak_on:
            powers.cloaked_until = max(powers.cloaked_until, world.frame + FADING_FRAMES + 1)
            powers.fading_frame = world.frame + FADING_FRAMES
        powers.draining = world.frame < powers.fading_frame
    set_energy(game, unit, powers.fine_energy + change)


@compiled
def cloak_allies(game: Game, unit: Unit) -> None:
    world, radius = game.world, game.world.types[unit.type].cloaking_radius
    for ally in near(world, unit.side, Box(unit.x - radius, unit.y - radius, unit.x + radius - 1, unit.y + radius - 1)):
        kind, powers = world.types[ally.type], game.powers[ally.id]
        if not (kind.cloaking_radius or kind.building or ally.status & HALLUCINATION) and gap(unit, ally) <= radius:
            powers.cloaked_until = max(powers.cloaked_until, world.frame + FADING_FRAMES + 1)
