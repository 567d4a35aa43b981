"""Parameter sets that switch with the ground."""

import pytest

import microvolve as mv
from microvolve.controllers.explanations.situations import situations_in
from microvolve.controllers.explanations.stating import Rulebook
from microvolve.controllers.footing import GROUNDS
from microvolve.scenario.catalogue import find_unit
from tests.fixtures.scenarios import duel, group, match_after

BY_GROUND = mv.Policy("kite", {"k": 0}, {(None, None, ground): {"k": k} for k, ground in enumerate(GROUNDS[1:], 1)})
RAMP = {"terrain": "ramp"}
LOW, HIGH = (240, 560), (790, 570)


def ground_in_use(ours, theirs, terrain=RAMP):
    bot = match_after(duel(ours, theirs, map=terrain, jitter=0), 1, BY_GROUND, "hold").bots[0]
    return GROUNDS[int(bot.parameters[0]["k"])]


def test_a_unit_plays_the_set_for_the_ground_that_it_stands_on():
    assert ground_in_use(group(at=LOW), group(at=HIGH)) == "uphill"
    assert ground_in_use(group(at=HIGH), group(at=LOW)) == "downhill"
    assert ground_in_use(group(at=LOW), group(at=(100, 300))) == "open"
    assert ground_in_use(group("wraith", LOW), group(at=HIGH)) == "open"
    assert ground_in_use(group(at=LOW), group("wraith", HIGH)) == "open"


def test_a_choke_counts_only_near_it():
    wall = {"size": [1024, 1024], "walls": [[480, 0, 544, 480], [480, 544, 544, 1024]]}
    assert ground_in_use(group(at=(440, 512)), group(at=(900, 512)), wall) == "choke"
    assert ground_in_use(group(at=(100, 512)), group(at=(900, 512)), wall) == "open"


def test_a_set_for_the_ground_comes_before_a_set_for_the_matchup():
    marine, zealot = find_unit("marine"), find_unit("zealot")
    policy = mv.Policy("kite", by_type={("marine", "zealot"): {"k": 1}, (None, None, "Choke"): {"k": 2}})
    assert [policy.set_number(marine, zealot, ground) for ground in GROUNDS] == [1, 2, 1, 1]


def test_only_a_policy_that_needs_format_2_is_saved_in_it(tmp_path):
    BY_GROUND.save(tmp_path / "policy.json")
    assert mv.load_player(tmp_path) == BY_GROUND
    assert (mv.show(tmp_path)["version"], mv.show("kite")["version"]) == (2, 1)
    assert mv.show(tmp_path)["by_type"][0] == {"ground": "choke", "parameters": {"k": 1}}


@pytest.mark.parametrize(
    ("kind", "terrain", "sets"),
    [
        ("marine", RAMP, ["", "at a choke", "fighting uphill", "fighting downhill"]),
        ("wraith", RAMP, [""]),
        ("marine", {}, [""]),
    ],
)
def test_the_search_has_a_set_for_each_ground_that_the_army_can_meet(kind, terrain, sets):
    with mv.Evaluator(duel(group(kind, LOW), group(at=HIGH), map=terrain), BY_GROUND, by_type="ground") as evaluator:
        space = evaluator.space
    assert list(dict.fromkeys(space.applies_to)) == sets
    assert [values[1] for values in space.policy(space.start).sets] == list(range(len(sets)))


def test_the_rules_in_words_name_the_ground_where_a_value_differs():
    situations = situations_in(mv.load_scenario(duel(group(at=LOW), group(at=HIGH), map=RAMP)), False)
    policy = mv.Policy("kite", by_type={(None, None, "uphill"): {"flee": 77}})
    text = " ".join(rule.text for part in Rulebook(policy, policy, situations).sections for rule in part.rules)
    assert "77 (marine fighting uphill)" in text
