"""Every kind of interval that `fight`, `tournament` and `reproduce` print covers the truth about 95% of the time.

Games are drawn from made-up populations whose means are known, so nothing here depends on the rules.
"""

from itertools import combinations

import numpy as np
import pytest

from microvolve.engine.frame import DRAWN, TIMED_OUT
from microvolve.games.loop import LOST, WON, Outcome
from microvolve.games.results import FightResult
from microvolve.games.tournament import Tournament
from microvolve.papers.measures import MEASURES, interval_over_runs

TRIALS = 1000  # a coverage of 95% is then measured to 1.4 points
ABOUT_95, AT_LEAST_95 = (0.925, 0.98), (0.925, 1)
UNITS = 6


def games_of(results, lost=0, killed=0):
    games = np.zeros(len(results), Outcome.dtype)
    games["result"], games["frames"] = results, 500
    for side, dead in ((games["ours"], lost), (games["theirs"], killed)):
        side["units"], side["survivors"] = UNITS, UNITS - dead
    return games


def result_of(games, players=("one", "other")):
    return FightResult("made up", players, 0, "survival", 1000, games)


def population(win_rate, harm, size=20_000):
    """The loser is wiped out, and the winner loses each unit but its last with a chance of `harm`."""
    rng = np.random.default_rng(0)
    won, toll = rng.random(size) < win_rate, rng.binomial(UNITS - 1, harm, size)
    return games_of(np.where(won, WON, LOST), np.where(won, toll, UNITS), np.where(won, UNITS, toll))


def samples(games, size):
    rng = np.random.default_rng(1)
    return (result_of(games[rng.integers(len(games), size=size)]) for _ in range(2 * TRIALS))


def assert_coverage(intervals, truth, bounds):
    low, high = np.moveaxis(np.array(intervals), -1, 0)
    coverage = ((low <= truth) & (truth <= high)).mean(axis=0)
    assert ((bounds[0] <= coverage) & (coverage <= bounds[1])).all(), coverage


# A handful of games, or a rare disaster, cannot be judged closely. There the intervals may only err on the wide side.
FIGHTS = [
    (0.5, 0.4, 1000, ABOUT_95),
    (0.8, 0.2, 200, ABOUT_95),
    (0.3, 0.5, 100, ABOUT_95),
    (0.97, 0.02, 300, ABOUT_95),
    (0.99, 0.05, 100, AT_LEAST_95),
    (0.99, 0.0, 250, AT_LEAST_95),
    (0.9, 0.1, 20, AT_LEAST_95),
    (0.5, 0.4, 3, AT_LEAST_95),
    (0.5, 0.4, 1, AT_LEAST_95),
]


@pytest.mark.parametrize(("win_rate", "harm", "size", "bounds"), FIGHTS)
def test_a_fights_intervals(win_rate, harm, size, bounds):
    whole = result_of(population(win_rate, harm))
    fights = list(samples(whole.per_game, size))
    means = [(each.ours.lost_interval, each.fitness_interval) for each in fights]
    assert_coverage(means, [whole.ours.lost, whole.fitness], bounds)
    assert_coverage([each.theirs.lost_interval for each in fights], whole.theirs.lost, AT_LEAST_95)
    assert_coverage([each.win_rate_interval for each in fights], whole.win_rate, (0.91, bounds[1]))  # counts are lumpy


@pytest.mark.parametrize("name", ["win_rate", "killed", "survivors", "score"])
def test_a_reproductions_intervals_for_a_match_and_for_the_papers_figure(name):
    measure, games = MEASURES[name], population(0.6, 0.3)
    truth = measure.here([result_of(games)], False)[0]
    ours = list(samples(games, 200))
    assert_coverage([measure.here([each], False)[1] for each in ours], truth, ABOUT_95)
    papers = [measure.here([each], False)[0] for each in samples(games, 30)]
    intervals = [measure.in_paper(paper, 30, [each]) for paper, each in zip(papers, reversed(ours), strict=True)]
    assert_coverage(intervals, truth, ABOUT_95)


