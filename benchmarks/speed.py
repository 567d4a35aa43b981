"""Speed: against SMAX, by controller and army size, and through the command line and Python.

Run it on an otherwise idle Linux machine. `docs/speed.md` has the figures.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import microvolve as mv
from benchmarks import bridges, recorded
from benchmarks.armies import mirrored_army
from benchmarks.fights import against_smax, facing, frames_a_second
from microvolve.controllers.registry import CONTROLLER_NAMES
from microvolve.engine.state.cloning import clone_state, restore_state
from microvolve.games.fight import pair

PLAYERS = [name for name in CONTROLLER_NAMES if name not in ("guard", "hold", "march")]
SIZES = {1: 10_000, 30: 500, 300: 12, 400: 6}  # units a side, and games to time
SAMPLE_FRAMES, COUNTED_GAMES = 20, 12
MAIN_JOB = "hydras-storm"  # the README's
PAPERS_SEARCH = "evolve vultures-vs-zealots --controller ecsl --optimizer chc --seed 1 --no-held-out"
EXAMPLES = Path(__file__).parent.parent / "examples"


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def smax(options):
    with one_core():
        command = [options.smax_python, Path(__file__).with_name("smax.py")]
        theirs = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1])
        print(f"{'frames per CPU-second':<30}{'microvolve':>12}{'SMAX':>12}{'ratio':>8}")
        for name, scenario in against_smax().items():
            ours = {
                "world step": frames_a_second(scenario, seconds=3),
                "with observations": bridges.best_environment_frames_a_second(scenario),
            }
            for label, speed in ours.items():
                rival = theirs[name][label]
                print(f"{f'{name}, {label}':<30}{speed:>12,.0f}{rival:>12,.0f}{speed / rival:>8.2f}")


def unit_nanoseconds(scenario, ours, games):
    """The cost of a living unit's frame. The games are played again, to count who is alive."""
    pairing, unit_frames = pair(scenario, ours, "attack-closest"), 0
    match = pairing.new_match()
    pairing.batch(0, [0]).play()
    started = time.process_time()
    lengths = pairing.batch(1, range(games)).play()["frames"]
    seconds = time.process_time() - started
    for number, frames in enumerate(lengths[:COUNTED_GAMES]):
        batch = pairing.batch(1, [number])
        batch.play(match, frames=0)
        for frame in range(0, frames, SAMPLE_FRAMES):
            unit_frames += match.game.world.units["alive"][: match.game.world.unit_count].sum() * min(
                SAMPLE_FRAMES, frames - frame
            )
            batch.play_on(match, SAMPLE_FRAMES)
    return 1e9 * seconds / lengths.sum() / (unit_frames / lengths[:COUNTED_GAMES].sum())


def controllers(options):
    """Each plays attack-closest."""
    fights = ["vultures-vs-zealots", "vultures-5v6", "dragoons-12v12", "dragoons-36v36"]
    print(f"{'ns a living unit a frame':<26}" + "".join(f"{f'{size} v {size}':>11}" for size in SIZES), end="")
    print(f"{'300 over 30':>13}   a frame, over attack-closest's, on {', '.join(fights)}")
    plain = [frames_a_second(fight) for fight in fights]
    for player in PLAYERS:
        costs = {
            size: unit_nanoseconds(facing("dragoon", size, "dragoon", size), player, games)
            for size, games in SIZES.items()
        }
        ratios = (
            speed / frames_a_second(fight, player, seconds=0.5) for fight, speed in zip(fights, plain, strict=True)
        )
        print(f"{player:<26}" + "".join(f"{cost:>11.0f}" for cost in costs.values()), end="")
        print(f"{costs[300] / costs[30]:>13.2f}   " + "  ".join(f"{ratio:.2f}" for ratio in ratios))


def abilities(options):
    """The recorded fights with abilities and those without, both under attack-closest. Mines and the like are units."""
    plain = [recorded.scenario(entry["units"], latency=0) for entry in recorded.balanced_fights()[::4]]
    able = [recorded.ability_fight(entry) for entry in recorded.recording("ability-fights")["fights"][::4]]
    for label, fights in (("without abilities", plain), ("with abilities", able)):
        costs = [unit_nanoseconds(fight, "attack-closest", 24) for fight in fights]
        print(f"{label}: {median(costs):.0f} ns a living unit a frame, at the median of {len(costs)} fights")


def _among_walls(size):
    """Two walls stand between the armies, with a gap as wide as half of an army's front."""
    scenario = facing("dragoon", size, "dragoon", size)
    middle, gap = scenario.file.map.size[0] // 2, round(17 * size**0.5)
    ends = ((0, middle - gap), (middle + gap, 2 * middle))
    walls = [[middle - 32, top, middle + 32, bottom] for top, bottom in ends]
    return scenario.but(map={"size": [2 * middle] * 2, "walls": walls})


