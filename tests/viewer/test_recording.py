from dataclasses import replace

import numpy as np
import pytest

import microvolve as mv
from microvolve.controllers.built_in.ecsl import control as ecsl
from microvolve.controllers.built_in.ecsl.influence import influence_at
from microvolve.engine.geometry import gap
from microvolve.viewer.replay import overlays, recording
from microvolve.viewer.replay.camera import track_action
from microvolve.viewer.shapes import shot_style
from tests.fixtures.scenarios import duel, group, match_after, side, units_of

VARIED = duel(
    group("dragoon", count=[2, 5], scatter=80),
    group("zergling", (900, 500), count=[6, 12]),
    swap_ends=True,
    rotation=40,
    max_frames=600,
)
HUNT = duel(group("vulture", (300, 300), count=3), group("zealot", (1200, 1100), count=4), max_frames=500)


def test_a_replay_is_that_game_of_the_fight():
    fight = mv.fight(VARIED, "bayesian-sample", "ecsl", games=6, seed=5)
    assert len(set(fight.per_game["ours"]["units"])) > 1
    for number, expected in enumerate(fight.per_game):
        replay = mv.replay(VARIED, "bayesian-sample", "ecsl", seed=5, game=number)
        recorded = replay.recording
        assert replay.result.per_game[0] == expected
        assert recorded.frames.tolist() == list(range(expected["frames"] + 1))
        for player, label in enumerate(("ours", "theirs")):
            assert recorded.totals("alive")[player, [0, -1]].tolist() == [
                expected[label][n] for n in ("units", "survivors")
            ]
            assert recorded.totals("hp", "shields")[player, -1] == expected[label]["health"]
            shots = np.count_nonzero(recorded.players[recorded.shots[:, 1]] == player)
            assert expected[label]["shots"] - 2 <= shots <= expected[label]["shots"]  # a victim can go unseen


def test_a_decision_is_filed_with_the_frame_that_it_was_made_on():
    columns = mv.replay(HUNT, "ecsl", "advance").recording.columns
    frame, unit = np.argwhere(columns["reason"][:, :3] == ecsl.KITING)[0].tolist()
    seen, after = (match_after(HUNT, frames, "ecsl", "advance") for frames in (frame, frame + 1))
    units, member = units_of(seen), after.bots[0].squad.members[unit]
    assert seen.bots[0].squad.members[unit].reason != ecsl.KITING == member.reason
    assert columns["x"][frame].tolist() == units["x"].tolist()
    assert (columns["command_frame"][frame, unit], columns["command_x"][frame, unit]) == (frame, member.command.x)
    assert columns["gap"][frame, unit] == gap(units[unit], units[member.subject])


def test_a_long_game_is_sampled_and_still_ends_where_it_ended(monkeypatch):
    brawl = duel(group("dragoon", (300, 300), count=3), group("dragoon", (700, 600), count=4), max_frames=500)
    whole = mv.replay(brawl, "ecsl", "bayesian").recording
    monkeypatch.setattr(recording, "MAX_UNIT_SAMPLES", 7 * 60)
    monkeypatch.setattr(overlays, "MAX_MAP_CELLS", 10 * 64 * 64)
    monkeypatch.setattr(overlays, "MAX_DECISIONS", 1)
    sampled = mv.replay(brawl, "ecsl", "bayesian").recording
    assert len(sampled.frames) <= 61 < len(whole.frames)
    assert sampled.outcome == whole.outcome
    assert sampled.frames[-1] == whole.frames[-1]
    for name, column in sampled.columns.items():
        assert np.array_equal(column, whole.columns[name][sampled.frames]), name
    influence, _, directions = sampled.overlays
    assert len(influence.maps) <= 10
    assert np.array_equal(influence.maps, whole.overlays[0].maps[sampled.frames[:: influence.stride]])
    assert len(directions.decisions[0]) <= 4 < len(whole.overlays[2].decisions[0])


