"""Blueprints, from which a library makes its maps, pilots and predictors, and the putting of those on a map."""

from typing import Any

import numpy as np

from microvolve.compiler import WORD_BYTES, Array, Handle, Link, compiled, linkable
from microvolve.compiler.foreign import reader
from microvolve.compiler.memory import keep, share
from microvolve.engine.model.model import Model
from microvolve.engine.model.roster import Roster
from microvolve.engine.terrain.building import fit_to_map
from microvolve.engine.terrain.walls import Terrain
from microvolve.engine.view.world import NOBODY, World
from microvolve.native.holdings import Holding
from microvolve.native.images import LINE_BYTES, take_image

_COUNT_BITS = 32
_TERRAIN_WORDS = Terrain.dtype.itemsize // WORD_BYTES

_words_at, _world_at = reader(Array[int]), reader(World)
model_at, roster_at, terrain_at = reader(Model), reader(Roster), reader(Terrain)


class Call(Handle):
    word: int  # that holds the address of a program
    address: int


class Blueprint(Handle):
    """A packed image. Offsets are in bytes."""

    size: int
    root: int  # the offset of the handle that holds all the rest
    roster: int  # its offset, or NOBODY
    runs: Link[Array[int]]  # the words that are not zero: by turns a run's first word and length, and its value
    pointers: Link[Array[int]]  # the words that hold an offset, which must become an address
    calls: Link[Array[Call]]
    worlds: Link[Array[int]]  # the offsets of all that depends on the map
    models: Link[Array[int]]
    terrains: Link[Array[int]]


def draw_blueprint(blueprint: Blueprint, root: Handle) -> None:
    """What is to be put on a map must have been made for the largest."""
    image = take_image(root)
    words, firsts = image.words, np.r_[0, np.flatnonzero(image.words[1:] != image.words[:-1]) + 1]
    runs = np.stack([firsts << _COUNT_BITS | np.diff(firsts, append=len(words)), words[firsts]], axis=1)
    blueprint.size, blueprint.root = words.nbytes, image.handles[root]
    blueprint.runs, blueprint.pointers = linkable(runs[words[firsts] != 0].ravel()), linkable(image.links)
    blueprint.calls = Call.many(len(image.programs))
    for call, (word, address) in zip(blueprint.calls, image.programs.items(), strict=True):
        call.word, call.address = word, address

    def offsets(kind: type) -> Any:
        return np.array([offset for handle, offset in image.handles.items() if isinstance(handle, kind)], np.int64)

    blueprint.worlds, blueprint.models, blueprint.terrains = map(offsets, (World, Model, Terrain))
    (blueprint.roster,) = offsets(Roster).tolist() or [NOBODY]


@compiled
def build(blueprint: Blueprint, holding: Holding) -> None:
    """Give the holding its memory. Call it by address: LLVM is told that no program sets a link that it follows."""
    start = -(-keep(holding.pool, blueprint.size + LINE_BYTES) // LINE_BYTES) * LINE_BYTES
    words, runs = _words_at(start, blueprint.size // WORD_BYTES), blueprint.runs
    for run in range(0, len(runs), 2):
        first, count = runs[run] >> _COUNT_BITS, runs[run] % (1 << _COUNT_BITS)
        for word in range(first, first + count):
            words[word] = runs[run + 1]
    for word in blueprint.pointers:
        words[word] += start
    for call in blueprint.calls:
        words[call.word] = call.address
    holding.start, holding.root = start, start + blueprint.root


@compiled
def put_on_map(blueprint: Blueprint, start: int, terrain_address: int) -> None:
    """Call it by address, like `build`."""
    terrain = terrain_at(terrain_address)
    width, height = terrain.bounds.right + 1, terrain.bounds.bottom + 1
    for offset in blueprint.terrains:
        for word in range(_TERRAIN_WORDS):
            _words_at(start + offset, _TERRAIN_WORDS)[word] = _words_at(terrain_address, _TERRAIN_WORDS)[word]
    for offset in blueprint.models:
        model = model_at(start + offset)
        model.width, model.height = width, height
    for offset in blueprint.worlds:
        world = _world_at(start + offset)
        world.width, world.height = width, height
        share(world, "map", terrain, "view")
        share(world, "clearance", terrain.view, "clearance")
    if len(blueprint.models):
        fit_to_map(roster_at(start + blueprint.roster).types, width, height)
