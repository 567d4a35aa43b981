import gzip
import hashlib
import json
import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from benchmarks.bwapi_server import PROCESS, Server, show_simulated_game
from microvolve.bridges.bwapi import layout
from microvolve.bridges.bwapi.connection import GAME_TABLE, PosixTransport, connect
from microvolve.bridges.bwapi.playing import PlayError
from microvolve.engine.view.world import ORDER_NAMES
from microvolve.games.fight import pair
from microvolve.scenario.catalogue import catalogue, find_upgrade
from tests.bridges.staging import killing, nothing, sent, staged, watch

ROOT = Path(__file__).parents[2]
EXAMPLE = f"{ROOT / 'examples' / 'my_bot.py'}:skirmish"
MARINE, VULTURE, HERO, DRAGOON, MAP_REVEALER = 0, 2, 20, 66, 101
COMMANDS = {"attack-move": 0, "attack": 1, "move": 10, "patrol": 11, "hold": 12, "stop": 13}
LEAVE = [layout.LEAVE_GAME, 0, 0]


@cache
def capture():
    return json.loads(gzip.decompress((ROOT / "recordings" / "bwapi-capture.json.gz").read_bytes()))


def apply(server, changes):
    for offset, text in changes:
        server.memory[offset : offset + len(text) // 2] = bytes.fromhex(text)


def replay(server):
    for exchange in capture()["exchanges"]:
        apply(server, exchange["changes"])
        yield


@pytest.fixture
def captured():
    with Server(replay, version=0) as server:
        apply(server, capture()["before_connect"]["changes"])
        (server.folder / GAME_TABLE).write_bytes(bytes.fromhex(capture()["before_connect"]["game_table"]))
        yield server


def test_the_view_equals_the_captures_at_every_checked_frame(captured, monkeypatch):
    views, grounds = {}, []

    def look(pilot):
        world = pilot.world
        units = {pilot.id_of(unit.id): unit.copy() for unit in world.units[: world.unit_count] if unit.alive}
        targets = {number: pilot.id_of(unit.target) for number, unit in units.items()}
        kinds = {number: world.types[unit.type].bwapi_id for number, unit in units.items()}
        views[len(captured.replies)] = world.frame, units, targets, kinds
        grounds.append((world.width, world.height, world.latency, world.clearance[:48, :64] == 0))

    watch(monkeypatch, look)
    with pytest.raises(PlayError):
        mv.play("kite", games=3, transport=captured.transport)
    for expected in capture()["expected"]:
        frame, units, targets, kinds = views[expected["exchange"]]
        readable = {real["id"]: real for real in expected["units"] if real["readable"]}
        assert (frame, set(units)) == (expected["frame"], set(readable))
        for number, real in readable.items():
            unit = units[number]
            seen = kinds[number], unit.side, unit.x, unit.y, unit.cooldown, unit.heading
            assert seen == tuple(real[key] for key in ("type", "owner", "x", "y", "cooldown", "heading"))
            assert unit.hp == math.ceil(real["hp_256"] / 256)
            assert ORDER_NAMES[unit.order] == {3: "guard", 6: "move", 10: "attack"}[real["order"]]
            assert targets[number] == (real["order_target"] if real["order_target"] in readable else None)
            velocity = -1j * unit.fine_speed * np.exp(1j * math.pi * unit.course / 128)
            assert abs(velocity - complex(real["vx_256"], real["vy_256"])) < 8
    *settings, blocked = grounds[0]
    assert settings == [2048, 1536, 2]
    assert np.argwhere(blocked[:46]).tolist() == [[10, 3], [10, 4]]
    assert blocked[47].all()


def test_the_client_writes_commands_where_the_real_server_read_them(captured):
    connection = connect(captured.transport, None, 0)
    for exchange in capture()["exchanges"]:
        connection.exchange()
        for kind, value, _ in exchange["commands"]:
            connection.command_game(kind, value)
        connection.command_units(exchange["unit_commands"])
    assert hashlib.sha256(captured.memory).hexdigest() == capture()["final_sha256"]
    connection.close()


def test_consecutive_matches_are_scored_and_only_changed_orders_are_sent(captured):
    result = mv.play("attack-closest", games=2, transport=captured.transport)
    assert (result.wins, result.losses) == (1, 1)
    won = result.per_game[0]
    assert (won["frames"], won["ours"]["survivors"], won["ours"]["health"]) == (653, 1, 60)
    assert (won["theirs"]["units"], won["theirs"]["survivors"], won["theirs"]["damage_taken"]) == (6, 0, 480)
    assert won["ours"]["shots"] >= 480 / 10 / 2
    for start in (1, 658):
        assert captured.replies[start] == (capture()["exchanges"][start]["commands"], [])
    assert sorted(row[:2] for row in captured.replies[2][1]) == [[1, unit] for unit in (0, 1, 2, 3, 10)]
    fighting = [tuple(row) for _, rows in captured.replies[80:128] for row in rows]
    assert len(fighting) == len(set(fighting))
    assert [number for number, (commands, _) in enumerate(captured.replies) if LEAVE in commands] == [654]


def test_a_dropped_connection_keeps_the_results_so_far(captured, microvolve):
    folders = "--memory-folder", captured.folder, "--socket-folder", captured.folder
    done = microvolve("play", "kite", "--games", 5, "--json", *folders)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1] == "error: the game closed the connection, after 2 of 5 matches"
    document = json.loads(done.stdout)
    assert (document["games"], document["wins"]) == (2, 1)
    assert document.keys() == mv.fight("vultures-5v6", "kite", games=2).to_dict().keys()


