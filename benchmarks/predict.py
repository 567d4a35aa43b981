"""How near `predict` comes to OpenBW on `recordings/snapshots.json`, and how long it takes from Python.

    python -m benchmarks.predict [--working]

`--working` leaves out the snapshots that are kept aside. `benchmarks/native.py` times the exported library.
"""

import sys
import time

import numpy as np

import microvolve as mv
from benchmarks.fidelity import HELD_OUT_EVERY
from benchmarks.recorded import recording
from microvolve.games.fight import pair

HORIZONS = {"left_144": 144, "left_end": 2500}
SEEDS = 5
SIDES = ("ours", "theirs")


def split_snapshots():
    """Those used while writing `predict`, and those kept aside."""
    snapshots = recording("snapshots")["snapshots"]
    aside = snapshots[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    return [each for each in snapshots if each not in aside], aside


def armies(snapshot):
    return [[mv.UnitState(**unit) for unit in snapshot[side]] for side in SIDES]


def score(snapshots, games=8, seed=0):
    """The lead error after 144 frames and at the end, and the share of right winners."""
    errors, right = [], []
    for snapshot in snapshots:
        setting = {"upgrades": snapshot["upgrades"], "map_size": snapshot["map_size"], "games": games, "seed": seed}
        result, units = snapshot["result"], armies(snapshot)
        guesses = {key: mv.predict(*units, frames=frames, **setting) for key, frames in HORIZONS.items()}
        errors.append([guess.lead - (result[key][0][0] - result[key][1][0]) for key, guess in guesses.items()])
        if abs(result["win_rate"] - 0.5) >= 0.2 - 1e-9:
            right.append((1 + np.sign((guesses["left_end"].win_rate - 0.5) * (result["win_rate"] - 0.5))) / 2)
    return *np.abs(errors).mean(axis=0), np.mean(right)


def sized(fewest, most):
    snapshots = recording("snapshots")["snapshots"]
    return [each for each in snapshots if fewest <= sum(len(each[side]) for side in SIDES) <= most]


def microseconds(call, repeats=30):
    """CPU time, and the least of three tries."""
    call()
    tries = []
    for _ in range(3):
        start = time.process_time()
        for _ in range(repeats):
            call()
        tries.append((time.process_time() - start) / repeats * 1e6)
    return min(tries)


def batch_microseconds(snapshot, games=200):
    """What each game of a batch takes for 144 frames, when the snapshot's units are a scenario."""
    tables = {
        side: {"upgrades": upgrades, "units": [_group(unit) for unit in snapshot[side]]}
        for side, upgrades in zip(SIDES, snapshot["upgrades"], strict=True)
    }
    scenario = mv.Scenario({"map": {"size": snapshot["map_size"], "border": 0}, "latency": 0, "jitter": 0, **tables})
    batch = pair(scenario, "attack-closest", "attack-closest").batch(0, range(games), swap_ends=False)
    return microseconds(lambda: batch.play(frames=144), 1) / games


def _group(unit):
    figures = {key: unit[key] for key in ("type", "hp", "shields", "cooldown")}
    return figures | {"at": [unit["x"], unit["y"]], "heading": (round(unit["angle"] * 128 / np.pi) + 64) % 256}


def times_of(snapshot):
    predictor, units = mv.Predictor(snapshot["map_size"], upgrades=snapshot["upgrades"]), armies(snapshot)
    setting = {"upgrades": snapshot["upgrades"], "map_size": snapshot["map_size"]}
    return (
        microseconds(lambda: predictor.predict(*units, frames=144, games=1)),
        microseconds(lambda: mv.predict(*units, frames=144, games=1, **setting)),
        microseconds(lambda: predictor.predict(*units, frames=144), 5),
        microseconds(lambda: predictor.predict(*units), 5),
    )


def main():
    working, aside = split_snapshots()
    parts = {"used while working": working} | ({} if "--working" in sys.argv else {"kept aside": aside})
    print(f"{'':20} games  lead error at 144 frames, at the end; right winner (means of {SEEDS} seeds)")
    for label, snapshots in parts.items():
        for games in (1, 8, 32):
            scores = np.mean([score(snapshots, games, seed) for seed in range(SEEDS)], axis=0)
            print(f"{label:20} {games:5}  {scores[0]:.4f}  {scores[1]:.4f}  {scores[2]:.3f}")
    print("\nmedian microseconds: Predictor and predict for 1 game of 144 frames; 8 such games; 8 games to the end")
    for fewest, most in ((6, 10), (11, 13), (21, 40), (41, 60)):
        medians = np.median([times_of(snapshot) for snapshot in sized(fewest, most)[:20]], axis=0)
        print(f"{fewest:3} to {most} units", *(f"{each:8.0f}" for each in medians))


if __name__ == "__main__":
    main()
