"""Whether champions can be trusted and read: `safety` and `pruning`. `docs/results.md` has the figures."""

import argparse
import time
from statistics import fmean, median

import numpy as np

import microvolve as mv
from benchmarks.armies import mirrored_army
from microvolve.games.runners import open_runner
from microvolve.games.statistics import mean_interval
from microvolve.search.assessment.comparison import Comparison, games_for_each, play

SEARCHES, FIGHTS = 50, 20
LEAST_BUDGET, MOST_BUDGET = 100, 10_000
FIRST_SAFETY_ARMY, FIRST_PRUNING_ARMY = 6000, 7000  # the search's settings were chosen on lower numbers
OPPONENTS = (None, "advance", "no-overkill", "ualbertabot", "attack-closest")  # None is the panel
OPTIMIZERS = ("forest", "forest", "cma")
MOST_UNITS = 7  # a side, which keeps the games quick
CHECK_GAMES, CHECK_SEED = 1000, 2**40  # no run's own seeds are so high


def fight(number):
    """A small random army against its mirror image, which in every other fight has one unit more."""
    table = mirrored_army(number).to_dict() | {"swap_ends": False}
    for side in ("ours", "theirs"):
        groups = table[side]["units"]
        for group in groups:
            group["count"] = min(group["count"], MOST_UNITS // len(groups))
    table["theirs"]["units"][0]["count"] += number % 2
    table["name"] = " + ".join(f"{group['count']} {group['type']}" for group in table["ours"]["units"])
    return table, OPPONENTS[number % len(OPPONENTS)]


def search(options, number, **settings):
    scenario, opponent = fight(number)
    return mv.evolve(scenario, None, opponent, seed=number, held_out=False, threads=options.threads, **settings)


def check(options, run, rival):
    """A rival and the champion, on games that the run never played."""
    games = games_for_each(run.pairings, CHECK_GAMES)
    with open_runner(options.threads) as runner:
        return Comparison(*(play(runner, run.pairings, each, games, CHECK_SEED) for each in (rival, run.policy)))


def safety(options):
    """A champion is really worse if either of its gains has a 95% interval wholly below zero."""
    gains = []
    for number, budget in enumerate(np.geomspace(LEAST_BUDGET, MOST_BUDGET, SEARCHES).round().astype(int).tolist()):
        optimizer = OPTIMIZERS[number % len(OPTIMIZERS)]
        run = search(options, FIRST_SAFETY_ARMY + number, budget=budget, optimizer=optimizer)
        line = "the start is kept"
        if not run.verdict.keeps_start:
            gains.append(gain := check(options, run, run.start))
            line = f"{gain.fitness_gain.value:+7.1f} in fitness, {100 * gain.win_rate_gain.value:+5.1f} points"
        print(f"{budget:>6} {optimizer:<7}{run.result.scenario:<50} {line}", flush=True)
    worse = sum(min(each.fitness_gain.high, each.win_rate_gain.high) < 0 for each in gains)
    behind = sum(each.fitness_gain.value < 0 for each in gains)
    print(f"{SEARCHES} searches: {SEARCHES - len(gains)} kept the start, and {len(gains)} saved a new champion.")
    print(f"Of those, {worse} are really worse than their start, and {behind} measure below it in fitness.")


def pruning(options):
    """Where the start is kept, the cost is that of keeping it in place of the play-off's winner."""
    sizes, costs = [], []
    for number in range(FIRST_PRUNING_ARMY, FIRST_PRUNING_ARMY + FIGHTS):
        run = search(options, number, budget=options.budget)
        types = len({soldier.kind.name for soldier in run.pairings[0].arena.scenario.armies[0]})
        gain = check(options, run, run.unpruned)
        sizes.append(len(run.changes) / types)
        costs.append(-100 * gain.win_rate_gain.value)
        rates = " to ".join(f"{each.win_rate.value:.1%}" for each in (gain.before, gain.after))
        line = f"{len(run.changes):>3} of {len(run.space):>3} numbers; pruning takes {rates}"
        print(f"{run.result.scenario:<50}{line}, the start has {run.comparison.before.win_rate.value:.1%}", flush=True)
    low, high = mean_interval(costs)
    print(f"{FIGHTS} fights at {options.budget:,} games: a median of {median(sizes):.1f} changes a unit type.")
    print(
        f"Pruning costs {fmean(costs):.2f} points of win rate (95%: {low:.2f} to {high:.2f}), at most {max(costs):.1f}."
    )


def main():
    parts = {part.__name__: part for part in (safety, pruning)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--budget", type=int, default=MOST_BUDGET, help="for pruning")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    for name in options.parts:
        started = time.process_time()
        parts[name](options)
        print(f"That took {time.process_time() - started:.0f} CPU-seconds.")


if __name__ == "__main__":
    main()