def test_no_server_is_a_clear_error(tmp_path):
    with pytest.raises(PlayError, match="found no BWAPI server") as caught:
        mv.play("kite", transport=PosixTransport(tmp_path, tmp_path), wait=0.3)
    assert caught.value.result is None


def test_a_wrong_version_is_a_clear_error():
    with Server(replay, version=10002) as server, pytest.raises(PlayError, match=r"version 10002.*BWAPI 4\.4"):
        mv.play("kite", transport=server.transport)


def test_a_killed_servers_row_is_passed_over_and_a_process_needs_no_table():
    with Server(replay) as server:
        server.list_processes(17, PROCESS)
        assert mv.play("guard", transport=server.transport).wins == 1
    with Server(replay) as server:
        (server.folder / GAME_TABLE).unlink()
        assert mv.play("guard", transport=server.transport, process=PROCESS).wins == 1


@pytest.mark.parametrize("options", [{"games": 0}, {"speed": -2}, {"wait": math.nan}, {"goal": (-1, 5)}, {"seed": -1}])
def test_bad_options_are_refused_before_connecting(tmp_path, options):
    with pytest.raises(mv.InputError, match=next(iter(options))):
        mv.play("kite", transport=PosixTransport(tmp_path, tmp_path), **options)


@pytest.mark.parametrize(
    ("scenario", "player"),
    [
        ("dragoons-zealots", "tactician"),
        ("vultures-5v6", "ecsl"),
        ("vultures-vs-zealots", "nova"),
        ("dragoons-12v12", "bayesian-sample"),
        ("wraiths-15v17", "no-overkill"),
        ("marines-5v5", EXAMPLE),
    ],
)
def test_play_gives_the_simulators_orders(scenario, player):
    pairing, decided = pair(mv.load_scenario(scenario).but(max_frames=700), player, None), []

    def script(server):
        for number, side in enumerate((pairing.arena.scenario.file.ours, pairing.arena.scenario.file.theirs)):
            for name, level in map(find_upgrade, side.upgrades):
                server.data["players"]["upgradeLevel"][number, catalogue().upgrades[name].bwapi_id] = level
        yield from show_simulated_game(server, pairing, 5, decided)

    with Server(script) as server:
        mv.play(player, seed=5, transport=server.transport)
    assert sum(map(len, decided)) > 10
    for frame, (commands, (_, written)) in enumerate(zip(decided, server.replies, strict=False)):
        rows = [[COMMANDS[ORDER_NAMES[order]], unit, *rest, 0] for unit, (order, *rest) in commands.items()]
        assert sorted(written) == sorted(rows), frame


