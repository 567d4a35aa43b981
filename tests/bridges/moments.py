"""Moments that pass every check and make no sense, as a bot with a bug might report them."""

import random

import numpy as np

import microvolve as mv
from microvolve.bridges.live.states import EFFECTS
from microvolve.engine.view.world import ORDER_NAMES
from microvolve.scenario.catalogue import catalogue

SIZE = (640, 512)
HOLDERS = ("bunker", "dropship", "shuttle", "overlord", "carrier", "reaver", "scarab", "interceptor", "spider-mine")
PLAYERS = ("attack-closest", "advance", "kite", "march", "guard", "tactician")
EVERYTHING = [*(name for name, each in catalogue().abilities.items() if each.researched), *catalogue().upgrades]


def walled_map():
    walkable = np.ones((SIZE[0] // 8, SIZE[1] // 8), bool)
    walkable[36:44, :40] = walkable[:10, 50:] = False
    heights = np.zeros((SIZE[0] // 32, SIZE[1] // 32), int)
    heights[11:] = 1
    return {"map_size": SIZE, "walkable": walkable, "heights": heights, "obstacles": [(100, 100, 163, 131)]}


def _unit(chance, number, count, kinds):
    def maybe(odds, *values):
        return chance.choice(values) if chance.random() < odds else None

    x, y = (chance.choice([0, size - 1, size // 2, *chance.sample(range(size), 5)]) for size in SIZE)
    kind, order = chance.choice(kinds), chance.choice([*ORDER_NAMES, *["attack"] * 4, "use", chance.randrange(200)])
    abilities = [each.name for each in catalogue().units[kind].abilities] * 20 + list(catalogue().abilities)
    return mv.UnitState(
        number,
        kind,
        x,
        y,
        hp=chance.choice([0, 0.1, 1, 30, 30, 10**9, 10**9]),
        shields=chance.choice([0, 1, 10**9]),
        cooldown=chance.choice([0, 0, 1, 14, 10**9]),
        angle=chance.uniform(-1000, 1000),
        velocity_x=chance.choice([0, 0, -64, 3.5]),
        velocity_y=chance.choice([0, 0, 64, -0.01]),
        order=order,
        target=maybe(0.8, chance.randrange(count + 1)),
        energy=maybe(0.7, 0, 10**9),
        ammo=maybe(0.5, 0, 10**9),
        effects=chance.sample(list(EFFECTS), chance.choice([0, 0, 0, 1, 1, 2, 6])),
        carrier=maybe(0.3, chance.randrange(count + 1), 0, 1),
        destination=maybe(0.7, (0, 0), (320, 100), (10**9, 10**9), (-5, 7)),
        ability=maybe(0.8, *abilities),
        matrix=chance.choice([0, 0, 10**9]),
        spores=chance.choice([0, 0, 3, 10**9]),
    )


def senseless_moment(seed):
    """Both sides' units and upgrades, and the other arguments of `predict`. A side may have no living unit."""
    chance = random.Random(seed)
    count = chance.choice([4, 8, 8, 16, 16, 40, 70, 70, 1024 if seed % 50 == 0 else 30])
    kinds = chance.sample(list(catalogue().units), chance.choice([2, 6, 30])) + chance.sample(HOLDERS, 2)
    units = [_unit(chance, number, count, kinds) for number in range(count)]
    spells = [
        mv.SpellState(
            chance.choice(list(catalogue().abilities)), *map(chance.randrange, SIZE), chance.random() < 0.5, age
        )
        for age in chance.choices([0, 5, -3, 10**9, -(10**9)], k=chance.choice([0, 0, 3, 200]))
    ]
    question = {
        "players": tuple(chance.choices(PLAYERS, k=2)),
        "latency": chance.choice([0, 2, 24]),
        "goal": chance.choice([None, (0, 0), (320, 100)]),
        **{"frames": 200, "games": 2, "seed": seed, "spells": spells},
    }
    return (units[::2], units[1::2]), [chance.choice([[], EVERYTHING]) for _ in range(2)], question


def play_moments(seeds):
    """Return how many of them had two sides."""
    predictor, played = mv.Predictor(**walled_map()), 0
    for seed in seeds:
        units, upgrades, question = senseless_moment(seed)
        predictor.set_upgrades(*upgrades)
        try:
            guess = predictor.predict(*units, **question)
        except mv.InputError as error:
            assert "has no living unit" in str(error), seed
            continue
        played += 1
        for side in (guess.ours, guess.theirs):
            assert 0 <= side.units_left <= side.units and 0 <= side.value_left < np.inf, seed
    return played


def pilot_moments(player, seeds):
    """Each moment is a frame of one match, so its units also jump about and change type. Return the orders' count."""
    pilot, orders = mv.Pilot(player, **walled_map(), fog=True), 0
    for frame, seed in enumerate(seeds):
        units, upgrades, question = senseless_moment(seed)
        pilot.set_upgrades(*upgrades)
        orders += sum(len(pilot.step(8 * frame + offset, *units, question["spells"])) for offset in (0, 1, 4))
    return orders
