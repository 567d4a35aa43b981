"""Adding to the State's spells, which both casters and shots do."""

from microvolve.compiler import compiled
from microvolve.engine.state.game import Game
from microvolve.engine.view.world import Unit


@compiled
def add_spell(game: Game, number: int, caster: Unit, target: int, x: int, y: int, released: bool) -> bool:
    """One that is not yet released leaves its caster after the ability's windup. Return False if the list is full."""
    state, world = game.state, game.world
    has_room = state.spell_count < len(world.spells)
    if has_room:
        spell = world.spells[state.spell_count]
        state.spell_count = world.spell_count = state.spell_count + 1
        spell.ability, spell.caster, spell.side, spell.target = number, caster.id, caster.side, target
        spell.x, spell.y, spell.from_x, spell.from_y = x, y, caster.x, caster.y
        spell.released, spell.landed, spell.land_frame = released, False, world.frame + world.abilities[number].windup
    return has_room
