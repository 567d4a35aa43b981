"""Evolve the tactician's defaults over fights of every race, terrain and size. `docs/tactician.md` has the method.

`evolve` would let a parameter that few fights use drift at random. This evolution strategy judges each parameter only
by the fights in which it can act, and moves it only as far as the evidence is strong.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import microvolve as mv
from benchmarks.contests import acting_parameters, every_fight, scores
from microvolve.games.fight import pair

FIRST_SPREAD, LAST_SPREAD = 0.12, 0.06  # of each parameter's range
STEP, MOST_ERRORS = 0.3, 3  # a parameter moves by this share of the spread for each standard error, up to so many
AVERAGED = 8  # the result is the mean of so many last generations


def play(pairing, values, seed):
    """Each row of values plays one game, and rows 2n and 2n + 1 play the same one."""
    return scores(pairing, pairing.batch(seed, np.arange(len(values)) // 2, values[:, None, :]).play())


def evolve(start, options, pool):
    table, random = start.controller.parameters, np.random.default_rng(options.seed)
    low, high = (np.array([getattr(each, end) for each in table.values()]) for end in ("low", "high"))
    pairings = [pair(scenario, start, opponent) for scenario, opponent in every_fight(working=True)]
    acts = np.array([[name in names for name in table] for names in map(acting_parameters, pairings)])
    centres = [(np.array(list(start.parameters.values())) - low) / (high - low)]
    for spread in np.geomspace(FIRST_SPREAD, LAST_SPREAD, options.generations):
        nudges = random.normal(size=(len(pairings), options.pairs, len(table)))
        points = np.clip(centres[-1] + spread * np.stack([nudges, -nudges], axis=2), 0, 1)
        values = low + points.reshape(len(pairings), -1, len(table)) * (high - low)
        played = np.array(list(pool.map(play, pairings, values, random.integers(2**31, size=len(pairings)))))
        evidence = (played[:, ::2] - played[:, 1::2])[:, :, None] * nudges * acts[:, None, :]
        errors = evidence.sum(axis=(0, 1)) / np.sqrt((evidence**2).sum(axis=(0, 1)) + 1e-9)
        centres.append(np.clip(centres[-1] + STEP * spread * np.clip(errors, -MOST_ERRORS, MOST_ERRORS), 0, 1))
        print(f"mean fitness {played.mean():.1f}, spread {spread:.2f}, {time.process_time():.0f} CPU-s", flush=True)
    shares = zip(table.items(), np.mean(centres[-AVERAGED:], axis=0), strict=True)
    return mv.Policy(start.controller, {name: each.at(share) for (name, each), share in shares})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the policy file to write")
    parser.add_argument("--start", default="tactician")
    parser.add_argument("--generations", type=int, default=30)
    parser.add_argument("--pairs", type=int, default=2, help="of games, for each fight in each generation")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with ThreadPoolExecutor(options.threads) as pool:
        evolve(mv.load_player(options.start), options, pool).save(options.out)


if __name__ == "__main__":
    main()
