"""Fights between random armies of the whole roster, in which random units are given random orders."""

import random

import numpy as np

import microvolve as mv
from microvolve.controllers.registry import CONTROLLER_NAMES
from microvolve.engine.frame import RUNNING
from microvolve.engine.model.abilities import BURROWED, CARRIED, HALLUCINATION, LAUNCHED
from microvolve.engine.state.cloning import clone_state, restore_state
from microvolve.engine.state.game import new_game
from microvolve.engine.view.world import ATTACK, FOLLOW, LOAD, NOBODY, ORDER_NAMES, REVERT, UNLOAD, USE
from microvolve.scenario.catalogue import catalogue
from tests.engine.stage import Stage

LOOKS, FRAMES, ORDERS = 120, 6, 5  # frames and random orders between looks
RECRUITS = [unit for unit in catalogue().units.values() if unit.trigger_range or "launched" not in unit.traits]
RESEARCH = [name for name, ability in catalogue().abilities.items() if ability.researched]
CARGO = {
    "bunker": ["marine", "firebat", "medic"],
    "dropship": ["siege-tank", "ghost"],
    "shuttle": ["reaver", "high-templar"],
}
ORDER_CHOICES = [*range(1, len(ORDER_NAMES)), *[USE] * 12]


def group(chance):
    weights = [4 if each.abilities or each.room or each.launches else 0.1 if each.building else 1 for each in RECRUITS]
    (kind,) = chance.choices(RECRUITS, weights)
    keys = {
        "type": kind.name,
        "count": 1 if kind.building else chance.randint(1, 4),
        "at": [chance.randint(300, 720) for _ in "xy"],
    }
    if kind.ability("burrow", "cloak") and chance.random() < 0.4:
        keys["state"] = "burrowed" if kind.ability("burrow") else "cloaked"
    return keys | {"energy": kind.energy, "cargo": CARGO.get(kind.name, [])}


def random_stage(chance):
    def side():
        return {"upgrades": [*RESEARCH, "ventral-sacs"], "units": [group(chance) for _ in range(chance.randint(2, 9))]}

    ground = {"size": [1024, 1024], "walls": [[100, 100, 200, 900], [820, 0, 840, 600]]}
    keys = {"map": ground, "fog": chance.random() < 0.5, "latency": chance.choice([0, 2, 6])}
    players = [chance.choice(["guard", "guard", *CONTROLLER_NAMES]) for _ in range(2)]
    return Stage(mv.Scenario(keys | {"ours": side(), "theirs": side()}), players=players)


def give_an_order(stage, chance):
    """Most make no sense, as a bot's may not."""
    unit, other = (chance.choice([each for each in stage.units if each.serial]) for _ in range(2))
    order, kind = chance.choice(ORDER_CHOICES), stage.pairing.arena.kinds[unit.type]
    tech = chance.choice(
        kind.abilities if kind.abilities and chance.random() < 0.9 else list(catalogue().abilities.values())
    ).tech
    aimed = order in (ATTACK, FOLLOW, LOAD, UNLOAD) or (order == USE and chance.random() < 0.7)
    x, y = (other.x, other.y) if chance.random() < 0.8 else (chance.choice([0, 150, 1023]) for _ in "xy")
    if stage.squads[unit.side].members[unit.id].command_frame != stage.frame:
        stage.command(unit.id, order, x, y, other.id if aimed else NOBODY, tech if order in (USE, REVERT) else NOBODY)


def check(stage):
    world, types = stage.world, np.asarray(stage.world.types)
    units = np.asarray(world.units)[: world.unit_count]
    living = units[units["alive"]]
    kinds, carried = types[living["type"]], living["status"] & CARRIED != 0
    for figure in ("hp", "shields", "energy", "ammo"):
        assert ((figure == "hp") <= living[figure]).all() and (living[figure] <= kinds[figure]).all(), figure
    assert ((living["x"] >= 0) & (living["x"] < world.width) & (living["y"] >= 0) & (living["y"] < world.height)).all()
    assert not (living["solid"] & (living["status"] & (CARRIED | BURROWED) != 0)).any()
    solid = living[living["solid"] & ~living["flyer"]]
    boxes = np.stack([solid[edge] for edge in ("left", "top", "right", "bottom")], axis=1)
    meet = ((boxes[:, None, :2] <= boxes[:, 2:]) & (boxes[:, None, 2:] >= boxes[:, :2])).all(axis=2)
    assert meet.sum() == len(boxes), "two units overlap"
    for carrier in np.unique(living["carrier"][carried]):
        assert kinds["space"][carried & (living["carrier"] == carrier)].sum() <= types["room"][units["type"][carrier]]
    for side in range(2):
        own = living["side"] == side
        assert world.sides[side].living == (own & ~carried & (kinds["traits"] & LAUNCHED == 0)).sum()
        assert (
            stage.game.state.totals[side].counted
            == (own & kinds["counted"] & (living["status"] & HALLUCINATION == 0)).sum()
        )


def check_views(stage, copy):
    """Each View shows just what its side may know, and so does that of a game rebuilt from the State."""
    restore_state(copy, clone_state(stage.game))
    units = np.asarray(stage.world.units)
    for side, (view, again) in enumerate(zip(stage.game.views, copy.views, strict=True)):
        known = units["alive"] & ((units["side"] == side) | units["seen"] & units["detected"])
        assert (np.asarray(view.units)["alive"] == known).all()
        assert np.asarray(view.sets).tobytes() == np.asarray(again.sets).tobytes()


def play_mayhem(seed):
    """Return the status bits that were met."""
    chance, met = random.Random(seed), 0
    stage = random_stage(chance)
    copy = new_game(stage.game.model)
    for look in range(LOOKS):
        check(stage)
        if stage.game.model.conceals and look % 8 == 0:
            check_views(stage, copy)
        for _ in range(ORDERS):
            give_an_order(stage, chance)
        stage.deliver()
        stage.step(FRAMES)
        met |= int(np.bitwise_or.reduce(np.asarray(stage.world.units)["status"]))
        if stage.outcome["result"] != RUNNING:
            break
    return met
