import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import microvolve as mv
from microvolve.engine.frame import DRAWN, TIMED_OUT
from microvolve.games.fitness import fitness
from microvolve.games.loop import LOST, WON, Outcome
from microvolve.scenario.schema import FITNESS_NAMES
from tests.fixtures.scenarios import duel, group, side

MAX_FRAMES, HP = 2500, 80
WORTH = {"ours": 150, "theirs": 200}
UNFARMABLE = [name for name in FITNESS_NAMES if name != "survival-paper"]

armies = st.tuples(st.integers(1, 512), st.integers(1, 512))
shares = st.floats(0, 1)
frames = st.integers(1, MAX_FRAMES)


def score(name, result, units, survivors, frame=MAX_FRAMES, health=(1, 1), regenerated=0):
    """`health` is the share of it that each side's survivors have left."""
    outcome = np.zeros(1, Outcome.dtype)
    outcome["result"], outcome["frames"] = result, frame
    for label, count, alive, share in zip(WORTH, units, survivors, health, strict=True):
        left, figures = max(round(alive * HP * share), alive), outcome[label]
        figures["units"], figures["survivors"] = count, alive
        figures["full_health"], figures["health"] = count * HP, left
        figures["worth"], figures["worth_lost"] = count * WORTH[label], (count - alive) * WORTH[label]
        figures["damage_taken"] = count * HP - left + regenerated * (label == "theirs")
    if all(survivors) and result in (WON, LOST):
        outcome["ours" if result == WON else "theirs"]["arrival_frame"] = frame
    return fitness(name, outcome, MAX_FRAMES)[0]


def some(count, share):
    return max(round(count * share), 1)


def best_without_winning(name, units, left, frame):
    """Hiding, dying at once, a double kill, and wounding the last enemy again and again."""
    alive = some(units[0], left[0]), some(units[1], left[1])
    return max(
        score(name, TIMED_OUT, units, units),
        score(name, TIMED_OUT, units, alive, health=left),
        score(name, TIMED_OUT, units, (units[0], 1), health=(1, 0), regenerated=10**6),
        score(name, LOST, units, (0, alive[1]), frame, left),
        score(name, LOST, units, (0, 1), 1, (0, 0)),
        score(name, DRAWN, units, (0, 0), frame),
    )


@pytest.mark.parametrize(
    ("name", "result", "units", "survivors", "frame", "expected"),
    [
        ("survival-paper", WON, (5, 6), (3, 0), 1250, 350),
        ("survival", WON, (5, 6), (3, 0), 1250, 350),
        ("survival-paper", LOST, (5, 6), (0, 2), 500, -120),
        ("survival", LOST, (5, 6), (0, 2), 500, -280),
        ("survival-paper", TIMED_OUT, (5, 6), (5, 6), 2500, -100),
        ("survival", TIMED_OUT, (5, 6), (5, 6), 2500, -700),
        ("destruction", TIMED_OUT, (5, 25), (4, 7), 2500, 18 * 200 - 150),
        ("destruction", LOST, (5, 25), (0, 22), 900, 3 * 200 - 5 * 150),
    ],
)
def test_the_papers_formulas(name, result, units, survivors, frame, expected):
    assert score(name, result, units, survivors, frame) == pytest.approx(expected)


@pytest.mark.parametrize("name", UNFARMABLE)
@given(units=armies, left=st.tuples(shares, shares), frame=frames)
def test_nothing_outscores_the_costliest_and_slowest_victory(name, units, left, frame):
    assert score(name, WON, units, (1, 0), health=(0, 0)) >= best_without_winning(name, units, left, frame)


@pytest.mark.parametrize("name", UNFARMABLE)
@given(units=armies, left=st.tuples(shares, shares), frame=frames)
@example(units=(5, 25), left=(1, 1), frame=1)
def test_nothing_outscores_reaching_the_goal(name, units, left, frame):
    assert score(name, WON, units, (1, units[1]), health=(0, 1)) >= best_without_winning(name, units, left, frame)


@pytest.mark.parametrize("name", UNFARMABLE)
@given(units=armies, frame=frames)
@example(units=(25, 5), frame=1)
def test_letting_the_enemy_reach_its_goal_never_outscores_a_victory(name, units, frame):
    let_through = score(name, LOST, units, (units[0], 1), frame, (1, 0))
    assert score(name, WON, units, (1, 0), health=(0, 0)) >= let_through


@pytest.mark.parametrize("name", FITNESS_NAMES)
def test_damage_that_regenerates_earns_nothing(name):
    assert score(name, TIMED_OUT, (5, 5), (5, 5), regenerated=10**6) == score(name, TIMED_OUT, (5, 5), (5, 5))


@pytest.mark.parametrize("name", FITNESS_NAMES)
def test_a_cheaper_victory_scores_more(name):
    assert score(name, WON, (5, 5), (4, 0), 1000) > score(name, WON, (5, 5), (2, 0), 1000)


def test_only_the_papers_survival_rewards_losing_quickly():
    def gain(name):
        return score(name, LOST, (5, 6), (0, 3), 100) - score(name, LOST, (5, 6), (0, 3), 2000)

    assert gain("survival-paper") > 0
    assert all(gain(name) <= 0 for name in UNFARMABLE)


@pytest.mark.parametrize("name", FITNESS_NAMES)
def test_in_play_arriving_beats_staying_at_home(name):
    scenario = duel(side(group(count=2), goal=[400, 900]), group("zealot", (1800, 200), count=9), fitness=name)
    arriving, hiding = (mv.fight(scenario, player, "hold", games=4) for player in ("march", "hold"))
    assert (arriving.wins, hiding.timeouts) == (4, 4)
    assert arriving.fitness > hiding.fitness