def _with_abilities(size):
    """A fifth of each army is Medics, and the rest Marines with Stim Packs."""
    scenario, sides = facing("marine", size * 4 // 5, "marine", size * 4 // 5), {}
    for label, rear in (("ours", -1), ("theirs", 1)):
        (marines,) = scenario.to_dict()[label]["units"]
        x, y = marines["at"]
        medics = {
            "type": "medic",
            "count": size // 5,
            "columns": 2,
            "at": [x + rear * (20 * marines["columns"] + 40), y],
        }
        sides[label] = {"units": [marines, medics], "upgrades": ["stim-packs"]}
    return scenario.but(**sides)


def armies(options):
    """How the cost of a unit grows with its army, under attack-closest."""
    settings = {
        "open ground": lambda size: facing("dragoon", size, "dragoon", size),
        "flying": lambda size: facing("wraith", size, "wraith", size),
        "through a gap": _among_walls,
        "with abilities": _with_abilities,
    }
    print(f"{'ns a living unit a frame':<26}{'30 v 30':>11}{'300 v 300':>11}{'ratio':>8}")
    for label, fight in settings.items():
        small, large = (unit_nanoseconds(fight(size), "attack-closest", games) for size, games in ((30, 200), (300, 4)))
        print(f"{label:<26}{small:>11.0f}{large:>11.0f}{large / small:>8.1f}")


def cloning(options):
    pairing = pair(against_smax()["5 v 6"], "attack-closest", "attack-closest")
    match = pairing.new_match()
    pairing.batch(1, [0]).play(match, 100)
    game, clone = match.game, clone_state(match.game)
    for label, job in (("clone", lambda: clone_state(game)), ("restore", lambda: restore_state(game, clone))):
        print(f"{label} 5 v 6, {len(clone):,} bytes: {min(timeit.repeat(job, number=1000)) * 1000:.1f} us")


def run(command, folder, **environment):
    """The command's wall and CPU time, and its peak memory in MB, which Linux never puts below this process's."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "microvolve", *command.replace("EXAMPLES", str(EXAMPLES)).split()],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def compiling(options):
    """From an empty cache, each command is run twice. It spent the difference in compiling."""
    print(f"{'first s':>8}{'again s':>8}{'compiling':>10}{'MB':>6}")
    with tempfile.TemporaryDirectory() as folder:
        for command in (
            f"evolve {MAIN_JOB} --budget 100 --no-prune --no-held-out",
            f"replay {MAIN_JOB} --out replay.html",
            "tournament vultures-5v5 tactician ecsl nova ualbertabot --games 2",
            "fight EXAMPLES/choke.toml --games 1",
            "fight dragoons-36v36 --games 1",
            "fight EXAMPLES/ramp.toml --games 1",
            "fight mutalisk-raid --games 1",
            "fight marines-5v5 --ours bayesian --games 1",
            "fight marines-5v5 --ours network --games 1",
            "fight marines-5v5 --ours look-ahead --games 1",
            "export tactician --out bot --force",
        ):
            (first, _, peak), (again, _, _) = (run(command, folder, MICROVOLVE_CACHE="cache") for _ in range(2))
            print(f"{first:8.1f}{again:8.1f}{first - again:10.1f}{peak:6.0f}  {command}", flush=True)


def commands(options):
    print(f"{'wall s':>7}{'CPU s':>8}{'MB':>6}")
    with tempfile.TemporaryDirectory() as folder:
        for scenario in (MAIN_JOB, "marines-5v5", "dragoons-36v36", "EXAMPLES/choke.toml"):
            run(f"tournament {scenario} {' '.join(CONTROLLER_NAMES)} --games 2", folder)  # which compiles them
        for command in (
            "--help",
            "fight vultures-vs-zealots --games 1",
            "fight dragoons-36v36 --ours bayesian",
            "fight EXAMPLES/choke.toml --ours bayesian --games 200",
            "fight marines-5v5 --ours attack-closest --games 1000000",
            "balance marines-15v16",
            "tournament dragoons-12v12 tactician bayesian ecsl nova ualbertabot advance",
            "replay vultures-vs-zealots --out replay.html",
            "replay vultures-vs-zealots --out replay.gif",
            f"{PAPERS_SEARCH} --no-report --threads 1",
            f"{PAPERS_SEARCH} --no-report --threads 2",
            f"evolve {MAIN_JOB}",
        ):
            print("{:7.2f}{:8.2f}{:6.0f}  ".format(*run(command, folder)) + command, flush=True)


def timed(label, job):
    started, used = time.perf_counter(), time.process_time()
    job()
    wall = time.perf_counter() - started
    print(f"{wall:7.2f}{time.process_time() - used:8.2f}  {label}")
    return wall


def python(options):
    print(f"{'wall s':>7}{'CPU s':>8}")
    mv.evolve("vultures-vs-zealots", "ecsl", budget=100)
    search, fight = (
        [timed(f"{label}, threads={threads}", lambda job=job, threads=threads: job(threads)) for threads in (1, 2)]
        for label, job in (
            (
                "the paper's search",
                lambda threads: mv.evolve(
                    "vultures-vs-zealots", "ecsl", optimizer="chc", seed=1, held_out=False, threads=threads
                ),
            ),
            ("3,000 games of dragoons-12v12", lambda threads: mv.fight("dragoons-12v12", games=3000, threads=threads)),
        )
    )
    print(f"two threads over one: {search[0] / search[1]:.2f} on the search, {fight[0] / fight[1]:.2f} on the games")
    timed(
        "100 games on each of 20 random armies",
        lambda: [mv.fight(mirrored_army(2000 + each), games=100) for each in range(20)],
    )
    timed("10 games of 400 v 400", lambda: mv.fight(facing("marine", 400, "hydralisk", 400), games=10))
    timed("1,000 calls of one game each", lambda: [mv.fight("marines-5v5", games=1, seed=each) for each in range(1000)])


def main():
    parts = {
        part.__name__: part for part in (smax, controllers, armies, abilities, cloning, compiling, commands, python)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--smax-python", default=sys.executable, help="a Python that has jaxmarl")
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)
        print(flush=True)


if __name__ == "__main__":
    main()
