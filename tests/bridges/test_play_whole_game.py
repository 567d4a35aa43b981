"""`play` with abilities, ground, fog, scenarios and a second client."""

from pathlib import Path

import pytest

import microvolve as mv
from benchmarks.bwapi_server import PROCESS
from microvolve.bridges.bwapi import layout
from microvolve.bridges.bwapi.connection import PosixTransport, WindowsTransport
from microvolve.engine.model.abilities import BURROWED, STIM
from microvolve.engine.view.map_view import UNWALKABLE
from tests.bridges.staging import killing, nothing, sent, staged, watch
from tests.fixtures.scenarios import duel, group

MARINE, TANK, SCV, ZEALOT, LURKER, BUNKER, MINERALS, DARK_SWARM = 0, 5, 7, 65, 103, 125, 176, 202
WRAITH, INFESTED_TERRAN = 8, 50
ATTACK_MOVE, ATTACK_UNIT, PATROL, HOLD, SIEGE, USE_TECH = 0, 1, 11, 12, 22, 40
STIM_PACKS, SIEGE_MODE, SWARM_TECH, STORM_TECH = 0, 5, 14, 19
DUEL = [(0, MARINE, 100, 100), (1, MARINE, 900, 900)]


def scenario(ours="marine", theirs="marine", objective=None, **keys):
    table = {"ours": {"units": [{"type": ours, "at": [100, 100]}], "objective": objective}}
    return table | {"theirs": {"units": [{"type": theirs, "at": [900, 900]}]}, **keys}


@pytest.mark.parametrize(
    ("kind", "tech", "command"), [(MARINE, STIM_PACKS, [USE_TECH, STIM_PACKS]), (TANK, SIEGE_MODE, [SIEGE, 0])]
)
def test_an_ability_is_used_once_the_game_says_that_it_is_researched(kind, tech, command):
    def research(data):
        data["players"]["hasResearched"][0, tech] = True

    units = [(0, kind, 500, 500), (1, ZEALOT, 620 if kind == MARINE else 820, 500)]
    with staged(units, *[nothing] * 9, research, *[nothing] * 16) as server:
        mv.play("attack-closest", transport=server.transport)
    frames = [frame for frame, (_, rows) in enumerate(server.replies) if command in [[row[0], row[5]] for row in rows]]
    assert frames
    assert frames[0] >= 10


