"""How strong the tactician is on fights that its defaults were not evolved on. `docs/results.md` has the figures."""

import argparse
import time
from statistics import fmean, median

import numpy as np

import microvolve as mv
from benchmarks import contests

PLAIN_SCRIPTS = ("advance", "attack-closest", "attack-weakest", "kite")
RIVALS = ("guard", "hold", *PLAIN_SCRIPTS, "no-overkill", "ualbertabot", "nova", "ecsl", "bayesian")
FRESH_SEED = 777
NEAR_EVEN_GAMES, SMALL_GAMES, MIRRORED_GAMES, WEAKENED_GAMES = 50, 100, 6, 100
FAR_BEHIND = 0.3
WEAKENED_BUDGET = 3000


def play(scenario, player, opponent, games, number):
    return mv.fight(scenario, player, opponent, games=games, seed=FRESH_SEED + number, threads=1)


def near_even(options):
    """The tactician takes over one side, and the other keeps its script."""
    everything = []
    for fights in (contests.ability_fights, contests.terrain_fights):
        rates = [
            play(scenario, options.player, opponent, NEAR_EVEN_GAMES, number).win_rate
            for number, (scenario, opponent) in enumerate(fights(options.working))
        ]
        everything += rates
        lost = sum(rate < 0.5 for rate in rates)
        print(f"{fights.__name__}: {fmean(rates):.1%} won over {len(rates)} sides, and under half on {lost}")
    print(f"Together: {fmean(everything):.1%}")


def small(options):
    """Each plain script plays the tactician's side of the same games."""
    fights, rates = contests.small_fights(options.working), []
    for number, (scenario, opponent) in enumerate(fights):
        players = (options.player, *PLAIN_SCRIPTS)
        own, *others = row = [play(scenario, each, opponent, SMALL_GAMES, number).win_rate for each in players]
        rates.append(row)
        if max(others) - own >= FAR_BEHIND:
            script = PLAIN_SCRIPTS[np.argmax(others)]
            print(f"  {scenario.name} ({opponent.name}): {own:.0%}, and {max(others):.0%} for {script}")
    own, best = np.array(rates)[:, 0], np.array(rates)[:, 1:].max(axis=1)
    behind, ahead = np.sum(best - own >= FAR_BEHIND), np.sum(own - best >= FAR_BEHIND)
    print(f"Of {len(fights)} small fights, it is far behind the best script in {behind}, and far ahead in {ahead}.")
    print(f"It wins {own.mean():.1%}, and the best script for each fight {best.mean():.1%}.")


def mirrored(options):
    armies = [scenario for scenario, _ in contests.mirrored_fights(options.working)]
    for rival in RIVALS:
        results = [play(army, options.player, rival, MIRRORED_GAMES, number) for number, army in enumerate(armies)]
        won, lost = (fmean(getattr(each, count) / each.games for each in results) for count in ("wins", "losses"))
        print(f"| `{rival}` | {won:.0%} | {lost:.0%} |", flush=True)


def weakened(options):
    """One search in each fight, against all four opponents together."""
    opponents, rates, sizes = contests.WEAKENED_OPPONENTS, [], []
    for number, (scenario, _) in enumerate(contests.weakened_fights(options.working)):
        settings = {"budget": WEAKENED_BUDGET, "seed": 1, "held_out": False, "threads": 1}
        run = mv.evolve(scenario, options.player, opponents, **settings)
        players = run.start, run.policy
        rates.append(
            [[play(scenario, one, each, WEAKENED_GAMES, number).win_rate for each in opponents] for one in players]
        )
        sizes.append(len(run.changes) / len({soldier.kind.name for soldier in scenario.armies[0]}))
        before, after = np.mean(rates[-1], axis=1)
        print(f"  {scenario.name}: from {before:.0%} to {after:.0%}, with {len(run.changes)} changes", flush=True)
    for opponent, (before, after) in zip(opponents, np.mean(rates, axis=0).T, strict=True):
        print(f"| `{opponent}` | {before:.1%} | {after:.1%} |")
    before, after = np.mean(rates, axis=(0, 2))
    print(f"{len(rates)} fights: from {before:.1%} to {after:.1%}, with a median of {median(sizes):.1f} changes a type")


def main():
    parts = {part.__name__.replace("_", "-"): part for part in (near_even, small, mirrored, weakened)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--player", default="tactician")
    parser.add_argument("--working", action="store_true", help="play the fights that are for tuning")
    options = parser.parse_args()
    for name in options.parts:
        started = time.process_time()
        parts[name](options)
        print(f"That took {time.process_time() - started:.0f} CPU-seconds.", flush=True)


if __name__ == "__main__":
    main()
