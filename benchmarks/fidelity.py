"""How closely fights here match those recorded in OpenBW. `docs/fidelity.md` defines the measures."""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from benchmarks import recorded
from microvolve.games.fight import pair

HELD_OUT_EVERY = 3  # every third balanced fight was kept aside while the rules were written
CLEAR_FAVOURITE = 0.2
CHASE_SHOTS, CHASE_SHARE = 1, 0.2
WORST_SHOWN = 12


@dataclass
class Comparison:
    entry: dict
    win_rate: float
    real_win_rate: float
    margin: float
    real_margin: float


def compare(entry, games):
    return comparison(entry, recorded.play_scripted(entry, games, jitter=2))


def comparison(entry, result):
    real = entry["result"]
    real_margin = real["survivors"][0][0] - real["survivors"][1][0]
    return Comparison(
        entry,
        result.win_rate,
        real["win_rate"][0],
        result.ours.survivors - result.theirs.survivors,
        real_margin,
    )


def measures(comparisons):
    """Win-rate error, the share of right favourites, and survivor-margin error."""
    clear = [each for each in comparisons if round(abs(each.real_win_rate - 0.5), 6) >= CLEAR_FAVOURITE]
    return (
        fmean(abs(each.win_rate - each.real_win_rate) for each in comparisons),
        fmean([(each.win_rate - 0.5) * (each.real_win_rate - 0.5) > 0 for each in clear] or [float("nan")]),
        fmean(abs(each.margin - each.real_margin) for each in comparisons),
    )