def test_the_view_has_effects_spells_passengers_heights_and_resources(monkeypatch):
    def before(data):
        units, storm = data["units"], data["bullets"][7]
        units["stimTimer"][0], units["isBurrowed"][1], units["transport"][3] = 9, True, 2
        storm["exists"], storm["type"], storm["player"], storm["positionX"] = True, layout.PSIONIC_STORM, 1, 640
        data["players"]["isNeutral"][2], data["getGroundHeight"][3, 5], data["getGroundHeight"][4, 5] = True, 4, 1

    units = [(0, MARINE, 100, 100), (1, LURKER, 900, 900), (0, BUNKER, 300, 300), (0, MARINE, 300, 300)]
    pilots = []
    watch(monkeypatch, pilots.append)
    with staged(
        [*units, (2, MINERALS, 800, 400), (1, DARK_SWARM, 700, 700)], nothing, nothing, before=before
    ) as server:
        mv.play("guard", transport=server.transport)
    world = pilots[-1].world
    by_id = {pilots[-1].id_of(unit.id): unit for unit in world.units[: world.unit_count]}
    assert (by_id[0].status, by_id[1].status, by_id[3].carrier) == (STIM, BURROWED, by_id[2].id)
    spells = [
        (world.abilities[each.ability].tech, each.x, each.land_frame) for each in world.spells[: world.spell_count]
    ]
    assert spells == [(SWARM_TECH, 700, 0), (STORM_TECH, 640, 0)]
    assert world.map.heights[5, 2:5].tolist() == [0, 2, 0]
    assert world.map.occupation[400 // 8, 800 // 8] not in (world.map.occupation[60, 100], UNWALKABLE)


@pytest.mark.parametrize(("fog", "attacks"), [(False, [1]), (True, [])])
def test_under_fog_an_enemy_out_of_sight_is_not_attacked_and_its_death_still_wins(fog, attacks):
    def before(data):
        data["units"]["isVisible"][1, 0] = False

    with staged(DUEL, nothing, killing(1), before=before) as server:
        result = mv.play("attack-closest", transport=server.transport, fog=fog)
    assert ([row[2] for row in sent(server) if row[0] == ATTACK_UNIT], result.wins) == (attacks, 1)


@pytest.mark.parametrize("player", ["attack-closest", "kite", "tactician"])
def test_a_goal_is_made_for_before_any_enemy_is_seen(player):
    with staged(DUEL[:1], nothing, nothing) as server:
        mv.play(player, transport=server.transport, goal=(1500, 100))
    assert sent(server)
    assert all(row[3] > 100 for row in sent(server))


def test_an_infested_terran_patrols_since_bwapis_attack_move_would_waste_it():
    with staged([(0, INFESTED_TERRAN, 100, 100), *DUEL]) as server:
        mv.play("advance", transport=server.transport)
    assert sorted(row[:2] for row in sent(server)) == [[ATTACK_MOVE, 1], [PATROL, 0]]


def test_a_player_that_attacks_us_becomes_an_enemy():
    def attack(data):
        data["units"]["order"][1], data["units"]["orderTarget"][1] = layout.ATTACK_UNIT, 0

    with staged([DUEL[0], (3, MARINE, 200, 100)], nothing, attack) as server:
        mv.play("attack-closest", transport=server.transport)
    assert [rows for _, rows in server.replies] == [[], [], [[ATTACK_UNIT, 0, 1, 0, 0, 0]]]


def test_the_retail_games_small_buffer_is_never_overfilled():
    class Retail(PosixTransport):
        command_room = WindowsTransport.command_room

    army = [(0, MARINE, 100 + 3 * number, 100) for number in range(70)]
    with staged([*army, DUEL[1]], *[nothing] * 3) as server:
        mv.play("hold", transport=Retail(server.folder, server.folder))
    assert [len(rows) for _, rows in server.replies] == [32, 32, 6, 0]
    assert sorted(row[1] for row in sent(server)) == list(range(70))


@pytest.mark.parametrize(
    ("player", "options", "name"),
    [
        ("guard", {}, "survival"),
        (mv.Policy("guard", origin={"fitness": "destruction"}), {}, "destruction"),
        (mv.Policy("guard", origin={"fitness": "mine.py:score"}), {}, "survival"),
        ("guard", {"scenario": scenario(fitness="health")}, "health"),
        ("guard", {"fitness": "health"}, "health"),
    ],
)
def test_matches_are_scored_by_the_fitness_that_the_player_was_evolved_for(player, options, name):
    with staged([*DUEL, (1, ZEALOT, 950, 900)], killing(2), killing(1)) as server:
        result = mv.play(player, transport=server.transport, **options)
    assert (result.fitness_name, result.fitness) == (name, result.scored_by(name).fitness)
    assert (result.ours.lost_by_type, result.theirs.lost_by_type) == ({"marine": 0}, {"marine": 1, "zealot": 1})


def test_a_long_latency_is_passed_on_and_named(monkeypatch, caplog):
    def before(data):
        data["latencyFrames"] = 30

    latencies = set()
    watch(monkeypatch, lambda pilot: latencies.add(pilot.world.latency))
    with staged(DUEL, before=before) as server:
        mv.play("guard", scenario=scenario(), transport=server.transport)
    assert latencies == {30}
    assert [message.split(",")[0] for message in caplog.messages] == ["the game's latency is 30 frames"]


def test_a_scenario_gives_its_own_types_to_the_units_that_they_are_based_on(monkeypatch):
    def before(data):
        data["units"]["hitPoints"] = 300

    health = []
    watch(monkeypatch, lambda pilot: health.append(pilot.world.units["hp"][:2].tolist()))
    with staged(DUEL, killing(0), before=before) as server:
        fight = scenario("knight", unit_types={"knight": {"based_on": "marine", "hp": 300}})
        result = mv.play("guard", scenario=fight, transport=server.transport)
    assert (health[0], result.ours.lost_by_type) == ([300, 40], {"knight": 1})


def test_an_unburrowed_lurker_counts_as_armed():
    with staged([DUEL[0], (1, LURKER, 900, 900)], nothing, killing(1), nothing) as server:
        assert mv.play("guard", scenario=scenario(theirs="lurker", counts="armed"), transport=server.transport).wins


def test_an_objective_ends_the_match_and_its_area_moves_with_the_corner():
    def results(**keys):
        with staged([(0, MARINE, 1100, 100), (1, SCV, 1900, 900), (1, MARINE, 1900, 950)], *scenes) as server:
            result = mv.play("guard", transport=server.transport, max_frames=40, **keys)
        return result.wins, result.frames

    scenes = killing(1), *[nothing] * 50
    assert results(scenario=scenario(theirs="scv", objective={"kill": ["scv"]}))[0] == 1
    holding = scenario(objective={"hold": {"at": [100, 100], "radius": 64, "frames": 16}})
    assert results(scenario=holding) == (0, 40)
    wins, frames = results(scenario=holding, corner=(1000, 0))
    assert (wins, 16 <= frames < 40) == (1, True)


def test_the_moment_of_the_first_attack_is_saved(tmp_path):
    def wound(data):
        data["units"]["hitPoints"][1] = 28

    with staged(DUEL, nothing, wound, nothing) as server:
        mv.play("guard", transport=server.transport, save_scenario=tmp_path / "moment.toml")
    saved = mv.load_scenario(tmp_path / "moment.toml")
    assert [(each.at, each.hp) for army in saved.armies for each in army] == [((100, 100), 40), ((900, 900), 28)]


def as_the_second_player(data):
    data["self"], data["enemy"], data["players"]["isEnemy"][1, 0] = 1, 0, True


@pytest.mark.parametrize("processes", [[PROCESS, PROCESS + 1], [PROCESS + 1, PROCESS], None])
def test_two_servers_get_the_players_of_the_sides_that_they_have(processes):
    with (
        staged(DUEL, killing(1)) as first,
        staged(DUEL, killing(1), before=as_the_second_player, beside=first) as other,
    ):
        result = mv.play(
            "attack-closest", scenario=scenario(), theirs="hold", transport=first.transport, process=processes
        )
    assert (result.wins, result.players) == (1, ("attack-closest", "hold"))
    assert [[row[:2] for row in sent(server)] for server in (first, other)] == [[[ATTACK_UNIT, 0]], [[HOLD, 1]]]


def test_a_server_that_is_slow_to_notice_its_client_is_not_joined_twice(monkeypatch):
    monkeypatch.setattr(Path, "unlink", lambda path: None)
    with staged(DUEL, killing(1)) as first, staged(DUEL, killing(1), before=as_the_second_player, beside=first):
        assert mv.play("guard", scenario=scenario(), theirs="guard", transport=first.transport).wins == 1


def test_two_servers_are_told_apart_when_one_side_starts_above_the_other():
    units = [(0, WRAITH, 100, 100), (1, MARINE, 100, 100)]
    table = duel(group("wraith", (100, 100)), group("marine", (100, 100)))
    with staged(units, killing(1)) as first, staged(units, killing(1), before=as_the_second_player, beside=first):
        assert mv.play("guard", scenario=table, theirs="guard", transport=first.transport).wins == 1


def test_two_servers_that_have_the_same_side_are_an_error():
    with staged(DUEL) as first, staged(DUEL, beside=first), pytest.raises(mv.PlayError, match="not the two sides"):
        mv.play("guard", scenario=scenario(), theirs="guard", transport=first.transport)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"theirs": "guard"}, "theirs: needs the scenario"),
        ({"theirs": "guard", "scenario": scenario(), "process": 5}, "process: give one for each"),
        ({"corner": (5, -1)}, "corner"),
        ({"fitness": "helth"}, "did you mean 'health'"),
        ({"save_frame": 5}, "save_frame: needs a file"),
        ({"save_scenario": "moment.txt"}, r"must end in \.toml"),
    ],
)
def test_bad_options_are_refused_before_connecting(tmp_path, options, cause):
    with pytest.raises(mv.InputError, match=cause):
        mv.play("guard", transport=PosixTransport(tmp_path, tmp_path), **options)
