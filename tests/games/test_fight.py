import json

import numpy as np
import pytest

import microvolve as mv
from microvolve import limits
from microvolve.engine import RULES_VERSION
from microvolve.games.statistics import mean_interval, proportion_interval
from microvolve.scenario.loading import built_in_scenarios
from tests.fixtures.scenarios import duel, group


@pytest.fixture(scope="module")
def result():
    return mv.fight("marines-5v5", "advance", "advance", games=60, seed=3)


def test_the_summary_agrees_with_the_games(result):
    ours, theirs = (result.per_game[label]["survivors"] for label in ("ours", "theirs"))
    summary = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert summary["wins"] == np.count_nonzero((ours > 0) & (theirs == 0)) > 0
    assert summary["losses"] == np.count_nonzero((ours == 0) & (theirs > 0)) > 0
    assert sum(summary[key] for key in ("wins", "losses", "draws", "timeouts")) == summary["games"] == 60
    assert summary["win_rate_interval"][0] < summary["win_rate"] == summary["wins"] / 60
    assert summary["ours"]["survivors"] == ours.mean()
    assert summary["theirs"]["lost"] == pytest.approx(5 - theirs.mean())
    assert summary["ours"]["health"] == result.per_game["ours"]["health"].mean()
    assert summary["frames"] == result.per_game["frames"].mean()
    assert summary["rules_version"] == RULES_VERSION


def test_notable_games_span_the_fitness(result):
    worst, median, best = (result.fitness_per_game[result.notable_games[key]] for key in ("worst", "median", "best"))
    assert result.fitness_per_game.min() == worst <= median <= best == result.fitness_per_game.max()


def test_a_game_depends_on_the_seed_and_its_number_alone(result):
    def games(count, seed):
        return mv.fight("marines-5v5", "advance", "advance", games=count, seed=seed).per_game.tobytes()

    assert games(np.int64(7), np.uint64(3)) == result.per_game[:7].tobytes() != games(7, 4)


@pytest.mark.parametrize("name", built_in_scenarios())
def test_built_in_scenarios_come_to_blows(name):
    assert mv.fight(name, "attack-closest", games=1).theirs.damage_taken > 0


def test_the_scenarios_players_are_defaults_only():
    scenario = duel(max_frames=1)
    scenario["ours"]["player"], scenario["theirs"]["player"] = "Hold", "ATTACK_CLOSEST"
    assert mv.fight(scenario, games=1).players == ("hold", "attack-closest")
    assert mv.fight(scenario, "guard", "kite", games=1).players == ("guard", "kite")


def test_swapping_ends_gives_our_player_each_army_in_turn():
    result = mv.fight(duel(group(count=3), swap_ends=True, max_frames=1), "hold", "hold", games=4)
    assert result.ours.per_game["units"].tolist() == [3, 1, 3, 1]


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("games", 0),
        ("games", limits.MAX_GAMES + 1),
        ("games", 2.5),
        ("games", True),
        ("games", "10"),
        ("games", np.arange(3)),
        ("seed", -1),
        ("seed", limits.MAX_SEED + 1),
        pytest.param("seed", 10**5000, id="seed-huge"),
        ("seed", float("nan")),
        ("threads", 0),
        ("threads", limits.MAX_THREADS + 1),
    ],
)
def test_bad_options_are_refused(option, value):
    with pytest.raises(mv.InputError, match=f"^{option}: must be a whole number from"):
        mv.fight("marines-5v5", **{option: value})


@pytest.mark.parametrize(("arguments", "place"), [((None,), "scenario"), (("marines-5v5", 7), "player")])
def test_arguments_of_the_wrong_type_are_refused(arguments, place):
    with pytest.raises(mv.InputError, match=f"^{place}: must be a name or a path"):
        mv.fight(*arguments)


def test_notebooks_show_names_as_text():
    page = mv.fight(duel(name="<script>", max_frames=1), "hold", "hold", games=1)._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


@pytest.mark.parametrize(
    ("successes", "trials", "expected"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (29, 29, (0.8830, 1))],
)
def test_wilsons_interval(successes, trials, expected):
    assert proportion_interval(successes, trials) == pytest.approx(expected, abs=1e-4)


def test_the_interval_of_a_mean():
    assert mean_interval([1, 3] * 50) == pytest.approx((1.8006, 2.1994), abs=1e-3)
    assert mean_interval([4]) == (4, 4)