def split_fights():
    """The balanced fights: those used while writing the rules, and those kept aside."""
    fights = recorded.balanced_fights()
    aside = fights[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    return [entry for entry in fights if entry not in aside], aside


def shot_interval(entry, games):
    """Mean frames between a duelling kiter's shots, pooled over games as in the recording."""
    fight = recorded.scenario(
        entry["units"], tiles=entry["map_tiles"], latency=0, jitter=0, max_frames=entry["max_frames"]
    )
    pairing = pair(fight, *map(recorded.player, entry["scripts"]))
    match = pairing.new_match()
    kiter, frames, intervals = match.game.world.units[0], 0, 0
    for number in range(games):
        batch = pairing.batch(1, [number])
        shots = batch.play(match)[0]["ours"]["shots"]
        last = kiter.shot_frame
        batch.play(match, frames=0)
        while shots > 1 and kiter.shot_frame < 0:
            batch.play_on(match, 4)
        if shots > 1:
            frames, intervals = frames + last - kiter.shot_frame, intervals + shots - 1
    return frames / intervals if intervals else None


def kiting_errors(games):
    """Rows of (error, id, ours, real), for duel win rates, shot intervals and Zealots killed."""
    wins, intervals, kills = [], [], []
    for entry in recorded.recording("kiting")["duels"]:
        ours, real = recorded.play_scripted(entry, games, jitter=0).win_rate, entry["result"]["win_rate"][0]
        wins.append((abs(ours - real), entry["id"], ours, real))
        if real := (entry["result"]["shot_interval"] or [None])[0]:
            ours = shot_interval(entry, min(games, 20)) or 0
            intervals.append((abs(ours / real - 1), entry["id"], ours, real))
    for entry in recorded.recording("kiting")["groups"]:
        ours, real = (
            recorded.play_scripted(entry, games, jitter=0).theirs.lost,
            entry["result"]["zealots_killed"][0],
        )
        kills.append((abs(ours - real), entry["id"], ours, real))
    return {"duel win rate": wins, "shot interval, as a share": intervals, "Zealots killed": kills}


def controller_errors(games):
    wins, kills = [], []
    for entry in recorded.our_matchups():
        result, real = recorded.play_matchup(entry, games), entry["results"]
        real_rate = real["win"] / entry["games"]
        if entry["id"].startswith("zealots"):
            kills.append(
                (
                    abs(result.theirs.lost - real["kills"]["mean"]),
                    entry["id"],
                    result.theirs.lost,
                    real["kills"]["mean"],
                )
            )
        else:
            wins.append((abs(result.win_rate - real_rate), entry["id"], result.win_rate, real_rate))
    return {"controller win rate": wins, "controller Zealots killed": kills}


def chase_misses(games):
    """Rows as above, for the chases that do not agree: ours is over 1 shot, and over 20%, from OpenBW's."""
    misses = []
    for entry in recorded.recording("chases")["chases"]:
        ours, real = recorded.chase_shots(entry, games), entry["shots"][0]
        if abs(ours - real) > max(CHASE_SHOTS, CHASE_SHARE * real):
            misses.append((abs(ours - real), f"{entry['units']} with {entry['upgrades']}", ours, real))
    return misses


def _win_rate_row(entry, result):
    real = entry["live"]["win_rate"]
    return abs(result.win_rate - real), entry["id"], result.win_rate, real


def transfer_errors(games):
    """Of our own controllers, between their games here and their games in OpenBW."""
    errors = {
        f"{name}.json win rate": [
            _win_rate_row(entry, recorded.play_champion(entry, games))
            for entry in recorded.recording(name)["champions"]
        ]
        for name in ("transfer", "champions")
    }
    starts = {entry["id"]: entry for entry in recorded.our_matchups()}
    errors["Bayesian win rate"] = [
        _win_rate_row(entry, recorded.play_matchup(starts[entry["id"]], games))
        for entry in recorded.recording("champions")["matchups"]
    ]
    return errors


def print_chases(games):
    misses, count = chase_misses(games), len(recorded.recording("chases")["chases"])
    print(f"\n{count - len(misses)} of {count} chases agree")
    if misses:
        print_errors({"shots in the others": misses})


def print_measures(label, comparisons):
    error, right, margin = measures(comparisons)
    print(f"{label:<28}{len(comparisons):>7}{error:>16.3f}{right:>17.1%}{margin:>14.2f}")


def print_fights(games, held_out):
    working, aside = split_fights()
    working, aside = ([compare(entry, games) for entry in part] for part in (working, aside if held_out else []))
    print(f"{'':<28}{'fights':>7}{'win-rate error':>16}{'right favourite':>17}{'margin error':>14}")
    print_measures("used while working", working)
    if held_out:
        print_measures("kept aside", aside)
        print_measures("all balanced", working + aside)
    print_measures(
        "named",
        [compare(entry, games) for entry in recorded.recording("fights")["fights"] if entry["group"] == "named"],
    )
    for keys in (
        lambda entry: {row[0] for row in entry["units"]},
        lambda entry: set(map(recorded.script_name, entry["scripts"])),
    ):
        groups = defaultdict(list)
        for each in working + aside:
            for key in keys(each.entry):
                groups[key].append(each)
        print()
        for key in sorted(groups):
            print_measures(f"  {key}", groups[key])
    print("\nWorst fights: win rate and margin, ours and then OpenBW's")
    for each in sorted(working + aside, key=lambda each: -abs(each.win_rate - each.real_win_rate))[:WORST_SHOWN]:
        scripts = " v ".join(map(recorded.script_name, each.entry["scripts"]))
        figures = f"{each.win_rate:.2f} {each.real_win_rate:.2f} {each.margin:6.1f} {each.real_margin:6.1f}"
        print(f"  {figures}  {each.entry['id']}, {scripts}")


def print_errors(errors):
    for label, rows in errors.items():
        error = fmean(row[0] for row in rows)
        print(f"\n{label}: mean error {error:.3f} over {len(rows)}. Worst, ours and then OpenBW's:")
        for _, name, ours, real in sorted(rows, reverse=True)[:WORST_SHOWN]:
            print(f"  {ours:7.2f} {real:7.2f}  {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["fights", "kiting", "chases", "controllers", "transfer"])
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument(
        "--working", action="store_true", help="leave out the fights kept aside, as when changing a rule"
    )
    options = parser.parse_args()
    if "fights" in options.parts:
        print_fights(options.games, not options.working)
    if "kiting" in options.parts:
        print_errors(kiting_errors(options.games))
    if "chases" in options.parts:
        print_chases(options.games)
    if "controllers" in options.parts:
        print_errors(controller_errors(options.games))
    if "transfer" in options.parts:
        print_errors(transfer_errors(options.games))


if __name__ == "__main__":
    main()
