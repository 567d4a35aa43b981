"""Each side's View. In a fight that conceals nothing, that is the world itself, at no cost."""

from microvolve.compiler import compiled, copy_public, inlined, not_inlined, wipe
from microvolve.engine.geometry import box_of
from microvolve.engine.model.abilities import BURROWED, CARRIED, HALLUCINATION, STASIS
from microvolve.engine.state.game import Game
from microvolve.engine.view.light import is_lit
from microvolve.engine.view.sets import classify, size_world
from microvolve.engine.view.world import NOBODY, Unit, World


@inlined
def view_of(game: Game, side: int) -> World:
    return game.views[side] if game.model.conceals else game.world


@compiled
def vacate(world: World, slot: int) -> None:
    """Make a slot one that no unit has had."""
    unit = world.units[slot]
    wipe(unit)
    unit.id, unit.side, unit.target, unit.carrier = slot, NOBODY, NOBODY, NOBODY


@inlined
def _is_known(unit: Unit, side: int) -> bool:
    return unit.side == side or (unit.alive and unit.seen and unit.detected)


@inlined
def _show(world: World, shown: Unit, unit: Unit, side: int) -> None:
    """A player cannot tell whether its own units are seen, nor an enemy's energy, nor that it is a hallucination."""
    copy_public(shown, unit)
    if unit.target != NOBODY and not _is_known(world.units[unit.target], side):
        shown.target = NOBODY
    if unit.side == side:
        shown.seen, shown.detected, shown.targetable = True, True, not unit.status & (STASIS | CARRIED)
    else:
        shown.energy, shown.status = 0, unit.status & ~HALLUCINATION


@inlined
def _hide(shown: Unit, unit: Unit) -> None:
    """An enemy that is out of sight looks like one that has died where it was last seen.

    One that is only undetected is glimpsed, unless it is carried, or is burrowed and has not just fired.
    """
    shown.alive, shown.hp, shown.shields, shown.target = False, 0, 0, NOBODY
    shown.glimpsed = (
        unit.alive and unit.seen and not (unit.status & CARRIED or (unit.status & BURROWED and not unit.cooldown))
    )
    if shown.glimpsed:
        shown.side, shown.type, shown.flyer, shown.x, shown.y = unit.side, unit.type, unit.flyer, unit.x, unit.y
        shown.left, shown.top, shown.right, shown.bottom = box_of(unit)


@compiled
def _publish(world: World, view: World, side: int, afresh: bool) -> None:
    view.frame, view.spell_count = world.frame, 0
    changed, view.changes = afresh or view.changes != world.changes, world.changes
    for unit in world.units[: world.unit_count]:
        shown = view.units[unit.id]
        if changed or unit.alive:
            glimpsed = shown.glimpsed
            if _is_known(unit, side):
                _show(world, shown, unit, side)
            else:
                _hide(shown, unit)
            if changed or shown.glimpsed != glimpsed:
                classify(view, shown)
    for spell in world.spells[: world.spell_count]:
        if spell.side == side or (spell.released and is_lit(world, side, spell.x, spell.y)):
            view.spells[view.spell_count] = spell
            view.spell_count += 1


@not_inlined
def publish_views(game: Game, afresh: bool) -> None:
    for side in range(2):
        _publish(game.world, game.views[side], side, afresh)


@compiled
def reopen_views(game: Game) -> None:
    """Work out each side's View from the State, which holds what the side remembers."""
    if game.model.conceals:
        for view in game.views:
            for side in range(2):
                view.sides[side] = game.world.sides[side]
            size_world(view, game.world.unit_count)
        publish_views(game, True)


@compiled
def open_views(game: Game) -> None:
    """Begin each side's View with no memory of what it has seen."""
    for side in range(2 * game.model.conceals):
        for slot in range(game.world.unit_count):
            vacate(game.views[side], slot)
    reopen_views(game)
