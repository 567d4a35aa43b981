"""The learning environments under fog, and with the option `abilities`."""

import copy

import numpy as np

import microvolve as mv
from microvolve.controllers.learned.actions import FIRST_ATTACK


def fight(ours, theirs, upgrades=(), **keys):
    return {"jitter": 0, "ours": {"upgrades": list(upgrades), "units": ours}, "theirs": {"units": theirs}, **keys}


def rows(env, agent=0):
    """By slot and then by feature."""
    table = env.observations[0, agent, :-4].reshape(-1, len(env.unit_features))
    return [dict(zip(env.unit_features, row, strict=True)) for row in table]


def test_an_agent_is_shown_only_the_enemies_that_its_side_can_see():
    theirs = [{"type": "overlord", "at": [x, 1000]} for x in (1100, 1900)] + [{"type": "observer", "at": [1100, 1050]}]
    env = mv.BatchedEnv(fight([{"type": "marine", "at": [1000, 1000]}], theirs, fog=True), "hold", games=1)
    env.reset()
    assert [any(row.values()) for row in rows(env)] == [True, True, False, False]
    assert env.action_masks[0, 0, FIRST_ATTACK:].tolist() == [True, False, False]
    assert env.states[0, :-1].reshape(4, -1)[:, 0].all()


def test_an_agent_can_cast_just_what_its_mask_allows():
    ours = [{"type": "ghost", "at": [1000, 1000], "energy": 110}]
    theirs = [{"type": "battlecruiser", "at": [1270, 1000], "energy": 100}, {"type": "overlord", "at": [1250, 900]}]
    env = mv.BatchedEnv(fight(ours, theirs, ["lockdown"]), "hold", games=1, abilities=True)
    env.reset()
    first = FIRST_ATTACK + 2
    (lockdown,) = np.flatnonzero(env.action_masks[0, 0, first:]) + first
    assert [row["energy"] for row in rows(env)] == [np.float32(110 / 200), 0, 0]
    for action in (lockdown, 0, 0, 0):
        env.step([[action]])
    assert [row["disabled"] for row in rows(env)] == [0, 1, 0]
    assert not env.action_masks[0, 0, first:].any()


def test_random_agents_use_everything_and_a_copy_goes_on_alike():
    kinds = ("marine", "medic", "siege-tank", "dropship", "wraith", "vulture", "science-vessel")
    ours = [{"type": kind, "at": [900, 800 + 70 * row]} for row, kind in enumerate(kinds)]
    ours[-1]["energy"] = 200
    theirs = [{"type": "hydralisk", "count": 4, "at": [1500, 1000]}]
    upgrades = ["stim-packs", "tank-siege-mode", "cloaking-field", "spider-mines"]
    env = mv.BatchedEnv(fight(ours, theirs, upgrades, fog=True), "attack-closest", games=32, abilities=True)
    env.reset()
    random, most, twin = np.random.default_rng(0), 0, None
    for step in range(60):
        twin = copy.deepcopy(env) if step == 30 else twin
        actions = (random.random(env.action_masks.shape) * env.action_masks).argmax(axis=2)
        env.step(actions)
        assert twin is None or (twin.step(actions).observations == env.observations).all()
        most = np.maximum(most, env.states[:, :-1].reshape(-1, len(env.state_features)).max(axis=0))
    met = {name for name, value in zip(env.state_features, most, strict=True) if value}
    assert met >= {"changed_form", "cloaked", "carried", "stimmed", "sheltered"}
