"""How good the evolved controllers are, on fresh games. `docs/results.md` has the figures."""

import argparse
import time

import numpy as np

import microvolve as mv
from microvolve.games.statistics import mean_interval
from microvolve.search.optimizers.planning import DEFAULT_BUDGETS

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
CLOSE_FIGHTS = {"vultures-5v5": "ualbertabot", "marines-15v16": "advance", "dragoons-12v12": "no-overkill"}


def report(scenario, policy, opponent):
    result = mv.fight(scenario, policy, opponent, games=FRESH_GAMES, seed=FRESH_SEED)
    figures = f"{result.win_rate:.1%} won, {result.theirs.lost:.2f} killed, {result.ours.lost:.2f} lost"
    print(f"  {result.scenario} against {opponent}: {figures}", flush=True)


def champions(options):
    for scenario, opponents in CHAMPIONS.items():
        started = time.process_time()
        run = mv.evolve(
            scenario, opponents=opponents, seed=1, held_out=False, out=options.out and f"{options.out}/{scenario}"
        )
        seconds = time.process_time() - started
        print(f"evolve {scenario} --opponent {' --opponent '.join(opponents)} --seed 1: {seconds:.0f} CPU-s")
        for opponent in opponents:
            report(scenario, run.policy, opponent)


def paper(options):
    print("evolve vultures-vs-zealots --controller ecsl --optimizer chc --seed 1")
    report(
        "vultures-vs-zealots",
        mv.evolve("vultures-vs-zealots", "ecsl", optimizer="chc", seed=1, held_out=False).policy,
        "guard",
    )


def bayesian(options):
    print("evolve dragoons-12v12 --controller bayesian --opponent bayesian --seed 1")
    policy = mv.evolve("dragoons-12v12", "bayesian", "bayesian", seed=1, held_out=False).policy
    for name in ("dragoons-12v12", "dragoons-36v36"):
        report(mv.load_scenario(name).but(swap_ends=True), policy, "bayesian")


def print_champions(options, scenario, controller, opponent, optimizer, budget):
    """The winners of the play-offs, unpruned and whether or not they beat the start."""
    settings = {"optimizer": optimizer, "budget": budget, "prune": False, "held_out": False}
    scores = [
        mv.evolve(scenario, controller, opponent, **settings, seed=seed).verdict.comparison.after.fitness.value
        for seed in range(options.first_seed, options.first_seed + options.seeds)
    ]
    low, high = mean_interval(scores)
    print(f"  {optimizer}, {budget:,} games: {np.mean(scores):,.0f}  (95%: {low:,.0f} to {high:,.0f})", flush=True)


def from_middle(controller):
    """With every parameter in the middle of its range."""
    table = mv.Policy(controller).controller.parameters
    return mv.Policy(controller, {name: parameter.at(0.5) for name, parameter in table.items()})


def optimizers(options):
    """Those with a start take the middle of every range, since the default genome is already a champion."""
    middle = from_middle("ecsl")
    for scenario in options.scenarios:
        print(f"{scenario}: mean fitness of ECSL's champions on fresh games")
        for optimizer, share in (("chc", 1), ("forest", 2), ("cma", 2)):
            print_champions(options, scenario, middle, None, optimizer, DEFAULT_BUDGETS["chc"] // share)


def searches(options):
    """The default controller and budget, against opponents that its defaults do not already rout."""
    for scenario, opponent in CLOSE_FIGHTS.items():
        print(f"{scenario} against {opponent}: mean fitness of the tactician's champions on fresh games")
        for optimizer in ("forest", "cma"):
            print_champions(options, scenario, "tactician", opponent, optimizer, DEFAULT_BUDGETS[optimizer])


def main():
    parts = {part.__name__: part for part in (champions, paper, bayesian, optimizers, searches)}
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
