"""Whether an exported library gives exactly the package's results on every Linux processor, and how fast it is.

python -m benchmarks.native agreement [PLAYER...]   every built-in player by default; needs qemu-user
python -m benchmarks.native speed
python -m benchmarks.native linking                 only that a library links, for every target
python -m benchmarks.native waits                   from an empty cache
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

import microvolve as mv
from benchmarks.predict import armies, batch_microseconds, sized
from benchmarks.recorded import recording
from benchmarks.tapes import DRIVER, EMULATORS, PREDICTOR, Tape, build_program, grids_of, launcher
from microvolve.bridges.prediction.forecasting import TO_THE_END
from microvolve.native.exporting import SCRIPTS
from microvolve.native.targets import TARGETS

GAMES_EACH, PREDICTED_FRAMES = 10, 480
FIGHTS = (
    *("marines-15v16", "vultures-vs-zealots", "storm-hydras", "marines-lurkers", "siege-line"),
    *("bunker-break", "emp-protoss", "reaver-drop", "worker-defence", "ramp-hold"),
)
REPEATS = 100


def fights():
    """The last has fog."""
    *clear, foggy = map(mv.load_scenario, FIGHTS)
    return [*clear, foggy.but(fog=True)]


def record_snapshots(tape, snapshots, script, **question):
    """`script` is the number of attack-closest in C."""
    predictor = tape.new_predictor(map_size=snapshots[0]["map_size"])
    for snapshot in snapshots:
        before = np.array(predictor._roster.levels)
        predictor.set_upgrades(*snapshot["upgrades"])
        tape.tell_upgrades(PREDICTOR, predictor._roster, before)
        tape.record_prediction(predictor, (script, script), *armies(snapshot), **question)


def starting_units(scenario):
    return [
        [
            mv.UnitState((side, number), each.kind.name, *each.at, each.hp, each.shields, energy=each.energy)
            for number, each in enumerate(army)
            if not each.carried
        ]
        for side, army in enumerate(scenario.armies)
    ]


def record_fight(tape, scenario, policy, numbers, **question):
    """A prediction from the start of a fight, against attack-closest."""
    upgrades = scenario.file.ours.upgrades, scenario.file.theirs.upgrades
    predictor = tape.new_predictor(upgrades, **grids_of(scenario))
    units = starting_units(scenario)
    tape.record_prediction(predictor, numbers, *units, players=(policy, "attack-closest"), latency=2, **question)


def agreement(folder, players):
    players, drivers = players or list(mv.list_names()["players"]), {}
    for target in EMULATORS:
        if launcher(target) is not None:
            mv.export(players[0], folder / target, target=target, also=players[1:])
            drivers[target] = build_program(DRIVER, folder / target, target)

    def compare(label, tapes):
        differing, counts = set(), Counter()
        for tape in tapes:
            differing |= {target for target, run in drivers.items() if tape.play(run).stdout != tape.results}
            counts += tape.counts
        verdicts = [f"{target} {'DIFFERS' if target in differing else 'same'}" for target in drivers]
        print(
            f"{label:20}", ", ".join([*(f"{count:,} {what}" for what, count in counts.items()), *verdicts]), flush=True
        )
        return not differing

    def predictions():
        """The fights are played by the last player."""
        tape, script = Tape(), len(players) + SCRIPTS.index("attack-closest")
        record_snapshots(tape, recording("snapshots")["snapshots"], script)
        for scenario in (*fights(), mv.load_scenario("dragoons-36v36")):
            record_fight(tape, scenario, players[-1], (len(players) - 1, script), games=2, frames=PREDICTED_FRAMES)
        yield tape

    def games(number):
        for scenario in fights():
            tape = Tape()
            tape.record_games(scenario, mv.load_player(players[number]), number, range(GAMES_EACH), TO_THE_END)
            yield tape

    verdicts = [compare("predict", predictions()), *(compare(name, games(n)) for n, name in enumerate(players))]
    sys.exit(not all(verdicts))


def speed(folder):
    mv.export("attack-closest", folder)
    driver = build_program(DRIVER, folder, None)
    print("median microseconds for one game of 144 frames: native, in a batch, and the median of their ratios")
    for fewest, most in ((6, 10), (11, 13), (21, 40), (41, 60)):
        tape, snapshots = Tape(), sized(fewest, most)[:20]
        record_snapshots(tape, snapshots, 0, frames=144, games=1, repeats=REPEATS)
        native = np.min([np.array(tape.play(driver).stderr.split(), float) for _ in range(3)], axis=0)
        batch = np.array([batch_microseconds(snapshot) for snapshot in snapshots])
        figures = f"{np.median(native):6.0f} {np.median(batch):6.0f} {np.median(native / batch):5.2f}"
        print(f"{fewest:3} to {most} units {figures}   worst {native.max():.0f} and {(native / batch).max():.2f}")


def linking(folder):
    for target in TARGETS:
        library, *_ = mv.export("tactician", folder / target, target=target)
        print(f"{target:16}{library.name:22}{library.stat().st_size / 1e6:.1f} MB", flush=True)


def waits(folder):
    """Each step starts with the cache that those before it have filled."""
    units = "[mv.UnitState(0, 'marine', 900, 900, 40)], [mv.UnitState(1, 'zealot', 1100, 900, 100)]"
    steps = {
        "first evolve": "mv.evolve('vultures-vs-zealots', budget=200)",
        "first predict": f"mv.predict({units})",
        "predict in a new process": f"mv.predict({units})",
        "first export": "mv.export('tactician', 'out')",
        "export again": "mv.export('tactician', 'out', force=True)",
        "for another target": "mv.export('tactician', 'windows', target='windows-x86')",
        "quick, for a third": "mv.export('tactician', 'macos', target='macos-x86-64', quick=True)",
    }
    environment = os.environ | {"MICROVOLVE_CACHE": str(folder / "cache")}
    for label, code in steps.items():
        start, used = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(
            [sys.executable, "-c", f"import microvolve as mv; {code}"], cwd=folder, env=environment, check=True
        )
        used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
        print(f"{label:26}{time.monotonic() - start:6.1f} s, {used:6.1f} s of CPU", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        if sys.argv[1:2] == ["agreement"]:
            agreement(Path(name), sys.argv[2:])
        else:
            {"speed": speed, "linking": linking, "waits": waits}[sys.argv[1]](Path(name))
