"""Tapes: calls for an exported library to make through `native_driver.c`, with the results that the package gave."""

import platform
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np

import microvolve as mv
from microvolve.bridges.live.records import FIRST_KIND, UNDETECTED, UNKNOWN, Sighting, SpellSighting
from microvolve.compiler import plain
from microvolve.engine.model.roster import type_codes
from microvolve.engine.view.world import MAX_UNITS, NOBODY
from microvolve.games.fight import pair
from microvolve.native.exporting import find_target
from microvolve.native.linking import zig_cc

MAP, PILOT, PREDICTOR, UPGRADE, STEP, PREDICT, TIME = range(7)
ARGUMENTS = 5
DRIVER = Path(__file__).with_name("native_driver.c")
# For each Linux target, Debian's emulator and the folder of its C library.
EMULATORS = {
    "linux-arm64": ("qemu-aarch64", "/usr/aarch64-linux-gnu"),
    "linux-x86-64": ("qemu-x86_64", "/usr/x86_64-linux-gnu"),
    "linux-x86": ("qemu-i386", "/usr/i686-linux-gnu"),
}


def launcher(target):
    """What goes before a program's name to run it here, or None if this machine cannot."""
    if platform.system() != "Linux":
        return None
    if find_target(target) == find_target(None):
        return []
    emulator, libraries = EMULATORS[target]
    return [emulator, "-L", libraries] if shutil.which(emulator) and Path(libraries, "lib").exists() else None


def build_program(source, folder, target, *options):
    """Build a C program against the library in the folder, and return the command that runs it."""
    program = folder / Path(source).stem
    links = ["-I.", "-L.", "-lmicrovolve", f"-Wl,-rpath,{folder}"]
    zig_cc(find_target(target), ["-s", source, "-o", program, *links, *options], folder)
    return [*launcher(target), program]


