import csv
import io
import json

import numpy as np
import pytest

import microvolve as mv
from microvolve.engine.frame import TIMED_OUT
from microvolve.games.loop import LOST, WON, Outcome
from microvolve.games.tournament import Tournament
from tests.fixtures.scenarios import group, side

PLAYERS = ["guard", "attack-closest", "kite"]
AWKWARD = '=1+1,"<b>x'


def duel(ours=3, theirs=3, apart=300, **keys):
    return {
        "name": "duel",
        "ours": {"units": [{"type": "vulture", "count": ours, "at": [500, 500]}]},
        "theirs": {"units": [{"type": "vulture", "count": theirs, "at": [500 + apart, 500]}]},
        **keys,
    }


@pytest.fixture(scope="module")
def result():
    return mv.tournament(duel(), PLAYERS, games=20, seed=3)


def test_each_match_is_the_fight_with_ends_swapped(result):
    assert [match.players for match in result.matches] == [
        ("guard", "attack-closest"),
        ("guard", "kite"),
        ("attack-closest", "kite"),
    ]
    for match in result.matches:
        alone = mv.fight(duel(swap_ends=True), *match.players, games=20, seed=match.seed)
        assert match.per_game.tobytes() == alone.per_game.tobytes()
        first, second = map(PLAYERS.index, match.players)
        assert result.win_rates[first, second] == alone.wins / 20
        assert result.win_rates[second, first] == alone.losses / 20
        assert result.to_dict()["win_rate_intervals"][first][second] == pytest.approx(alone.win_rate_interval)
    assert np.isnan(result.win_rates.diagonal()).all()


def test_the_stronger_end_helps_nobody_even_with_an_odd_number_of_games():
    lopsided = mv.tournament(duel(8, 1), ["attack-closest", "advance"], games=5)
    assert lopsided.games == 6
    assert [(each.rank, each.wins, each.losses) for each in lopsided.ranking] == [(1, 3, 3), (1, 3, 3)]


def test_the_ranking_adds_up_the_matches(result):
    scores = [standing.score for standing in result.ranking]
    assert scores == sorted(scores, reverse=True)
    decided = sum(match.games - match.timeouts for match in result.matches)
    assert sum(scores) * 40 == pytest.approx(decided)
    for standing in result.ranking:
        assert standing.games == 40
        assert standing.win_rate == pytest.approx(np.nanmean(result.win_rates[PLAYERS.index(standing.player)]))
        assert standing.score_interval[0] <= standing.score <= standing.score_interval[1]


def test_a_timeout_scores_nothing():
    idle = mv.tournament(duel(apart=1200, max_frames=20), ["guard", "hold"], games=4)
    assert [(each.score, each.wins, each.timeouts) for each in idle.ranking] == [(0, 0, 4)] * 2


def made_up(players, results):
    games = np.zeros(len(results), Outcome.dtype)
    games["result"] = results
    return mv.FightResult("chase", players, 0, "survival", 100, games)


def test_a_player_that_only_runs_ranks_below_any_that_wins_a_game():
    chases = [made_up(("runaway", other), [TIMED_OUT] * 100) for other in ("weak", "strong")]
    matches = [*chases, made_up(("weak", "strong"), [WON] + [LOST] * 99)]
    ranking = Tournament("chase", ("runaway", "weak", "strong"), 100, 0, matches).ranking
    assert [(each.rank, each.player) for each in ranking] == [(1, "strong"), (2, "weak"), (3, "runaway")]


def test_copies_of_one_player_meet_on_different_games_and_seldom_seem_to_differ():
    results = [mv.tournament(duel(), ["attack-closest"] * 3, games=40, seed=seed) for seed in range(40)]
    assert len({match.per_game.tobytes() for result in results for match in result.matches}) == 120
    assert sum(any(each.ahead_of for each in result.ranking) for result in results) <= 6  # about one is expected