@pytest.mark.parametrize("game", [0, 1])
def test_ecsl_overlays_are_what_the_controller_held(game):
    scenario = HUNT | {"swap_ends": True, "map": {"size": [1500, 1300], "walls": [[700, 0, 740, 300]]}}
    recorded = mv.replay(scenario, "ecsl", "guard", game=game).recording
    influence, forces = recorded.overlays
    match = match_after(scenario, 21, "ecsl", "guard", game)
    plan, world = match.bots[0].plan, match.game.world
    assert plan.influence.frame == 20
    held = [[influence_at(plan.influence, world, column, row) for column in range(47)] for row in range(41)]
    assert influence.maps[20].tolist() == held
    assert forces.points[:, 20].tolist() == [plan.gathering_x, plan.gathering_y]
    own = recorded.players == 0
    to_point = forces.points[:, 20, None] - [recorded.columns[axis][20, own] for axis in "xy"]
    assert np.allclose(np.arctan2(*forces.forces[:2, :, 20]), np.arctan2(*to_point), atol=1e-4)


def test_bayesian_decisions_explain_the_moves():
    recorded = mv.replay(HUNT, "advance", "bayesian").recording
    units, decisions = recorded.overlays[0].decisions
    assert set(recorded.players[units]) == {1}
    moves = 0
    for unit, decision in zip(units, decisions, strict=True):
        frame, product = decision.frame - 1, decision.factors[:, : decision.count].prod(axis=0)
        assert np.allclose(decision.probability[: decision.count], product / product.sum(), atol=1e-6)
        assert decision.x == recorded.columns["x"][frame, unit]
        if dx := decision.dx[decision.chosen]:
            assert recorded.columns["command_x"][frame, unit] == decision.x + dx
            moves += 1
    assert moves


def test_goals_bullets_and_a_turrets_shots_are_recorded():
    ours = side(group("siege-tank", (700, 500)), group("scv", (100, 100), goal=[100, 1900]))
    replay = mv.replay(duel(ours, group("dragoon", (840, 500)), max_frames=120), "guard", "guard")
    assert replay.recording.goals.tolist() == [[1, 100, 1900]]
    assert {tuple(shot) for shot in replay.recording.shots[:, 1:].tolist()} == {(0, 2), (2, 0)}
    _, players, x, *_ = replay.recording.bullets.T
    assert set(players) == {1}
    assert 680 < x.min() < x.max() < 860


def test_every_shot_that_is_drawn_as_a_missile_has_a_flight():
    for name in ("vulture", "wraith", "battlecruiser", "guardian", "mutalisk", "photon-cannon"):
        recorded = mv.replay(duel(group(name), group("ultralisk", (620, 500)), max_frames=60), "attack-closest", "hold")
        weapon = mv.load_scenario(duel(group(name))).armies[0][0].kind.ground_weapon
        assert len(recorded.recording.shots), name
        assert (len(recorded.recording.bullets) > 0) == (shot_style(weapon) == "missile"), name


def test_the_camera_holds_every_shot_and_never_jumps():
    recorded = mv.replay(HUNT, "kite", "guard").recording
    camera = track_action(recorded)
    samples, *involved = recorded.shots.T
    assert len(samples)
    for axis, name in enumerate("xy"):
        off_centre = recorded.columns[name][samples, involved] - camera[samples, axis]
        assert (np.abs(off_centre) < camera[samples, 2 + axis] / 2).all()
    assert np.abs(np.diff(camera, axis=0)).max() < 20


@pytest.mark.filterwarnings("error")
def test_the_camera_goes_on_while_a_side_is_off_the_field():
    recorded = mv.replay(HUNT, "kite", "guard").recording
    alive = recorded.columns["alive"].copy()
    alive[-10:, recorded.players == 1] = 0
    assert np.isfinite(track_action(replace(recorded, columns=recorded.columns | {"alive": alive}))).all()
