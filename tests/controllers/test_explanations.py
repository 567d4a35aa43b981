"""The controllers' rules in words are held to their parameter tables, and to the games."""

from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from microvolve.controllers.explanations.definition import parameters_in
from microvolve.controllers.explanations.registry import explanation_of, inert_parameters
from microvolve.controllers.explanations.situations import situations_in
from microvolve.controllers.explanations.stating import Rulebook
from microvolve.controllers.registry import CONTROLLER_NAMES
from tests.fixtures.scenarios import duel, group, side

WITH_PARAMETERS = [name for name in CONTROLLER_NAMES if mv.Policy(name).parameters]


def fight(ours, theirs, **mission):
    """Each army is a dictionary of counts by type."""
    armies = (
        [group(kind, (x, 400 + 130 * row), count=count) for row, (kind, count) in enumerate(army.items())]
        for x, army in ((400, ours), (800, theirs))
    )
    return mv.Scenario(duel(side(*next(armies), **mission), side(*next(armies)), max_frames=500, jitter=16))


FIGHTS = [
    fight({"vulture": 1}, {"zealot": 1}),
    fight({"vulture": 1}, {"zergling": 3}),
    fight({"zealot": 3}, {"dragoon": 1}),
    fight({"marine": 4}, {"marine": 4}),
    fight({"zealot": 2, "dragoon": 2}, {"firebat": 3, "wraith": 1}),
    fight({"wraith": 3}, {"goliath": 1, "zealot": 2}),
    fight({"photon-cannon": 1, "marine": 2}, {"zergling": 4}),
    fight({"dragoon": 5}, {"marine": 2}, task="move", goal=[1500, 900]),
]


def stated(policy, scenario, start=None):
    book = Rulebook(policy, start or policy, situations_in(scenario, False))
    return book, {rule.title: rule for section in book.sections for rule in section.rules}


@pytest.mark.parametrize("name", WITH_PARAMETERS)
def test_the_rules_name_every_parameter_and_no_other(name):
    controller = mv.Policy(name).controller
    explanation = explanation_of(controller)
    rules = [rule for section in explanation.sections for rule in section.rules]
    assert "Its numbers" not in [section.title for section in explanation.sections], "it needs rules of its own"
    assert {each for rule in rules for text in rule.sentences for each in parameters_in(text)} == {
        *controller.parameters
    }
    assert {each for inert in explanation.inert for each in inert.parameters.split()} <= {*controller.parameters}


@pytest.mark.parametrize("name", WITH_PARAMETERS)
def test_exactly_the_parameters_that_can_act_are_stated(name):
    policy = mv.Policy(name)
    for scenario in FIGHTS:
        inert = inert_parameters(policy.controller, situations_in(scenario, False))
        book, _ = stated(policy, scenario)
        shown = {each for section in book.sections for rule in section.rules for each in rule.parameters}
        assert shown == policy.parameters.keys() - inert


@pytest.mark.parametrize("name", WITH_PARAMETERS)
def test_a_parameter_that_cannot_act_changes_no_game(name):
    """Whatever the other parameters are. Every claim that it cannot act is put to the test in some fight."""
    random, claims = np.random.default_rng(0), explanation_of(mv.Policy(name).controller).inert
    for scenario in FIGHTS:
        with mv.Evaluator(scenario, name, ["advance", "attack-closest"], fitness="health", threads=1) as evaluator:
            space = evaluator.space
            points = np.vstack([space.start, random.random((5, len(space)))])
            others = np.where(space.can_act, points, (points + 0.5) % 1)
            assert np.array_equal(evaluator.scores(points, 1, 0, 4), evaluator.scores(others, 1, 0, 4)), scenario.armies
    assert all(any(claim.when(each) for one in FIGHTS for each in situations_in(one, False)) for claim in claims)


def test_sentences_carry_each_types_own_numbers():
    by_type = {"dragoon": {"press": 0.5, "kite_margin": 0.25}, ("zealot", "wraith"): {"pause": 3}}
    book, rules = stated(mv.Policy("tactician", {"ready": 7}, by_type), FIGHTS[4], mv.Policy("tactician"))
    assert " or 0.5 (dragoon) times the unit's range" in rules["Press in"].text
    assert "3 (zealot against wraith)" in rules["Let the shot go"].text
    assert "as loaded 7 frames early" in rules["Fire"].text
    assert "glider" not in rules["Fire"].text
    assert rules["Hold fire"].text.startswith("(dragoon only) When loaded")
    assert {each.text for rule in rules.values() for each in rule.phrases if each.changed} == {"0.5", "0.25", "3", "7"}
    assert {"lead", "margin"} <= book.terms.keys() and "glider" not in book.terms


def test_a_users_own_controller_is_stated_from_what_it_declares():
    policy = mv.load_player(f"{Path(__file__).parents[2] / 'examples' / 'my_bot.py'}:skirmish")
    book, rules = stated(policy, FIGHTS[0])
    assert rules["danger"].text == "Back away from an enemy this near: 40 px."
    assert book.sections[0].rules[0].text == "Shoot the weakest enemy in range, and back away while reloading."
    assert not inert_parameters(policy.controller, situations_in(FIGHTS[0], False))
