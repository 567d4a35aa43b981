"""The sets of fights on which the tactician's defaults are evolved and tested.

Each set has a `working` part, for tuning, and a part that is kept aside for the published figures.
"""

from typing import NamedTuple

import numpy as np

import microvolve as mv
from benchmarks import recorded
from benchmarks.armies import PLAIN_UNITS, mirrored_army
from benchmarks.fidelity import HELD_OUT_EVERY
from benchmarks.terrain_probes import map_table
from microvolve.controllers.explanations.registry import inert_parameters
from microvolve.controllers.explanations.situations import situations_in
from microvolve.games.fitness import fitness
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.loading import built_in_scenarios
from microvolve.search.evaluator import PANEL

NEAR_EVEN = (0.2, 0.8)  # the first side's win rate in OpenBW
SMALL_FIGHTS, KEPT_ASIDE_SEEDS = 150, 10_000
WEAKENED_OPPONENTS = ("advance", "attack-closest", "no-overkill", "ualbertabot")
MIRRORED_FIGHTS = 80
MIRRORED_OPPONENTS = ("advance", "attack-weakest", "no-overkill", "ualbertabot", "bayesian", "guard", "kite")
SMALL_OPPONENTS = ("advance", "attack-closest")
DUELS = (("dragoon", "zealot", 1), ("siege-tank", "zealot", 1), ("ghost", "zergling", 2), ("goliath", "zealot", 2))
KITING_REPEATS = 4  # the other fights seldom call for long kiting
MOST_UNITS = 3  # of the dearer type, in a small fight


class Contest(NamedTuple):
    scenario: mv.Scenario
    opponent: mv.Policy


def hard_fights():
    return [name for name in built_in_scenarios() if mv.load_scenario(name).file.description.startswith("Hard:")]


def _near_even(entries, working):
    low, high = NEAR_EVEN
    part = (entry for number, entry in enumerate(entries, 1) if bool(number % HELD_OUT_EVERY) == working)
    return [entry for entry in part if low <= entry["result"]["win_rate"][0] <= high]


def _taking_over(entry, side, **keys):
    """The tactician has this side, and the other keeps its script."""
    units = [[kind, owner ^ side, *rest] for kind, owner, *rest in entry["units"]]
    upgrades = entry.get("upgrades", ())
    upgrades = upgrades[::-1] if side and upgrades and not isinstance(upgrades[0], str) else upgrades
    keys |= {"name": f"{entry['id'][:70]} {side}", "jitter": 2, "max_frames": entry["max_frames"]}
    return Contest(recorded.scenario(units, upgrades=upgrades, **keys), recorded.player(entry["scripts"][1 - side]))


def ability_fights(working):
    entries = _near_even(recorded.recording("ability-fights")["fights"], working)
    return [_taking_over(entry, side, counts="armed") for entry in entries for side in (0, 1)]


def terrain_fights(working):
    """Those on the maps that the recordings hold."""
    entries = [each for each in _near_even(recorded.recording("terrain-fights")["fights"], working) if map_table(each)]
    return [_taking_over(each, side, map=map_table(each), fog=each["fog"]) for each in entries for side in (0, 1)]


def weakened_fights(working):
    """Near-even fights on open ground, with every fifth unit of the tactician's side removed."""
    contests = []
    for number, entry in enumerate(_near_even(recorded.balanced_fights(), working)):
        ours = [row for row in entry["units"] if row[1] == number % 2]
        removed = [ours[int((place + 0.5) * len(ours) / round(len(ours) / 5))] for place in range(round(len(ours) / 5))]
        if removed:
            units = [row for row in entry["units"] if row not in removed]
            opponent = mv.Policy(WEAKENED_OPPONENTS[number // 2 % len(WEAKENED_OPPONENTS)])
            contests.append(Contest(_taking_over(entry | {"units": units}, number % 2).scenario, opponent))
    return contests


def small_fight(seed):
    """One type against another that it can hit, at about equal cost, with up to three of the dearer."""
    random, units = np.random.default_rng(seed), [catalogue().units[name] for name in PLAIN_UNITS]
    while True:
        ours, theirs = (units[each] for each in random.integers(len(units), size=2))
        if ours.air_weapon if theirs.flyer else ours.ground_weapon:
            break
    budget = max(ours.cost, theirs.cost) * random.integers(1, MOST_UNITS + 1)
    counts = [int(np.clip(round(budget / unit.cost * random.uniform(0.7, 1.3)), 1, 6)) for unit in (ours, theirs)]
    sides = {
        label: {"units": [{"type": unit.name, "count": count, "at": [x, 1024]}]}
        for label, unit, count, x in zip(("ours", "theirs"), (ours, theirs), counts, (824, 1224), strict=True)
    }
    name = f"{counts[0]} {ours.name} v {counts[1]} {theirs.name}"
    scenario = mv.Scenario({"name": name, "rotation": 128, "max_frames": 4000, **sides})
    return Contest(scenario, mv.Policy(SMALL_OPPONENTS[seed % len(SMALL_OPPONENTS)]))


def small_fights(working):
    return [small_fight(seed + (0 if working else KEPT_ASIDE_SEEDS)) for seed in range(SMALL_FIGHTS)]


def duel(ours, theirs, count):
    """One unit that can win only by kiting."""
    sides = {"ours": {"type": ours, "at": [864, 1024]}, "theirs": {"type": theirs, "count": count, "at": [1184, 1024]}}
    return mv.Scenario({"max_frames": 5000, **{label: {"units": [group]} for label, group in sides.items()}})


def mirrored_fights(working):
    seeds = (number + (0 if working else KEPT_ASIDE_SEEDS) for number in range(MIRRORED_FIGHTS))
    return [
        Contest(mirrored_army(seed), mv.Policy(MIRRORED_OPPONENTS[seed % len(MIRRORED_OPPONENTS)])) for seed in seeds
    ]


def every_fight(working):
    """The working part also has the hard fights, against each opponent of the panel, and some long kiting."""
    sets = ability_fights, terrain_fights, weakened_fights, small_fights, mirrored_fights
    fights = [contest for each in sets for contest in each(working)]
    if working:
        fights += [Contest(mv.load_scenario(name), mv.Policy(each)) for name in hard_fights() for each in PANEL]
        kiting = [Contest(mv.load_scenario("vultures-vs-zealots"), mv.Policy(each)) for each in ("guard", "advance")]
        fights += (kiting + [Contest(duel(*each), mv.Policy("advance")) for each in DUELS]) * KITING_REPEATS
    return fights


def acting_parameters(pairing):
    """The names of our controller's parameters that can act in the fight."""
    controller = pairing.ours.controller
    return controller.parameters.keys() - inert_parameters(controller, situations_in(pairing.arena.scenario, False))


def scores(pairing, outcomes):
    """Fitness on a scale that is alike for armies of any size."""
    scenario = pairing.arena.scenario
    return fitness("objective" if any(scenario.objectives) else "health", outcomes, scenario.file.max_frames)
