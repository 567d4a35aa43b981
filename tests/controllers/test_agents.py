"""A Python function from observations to actions is a player."""

import numpy as np
import pytest

import microvolve as mv
from microvolve.controllers.learned.actions import CARRY_ON, FIRST_ATTACK, HOLD_POSITION
from microvolve.games.fight import pair
from microvolve.games.parcels import pack_pairing, unpack_pairing
from microvolve.viewer.replay.recording import record
from tests.fixtures.scenarios import duel, group, side

FIGHT = "marines-5v5"
AGENT_FILE = """\
import numpy as np

def first_enemy(observations, masks):
    return np.where(masks[..., 10:].any(axis=2), 10 + masks[..., 10:].argmax(axis=2), 0)
"""


def first_enemy(observations, masks):
    attacks = masks[..., FIRST_ATTACK:]
    return np.where(attacks.any(axis=2), FIRST_ATTACK + attacks.argmax(axis=2), CARRY_ON)


def scrambled(observations, masks):
    """Any number that is shown otherwise would change the choice."""
    sums = (observations.astype(np.float64) * np.arange(1, observations.shape[2] + 1)).sum(axis=2, keepdims=True)
    scores = np.round(sums, 3) * np.arange(1, masks.shape[2] + 1) % 1 + 0.5 * (
        np.arange(masks.shape[2]) >= FIRST_ATTACK
    )
    return ((1 + scores) * masks).argmax(axis=2)


def mixed(ours=2, theirs=2, **keys):
    def army(x, marines):
        return side(group("marine", (x, 500), count=marines), group("vulture", (x, 620)))

    return duel(army(400, ours), army(700, theirs), max_frames=400, **keys)


def shown_to(agent_of, scenario, **options):
    """What the agent is given at its first choice."""
    calls = []

    def watch(observations, masks):
        calls.append((observations, masks))
        return first_enemy(observations, masks)

    mv.fight(scenario, agent_of(watch), "hold", games=1, **options)
    return calls[0]


def outcomes_in_the_environment(scenario, opponent, games, **options):
    with mv.BatchedEnv(scenario, opponent, games=games, auto_reset=False, **options) as env:
        env.reset(seed=3)
        while True:
            step = env.step(scrambled(env.observations, env.action_masks))
            if (step.terminated | step.truncated).all():
                return env.outcomes.copy()


@pytest.mark.parametrize("swap_ends", [False, True])
@pytest.mark.parametrize("opponent", ["attack-closest", first_enemy])
def test_a_function_plays_the_games_that_it_would_in_the_environment(opponent, swap_ends):
    scenario, options = mixed(swap_ends=swap_ends), {"frames_per_step": 4, "terrain_radius": 1}
    player = mv.Agent(scrambled, scenario=scenario, **options)
    played = mv.fight(scenario, player, opponent, games=6, seed=3).per_game
    expected = outcomes_in_the_environment(scenario, opponent, 6, swap_ends=swap_ends, **options)
    assert played[list(expected.dtype.names)].tolist() == expected.tolist()
    assert played["ours"]["shots"].all()


def test_games_beyond_one_batch_are_played_alike_with_their_losses(monkeypatch):
    whole = mv.fight(mixed(), first_enemy, "advance", games=7).per_game
    monkeypatch.setattr("microvolve.games.agents.MOST_GAMES", 3)
    finished = []
    in_parts = mv.fight(mixed(), first_enemy, "advance", games=7, threads=2, progress=finished.append).per_game
    assert (in_parts.tolist(), finished) == (whole.tolist(), [3, 3, 1])
    lost = sum(whole[player]["units"] - whole[player]["survivors"] for player in ("ours", "theirs"))
    assert [sum(each) for each in whole["losses"].tolist()] == lost.tolist()


def test_a_function_enters_a_tournament():
    def idle(observations):
        return np.zeros(observations.shape[:2], int)

    ranking = mv.tournament(FIGHT, [idle, first_enemy, "march"], games=10).ranking
    assert {standing.player for standing in ranking[:2]} == {"first_enemy", "idle"}
    assert ranking[2].wins == 0


def test_a_function_keeps_its_shapes_while_balance_changes_the_enemy():
    shapes = set()

    def watch(observations, masks):
        shapes.add((observations.shape[1:], masks.shape[1:]))
        return first_enemy(observations, masks)

    even = mv.balance(FIGHT, watch, "attack-closest", games=10)
    assert len(even.results) > 2
    assert 0.8 < even.factor < 1.4
    assert shapes == {((5, 10 * 12 + 4), (5, FIRST_ATTACK + 5))}


def test_in_a_larger_fight_an_agent_is_shown_the_nearest_and_in_a_smaller_one_blank_rows():
    def marines(*places):
        return duel(group(at=(400, 500)), side(*(group(at=(x, 500)) for x in places)), jitter=0, max_frames=8)

    def trained(function):
        return mv.Agent(function, scenario=marines(600, 700))

    expected = shown_to(mv.Agent, marines(600, 700))
    observations, masks = shown_to(trained, marines(900, 700, 600))
    assert np.array_equal(observations[..., :36], expected[0][..., :36])  # the goal, which follows, is their middle
    assert np.array_equal(masks, expected[1])
    observations, masks = shown_to(trained, marines(600))
    assert np.array_equal(observations[..., :24], expected[0][..., :24])
    assert not observations[..., 24:36].any()
    assert masks[0, 0, FIRST_ATTACK:].tolist() == [True, False]


