"""What each of the tactician's rules is worth: the same games with the rule, and without. See `docs/tactician.md`."""

import argparse
import math
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.contests import acting_parameters, every_fight, scores
from microvolve.games.fight import pair
from microvolve.games.loop import WON
from microvolve.games.statistics import mean_interval

FRESH_SEED = 777
NEVER = 10_000
# The values that switch each rule off, which may lie outside a search's bounds. It acts where the first one can.
SWITCHES = {
    "Form an arc": {"alarm": NEVER},
    "Flank": {"flank": 0},
    "Lie in wait": {"lie_in_wait": 0},
    "Hold a choke": {"choke_reach": 0},
    "Keep together": {"straggle": NEVER},
    "Go for the objective": {"single_mind": 0, "exposure": 0},
    "Stay alive": {"protect_health": 0},
    "Leave spells": {"spell_margin": -NEVER},
    "Sidestep": {"sidestep": 0},
    "Scatter": {"blast_room": 0},
    "Sweep mines": {"sweep_reach": -NEVER},
    "Shun the unseen": {"shun": -NEVER},
    "Cast": {"cast_worth": NEVER},
    "Stim": {"stim_health": 2},
    "Cloak": {"cloak_margin": -NEVER},
    "Lay mines": {"mine_reach": -1},
    "Lure": {"lure": 0},
    "Deploy": {"deploy_reach": 0, "deploy_lead": 0},
    "Man shelters": {"garrison": 0},
    "Repair": {"repair_reach": 0},
    "Recharge": {"recharge_below": 0},
    "Scout": {"scout_lead": 0},
    "Keep safe": {"support_margin": -NEVER},
    "Lift": {"lift_health": 0, "lift_margin": -NEVER},
    "Come unstuck": {"restless": 0, "thaw": 0},
    "Hold fire": {"hold_margin": -NEVER},
    "Kite": {"kite_speed": NEVER, "hunted_speed": NEVER},
    "Shake off": {"shake_off": 0},
    "Pull back": {"wounded": 0, "desperate": 0},
    "Give ground": {"give_ground": -NEVER},
    "Duck": {"duck": 0},
    "Spread": {"splash_room": 0},
    "Dive": {"dive": 0},
    "Pursue": {"pursue": 0},
    "Rotate": {"rotation": 0},
    "Aim splash": {"splash_bonus": 0},
    "Pick out casters": {"caster_hunt": 0},
    "Pick out healers": {"healer_hunt": 0},
    "Leave the walled in": {"give_up": NEVER},
    "Stay together": {"cohesion": 0},
    "Go uphill": {"height_weight": 0},
}


def compare(number, pairing, games_by_rule):
    """For each of these rules, what it adds to each game's win, and to its fitness."""

    def play(changes, games):
        values = np.array([[list((pairing.ours.parameters | changes).values())]], float)
        outcomes = pairing.batch(FRESH_SEED + number, range(games), values).play()
        return np.array([100 * (outcomes["result"] == WON), scores(pairing, outcomes)])

    whole = play({}, max(games_by_rule.values(), default=1))
    return {rule: whole[:, :games] - play(SWITCHES[rule], games) for rule, games in games_by_rule.items()}


def beside_an_empty_bunker(player):
    """The other fights' Bunkers begin with their Marines inside."""
    ours = [{"type": "bunker", "at": [900, 1024]}, {"type": "marine", "count": 4, "at": [800, 1024]}]
    for enemy, count in (("zergling", 10), ("zealot", 3), ("hydralisk", 4)):
        theirs = [{"type": enemy, "count": count, "at": [1400, 1024]}]
        yield pair({"ours": {"units": ours}, "theirs": {"units": theirs}}, player, "advance")


def describe(differences):
    low, high = mean_interval(differences)
    return f"{differences.mean():+.1f} ± {(high - low) / 2:.1f}"


def print_row(label, gains):
    """`gains` has what `compare` found for one rule, in each of its fights."""
    wins, fitness = np.hstack(gains)
    print(f"| {label} | {len(gains)} | {describe(wins)} | {describe(fitness)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=list(SWITCHES))
    parser.add_argument("--player", default="tactician")
    parser.add_argument("--games", type=int, default=1200, help="for each rule, shared among the fights where it acts")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    pairings = [pair(scenario, options.player, each) for scenario, each in every_fight(True) + every_fight(False)]
    acting = [acting_parameters(pairing) for pairing in pairings]
    rules = [[rule for rule in options.rules if next(iter(SWITCHES[rule])) in names] for names in acting]
    fights = {rule: sum(rule in each for each in rules) for rule in options.rules}
    games = [{rule: math.ceil(options.games / fights[rule]) for rule in each} for each in rules]
    with ThreadPoolExecutor(options.threads) as pool:
        gains = list(pool.map(compare, range(len(pairings)), pairings, games))
    for rule in options.rules:
        print_row(rule, [each[rule] for each in gains if rule in each])
    if (rule := "Man shelters") in options.rules:
        bunkers = list(beside_an_empty_bunker(options.player))
        share = {rule: options.games // len(bunkers)}
        print_row(f"{rule}, beside an empty Bunker", [compare(*each, share)[rule] for each in enumerate(bunkers)])
    print(f"That took {time.process_time():.0f} CPU-seconds.")


if __name__ == "__main__":
    main()
