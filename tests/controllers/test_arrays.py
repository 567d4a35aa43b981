"""Arrays of parameters in a user's controller, in policy files and in the search."""

import numpy as np
import pytest

import microvolve as mv
from microvolve.controllers.own.loading import DEBUG_VARIABLE
from tests.fixtures import FOLDER
from tests.fixtures.scenarios import duel, group, match_after, side

BOT = """\
from typing import Annotated
from microvolve.toolkit import *

class Parameters(Record):
    place: Annotated[float, Parameter(0, 9999, 0, "", "Which number gives x")]
    table: Annotated[Array[float], 10_000, ArrayParameter(0, 2000, 100, "Values of x", step=1)]
    grid: Annotated[Grid[float], (2, 3), ArrayParameter(-1, 1, [[0, 0, 0], [0, 0, 0.5]], "Its last number gives y")]

def bot(world, squad, unit, own: Parameters):
    if own.place == 13:
        own.table[0] = 1
    move(world, squad, unit, own.table[int(own.place)], 1000 * own.grid[1, 2], 0)
"""
FIGHT = duel(side(group("marine"), group("ghost", (400, 600))), max_frames=24)


def load(folder, text=BOT):
    (folder / "bot.py").write_text(text)
    return mv.load_player(f"{folder / 'bot.py'}:bot").controller


@pytest.fixture(scope="module")
def controller(tmp_path_factory):
    return load(tmp_path_factory.mktemp("arrays"))


def destinations(policy):
    members = match_after(FIGHT, 1, policy).bots[0].squad.members
    return [(member.command.x, member.command.y) for member in members[:2]]


@pytest.mark.parametrize("debugging", [False, True])
def test_every_set_reads_the_same_arrays(controller, debugging, tmp_path, monkeypatch):
    if debugging:
        monkeypatch.setenv(DEBUG_VARIABLE, "1")
        controller = load(tmp_path)
    assert destinations(mv.Policy(controller)) == [(100, 500)] * 2
    values = {"place": 35, "table": np.arange(10_000) // 5, "grid": 0.25}
    assert destinations(mv.Policy(controller, values, {"ghost": {"place": 9999}})) == [(7, 250), (1999, 250)]


def test_arrays_are_read_only(controller):
    with pytest.raises(mv.InputError, match=r"bot.py:11: own.table\[0\] is read-only"):
        destinations(mv.Policy(controller, {"place": 13}))


def test_arrays_survive_saving(controller, tmp_path):
    policy = mv.Policy(controller, {"grid": np.random.default_rng(0).uniform(-1, 1, (2, 3))})
    policy.save(tmp_path / "policy.json")
    assert mv.Policy.load(tmp_path / "policy.json", controller) == policy != mv.Policy(controller)


def test_format_2_opens(tmp_path):
    policy = mv.Policy.load(FOLDER / "policy-2.json", load(tmp_path, BOT.replace("10_000", "4")))
    assert policy.arrays["table"].tolist() == [10, 20, 30, 40]
    assert policy.arrays["grid"].tolist() == [[-1, 0, 0.125], [0.25, 0.5, 1]]
    assert policy.by_type == {(None, None, "choke"): {"place": 2}, ("marine", "zealot", "uphill"): {"place": 3}}


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([0, 0, 0], "must be an array of 2 by 3 numbers, not of 3"),
        ([[0, 0, 0], [0, 0]], "must be an array of 2 by 3 numbers, not of 2"),
        ([[0, 0, 0], [0, 2, 0]], r"the number at \[1, 1\] must be a number from -1 to 1, not 2"),
        ([[0, 0, 0], [0, "0", 0]], r"the number at \[1, 1\] must be a number"),
        ([[0, 0, True], [0, 0, 0]], r"the number at \[0, 2\] must be a number"),
        (np.full((2, 3), np.nan), r"the number at \[0, 0\] must be a number from -1 to 1, not nan"),
        (None, "must be a number from -1 to 1, not None"),
    ],
)
def test_a_bad_array_is_refused_with_the_place_of_the_fault(controller, grid, message):
    with pytest.raises(mv.InputError, match=f"^parameters.grid: {message}"):
        mv.Policy(controller, {"grid": grid})


def test_an_array_cannot_vary_by_type(controller):
    with pytest.raises(mv.InputError, match="grid: is shared by the whole squad"):
        mv.Policy(controller, by_type={"marine": {"grid": 0}})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("10_000", "50_000", "its arrays hold 50,006 numbers; the limit is 50,000"),
        ("Array[float]", "Array[int]", r"table: must be Annotated\[Array\[float\]"),
        ("(2, 3)", "(3, 2)", "grid: default: must be an array of 3 by 2 numbers"),
        ("2000, 100,", "2000, 0.5,", "table: default: must be a whole number"),
    ],
)
def test_a_bad_declaration_is_refused(tmp_path, old, new, message):
    with pytest.raises(mv.InputError, match=message):
        load(tmp_path, BOT.replace(old, new))


def test_the_search_plays_the_policy_that_it_reports(controller):
    with mv.Evaluator(FIGHT, controller, "hold") as evaluator:
        space = evaluator.space
        assert (len(space), space.names[-1]) == (2 + 10_006, "grid[1, 2]")
        point = np.random.default_rng(0).random(len(space))
        played = evaluator.pairings[0].batch(0, [0], space.values(point[None]))
        reported = evaluator.seated(space.policy(point))[0].batch(0, [0])
    assert np.array_equal(played.values, reported.values)
