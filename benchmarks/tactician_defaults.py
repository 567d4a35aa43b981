"""Evolve the tactician's defaults over fights of every race, terrain and size. `docs/tactician.md` has the method.

`evolve` would let a parameter that few fights use drift at random. This evolution strategy judges each parameter only
by the fights in which it can act, and moves it only as far as the evidence is strong.
"""

import argparse
import time
from pathlib import Path

import numpy as np

import microvolve as mv
from benchmarks import contests
from benchmarks.armies import mirrored_army
from benchmarks.contests import Contest
from microvolve.controllers.explanations.registry import inert_parameters
from microvolve.controllers.explanations.situations import situations_in
from microvolve.games.fight import pair
from microvolve.games.fitness import fitness
from microvolve.search.evaluator import PANEL

MIRRORED_SEEDS = range(80)
MIRRORED_OPPONENTS = ("advance", "attack-weakest", "no-overkill", "ualbertabot", "bayesian", "guard", "kite")
KITING_REPEATS = 6  # the other fights seldom call for long kiting
FIRST_SPREAD, LAST_SPREAD = 0.16, 0.06  # of each parameter's range
STEP, MOST_ERRORS = 0.3, 3  # a parameter moves by this share of the spread for each standard error, up to so many


def training_fights():
    fights = [*contests.ability_fights(True), *contests.terrain_fights(True), *contests.weakened_fights(True)]
    fights += contests.small_fights(True)
    for seed in MIRRORED_SEEDS:
        fights.append(Contest(mirrored_army(seed), MIRRORED_OPPONENTS[seed % len(MIRRORED_OPPONENTS)]))
    fights += [Contest(mv.load_scenario(name), each) for name in contests.hard_fights() for each in PANEL]
    return (
        fights
        + [Contest(mv.load_scenario("vultures-vs-zealots"), each) for each in ("guard", "advance")] * KITING_REPEATS
    )


def scores(pairing, values, seed):
    """Each row of values plays one game, and rows 2n and 2n + 1 play the same one."""
    scenario = pairing.arena.scenario
    outcomes = pairing.batch(seed, np.arange(len(values)) // 2, values[:, None, :]).play()
    return fitness("objective" if any(scenario.objectives) else "health", outcomes, scenario.file.max_frames)


def evolve(start, generations, pairs, seed, first_spread=FIRST_SPREAD):
    table, random = start.controller.parameters, np.random.default_rng(seed)
    low, high = (np.array([getattr(each, end) for each in table.values()]) for end in ("low", "high"))
    pairings = [pair(scenario, start, opponent) for scenario, opponent in training_fights()]
    inert = (inert_parameters(start.controller, situations_in(each.arena.scenario, False)) for each in pairings)
    acts = np.array([[name not in names for name in table] for names in inert])
    centre = (np.array(list(start.parameters.values())) - low) / (high - low)
    for spread in np.geomspace(first_spread, LAST_SPREAD, generations):
        nudges = random.normal(size=(len(pairings), pairs, len(table)))
        points = np.clip(centre + spread * np.stack([nudges, -nudges], axis=2), 0, 1).reshape(
            len(pairings), 2 * pairs, -1
        )
        played = np.array(
            [
                scores(each, low + rows * (high - low), random.integers(2**31))
                for each, rows in zip(pairings, points, strict=True)
            ]
        )
        evidence = (played[:, ::2] - played[:, 1::2])[:, :, None] * nudges * acts[:, None, :]
        errors = evidence.sum(axis=(0, 1)) / np.sqrt((evidence**2).sum(axis=(0, 1)) + 1e-9)
        centre = np.clip(centre + STEP * spread * np.clip(errors, -MOST_ERRORS, MOST_ERRORS), 0, 1)
        print(
            f"mean fitness {played.mean():.1f} at a spread of {spread:.2f}, {time.process_time():.0f} CPU-s", flush=True
        )
    return mv.Policy(
        start.controller, {name: each.at(share) for (name, each), share in zip(table.items(), centre, strict=True)}
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the policy file to write")
    parser.add_argument("--start", default="tactician")
    parser.add_argument("--generations", type=int, default=40)
    parser.add_argument("--pairs", type=int, default=2, help="of games, for each fight in each generation")
    parser.add_argument("--spread", type=float, default=FIRST_SPREAD)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    start = mv.load_player(options.start)
    evolve(start, options.generations, options.pairs, options.seed, options.spread).save(options.out)


if __name__ == "__main__":
    main()
