"""The tactician's defaults: `evolve` makes them, and `test` plays them on armies that they never met."""

import argparse
from pathlib import Path
from statistics import fmean

import microvolve as mv
from benchmarks.armies import mirrored_army
from microvolve.controllers.registry import CONTROLLER_NAMES

HAND_WRITTEN = Path(__file__).with_name("tactician-start.json")
TRAINING_SEEDS, TEST_SEEDS = range(120), range(1000, 1050)
TRAINING_OPPONENTS = (
    "advance",
    "attack-weakest",
    "no-overkill",
    "ualbertabot",
    "bayesian",
    "attack-closest",
    "guard",
    "kite",
)
# Mirrored armies seldom call for kiting, so every fourth fight is this one.
KITING = [("vultures-vs-zealots", opponent) for opponent in ("guard", "advance", "guard")]


def against(scenario, opponent):
    scenario = mv.load_scenario(scenario)
    return scenario.but(theirs=scenario.to_dict()["theirs"] | {"player": opponent})


def evolve(options):
    fights = []
    for seed in TRAINING_SEEDS:
        fights.append(against(mirrored_army(seed), TRAINING_OPPONENTS[seed % len(TRAINING_OPPONENTS)]))
        if seed % 3 == 0:
            fights.append(against(*KITING[seed // 3 % len(KITING)]))
    settings = {"optimizer": "cma", "budget": options.budget, "seed": 1, "by_type": "none", "fitness": "health"}
    run = mv.evolve(fights, HAND_WRITTEN, **settings, prune=False, held_out=False)
    print(run.policy.parameters)


def test(options):
    armies = [mirrored_army(seed) for seed in TEST_SEEDS]
    print(f"{'opponent':<20}{'won':>8}{'lost':>8}{'armies with more wins than losses':>36}")
    for opponent in CONTROLLER_NAMES:
        if opponent not in ("tactician", "march"):
            results = [mv.fight(army, "tactician", opponent, games=options.games, seed=2) for army in armies]
            won, lost = (fmean(getattr(each, count) / each.games for each in results) for count in ("wins", "losses"))
            ahead = sum(each.wins > each.losses for each in results)
            print(f"{opponent:<20}{won:>8.1%}{lost:>8.1%}{ahead:>30} of {len(armies)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["evolve", "test"])
    parser.add_argument("--budget", type=int, default=120_000)
    parser.add_argument("--games", type=int, default=20, help="for each army and opponent")
    options = parser.parse_args()
    {"evolve": evolve, "test": test}[options.action](options)


if __name__ == "__main__":
    main()