@pytest.mark.parametrize(("results", "real"), [([WON] * 40, True), ([WON, LOST] * 19 + [WON] * 2, False)])
def test_the_tables_mark_only_a_real_difference(results, real):
    result = Tournament("duel", ("a", "b"), 40, 0, [made_up(("a", "b"), results)])
    assert str(result.matrix_rows()).count("*") == 2 * real
    assert [row[4] for row in result.ranking_rows()] == ["rank 2" if real else "nobody", "nobody"]
    assert {row["real_difference"] for row in csv.DictReader(io.StringIO(result.to_csv()))} == {str(real)}


def test_threads_change_nothing_and_progress_counts_every_game(result):
    counted = []
    again = mv.tournament(duel(), PLAYERS, games=20, seed=3, threads=3, progress=counted.append)
    assert again.to_dict() == result.to_dict()
    assert sum(counted) == 60


def test_players_with_one_name_are_told_apart():
    players = [mv.Policy("kite", {"k": k}) for k in (2, 4, 8)]
    assert mv.tournament(duel(), players, games=2).players == ("kite", "kite (2)", "kite (3)")


@pytest.mark.parametrize("name", [AWKWARD, "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\n=1"])
def test_a_name_is_never_a_formula_or_markup(name):
    named = mv.tournament(duel(name="=2+2"), {name: "kite", "plain": "guard"}, games=2)
    rows = list(csv.DictReader(io.StringIO(named.to_csv())))
    cells = [row[column] for row in rows for column in ("player", "opponent", "scenario")]
    assert len(rows) == 2
    assert all(cell == "plain" or cell[0] in "'\\" for cell in cells)
    assert all(name.strip() in row["player"] + row["opponent"] for row in rows)
    assert "<b>" not in named._repr_html_()
    assert "plain" in named._repr_html_()


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (["kite"], {}, "players: give from 2"),
        ("kite", {}, "must be a list"),
        (["kite", "nvoa"], {}, "did you mean 'nova'"),
        (PLAYERS, {"games": 0}, "games"),
        (PLAYERS, {"games": 10**6}, "games"),
        (PLAYERS, {"seed": -1}, "seed"),
    ],
)
def test_bad_input_is_refused(players, options, message):
    with pytest.raises(mv.InputError, match=message):
        mv.tournament(duel(), players, **options)


def test_the_command_prints_and_saves_what_python_returns(microvolve, tmp_path):
    expected = mv.tournament("vultures-5v5", PLAYERS, games=6, seed=2)
    command = "tournament", "vultures-5v5", *PLAYERS, "--games", 6, "--seed", 2, "--csv", "new/t.csv"
    done = microvolve(*command, "--html", "t.html", "--json")
    assert json.loads(done.stdout) == expected.to_dict()
    assert (tmp_path / "new/t.csv").read_bytes() == expected.to_csv().encode()
    assert "Win matrix" in (tmp_path / "t.html").read_text()

    (tmp_path / "new/t.csv").write_text("mine")
    refused = microvolve(*command)
    assert (refused.returncode, refused.stdout, (tmp_path / "new/t.csv").read_text()) == (2, "", "mine")
    assert "--force" in refused.stderr

    lines = [line.split() for line in microvolve(*command, "--force").stdout.splitlines()]
    assert (tmp_path / "new/t.csv").read_text().startswith("rank,player,opponent")
    for row in expected.ranking_rows() + expected.matrix_rows():
        assert " ".join(row).split() in lines


def test_names_that_read_alike_keep_both_players():
    assert mv.tournament("marines-5v5", {1: "hold", "1": "guard"}, games=2).players == ("1", "1 (2)")


def test_each_match_has_the_losses_of_both_armies_by_type():
    fight = {"ours": side(group("marine", (400, 500), count=2)), "theirs": side(group("ultralisk", (600, 500)))}
    (match,) = mv.tournament(fight, ["advance", "attack-closest"], games=4).matches
    assert match.ours.lost_by_type == match.theirs.lost_by_type == {"marine": 1, "ultralisk": 0}