def test_a_unit_that_is_not_modelled_is_named_once_and_does_not_stop_a_win(caplog):
    ours = [(0, MARINE, 100, 100), (0, HERO, 120, 100), (0, MAP_REVEALER, 50, 50)]
    others = [(1, HERO, 150, 100), (2, MARINE, 110, 110), (1, MARINE, 900, 900)]
    with staged(ours + others, nothing, killing(5), nothing) as server:
        result = mv.play("attack-closest", transport=server.transport)
    assert sent(server) == [[1, 0, 5, 0, 0, 0]]
    assert [message.split(" is not")[0] for message in caplog.messages] == [f"unit type {HERO}"]
    assert (result.per_game["theirs"]["units"][0], result.wins) == (1, 1)


def test_a_hidden_enemy_is_not_a_win_and_is_attacked_when_it_returns():
    scenes = lambda data: [(layout.UNIT_EVADE, 1)], *[nothing] * 6, lambda data: [(layout.UNIT_DISCOVER, 1)]
    with staged([(0, MARINE, 100, 100), (1, MARINE, 900, 900)], *scenes) as server:
        result = mv.play("attack-closest", transport=server.transport)
    assert [len(rows) for _, rows in server.replies] == [1, *[0] * 7, 1]
    assert (result.losses, result.theirs.survivors) == (1, 1)


def test_an_enemy_that_is_cloaked_and_undetected_is_passed_over():
    def cloak(data):
        data["units"]["isCloaked"][1], data["units"]["isDetected"][1:3] = True, False

    with staged([(0, MARINE, 100, 100), (1, MARINE, 200, 200), (1, MARINE, 900, 900)], cloak) as server:
        mv.play("attack-closest", transport=server.transport)
    assert [row[2] for _, rows in server.replies for row in rows] == [1, 2]


@pytest.mark.parametrize(
    ("scene", "options", "count", "leaves"),
    [
        (killing(1), {}, "wins", True),
        (killing(0), {}, "losses", True),
        (killing(0, 1), {}, "draws", True),
        (nothing, {"max_frames": 1}, "timeouts", True),
        (killing(1), {"leave": False}, "losses", False),
    ],
)
def test_a_match_that_would_never_end_is_left_and_scored(scene, options, count, leaves):
    with staged([(0, MARINE, 100, 100), (1, MARINE, 900, 900)], scene, nothing) as server:
        result = mv.play("guard", transport=server.transport, **options)
    assert getattr(result, count) == 1
    assert [commands for commands, _ in server.replies[1:]] == [[LEAVE] * leaves, []]


def test_an_upgrade_applies_to_its_side_from_the_frame_that_it_finishes(monkeypatch):
    def finish(data):
        data["players"]["upgradeLevel"][1, 33] = 1  # Singularity Charge

    ranges = []

    def look(pilot):
        ranges.append(pilot.world.types["ground_weapon"]["range"][pilot.world.units["type"][:2]].tolist())

    watch(monkeypatch, look)
    with staged([(0, DRAGOON, 100, 100), (1, DRAGOON, 900, 900)], finish) as server:
        mv.play("guard", transport=server.transport)
    assert ranges == [[128, 128], [128, 192]]


def test_a_paused_game_is_waited_for_and_a_burst_of_orders_is_spread_out():
    def pause(data):
        data["frameCount"] = 0

    def after_the_pause(data):
        data["frameCount"] -= 1

    army = [(0, VULTURE, 100 + 3 * number, 100) for number in range(450)]
    with staged([*army, (1, MARINE, 900, 900)], pause, *[after_the_pause] * 3) as server:
        mv.play("hold", transport=server.transport)
    assert [len(rows) for _, rows in server.replies] == [400, 0, 0, 0, 50]  # OpenBW holds them for its latency


def test_a_mistake_in_ones_own_controller_names_its_line(tmp_path):
    lines = [
        "from microvolve.toolkit import Nothing",
        "def bot(world, squad, unit, own: Nothing):",
        "    world.units[2].hp",
    ]
    (tmp_path / "bot.py").write_text("\n".join(lines))
    with (
        staged([(0, MARINE, 100, 100), (1, MARINE, 900, 900)]) as server,
        pytest.raises(mv.InputError, match=r"bot\.py:3: the index"),
    ):
        mv.play(f"{tmp_path / 'bot.py'}:bot", transport=server.transport)
