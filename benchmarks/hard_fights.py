"""How much larger an army each hard fight's champion breaks even against than the best script does.

`docs/hard-fights.md` has the figures. Every player is judged by the opponent of the panel that is worst for it.
"""

import argparse
import math
import time
from pathlib import Path
from statistics import median

import microvolve as mv
from benchmarks.contests import hard_fights
from microvolve.games.balance import resized

OPPONENTS = ("attack-closest", "ualbertabot", "advance", "guard")  # the panel, with the likeliest to be worst first
SCRIPTS = ("ualbertabot", "no-overkill", "attack-weakest", "kite", "advance", "attack-closest", "nova", "hold")
SEARCH_SEED, FRESH_SEED = 1, 777


def break_even(name, player, games, floor=0.0):
    """The least factor over the panel, and that opponent. It stops early once the factor is below the floor."""
    scenario, worst, against = mv.load_scenario(name), None, None
    for opponent in OPPONENTS:
        options = {"games": games, "seed": FRESH_SEED, "threads": 1}
        if worst:
            army = resized(scenario, max(math.ceil(worst.factor * worst.enemies), 1))
            if mv.fight(army, player, opponent, **options).win_rate >= 0.5:
                continue
        even = mv.balance(scenario, player, opponent, **options)
        if not worst or even.factor < worst.factor:
            worst, against = even, opponent
        if worst.factor < floor:
            break
    return worst.factor, against


def best_script(name, games):
    best, script = 0.0, None
    for each in SCRIPTS:
        factor, _ = break_even(name, each, games, best)
        best, script = (factor, each) if factor > best else (best, script)
    return best, script


def champion_of(name, folder):
    path = folder / f"{name}.json"
    if not path.exists():
        started = time.process_time()
        run = mv.evolve(name, seed=SEARCH_SEED, held_out=False, threads=1)
        run.policy.save(path)
        seconds = time.process_time() - started
        tests = zip(run.comparison.before.results, run.comparison.after.results, strict=True)
        rates = " | ".join(f"{start.win_rate:.0%} to {champion.win_rate:.0%}" for start, champion in tests)
        print(f"| `{name}` | {rates} | {len(run.changes)} of {len(run.space)} | {seconds:.0f} |", flush=True)
    return mv.load_player(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of the champions; those that are missing are evolved")
    parser.add_argument("fights", nargs="*", default=hard_fights())
    parser.add_argument("--games", type=int, default=30, help="for each army and opponent")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    ratios = []
    for name in options.fights:
        players = mv.Policy("tactician"), champion_of(name, options.folder)
        (untuned, _), (evolved, worst) = (break_even(name, each, options.games) for each in players)
        scripted, script = best_script(name, options.games)
        ratios.append(evolved / scripted)
        factors = f"{scripted:.2f} (`{script}`) | {untuned:.2f} | {evolved:.2f} (`{worst}`)"
        print(f"| `{name}` | {factors} | {ratios[-1]:.2f} |", flush=True)
    print(f"The ratio's median is {median(ratios):.2f}, and its least {min(ratios):.2f}")


if __name__ == "__main__":
    main()
