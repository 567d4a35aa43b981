import math
import random

import numpy as np
import pytest

import microvolve as mv
from microvolve import UnitState
from microvolve.bridges.live.states import EFFECTS
from microvolve.controllers.registry import CONTROLLER_NAMES
from microvolve.scenario.catalogue import catalogue

MAP = (2048, 2048)
SCOUT, ENEMY = UnitState("a", "vulture", 100, 100, 80), UnitState(7, "Protoss_Zealot", 400, 100, 100, 60)


def test_orders_are_in_the_bots_own_ids_and_only_changes_are_given():
    pilot = mv.Pilot("kite", MAP)
    assert pilot.step(0, [SCOUT], []) == []
    assert pilot.step(1, [SCOUT], [ENEMY]) == [("a", "attack", 7, None)]
    attacking = SCOUT._replace(order=10, target=7)
    assert [pilot.step(frame, [attacking], [ENEMY]) for frame in range(2, 20)] == [[]] * 18
    orders = [
        order
        for frame in range(20, 24)
        for order in pilot.step(frame, [attacking._replace(cooldown=50 - frame)], [ENEMY])
    ]
    assert [(order.kind, order.position[0] < 100) for order in orders] == [("move", True)]
    assert (pilot.world.units[0].shot_frame, pilot.tally(0)) == (20, (1, 0))


def test_a_goal_is_followed_with_no_enemy_in_sight():
    pilot = mv.Pilot("march", MAP)
    pilot.set_goal((900, 700), "move")
    orders = pilot.step(0, [SCOUT, SCOUT._replace(id="b")], [])
    assert len({order.position for order in orders}) == 2
    assert all(math.dist(order.position, (900, 700)) < 100 for order in orders)


def test_parameters_by_type_follow_types_that_appear_later():
    policy = mv.Policy("kite", {"flee": 50}, {("dragoon", None): {"flee": 200}})
    pilot, scout = mv.Pilot(policy, MAP), SCOUT._replace(x=1000, cooldown=30)
    assert pilot.step(0, [scout], [ENEMY])[0].position == (1050, 100)
    orders = pilot.step(1, [scout, scout._replace(id="b", type="dragoon")], [ENEMY])
    assert [order.position for order in orders if order.unit == "b"] == [(1200, 100)]


@pytest.mark.parametrize("player", CONTROLLER_NAMES)
def test_units_come_and_go_and_change_type_under_every_player(player):
    """More units pass through than there are slots, and at times a side has none."""
    generator, pilot, given = np.random.default_rng(1), mv.Pilot(player, (1024, 768)), 0
    kinds = [
        "marine",
        "siege-tank",
        "siege-tank-sieged",
        "mutalisk",
        "photon-cannon",
        "overlord",
        "lurker",
        "Hero_Tassadar",
    ]
    for frame in range(240):
        sides = [], []
        for side, states in enumerate(sides):
            for number in range(3 * frame, 3 * frame + min(frame, 12) * (frame % 50 != 10 * side + 20)):
                kind, x, y = kinds[(number + frame // 30) % len(kinds)], *generator.integers(0, (1024, 768))
                states.append(UnitState((side, number), kind, x, y, 30, 0, frame % 9, target=(1 - side, number)))
        ours, theirs = ({state.id for state in states if state.type != "Hero_Tassadar"} for states in sides)
        for order in pilot.step(frame, *sides):
            given += 1
            assert order.unit in ours
            assert order.target in (theirs if order.kind == "attack" else ours | {None})
        world = pilot.world
        living = [unit for unit in world.units[: world.unit_count] if unit.alive]
        for side, ids in enumerate((ours, theirs)):
            assert {pilot.id_of(unit.id) for unit in living if unit.side == side} == ids
            assert world.sides[side].living == len(ids)
    assert pilot.left_alone == {"Hero_Tassadar"}
    assert (given > 0) == (player != "guard")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"x": 2048}, "unit 'a': x must be from 0 to 2,047"),
        ({"hp": math.nan}, "hp must be"),
        ({"y": "north"}, "must be numbers"),
        ({"type": "vultur"}, "did you mean 'vulture'"),
        ({"order": "atack"}, "did you mean 'attack'"),
        ({"id": 7}, "the same one"),
    ],
)
def test_a_bad_state_is_refused_and_changes_nothing(changes, cause):
    pilot = mv.Pilot("attack-closest", MAP)
    with pytest.raises(mv.InputError, match=cause):
        pilot.step(0, [SCOUT._replace(**changes)], [ENEMY])
    assert len(pilot.step(0, [SCOUT], [ENEMY])) == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mv.Pilot("kite", (64, 64)), "map_size"),
        (lambda: mv.Pilot("kite", MAP, walkable=np.ones((64, 64))), r"walkable.*\(256, 256\)"),
        (lambda: mv.Pilot("kite", MAP, latency=999), "latency"),
        (lambda: mv.Pilot("kite", MAP).set_upgrades(["ion-thruster"]), "ion-thrusters"),
        (lambda: mv.Pilot("kite", MAP).step(0, [(1, 2)], []), "list of UnitState"),
        (lambda: [pilot.step(3, [], []) for pilot in [mv.Pilot("kite", MAP)] * 2], "frame"),
    ],
)
def test_bad_settings_are_refused(call, cause):
    with pytest.raises(mv.InputError, match=cause):
        call()


