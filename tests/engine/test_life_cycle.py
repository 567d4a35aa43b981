"""Units can be born, change type, owner and presence, and die, and every index stays true."""

from itertools import combinations

import numpy as np
import pytest

import microvolve as mv
from microvolve.compiler import PADDING, compiled, plain
from microvolve.controllers.registry import CONTROLLER_NAMES
from microvolve.engine.geometry import Box, box_of, overlap
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.state.cloning import clone_state, restore_state
from microvolve.engine.state.game import Game, new_game
from microvolve.engine.state.life_cycle import change_owner, change_type, remove, set_presence, set_seen, spawn
from microvolve.engine.view.world import ALL_UNITS, HOLD, NOBODY
from microvolve.viewer.replay.recording import record
from tests.engine.stage import Stage
from tests.fixtures.scenarios import duel, group, side

MARINE, DRAGOON, ZEALOT, MUTALISK = range(4)  # types, as the scenario numbers them
FIGHT = mv.Scenario(
    duel(
        side(group("marine", (400, 500), count=3), group("dragoon", (400, 620))),
        side(group("zealot", (900, 500), count=2), group("mutalisk", (900, 620))),
        map={"size": [1280, 1024], "walls": [[620, 200, 660, 400]]},
    )
)


@compiled
def meddle(game: Game, what: int, unit_id: int, first: int, second: int, third: int) -> int:
    """One program for all of the life cycle, which compiles sooner than five."""
    unit = game.world.units[unit_id]
    if what == 0:
        return spawn(game, unit_id, first, second, third, 0)
    if what == 1:
        return int(change_type(game, unit, first))
    if what == 2:
        change_owner(game, unit, first)
    elif what == 3:
        set_presence(game, unit, first == 1, second == 1, third == 1)
    else:
        remove(game, unit)
    return 0


class Life(Stage):
    def __init__(self, players=("guard", "guard"), **options):
        super().__init__(FIGHT, players=players, **{"reserved_slots": 2} | options)

    def spawn(self, side, kind, x, y):
        return meddle(self.game, 0, side, kind, x, y)

    def change_type(self, unit, kind):
        return meddle(self.game, 1, unit, kind, 0, 0)

    def change_owner(self, unit, side):
        meddle(self.game, 2, unit, side, 0, 0)

    def set_presence(self, unit, solid=True, detected=True, targetable=True):
        meddle(self.game, 3, unit, solid, detected, targetable)

    def remove(self, unit):
        meddle(self.game, 4, unit, 0, 0, 0)


def test_a_spawned_unit_fights_for_its_side_under_its_controller():
    life = Life(("attack-closest", "hold"))
    life.step(30)
    born = life.spawn(0, DRAGOON, 780, 500)
    assert (born, life.world.sides[0].living) == (7, 5)
    assert life.until_shot(born, 60)
    assert life.outcome["ours"]["units"] == 4  # results count those that a side began with


def test_slots_run_out_and_are_used_again():
    life = Life()
    assert [life.spawn(1, ZEALOT, 900, 500) for _ in range(3)] == [7, 8, NOBODY]
    life.remove(0)
    assert life.spawn(1, ZEALOT, 900, 500) == NOBODY  # a starting unit's slot stays its own
    life.remove(7)
    assert life.spawn(0, MARINE, 100, 100) == 7


def test_a_bullet_outlives_its_shooter_and_keeps_its_weapon():
    for meddling in (lambda life: life.remove(7), lambda life: life.change_type(7, MARINE)):
        life = Life(passive=range(7))
        life.attack(life.spawn(0, DRAGOON, 760, 500), 4)
        assert life.until(lambda life=life: life.game.state.bullet_count)
        meddling(life)
        life.spawn(1, ZEALOT, 100, 100)
        assert life.until(lambda life=life: life.units[4].hurt_frame == life.frame, 30)
        assert life.game.state.totals[1].fine_damage_taken == 20 * FINE


def test_a_bullet_does_not_follow_a_slot_to_its_next_unit():
    life = Life(passive=[0, 1, 2, 4, 5, 6])
    life.attack(3, life.spawn(1, ZEALOT, 540, 620))
    assert life.until(lambda: life.game.state.bullet_count)
    life.remove(7)
    assert life.spawn(0, MARINE, 540, 620) == 7
    life.step(40)
    assert life.game.state.totals[0].fine_damage_taken == 0


def test_a_unit_that_changes_owner_turns_on_its_old_side():
    life = Life(("hold", "attack-closest"))
    life.step(3)
    life.change_owner(3, 1)
    assert [side.living for side in life.world.sides] == [3, 4]
    assert life.until_shot(3, 60)
    assert life.units[3].target in (0, 1, 2)


