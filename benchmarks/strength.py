"""How good the evolved controllers are, on fresh games. `docs/results.md` has the figures."""

import argparse
import time

import numpy as np

import microvolve as mv
from microvolve.games.statistics import mean_interval

FRESH_GAMES, FRESH_SEED = 1000, 777
CHAMPIONS = {
    "vultures-vs-zealots": ["guard", "advance"],
    "vultures-5v6": ["guard"],
    "vultures-5v5": ["ualbertabot"],
    "dragoons-12v12": ["advance", "bayesian"],
    "marines-15v16": ["advance"],
    "dragoons-zealots": ["advance"],
}
VULTURE_SCENARIOS = list(CHAMPIONS)[:3]
PAPERS_BUDGET = 3100


def report(scenario, policy, opponent):
    result = mv.fight(scenario, policy, opponent, games=FRESH_GAMES, seed=FRESH_SEED)
    figures = f"{result.win_rate:.1%} won, {result.theirs.lost:.2f} killed, {result.ours.lost:.2f} lost"
    print(f"  {result.scenario} against {opponent}: {figures}", flush=True)


def champions(options):
    for scenario, opponents in CHAMPIONS.items():
        started = time.perf_counter()
        run = mv.evolve(scenario, opponents=opponents, seed=1, out=options.out and f"{options.out}/{scenario}")
        seconds = time.perf_counter() - started
        print(f"evolve {scenario} --opponent {' --opponent '.join(opponents)} --seed 1: {seconds:.0f} s")
        for opponent in opponents:
            report(scenario, run.policy, opponent)


def paper(options):
    print("evolve vultures-vs-zealots --controller ecsl --optimizer chc --seed 1")
    report("vultures-vs-zealots", mv.evolve("vultures-vs-zealots", "ecsl", optimizer="chc", seed=1).policy, "guard")


def bayesian(options):
    print("evolve dragoons-12v12 --controller bayesian --opponent bayesian --seed 1")
    policy = mv.evolve("dragoons-12v12", "bayesian", "bayesian", seed=1).policy
    for name in ("dragoons-12v12", "dragoons-36v36"):
        report(mv.load_scenario(name).but(swap_ends=True), policy, "bayesian")


def optimizers(options):
    """The two that have a start take the middle of every range, since the default genome is already a champion."""
    table = mv.Policy("ecsl").controller.parameters
    middle = mv.Policy("ecsl", {name: parameter.at(0.5) for name, parameter in table.items()})
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    for scenario in options.scenarios:
        print(f"{scenario}: mean fitness of ECSL's champions on fresh games, over {len(seeds)} seeds")
        for optimizer, budget in (("chc", PAPERS_BUDGET), *((name, PAPERS_BUDGET // 2) for name in ("forest", "cma"))):
            scores = [
                mv.evolve(scenario, middle, optimizer=optimizer, budget=budget, seed=seed).result.fitness
                for seed in seeds
            ]
            low, high = mean_interval(scores)
            print(
                f"  {optimizer}, {budget:,} games: {np.mean(scores):,.0f}  (95%: {low:,.0f} to {high:,.0f})", flush=True
            )


def main():
    parts = {part.__name__: part for part in (champions, paper, bayesian, optimizers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--out", help="keep the champions' runs in this folder")
    parser.add_argument("--scenarios", nargs="+", default=VULTURE_SCENARIOS, help="for the optimisers")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1)
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