def test_a_walker_that_stands_idle_has_no_speed_whatever_the_game_says():
    pilot, stale = mv.Pilot("guard", MAP), UnitState(1, "dragoon", 100, 100, 100, velocity_x=5)
    speeds = []
    for frame, state in enumerate([stale, stale._replace(x=105), stale._replace(x=105)]):
        pilot.step(frame, [state], [ENEMY])
        speeds.append(pilot.world.units[0].fine_speed)
    assert speeds == [5 * 256, 5 * 256, 0]


def test_an_order_that_the_game_dropped_for_a_lockdown_is_sent_again():
    pilot, locked = mv.Pilot("hold", MAP), SCOUT._replace(effects=["lockdown"], order=6)
    states = [SCOUT, *[locked] * 5, SCOUT._replace(order=6), SCOUT._replace(order="hold")]
    sent = [[order.kind for order in pilot.step(frame, [state], [ENEMY])] for frame, state in enumerate(states)]
    assert sent == [["hold"], *[[]] * 5, ["hold"], []]


@pytest.mark.parametrize("effect", ["stasis", "invincible"])
def test_an_attack_that_the_game_dropped_is_sent_again_when_it_can_be_made(effect):
    pilot, safe = mv.Pilot("attack-closest", MAP), ENEMY._replace(effects=[effect])
    enemies = [ENEMY, *[safe] * 6, ENEMY]
    sent = [pilot.step(frame, [SCOUT._replace(order=6)], [enemy]) for frame, enemy in enumerate(enemies)]
    assert sent == [[("a", "attack", 7, None)], *[[]] * 6, [("a", "attack", 7, None)]]


def test_a_latency_that_the_policy_was_not_evolved_for_is_kept_and_named(caplog):
    policy = mv.Policy("kite", origin={"latencies": [2]})
    assert [mv.Pilot(policy, MAP, latency=frames).world.latency for frames in (2, 6, 30)] == [2, 6, 30]
    assert caplog.messages == [
        "the game's latency is 6 frames, and the player's fights had 2; evolve it with latency = 6",
        "the game's latency is 30 frames, and no player can be evolved for over 24",
    ]