@pytest.mark.parametrize("counts", [(1, 4), (4, 1)])
def test_every_action_that_is_offered_in_other_shapes_can_be_taken(counts):
    def squads(ours, theirs):
        medics = side(group("marine", count=ours), group("medic", (400, 600)), upgrades=["stim-packs"])
        return duel(medics, group("marine", (600, 500), count=theirs), max_frames=200)

    shapes, chance = set(), np.random.default_rng(0)

    def at_random(observations, masks):
        shapes.add((observations.shape[2], masks.shape[2]))
        return (chance.random(masks.shape) * masks).argmax(axis=2)

    mv.fight(squads(*counts), mv.Agent(at_random, scenario=squads(2, 2), abilities=True), "hold", games=4)
    with mv.BatchedEnv(squads(2, 2), games=1, abilities=True) as env:
        assert shapes == {(env.observations.shape[2], env.action_count)}


def test_a_replay_shows_one_game_even_if_the_function_draws_at_random(tmp_path):
    chance = np.random.default_rng(0)

    def at_random(observations, masks):
        return (chance.random(masks.shape) * masks).argmax(axis=2)

    recording = record(pair(FIGHT, at_random, "attack-closest").batch(0, [0]))
    assert recording.frames[-1] == recording.outcome["frames"][0]
    assert recording.outcome["ours"]["survivors"] == 0
    mv.replay(FIGHT, first_enemy, "advance").save(tmp_path / "game.html")
    assert "first_enemy" in (tmp_path / "game.html").read_text()


def test_a_function_is_an_opponent_in_evolve_and_is_named_again_to_resume(tmp_path):
    options = {"budget": 100, "prune": False, "held_out": False, "out": tmp_path / "run"}
    run = mv.evolve(FIGHT, "kite", first_enemy, **options)
    assert "first_enemy" in (tmp_path / "run" / "report.html").read_text()
    with pytest.raises(mv.InputError, match="first_enemy; name it again to resume"):
        mv.evolve(FIGHT, resume=True, **options)
    assert mv.evolve(FIGHT, opponents=first_enemy, resume=True, **options).policy == run.policy


def test_a_function_in_a_file_is_a_player_by_name_and_can_travel_to_workers(tmp_path):
    (tmp_path / "mine.py").write_text(AGENT_FILE)
    expected = pair(FIGHT, first_enemy, "advance").batch(0, range(4)).play()
    named = pair(FIGHT, f"{tmp_path / 'mine.py'}:first_enemy", "advance")
    for pairing in (named, unpack_pairing(pack_pairing(named))):
        assert pairing.batch(0, range(4)).play().tolist() == expected.tolist()
    with pytest.raises(mv.InputError, match="load it from a file"):
        pack_pairing(pair(FIGHT, first_enemy, "advance"))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda masks: np.zeros(5, int), r"returned an array of shape \(5,\); it must .* in the shape \(3, 5\)"),
        (lambda masks: masks * 1.0, r"returned an array of shape \(3, 5, 15\)"),
        (lambda masks: None, "returned None; it must return whole numbers"),
        (lambda masks: [[0], [0, 0]], r"returned \[\[0\], \[0, 0\]\]; it must return whole numbers"),
        (lambda masks: np.full((3, 5), np.nan), r"returned nan at \[0, 0\], which is not a whole number"),
        (lambda masks: np.full((3, 5), 1.5), r"returned 1.5 at \[0, 0\], which is not a whole number"),
        (lambda masks: np.full((3, 5), -1), r"returned -1 at \[0, 0\], which is not an action: they run from 0 to 14"),
        (lambda masks: np.full((3, 5), 15), r"returned 15 at \[0, 0\], which is not an action"),
        (lambda masks: np.full((len(masks), 5), FIRST_ATTACK), r"returned 10 at \[\d, \d\], which is masked"),
        (lambda masks: 1 / 0, r"given observations of shape \(3, 5, 124\) .* it raised ZeroDivisionError"),
    ],
)
def test_a_wrong_answer_gets_one_error_that_names_the_player(answer, message):
    player = mv.Agent(lambda observations, masks: answer(masks), name="mine")
    with pytest.raises(mv.InputError, match=f"^mine: {message}"):
        mv.fight(mv.load_scenario(FIGHT).but(swap_ends=False), player, "hold", games=3)


def test_what_is_chosen_for_the_dead_is_ignored():
    result = mv.fight(FIGHT, lambda seen: np.full(seen.shape[:2], float(HOLD_POSITION)), "attack-weakest", games=3)
    assert (result.per_game["ours"]["survivors"] < 5).all()


def test_a_function_that_cannot_be_a_player_is_refused():
    with pytest.raises(mv.InputError, match=r"must take \(observations, masks\)"):
        mv.fight(FIGHT, lambda: 0)
    with pytest.raises(mv.InputError, match="plays only in the simulator"):
        mv.Pilot(first_enemy, (2048, 2048))
    with pytest.raises(mv.InputError, match="has no parameters to evolve"):
        mv.evolve(FIGHT, first_enemy)