def grids_of(scenario):
    """A scenario's map as a bot would give it."""
    ground = scenario.ground
    boxes = [(left, top, right - 1, bottom - 1) for left, top, right, bottom in (each.box for each in ground.obstacles)]
    walkable = ground.walkable[: ground.height // 8, : ground.width // 8]
    grids = {"walkable": walkable.T, "heights": ground.tile_heights.T, "obstacles": boxes}
    return {"map_size": (ground.width, ground.height), **grids}


class Tape:
    def __init__(self):
        self.calls, self.results, self.counts = bytearray(), bytearray(), Counter()

    def play(self, command):
        """Run the driver. Its `stdout` should equal `results`."""
        return subprocess.run(command, input=self.calls, capture_output=True, check=True)

    def note(self, call, arguments, arrays=(), result=0, written=b""):
        self.calls += np.array([call, *arguments, *[0] * (ARGUMENTS - len(arguments))], np.int64).tobytes()
        self.calls += b"".join(array.tobytes() for array in arrays)
        self.results += np.int64(result).tobytes() + written

    def new_map(self, map_size, walkable=(), heights=(), obstacles=()):
        arrays = np.asarray(walkable, np.uint8).T, np.asarray(heights, np.uint8).T, np.asarray(obstacles, np.int64)
        self.note(MAP, [*map_size, arrays[0].size, arrays[1].size, len(obstacles)], arrays)

    def tell_upgrades(self, whom, roster, before=0):
        levels = plain(roster.levels)
        for side, code in np.argwhere(levels != before):
            self.note(UPGRADE, [whom, side, code, levels[side, code]])

    def record_games(self, scenario, policy, player, games, most_frames, exported=None):
        """Let the policy play in the simulator, and show a `Pilot` what it saw. `player` is its number in C.

        `exported` is the scenario that the library was exported with, if any.
        """
        grids, pairing, rules = grids_of(scenario), pair(scenario, policy, None), scenario.file
        match, codes = pairing.new_match(), type_codes(scenario.own_types)
        view = match.game.views[0] if match.game.model.conceals else match.game.world
        codes = np.array([codes[kind.name] for kind in pairing.arena.kinds])
        self.new_map(**grids)
        for game in games:
            pilot = mv.Pilot(policy, **grids, scenario=exported, fog=rules.fog, latency=rules.latency, game=game + 1)
            pilot.set_upgrades(rules.ours.upgrades, rules.theirs.upgrades)
            self.note(PILOT, [player, rules.latency, rules.fog, 0, game + 1])
            self.tell_upgrades(PILOT, pilot.roster)
            for frame, seen in enumerate(
                _sightings(pairing.batch(0, [game], swap_ends=False), match, view, codes, most_frames)
            ):
                orders = pilot.step_records(frame, *seen, MAX_UNITS)
                self.note(STEP, [*map(len, seen), frame], seen, len(orders), orders.tobytes())
                self.counts.update(frames=1, orders=len(orders))
            self.counts.update({"games": 1, "cut off": int(view.frame == most_frames)})

    def record_prediction(self, predictor, numbers, ours, theirs, spells=(), repeats=0, **question):
        """`numbers` are the players' in C. With `repeats`, the driver only writes its microseconds for each call."""
        predictor.predict(ours, theirs, spells=spells, **question)
        packer, asked = predictor._packer, predictor._question.copy()
        seen = packer.units(0, ours), packer.units(1, theirs), packer.spells(spells)
        asked["our_player"], asked["their_player"] = numbers
        self.counts.update(predictions=1)
        written = b"" if repeats else predictor._forecast.tobytes()
        self.note(TIME if repeats else PREDICT, [*map(len, seen), repeats or 1], [*seen, asked], 0, written)

    def new_predictor(self, upgrades=None, **grids):
        predictor = mv.Predictor(**grids, upgrades=upgrades)
        self.new_map(**grids)
        self.note(PREDICTOR, [])
        self.tell_upgrades(PREDICTOR, predictor._roster)
        return predictor


def _sightings(batch, match, view, codes, most_frames):
    """Our units, theirs and the spells, for each frame of the batch's one game."""
    batch.play(match, frames=0)
    shown, spells, units = [], [], plain(view.units)[: view.unit_count]
    words = units.view(np.int64)
    while len(shown) == view.frame < most_frames:
        shown.append(words.copy())
        spells.append(_spells(view))
        batch.play_on(match, 1)
    units = np.array(shown).view(units.dtype)
    seen = _as_sightings(units, codes)
    known = units["alive"] | units["glimpsed"]
    sides = [known & (units["side"] == side) for side in range(2)]
    return [(seen[frame][sides[0][frame]], seen[frame][sides[1][frame]], each) for frame, each in enumerate(spells)]


def _spells(view):
    rows = [
        (view.abilities[spell.ability].tech, spell.side, spell.x, spell.y, view.frame - spell.land_frame)
        for spell in view.spells[: view.spell_count]
        if spell.landed
    ]
    return np.array(rows, SpellSighting.dtype)


def _as_sightings(units, codes):
    """By [frame, slot]."""
    seen, ids = np.zeros(units.shape, Sighting.dtype), units["id"] + MAX_UNITS * units["serial"]
    for field in ("x", "y", "hp", "shields", "cooldown", "ammo", "spores", "order_x", "order_y"):
        seen[field] = units[field]
    for field in ("target", "carrier"):
        seen[field] = np.where(units[field] == NOBODY, NOBODY, np.take_along_axis(ids, units[field], axis=1))
    seen["id"], seen["type"], seen["order"] = ids, codes[units["type"]], FIRST_KIND + units["order"]
    seen["tech"], seen["status"] = units["ability"], units["status"] | UNDETECTED * units["glimpsed"]
    seen["energy"], seen["matrix"] = np.where(units["side"] == 0, units["energy"], UNKNOWN), units["fine_matrix"] / 256
    seen["angle"], course = ((units[field] - 64) * np.pi / 128 for field in ("heading", "course"))
    seen["velocity_x"], seen["velocity_y"] = (each(course) * units["fine_speed"] / 256 for each in (np.cos, np.sin))
    return seen
