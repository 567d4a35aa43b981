"""The fog's part of a frame, which comes after movement. It is a compiled program of its own, as abilities are."""

from microvolve.compiler import compiled
from microvolve.engine.model.abilities import BLIND, PARASITE, Zone
from microvolve.engine.stages import AT_THE_START
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import set_seen
from microvolve.engine.state.private import mind_of
from microvolve.engine.terrain.heights import height_at
from microvolve.engine.view.light import MIDDLE, is_tile_lit, lit_words
from microvolve.engine.view.nearby import members
from microvolve.engine.view.world import ALL_UNITS, MAX_CELLS, NOBODY, WORD_BITS, Unit, World
from microvolve.engine.vision.discs import cast_light, radius_of
from microvolve.scenario.ground.schema import HEIGHTS, TILE_PX

DARKENING_FRAMES = 100
DARKENING_PHASE = 35  # as in the recordings
REVEAL_PX = 32
BLIND_SIGHT_PX = 64


@compiled
def _light(game: Game, side: int, x: int, y: int, sight_px: int, flyer: bool) -> None:
    """A side's rows have a margin of MIDDLE tiles on every side, so no disc needs clipping."""
    column, line, radius = x // TILE_PX, y // TILE_PX, radius_of(sight_px)
    reach, entry = game.model.sight_tiles, NOBODY
    if game.terrain.uneven and not flyer:
        height = height_at(game.terrain, x, y)
        entry = (line * ((game.world.width + TILE_PX - 1) // TILE_PX) + column) * HEIGHTS + height
        if game.sight_masks[entry, reach] == 0:
            cast_light(game, entry, column, line, height)
    word, offset, first = column // WORD_BITS, column % WORD_BITS, side * game.world.lit_rows + MIDDLE + line
    for dy in range(-radius, radius + 1):
        row = game.model.discs[2 * radius + flyer, MIDDLE + dy]
        row &= game.sight_masks[entry, reach + dy] if entry != NOBODY else -1
        game.world.lit[first + dy, word] |= row << offset
        game.world.lit[first + dy, word + 1] |= row >> 1 >> WORD_BITS - 1 - offset


@compiled
def _shine(game: Game, unit: Unit, darkened: bool) -> None:
    """A unit lights its disc when it enters a tile, and for its victim's side when it has just done damage."""
    mind, tile = mind_of(unit), unit.y // TILE_PX * MAX_CELLS + unit.x // TILE_PX + 1
    if darkened or tile != mind.lit_tile:
        mind.lit_tile = tile
        sight = BLIND_SIGHT_PX if unit.status & BLIND else game.world.types[unit.type].sight
        _light(game, unit.side, unit.x, unit.y, sight, unit.flyer)
        if unit.status & PARASITE:
            _light(game, 1 - unit.side, unit.x, unit.y, sight, unit.flyer)
    if mind.gave_itself_away:
        mind.gave_itself_away = False
        _light(game, 1 - unit.side, unit.x, unit.y, REVEAL_PX, unit.flyer)


@compiled
def _is_seen(world: World, unit: Unit) -> bool:
    """By any tile of the block that starts under the top left corner of its footprint."""
    kind = world.types[unit.type]
    left, top = (
        max(unit.x - kind.footprint_width // 2, 0) // TILE_PX,
        max(unit.y - kind.footprint_height // 2, 0) // TILE_PX,
    )
    for line in range(top, top + (kind.footprint_height + TILE_PX - 1) // TILE_PX):
        for column in range(left, left + (kind.footprint_width + TILE_PX - 1) // TILE_PX):
            if is_tile_lit(world, 1 - unit.side, column, line):
                return True
    return False


@compiled
def run_fog(game: Game, moment: int) -> None:
    world = game.world
    darkened = moment == AT_THE_START or world.frame % DARKENING_FRAMES == DARKENING_PHASE
    for line in range(2 * world.lit_rows if darkened else 0):
        for word in range(lit_words(world.width)):
            world.lit[line, word] = 0
    for unit in members(world, ALL_UNITS):
        _shine(game, unit, darkened)
    for spell in world.spells[: game.state.spell_count]:
        if spell.landed and world.abilities[spell.ability].zone == Zone.DETECT:
            _light(game, spell.side, spell.x, spell.y, world.abilities[spell.ability].radius, True)
    for unit in members(world, ALL_UNITS):
        if unit.seen != _is_seen(world, unit):
            set_seen(game, unit, not unit.seen)
