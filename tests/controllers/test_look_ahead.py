"""The look-ahead player."""

import microvolve as mv
from microvolve.games.fight import pair
from microvolve.games.match import SavedMatch

FIGHT = "marines-5v5"


def test_its_games_repeat_on_any_threads_and_in_any_order():
    games = mv.fight(FIGHT, "look-ahead", "kite", games=4, threads=2).per_game
    backwards = pair(FIGHT, "look-ahead", "kite").batch(0, [3, 2, 1, 0]).play()
    assert games.tolist() == backwards[::-1].tolist()


def test_a_copy_of_a_match_goes_on_as_the_original_does():
    pairing = pair(FIGHT, "look-ahead", "kite")
    batch, match, other = pairing.batch(0, [0]), pairing.new_match(), pairing.new_match()
    batch.play(match, 101)
    SavedMatch.of(match).restore(other)
    assert batch.play_on(other, 5000).tolist() == batch.play_on(match, 5000).tolist()


def test_with_no_budget_it_is_the_tactician():
    players = mv.Policy("look-ahead", {"budget": 0}), "tactician", "look-ahead"
    idle, tactician, searching = (mv.fight(FIGHT, each, "kite", games=4).per_game.tolist() for each in players)
    assert idle == tactician != searching
