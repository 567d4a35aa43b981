"""A State is the whole of a game: it can be cloned, reseeded, and begun from a View."""

from itertools import combinations

import numpy as np
import pytest

import microvolve as mv
from benchmarks.fights import facing
from microvolve.compiler import plain
from microvolve.engine.state.cloning import clone_state
from microvolve.engine.state.start import reseed, start_from
from microvolve.engine.view.world import ATTACK, NOBODY
from microvolve.games.fight import pair
from microvolve.games.loop import begin_bots
from microvolve.games.match import SavedMatch
from tests.engine import golden
from tests.engine.stage import Stage
from tests.fixtures.scenarios import duel, group, side


@pytest.mark.parametrize("fight", golden.FIGHTS)
@pytest.mark.parametrize("players", [("tactician", "bayesian-sample"), ("ecsl", "attack-closest")], ids="-".join)
def test_a_clone_goes_on_as_the_original_does(fight, players):
    pairing = pair(golden.FIGHTS[fight], *players)
    batch, original, other = pairing.batch(3, [1]), pairing.new_match(), pairing.new_match()
    whole = batch.play()
    pairing.batch(4, [0]).play(other, 90)
    batch.play(original, 0)
    for _ in range(5):
        batch.play_on(original, 47)
        SavedMatch.of(original).restore(other)
        assert batch.play_on(other, 10_000).tobytes() == whole.tobytes()


def test_a_state_holds_no_address():
    pairing = pair(golden.FIGHTS["small, walls"], "tactician", "nova")
    one, other = pairing.new_match(), pairing.new_match()
    for match in (one, other):
        pairing.batch(3, [1]).play(match, 150)
    assert clone_state(one.game).tobytes() == clone_state(other.game).tobytes()


def test_a_state_grows_with_the_fight():
    small, large = (pair(facing("marine", count, "marine", count + 1), None, None).new_match() for count in (5, 50))
    assert small.game.state_bytes.nbytes < 32_000
    assert 5 < large.game.state_bytes.nbytes / small.game.state_bytes.nbytes < 10


def test_a_reseeded_clone_has_luck_of_its_own():
    stage = Stage(facing("marine", 8, "marine", 8), players=("advance", "advance"))
    stage.step(40)
    saved, ends = SavedMatch.of(stage.match), []
    for seed in (1, 2, 3, 1):
        saved.restore(stage.match)
        reseed(stage.game, seed, 0)
        stage.step(2000)
        ends.append(stage.outcome.tobytes())
    assert ends[0] == ends[3]
    assert len(set(ends)) == 3


def test_a_game_begun_from_a_view_shows_the_same_and_goes_on_alike():
    pairing = pair(facing("vulture", 6, "zealot", 9), "kite", "attack-closest")
    original, other, damage = pairing.new_match(), pairing.new_match(), []
    for number in range(150):
        batch = pairing.batch(1, [number])
        before = batch.play(original, 100 + number)["theirs"]["health"][0]
        start_from(other.game, original.game.world, 2, number)
        begin_bots(other, batch.values, 2, batch.schedule[0])
        shown, begun = plain(original.game.world.units), plain(other.game.world.units)
        assert (other.game.world.frame, begun["alive"].tolist()) == (100 + number, shown["alive"].tolist())
        for field in ("side", "type", "x", "y", "heading", "hp", "shields", "cooldown", "target"):
            assert begun[field][shown["alive"]].tolist() == shown[field][shown["alive"]].tolist(), field
        aimless = (shown["order"] == ATTACK) & (shown["target"] == NOBODY)
        assert ((begun["order"] == shown["order"]) | aimless)[shown["alive"]].all()
        damage.append([before - batch.play_on(match, 144)["theirs"]["health"][0] for match in (original, other)])
    assert np.mean(damage, axis=0)[1] == pytest.approx(np.mean(damage, axis=0)[0], rel=0.1)


def test_a_model_is_shared_and_cannot_be_written():
    pairing = pair(golden.FIGHTS["mission"], None, None)
    one, other = pairing.new_match().game, pairing.new_match().game
    assert one.model is other.model
    assert not any(memory.flags.writeable for _, memory in one.model.linked_memory())


def test_no_memory_is_linked_under_two_names():
    """The compiler is told that fields of different names never overlap."""
    fight = mv.Scenario(duel(side(group(count=3)), map={"walls": [[600, 100, 640, 200]]}))
    stage, environment = Stage(fight, players=("tactician", "ecsl"), conceals=True), mv.BatchedEnv(fight, games=2)
    pilots = [mv.Pilot(player, (512, 512)).cockpit for player in ("bayesian", "look-ahead")]
    for handle in (stage.match, environment._environment, *pilots):
        linked = [(name, np.asarray(memory)) for name, memory in handle.linked_memory()]
        overlaps = {(a, b) for (a, one), (b, other) in combinations(linked, 2) if np.shares_memory(one, other)}
        assert len(linked) > 10
        assert {(a, b) for a, b in overlaps if a != b} <= {("sides", "state"), ("state", "sides")}  # one of its fields
