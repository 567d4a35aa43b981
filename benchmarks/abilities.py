"""How closely fights with abilities match those recorded in OpenBW. `docs/fidelity.md` defines the measures."""

import argparse
from collections import defaultdict

import numpy as np

from benchmarks import recorded
from benchmarks.fidelity import HELD_OUT_EVERY, WORST_SHOWN, Comparison, print_measures
from microvolve.games.fight import pair


def split_fights():
    """Those used while writing the rules, and those kept aside."""
    fights = recorded.recording("ability-fights")["fights"]
    aside = fights[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    return [entry for entry in fights if entry not in aside], aside


def compare(entry, games):
    """The recordings' survivors are the armed units that each side owns at the end."""
    pairing, real = pair(recorded.ability_fight(entry), *map(recorded.player, entry["scripts"])), entry["result"]
    match, left = pairing.new_match(), []
    for number in range(games):
        pairing.batch(1, [number]).play(match)
        left.append([side.counted for side in match.game.state.totals])
    ours, theirs = np.array(left).T
    real_margin = real["survivors"][0][0] - real["survivors"][1][0]
    return Comparison(
        entry, np.mean((ours > 0) & (theirs == 0)), real["win_rate"][0], np.mean(ours - theirs), real_margin
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--working", action="store_true", help="leave out the fights kept aside")
    options = parser.parse_args()
    working, aside = split_fights()
    working, aside = (
        [compare(entry, options.games) for entry in part] for part in (working, [] if options.working else aside)
    )
    print(f"{'':<28}{'fights':>7}{'win-rate error':>16}{'right favourite':>17}{'margin error':>14}")
    print_measures("used while working", working)
    if aside:
        print_measures("kept aside", aside)
        print_measures("all", working + aside)
    groups = defaultdict(list)
    for each in working + aside:
        for ability in each.entry["uses"]:
            groups[ability].append(each)
    for ability in sorted(groups):
        print_measures(f"  {ability}", groups[ability])
    print("\nWorst fights: win rate and margin, ours and then OpenBW's")
    for each in sorted(working, key=lambda each: -abs(each.win_rate - each.real_win_rate))[: 2 * WORST_SHOWN]:
        figures = f"{each.win_rate:.2f} {each.real_win_rate:.2f} {each.margin:6.1f} {each.real_margin:6.1f}"
        print(f"  {figures}  {each.entry['id']}, {' v '.join(map(recorded.script_name, each.entry['scripts']))}")


if __name__ == "__main__":
    main()
