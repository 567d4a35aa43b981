"""Shields and Zerg units regain a little on every frame. That is added up only when it shows, or when they are hit."""

from microvolve.compiler import compiled
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import mind_of
from microvolve.engine.view.nearby import units_in
from microvolve.engine.view.sets import include_only_if
from microvolve.engine.view.world import Unit

SHIELD_REGENERATION = 7  # 256ths a frame
HP_REGENERATION = 4
FOR_EVER = 1 << 40


@compiled
def regenerate(game: Game, unit: Unit) -> None:
    """Bring a unit's exact health up to date."""
    mind, kind = mind_of(unit), game.world.types[unit.type]
    frames, mind.regenerated_frame = game.world.frame - mind.regenerated_frame, game.world.frame
    mind.fine_shields = min(mind.fine_shields + SHIELD_REGENERATION * frames, kind.shields * FINE)
    mind.fine_hp = min(mind.fine_hp + HP_REGENERATION * frames * kind.regenerates, kind.hp * FINE)


@compiled
def show_health(game: Game, unit: Unit) -> bool:
    """Round a unit's health up for all to see. Return whether that will rise, and see that it is shown when it does."""
    mind, kind, wait = mind_of(unit), game.world.types[unit.type], FOR_EVER
    unit.hp, unit.shields = (mind.fine_hp + FINE - 1) // FINE, (mind.fine_shields + FINE - 1) // FINE
    if unit.shields < kind.shields:
        wait = -mind.fine_shields % FINE // SHIELD_REGENERATION + 1
    if kind.regenerates and unit.hp < kind.hp:
        wait = min(wait, -mind.fine_hp % FINE // HP_REGENERATION + 1)
    game.state.regeneration_frame = min(game.state.regeneration_frame, game.world.frame + wait)
    return wait < FOR_EVER


@compiled
def regenerate_all(game: Game) -> None:
    if game.world.frame >= game.state.regeneration_frame:
        game.state.regeneration_frame = FOR_EVER
        for unit in units_in(game.world, game.scratch.regenerating):
            regenerate(game, unit)
            include_only_if(game.scratch.regenerating, unit.id, show_health(game, unit))
