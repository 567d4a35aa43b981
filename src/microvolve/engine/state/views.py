"""Each side's View. In a fight that conceals nothing, that is the world itself, at no cost."""

from microvolve.compiler import compiled, copy_public, inlined, not_inlined, wipe
from microvolve.engine.state.game import Game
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
    unit.id, unit.side, unit.target = slot, NOBODY, NOBODY


@compiled
def _is_known(unit: Unit, side: int) -> bool:
    return unit.side == side or (unit.alive and unit.seen)


@compiled
def _publish(world: World, view: World, side: int) -> None:
    """An enemy that is out of sight looks like one that has died where it was last seen."""
    view.frame, view.changes = world.frame, world.changes
    for number in range(2):
        view.sides[number] = world.sides[number]
        view.sides[number].living = 0
    for unit in world.units[: world.unit_count]:
        shown = view.units[unit.id]
        if _is_known(unit, side):
            copy_public(shown, unit)
            view.sides[unit.side].living += unit.alive
            if unit.target != NOBODY and not _is_known(world.units[unit.target], side):
                shown.target = NOBODY
        else:
            shown.alive, shown.hp, shown.shields, shown.target = False, 0, 0, NOBODY
        classify(view, shown)


@not_inlined
def publish_views(game: Game) -> None:
    for side in range(2):
        _publish(game.world, game.views[side], side)


@compiled
def open_views(game: Game) -> None:
    """Begin each side's View with no memory of what it has seen."""
    if game.model.conceals:
        for view in game.views:
            size_world(view, game.world.unit_count)
            for slot in range(view.unit_count):
                vacate(view, slot)
        publish_views(game)