def test_a_spell_is_ordered_by_name_and_one_that_has_landed_is_fled():
    pilot = mv.Pilot("tactician", MAP)
    pilot.set_upgrades(["psionic-storm"])
    templar = UnitState("t", "high-templar", 500, 500, 40, 40, energy=200)
    crowd = [
        UnitState(number, "hydralisk", 740 + 24 * (number % 3), 476 + 24 * (number // 3), 80) for number in range(9)
    ]
    orders = [order for frame in range(16) for order in pilot.step(frame, [templar], crowd)]
    storm = next(order for order in orders if order.ability == "psionic-storm")
    assert (storm.unit, storm.kind) == ("t", "use")
    assert math.dist(storm.position, (764, 500)) < 48

    def first_order(spells):
        pilot = mv.Pilot("tactician", MAP)
        return pilot.step(0, [UnitState("h", "hydralisk", 600, 500, 80)], [templar._replace(hp=1)], spells)[0]

    assert first_order([]).kind == "attack"
    assert first_order([mv.SpellState("psionic-storm", 610, 500, age=2)]).kind == "move"


def test_any_sound_states_give_orders_only_to_and_against_units_that_are_there():
    generator, pilot, kinds = random.Random(3), mv.Pilot("tactician", (1024, 768), fog=True), list(catalogue().units)
    pilot.set_upgrades(*[list(catalogue().abilities)] * 2)
    types, given = [generator.choice(kinds[:53]) for _ in range(60)], set()
    for frame in range(150):
        states = [
            UnitState(
                number,
                types[number],
                *(generator.randrange(300, 700) for _ in "xy"),
                hp=generator.randrange(200),
                cooldown=generator.randrange(30),
                order=generator.randrange(190),
                target=generator.randrange(70),
                energy=generator.randrange(300),
                effects=generator.sample(list(EFFECTS), generator.choice([0, 0, 1, 3])),
                carrier=generator.choice([None, None, None, generator.randrange(70)]),
            )
            for number in generator.sample(range(60), 40)
        ]
        sides = [[state for state in states if (state.id + frame // 50) % 2 == side] for side in range(2)]
        spells = [mv.SpellState(generator.randrange(35), 500, 500, age=generator.randrange(-9, 99))]
        for order in pilot.step(frame, *sides, spells):
            given.add(order.kind)
            assert order.unit in {state.id for state in sides[0]}
            assert order.target in {None, *(state.id for state in states)}
    assert given >= {"move", "attack", "use"}


def test_a_moment_is_saved_with_its_ground_and_its_units_as_they_are(tmp_path):
    walkable, heights = np.ones((512, 512), bool), np.zeros((128, 128), int)
    walkable[260:264, 200:300], heights[70:] = False, 1
    mineral = (1968, 1784, 2031, 1815)
    pilot = mv.Pilot("kite", (4096, 4096), walkable=walkable, heights=heights, obstacles=[mineral], latency=3)
    pilot.set_upgrades(["stim-packs", "terran-infantry-weapons-2"])
    ours = [
        UnitState(1, "bunker", 1900, 2000, 300),
        UnitState(2, "marine", 1900, 2000, 40, carrier=1),
        UnitState(3, "medic", 2076, 2000, 31, energy=77, angle=math.pi / 2),  # the game lets it overlap the cliff
    ]
    theirs = [UnitState(4, "hydralisk", 2300, 2000, 55, cooldown=9, effects=["burrowed"])]
    pilot.step(0, ours, theirs)
    pilot.save_scenario(tmp_path / "moment.toml")
    saved = mv.load_scenario(tmp_path / "moment.toml")
    assert "(1248, 1344)" in saved.file.description
    assert (saved.file.latency, saved.file.theirs.upgrades) == (3, ["burrowing"])
    assert saved.file.ours.upgrades == ["terran-infantry-weapons-2", "stim-packs"]
    (bunker, marine, medic), (hydralisk,) = saved.armies
    assert (bunker.at, bunker.hp, marine.carried) == ((1900 - 1248, 2000 - 1344), 300, True)
    assert (medic.hp, medic.energy, medic.heading) == (31, 77, 128)
    assert 0 < 2076 - 1248 - medic.at[0] <= 8
    assert (hydralisk.hp, hydralisk.cooldown, hydralisk.state) == (55, 9, "burrowed")
    ground = saved.ground
    rows, columns = ground.walkable.shape
    assert (ground.walkable == walkable.T[168:, 156:][:rows, :columns]).all()
    assert (ground.tile_heights == heights.T[42:, 39:][: rows // 4, : columns // 4]).all()
    assert [(each.type, each.at) for each in ground.obstacles] == [("mineral-field", (2000 - 1248, 1800 - 1344))]
    with pytest.raises(mv.InputError, match="already exists"):
        pilot.save_scenario(tmp_path / "moment.toml")


def test_a_cooldown_from_leaving_a_transport_or_from_digging_in_is_no_attack():
    pilot, shuttle = mv.Pilot("guard", MAP), UnitState(1, "shuttle", 100, 100, 80)
    reaver, mine = UnitState(2, "reaver", 100, 100, 100), UnitState(3, "spider-mine", 200, 100, 20)
    pilot.step(0, [shuttle, reaver._replace(carrier=1), mine], [ENEMY])
    pilot.step(1, [shuttle, reaver._replace(cooldown=30), mine._replace(cooldown=60)], [ENEMY])
    assert pilot.tally(0) == (0, 0)
    pilot.step(40, [shuttle, reaver._replace(cooldown=60), mine], [ENEMY])
    assert pilot.tally(0) == (1, 0)
