"""Terrain against OpenBW's recordings, and what it costs. `docs/terrain.md` has the figures.

Real maps are not ours to ship. Without `--maps`, the entries on excerpts of them are left out.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from scipy import ndimage

import microvolve as mv
from benchmarks import fidelity, recorded
from benchmarks import terrain_probes as probes
from microvolve.engine.arena import build_arena
from microvolve.engine.view.world import GUARD
from microvolve.games.fight import pair
from microvolve.scenario.catalogue import find_unit
from tests.engine.stage import Stage

HELD_OUT_EVERY = 3  # every third map was kept aside while the rules were written
JOURNEY_FRAMES = 12_000


def entries(name, section, maps_folder):
    """Each entry whose map is at hand, with that."""
    found = ((entry, probes.map_table(entry, maps_folder)) for entry in recorded.recording(name)[section])
    return [(entry, ground) for entry, ground in found if ground]


def walk_errors(maps_folder, games):
    """Rows of (error, id, ours, real), as in `fidelity`."""
    arrivals, frames = [], []
    for entry, ground in entries("terrain", "walks", maps_folder):
        for real in entry["results"]:
            (share, mean), name = probes.walk(entry, real, ground, games), f"{entry['id']}, {real['type']}"
            arrivals.append((abs(share - real["arrived"]), name, share, real["arrived"]))
            if mean and real["frames"]:
                frames.append((abs(mean / real["frames"][0] - 1), name, mean, real["frames"][0]))
    return {"walks, share arriving": arrivals, "walks, frames as a share": frames}


def crowd_errors(section, maps_folder, games):
    play, key = {"groups": (probes.group_walk, "arrived"), "throughput": (probes.throughput, "passed")}[section]
    counts, frames = [], []
    for entry, ground in entries("terrain", section, maps_folder):
        for real in entry["results"]:
            (count, means), name = play(entry, real, ground, games), f"{entry['map']}, {real['type']}"
            sent = max(map(int, means))
            counts.append((abs(count - real[key][0]) / sent, name, count, real[key][0]))
            for rank, mean in means.items():
                if mean and (recorded_frames := real["frames"][rank]):
                    frames.append((abs(mean / recorded_frames[0] - 1), f"{name} {rank}", mean, recorded_frames[0]))
    return {f"{section}, share of the units through": counts, f"{section}, frames as a share": frames}


def wrong_gaps():
    plays = {"terrain_gaps": probes.passes_terrain_gap, "building_gaps": probes.passes_building_gap}
    return [
        (entry, kind)
        for section, passes in plays.items()
        for entry in recorded.recording("terrain")[section]
        for kind in probes.GAP_TYPES
        if passes(entry, kind) != (kind in entry["passes"])
    ]


def fight_scenario(entry, ground, fog):
    return recorded.scenario(entry["units"], map=ground, fog=fog, latency=0, jitter=2, max_frames=entry["max_frames"])


def print_fights(options):
    aside = list(recorded.recording("terrain-fights")["maps"])[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    comparisons = []
    for entry, ground in entries("terrain-fights", "fights", options.maps):
        if not (options.working and entry["map"] in aside):
            scenario = fight_scenario(entry, ground, entry["fog"])
            result = mv.fight(scenario, *map(recorded.player, entry["scripts"]), games=options.games, seed=1, threads=1)
            comparisons.append(fidelity.comparison(entry, result))
    parts = {
        "used while working": lambda entry: entry["map"] not in aside,
        "kept aside": lambda entry: entry["map"] in aside,
        "all": lambda entry: True,
        "  with fog": lambda entry: entry["fog"],
        "  without": lambda entry: not entry["fog"],
    }
    for group in sorted({each.entry["group"] for each in comparisons}):
        parts[f"  {group}"] = lambda entry, group=group: entry["group"] == group
    print(f"{'':<28}{'fights':>7}{'win-rate error':>16}{'right favourite':>17}{'margin error':>14}")
    for label, belongs in parts.items():
        if part := [each for each in comparisons if belongs(each.entry)]:
            fidelity.print_measures(label, part)
    rows = [
        (
            abs(each.win_rate - each.real_win_rate),
            f"{each.entry['id']} {each.entry['map']} {each.entry['fog']} {each.entry['scripts']}",
            each.win_rate,
            each.real_win_rate,
        )
        for each in comparisons
    ]
    fidelity.print_errors({"win rate": rows})


def cost_per_unit_frame(scenario, scripts, games):
    """CPU nanoseconds for each frame of each unit that began the game."""
    players = list(map(recorded.player, scripts))
    pairing = pair(scenario, *players)
    match = pairing.new_match()
    pairing.batch(0, [0]).play(match)
    began = time.process_time()
    outcomes = pairing.batch(1, range(games)).play(match)
    return 1e9 * (time.process_time() - began), outcomes["frames"].sum() * sum(map(len, scenario.armies))


def print_speed(options):
    """The recorded fights with fog, on their terrain and then on open ground of the same size without it."""
    costs = {"terrain and fog": [], "terrain": [], "open": []}
    for entry, ground in entries("terrain-fights", "fights", options.maps):
        if entry["fog"]:
            for label, table in zip(costs, (ground, ground, {"size": [1280, 1152]}), strict=True):
                scenario = fight_scenario(entry, table, "fog" in label)
                costs[label].append(cost_per_unit_frame(scenario, entry["scripts"], options.games))
    for label, rows in costs.items():
        spent, unit_frames = np.sum(rows, axis=0)
        print(f"{label:<18}{spent / unit_frames:6.1f} ns a unit and frame, over {len(rows)} fights")


def failed_journeys(terrain, count, seed=0):
    """Send a Zergling between random places that its box can get between. Return those at which it did not arrive."""
    ground = mv.Scenario(_flyers_on(terrain)).ground
    free = ground.passable
    pieces, _ = ndimage.label(
        free[:-1, :-1] & free[1:, :-1] & free[:-1, 1:] & free[1:, 1:]
    )  # its box is two cells square
    chance, places, failures = np.random.default_rng(seed), np.argwhere(pieces), []
    labels = pieces[pieces > 0]
    stage = Stage([["Zergling", 0, *_zergling_at(places[0]), 0], probes.BYSTANDER], passive=[1], map=terrain)
    model = stage.pairing.arena.model
    model.recruits = model.recruits.copy()  # to move its start, and so cut the map only once
    for _ in range(count):
        first = chance.choice(places)
        start, goal = map(_zergling_at, (first, chance.choice(places[labels == pieces[tuple(first)]])))
        model.recruits[0].x, model.recruits[0].y = start
        stage.begin(0)
        stage.move(0, *goal)
        unit = stage.units[0]
        while stage.frame < JOURNEY_FRAMES and (stage.frame == 0 or unit.order != GUARD):
            stage.step(200)
        if np.hypot(unit.x - goal[0], unit.y - goal[1]) > 64:
            failures.append((start, goal, [int(unit.x), int(unit.y)], stage.frame))
    return failures


def _zergling_at(cell):
    left, up, _, _ = find_unit("zergling").box
    return [int(8 * cell[1] + left), int(8 * cell[0] + up)]


def _flyers_on(terrain):
    side = {"units": [{"type": "wraith", "at": [99, 99]}]}
    return {"map": terrain, "ours": side, "theirs": side}


def print_whole_maps(options):
    for path in sorted(each for each in Path(options.maps).iterdir() if each.suffix in (".txt", ".map")):
        terrain, seconds = {"terrain": str(path.absolute())}, []
        for _ in range(2):
            began = time.process_time()
            build_arena(mv.Scenario(_flyers_on(terrain)))
            seconds.append(time.process_time() - began)
        failures = failed_journeys(terrain, options.games)
        loading = f"loads in {seconds[0]:.2f} s and again in {seconds[1]:.2f} s"
        print(f"{path.name:<18}{loading}; {len(failures)} of {options.games} journeys failed", *failures, sep="\n  ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["walks", "groups", "throughput", "gaps", "fights", "speed"])
    parser.add_argument("--maps", help="a folder of whole maps, for the part `maps`, with the recordings' `excerpts/`")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--working", action="store_true", help="leave out the maps kept aside, as when changing a rule")
    options = parser.parse_args()
    for part in options.parts:
        if part == "walks":
            fidelity.print_errors(walk_errors(options.maps, min(options.games, 20)))
        elif part in ("groups", "throughput"):
            fidelity.print_errors(crowd_errors(part, options.maps, min(options.games, 40)))
        elif part == "gaps":
            wrong = wrong_gaps()
            print(f"\n{len(wrong)} gaps differ", *wrong, sep="\n  ")
        else:
            {"fights": print_fights, "speed": print_speed, "maps": print_whole_maps}[part](options)


if __name__ == "__main__":
    main()
