"""The probes of `recordings/terrain.json` that test routes, played here as they were in OpenBW."""

from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks import recorded
from microvolve.engine.view.world import GUARD
from tests.engine.stage import Stage

GAP_TYPES = ("Zergling", "Ghost", "Marine", "Hydralisk", "Zealot", "Firebat", "Probe", "Dragoon", "Ultralisk")
BYSTANDER = ["Overlord", 1, 32, 32, 0]  # a scenario needs two sides


def map_table(entry, maps_folder=None):
    """The `[map]` of a recorded entry. None if it is an excerpt of a real map, and no folder of those is given."""
    terrain = (recorded.recording("terrain-fights")["maps"] | recorded.recording("terrain")["maps"])[entry["map"]]
    if "file" in terrain:
        if maps_folder is None:
            return None
        terrain = {"terrain": str(Path(maps_folder).absolute() / Path(terrain["file"]).relative_to("maps"))}
    return terrain | {"obstacles": _obstacles(entry)}


def _obstacles(entry):
    return [{"type": kind, "at": [x, y]} for kind, x, y in entry.get("obstacles", [])]


def send(ground, movers, goal, *, standing=(), jitter=0, games=1):
    """Yield the stage of each game, with the movers ordered to the goal."""
    units = [*movers, *standing, BYSTANDER]
    stage = Stage(units, passive=[len(units) - 1], map=ground, jitter=jitter)
    for number in range(games):
        stage.begin(number)
        for mover in range(len(movers)):
            stage.move(mover, *goal)
        yield stage


def crossings(stage, count, is_there, limit, every=2):
    """The frames at which the first `count` units got somewhere, in order, for those that did."""
    units, frames = np.asarray(stage.world.units)[:count], np.full(count, limit + 1)
    while stage.frame < limit and (frames > limit).any() and (stage.frame < 16 or (units["order"] != GUARD).any()):
        stage.step(every)
        frames[is_there(units["x"], units["y"]) & (frames > limit)] = stage.frame
    return sorted(frames[frames <= limit].tolist())


def within(goal, px):
    return lambda x, y: np.hypot(x - goal[0], y - goal[1]) <= px


def walk(entry, result, ground, games):
    """The share of games in which the unit arrived, and the mean frame at which it did."""
    mover, goal = [result["type"], 0, *entry["start"], entry["heading"]], entry["goal"]
    stages = send(ground, [mover], goal, standing=entry.get("standing", ()), jitter=2, games=games)
    frames = [frame for stage in stages for frame in crossings(stage, 1, within(goal, 64), 800, every=1)]
    return len(frames) / games, fmean(frames) if frames else None


def march(ground, movers, goal, is_there, ranks, games):
    """How many got there on average, and for each rank the mean frame at which so many had, or None."""
    runs = [
        crossings(stage, len(movers), is_there, 1500) for stage in send(ground, movers, goal, jitter=2, games=games)
    ]
    frames = {rank: [run[int(rank) - 1] for run in runs if len(run) >= int(rank)] for rank in ranks}
    return fmean(map(len, runs)), {rank: fmean(each) if each else None for rank, each in frames.items()}


def group_walk(entry, result, ground, games):
    movers = [[result["type"], 0, x, y, entry["heading"]] for x, y in result["starts"]]
    return march(ground, movers, entry["goal"], within(entry["goal"], 160), result["frames"], games)


def throughput(entry, result, ground, games):
    (x, y), spacing = entry["centre"], result["spacing"]
    movers = [
        [result["type"], 0, x + (2 * column - 3) * spacing // 2, y + (2 * row - 5) * spacing // 2, 64]
        for row in range(6)
        for column in range(4)
    ]
    return march(ground, movers, entry["goal"], lambda x, _: x >= 608, result["frames"], games)


def passes_terrain_gap(entry, kind):
    cells = np.full((80, 96), ".")
    cells[:, 44:52] = "#"
    cells[entry["top"] // 8 : (entry["top"] + entry["width"]) // 8] = "."
    y = entry["top"] + entry["width"] // 2
    (stage,) = send({"rows": ["".join(row) for row in cells]}, [[kind, 0, 200, y, 64]], (600, y))
    stage.step(300)
    return stage.units[0].x > 416


def passes_building_gap(entry, kind):
    """Whether the unit goes between the two buildings."""
    start, goal = entry["start"], entry["goal"]
    along = int(start[0] == goal[0])
    ground = {
        "rows": ["." * 24] * 22 + ["#" * 5 + "." * 14 + "#" * 5, "#" * 24],
        "cell": 32,
        "obstacles": _obstacles(entry),
    }
    (stage,) = send(ground, [[kind, 0, *start, 64 + 64 * along]], goal)
    (_, *first), (_, *second) = entry["obstacles"]
    unit, middle = stage.units[0], (first[along] + second[along]) / 2
    crossed = stage.until(lambda: (unit.x, unit.y)[along] >= middle, 300)
    return crossed is not None and first[1 - along] < (unit.x, unit.y)[1 - along] < second[1 - along]