def test_an_untargetable_unit_is_dropped_and_one_that_is_not_solid_is_walked_through():
    life = Life(passive=range(3, 7))
    x, y = int(life.units[0].x), int(life.units[0].y)
    enemy = life.spawn(1, DRAGOON, x, y - 90)
    life.command(enemy, HOLD)
    life.units[enemy].cooldown = 10**6
    assert life.until_shot(0, 60)
    life.set_presence(enemy, solid=False, targetable=False)
    assert life.units[0].target == NOBODY
    assert life.until_shot(0, 60) is None
    goal = int(life.units[enemy].x), int(life.units[enemy].y)
    life.move(0, *goal)
    assert life.until(lambda: (life.units[0].x, life.units[0].y) == goal)


def test_a_view_shows_an_unseen_enemy_as_gone_from_where_it_was_last_seen():
    life = Life(("guard", "march"), conceals=True)
    ours, theirs = life.game.views
    life.step(5)
    last_seen = int(life.units[4].x)
    set_seen(life.game, life.units[4], False)
    life.step(30)
    assert life.units[4].x == theirs.units[4].x < last_seen == ours.units[4].x
    assert (ours.units[4].alive, ours.sides[1].living, theirs.sides[1].living) == (False, 2, 3)
    assert not plain(ours.units)[PADDING].any()
    set_seen(life.game, life.units[4], True)
    life.step()
    assert (ours.units[4].alive, ours.units[4].x) == (True, life.units[4].x)


def derived(game):
    """What `rebuild` works out, as far as searches can tell."""
    world, scratch = game.world, game.scratch
    living = world.sets[ALL_UNITS].words[0]
    edges = [plain(getattr(world, f"{edge}_edges"))[:1700] & living for edge in Box._fields]
    sets = [plain(world.sets), plain(scratch.responsive), np.asarray(scratch.solid)]
    return [each.tobytes() for each in (*edges, *sets, scratch.standing.words[0] & living)]


@pytest.mark.parametrize("conceals", [False, True])
@pytest.mark.parametrize("player", CONTROLLER_NAMES)
def test_any_course_of_lives_leaves_every_index_true(player, conceals):
    life, random = Life((player, "tactician"), reserved_slots=6, conceals=conceals), np.random.default_rng(5)
    fresh = new_game(life.game.model)
    for _ in range(120):
        unit = int(random.choice([unit.id for unit in life.units if unit.alive]))
        first, second = random.integers(0, 2, 2).tolist()
        match int(random.integers(6)):
            case 0 | 1:
                life.spawn(first, int(random.integers(4)), *random.integers(0, 1024, 2).tolist())
            case 2:
                life.change_type(unit, int(random.integers(4)))
            case 3:
                life.change_owner(unit, first)
            case 4:
                life.set_presence(unit, detected=first, targetable=first and second)
            case 5:
                life.remove(unit)
        for side_number in (0, 1):
            if not life.world.sides[side_number].living:
                life.spawn(side_number, MARINE, 200, 200)
        life.step(6)
        restore_state(fresh, clone_state(life.game))
        assert derived(life.game) == derived(fresh)
        living = [unit for unit in life.units if unit.alive]
        assert [side.living for side in life.world.sides] == [sum(u.side == n for u in living) for n in (0, 1)]
        assert all(0 < unit.hp <= life.world.types[unit.type].hp for unit in living)
        walkers = [box_of.python(unit) for unit in living if not unit.flyer]
        assert not any(overlap.python(*pair) for pair in combinations(walkers, 2))
    assert life.frame > 500


def test_a_replay_records_births_and_changes(monkeypatch):
    life = Life(("hold", "hold"))
    play_on = type(life.batch).play_on

    def eventful(batch, match, frames):
        outcome, life.game = play_on(batch, match, frames), match.game
        if match.game.world.frame == 10:
            life.spawn(1, ZEALOT, 1100, 900)
        if match.game.world.frame == 20:
            life.change_type(0, DRAGOON)
            life.change_owner(7, 0)
        return outcome

    life.game.model.max_frames = 30
    monkeypatch.setattr(type(life.batch), "play_on", eventful)
    recording = record(life.batch)
    assert recording.alive[:, 7].tolist() == [False] * 10 + [True] * 21
    assert recording.columns["type"][:, 0].tolist() == [MARINE] * 20 + [DRAGOON] * 11
    assert recording.columns["player"][10:, 7].tolist() == [1] * 10 + [0] * 11
    assert recording.totals("alive")[:, [0, 10, 20]].tolist() == [[4, 4, 5], [3, 4, 3]]