@pytest.mark.parametrize("runs", [3, 10])
def test_a_reproductions_intervals_over_runs(runs):
    rng, champions, curves = np.random.default_rng(2), [], []
    for _ in range(TRIALS):
        won = rng.random((runs, 200)) < rng.beta(14, 6, (runs, 1))  # champions differ, and win 70% on average
        results = [result_of(games_of(np.where(each, WON, LOST), UNITS * ~each)) for each in won]
        champions.append([MEASURES[name].here(results, True)[1] for name in ("win_rate", "lost")])
        curves.append(interval_over_runs(rng.gumbel(0, 1, runs)))  # the best of many scores
    assert_coverage(champions, [0.7, 0.3 * UNITS], ABOUT_95)
    assert_coverage(curves, np.euler_gamma, ABOUT_95)


def made_up_tournament(rng, strengths, games, end=0.0, undecided=0.0):
    """Strengths and the advantage of one end are in log odds. Undecided games are draws and timeouts alike."""
    names, matches = tuple(map(str, range(len(strengths)))), []
    for one, other in combinations(range(len(strengths)), 2):
        won = rng.random(games) < np.resize(chances(strengths[one] - strengths[other], end), games)
        results = np.where(
            rng.random(games) < undecided, rng.choice([DRAWN, TIMED_OUT], games), np.where(won, WON, LOST)
        )
        matches.append(result_of(games_of(results), (names[one], names[other])))
    return Tournament("made up", names, games, 0, matches)


def chances(lead, end):
    return 1 / (1 + np.exp(-lead - np.array([end, -end])))


@pytest.mark.parametrize(
    ("strengths", "games", "end", "undecided", "bounds"),
    [
        ((0, 0, 0), 200, 0, 0, ABOUT_95),
        ((0, 2, -2), 200, 0, 0.2, ABOUT_95),
        ((0, 0.5, 1), 200, 3, 0, ABOUT_95),
        ((0, 1, -1), 50, 1, 0.1, ABOUT_95),
        ((0, 1, -1), 4, 1, 0.1, AT_LEAST_95),
    ],
)
def test_a_tournaments_intervals(strengths, games, end, undecided, bounds):
    rng, intervals = np.random.default_rng(3), []
    for _ in range(TRIALS):
        result = made_up_tournament(rng, strengths, games, end, undecided)
        standing = next(each for each in result.ranking if each.player == "0")
        intervals.append(
            [standing.score_interval, standing.win_rate_interval, result.tallies["0", "1"].win_rate_interval]
        )
    rates = [(1 - undecided) * chances(-other, end).mean() for other in strengths[1:]]
    assert_coverage(intervals, [np.mean(rates) + undecided / 4, np.mean(rates), rates[0]], bounds)


@pytest.mark.parametrize(("players", "games", "end"), [(2, 200, 0), (2, 20, 0), (3, 200, 0), (3, 200, 3), (6, 50, 1)])
def test_between_equal_players_few_tournaments_mark_any_difference(players, games, end):
    rng, marked = np.random.default_rng(4), 0
    for _ in range(TRIALS):
        result = made_up_tournament(rng, [0] * players, games, end, 0.1)
        starred = any(result.really_differ(*match.players) for match in result.matches)
        marked += starred or any(standing.ahead_of for standing in result.ranking)
    assert 0.01 < marked / TRIALS < 0.07


def test_clear_differences_are_marked_even_where_the_end_matters_more():
    result = made_up_tournament(np.random.default_rng(5), (-1.5, 1.5, 0), 400, end=3)
    assert [(each.player, each.ahead_of) for each in result.ranking] == [("1", ("2", "0")), ("2", ("0",)), ("0", ())]
    assert [result.lead_of(each) for each in result.ranking] == ["rank 2 and below", "rank 3", "nobody"]
    assert result.to_dict()["really_beats"] == [[False, False, False], [True, False, True], [True, False, False]]
