import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import microvolve as mv
from microvolve.engine.frame import DRAWN, TIMED_OUT
from microvolve.engine.model.objective import FAILED, MET, NO_OBJECTIVE, OPEN
from microvolve.engine.state.cloning import clone_state, restore_state
from microvolve.engine.state.views import view_of
from microvolve.games.balance import resized
from microvolve.games.fitness import fitness
from microvolve.games.loop import LOST, WON, Outcome
from microvolve.scenario.schema import FITNESS_NAMES
from tests.engine.stage import Stage
from tests.fixtures.scenarios import duel, group, match_after, side

HOME, HILL, WORKERS, GUARDS = (300, 500), (700, 500), (1100, 500), (1100, 1500)
OBJECTIVES = {
    "kill": {"kill": ["drone"]},
    "protect": {"kill": ["drone"], "protect": ["marine"]},
    "hold": {"hold": {"at": HILL, "radius": 96, "frames": 200}},
    "raid": {"kill": ["drone"], "leave": {"at": HOME, "radius": 128}},
    "survive": {"survive": 900},
}
MARINES = range(3)


def mission(objective, workers=2, **keys):
    """Three Marines, some Drones at death's door, and two Ultralisks that are out of everyone's way."""
    ours = side(group("marine", HOME, count=3), objective=objective)
    theirs = side(group("drone", WORKERS, count=workers, hp=1), group("ultralisk", GUARDS, count=2))
    return duel(ours, theirs, **{"max_frames": 900, "jitter": 0} | keys)


def staged(scenario, **options):
    return Stage(mv.Scenario(scenario), players=("guard", "guard"), **options)


def send(stage, place, units=MARINES):
    for number in units:
        stage.move(number, *place)


def score_of(stage, name="objective"):
    return fitness(name, np.array([stage.outcome]), int(stage.game.model.max_frames))[0]


def hide(stage):
    stage.step(900)


def die_fast(stage):
    send(stage, GUARDS)
    stage.step(900)


def do_the_job(stage):
    objective = stage.world.sides[0].objective
    if objective.frames_needed:
        send(stage, HILL)
    elif objective.kills_needed:
        send(stage, (WORKERS[0] - 100, WORKERS[1]))
        stage.until(lambda: objective.kills == objective.kills_needed, 600)
        send(stage, HOME)
    stage.step(900)


@pytest.mark.parametrize("kind", OBJECTIVES)
def test_doing_the_job_wins_and_outscores_hiding_and_dying_fast_by_every_fitness(kind):
    stages = {way: staged(mission(OBJECTIVES[kind])) for way in (do_the_job, hide, die_fast)}
    for way, stage in stages.items():
        way(stage)
    done, *shirked = (stage for way, stage in stages.items() if not (kind == "survive" and way is hide))
    assert (done.outcome["result"], done.outcome["ours"]["objective"]) == (WON, MET)
    assert done.outcome["ours"]["progress"] == 1
    assert done.outcome["theirs"]["survivors"] >= 2
    for stage in shirked:
        assert stage.outcome["result"] == LOST
        assert all(score_of(stage, name) < score_of(done, name) for name in FITNESS_NAMES)
        assert score_of(stage) < (50 if kind == "survive" else 2)


def test_a_raid_is_not_won_until_every_raider_is_out():
    stage = staged(mission(OBJECTIVES["raid"]))
    objective = stage.world.sides[0].objective
    send(stage, (WORKERS[0] - 100, WORKERS[1]))
    assert stage.until(lambda: objective.leaving)
    send(stage, HOME, [0, 1])
    stage.step(300)
    assert objective.standing == OPEN
    assert 0.75 < objective.progress < 1
    send(stage, HOME, [2])
    assert stage.until(lambda: objective.standing == MET)
    assert max(np.hypot(stage.units[number].x - HOME[0], stage.units[number].y - HOME[1]) for number in MARINES) <= 128


def test_an_enemy_in_the_area_stops_the_clock_and_does_not_reset_it():
    scenario = mission({"hold": {"at": HOME, "radius": 300, "frames": 800}})
    scenario["theirs"] = side(group("overlord", (HOME[0] + 400, HOME[1])))
    stage = staged(scenario, passive=MARINES)
    objective, visitor = stage.world.sides[0].objective, stage.units[3]
    stage.move(3, *HOME)
    entered = stage.until(lambda: np.hypot(visitor.x - HOME[0], visitor.y - HOME[1]) <= 300)
    stage.step(50)
    assert objective.frames_held == entered - 1


def test_the_loss_after_the_last_that_is_allowed_ends_the_game():
    stage = staged(mission({"protect": "marines", "losses": 1}))
    die_fast(stage)
    ours = stage.outcome["ours"]
    assert (stage.outcome["result"], ours["objective"], ours["protected_lost"], ours["survivors"]) == (
        LOST,
        FAILED,
        2,
        1,
    )


def test_some_kills_can_be_enough():
    stage = staged(mission({"kill": ["drone"], "kills": 1}, workers=9))
    do_the_job(stage)
    assert stage.outcome["result"] == WON
    assert 1 <= stage.outcome["ours"]["targets_killed"] == 11 - stage.outcome["theirs"]["survivors"] < 9


@pytest.mark.parametrize(
    ("ours", "theirs", "result", "frames"),
    [
        ({"objective": {"kill": "marine"}}, {}, LOST, 60),
        ({}, {"objective": {"kill": "marine"}}, WON, 60),
        ({"objective": {"kill": "marine"}}, {"objective": {"kill": "marine"}}, TIMED_OUT, 60),
        ({"goal": [400, 1900]}, {"objective": {"kill": "marine"}}, TIMED_OUT, 60),
        ({"objective": {"protect": "marine"}}, {}, TIMED_OUT, 60),
        ({"objective": {"survive": 60}}, {}, WON, 60),
        ({}, {"objective": {"survive": 17}}, LOST, 17),
        ({"objective": {"survive": 17}}, {"objective": {"survive": 17}}, DRAWN, 17),
    ],
)
def test_how_a_game_of_idle_sides_ends(ours, theirs, result, frames):
    scenario = duel(side(group(), **ours), side(group(at=(900, 500)), **theirs), max_frames=60)
    game = mv.fight(scenario, "hold", "hold", games=1).per_game[0]
    assert (game["result"], game["frames"]) == (result, frames)


def test_an_objective_goes_with_its_side_when_the_players_swap_ends():
    result = mv.fight(mission({"survive": 20}, swap_ends=True), "hold", "hold", games=4)
    assert result.per_game["result"].tolist() == [WON, LOST] * 2
    assert result.per_game["ours"]["objective"].tolist() == [MET, NO_OBJECTIVE] * 2
    assert result.ours.objective["met"] == result.theirs.objective["met"] == 1


def test_both_views_and_a_clone_have_the_score():
    stage = staged(mission({"hold": {"at": HOME, "radius": 96, "frames": 200}, "kill": "drone"}), conceals=True)
    stage.step(30)
    clone = clone_state(stage.game)
    stage.step(30)
    views = [view_of.python(stage.game, number) for number in range(2)]
    assert [view.sides[0].objective.frames_held for view in views] == [60, 60]
    restore_state(stage.game, clone)
    objective = views[1].sides[0].objective
    assert (objective.frames_held, objective.kills_needed, objective.targets_x) == (
        30,
        2,
        pytest.approx(WORKERS[0], abs=1),
    )
    assert [bool(views[0].types[unit.type].wanted) for unit in stage.units] == [False] * 3 + [True] * 2 + [False] * 2


def test_areas_turn_with_the_armies():
    scenario = mission({"hold": {"at": HOME, "radius": 96, "frames": 200}}, rotation=128)
    for number in range(4):
        ours = match_after(scenario, number=number).game.world.sides[0]
        assert np.hypot(ours.objective.hold.x - ours.start_x, ours.objective.hold.y - ours.start_y) < 16


@given(
    result=st.sampled_from([LOST, DRAWN, TIMED_OUT]),
    standing=st.sampled_from([OPEN, MET, FAILED]),
    progress=st.floats(0, 1),
    left=st.tuples(st.integers(0, 10), st.integers(0, 10)),
    frame=st.integers(1, 1000),
)
def test_no_other_end_comes_near_the_costliest_win(result, standing, progress, left, frame):
    games = np.zeros(2, Outcome.dtype)
    games["result"], games["frames"] = (WON, result), (1000, frame)
    games["ours"]["objective"], games["ours"]["progress"] = (MET, standing), (1, progress)
    for label, survivors in (("ours", (0, left[0])), ("theirs", (10, left[1]))):
        figures = games[label]
        figures["units"] = figures["full_health"] = 10
        figures["survivors"] = figures["health"] = survivors
    win, other = fitness("objective", games, 1000)
    assert other <= 120 < 150 <= win


def test_a_raider_that_lives_outscores_one_that_does_as_much_and_dies():
    scores = []
    for place in (HOME, GUARDS):
        stage = staged(mission({"kill": ["drone", "ultralisk"], "kills": 3}))
        send(stage, (WORKERS[0] - 100, WORKERS[1]))
        stage.until(lambda stage=stage: stage.world.sides[0].objective.kills == 2)
        send(stage, place)
        stage.step(900)
        scores.append(score_of(stage))
    assert scores[0] > 1.5 * scores[1] > 0


def test_balance_grows_the_guards_and_leaves_the_targets():
    scenario = mv.Scenario(mission({"kill": "drone", "kills": 5}, workers=8))
    for size in (1, 6):
        changed = resized(scenario, size)
        assert [each.count[1] for each in changed.file.theirs.units] == [8, size]
        assert changed.objectives == scenario.objectives


def test_balance_asks_for_the_same_share_where_every_enemy_is_a_target():
    scenario = mv.Scenario(mission({"kill": ["drone", "ultralisk"], "kills": 5}, workers=8))
    objectives = [resized(scenario, size).objectives[0] for size in (1, 20)]
    assert [(each.kill, each.kills) for each in objectives] == [(("drone",), 1), (("drone", "ultralisk"), 10)]


def test_a_tank_is_named_in_either_mode_and_a_goal_is_only_where_to_head():
    ours = side(group(), objective={"kill": "tanks"}, goal=[700, 500])
    scenario = mv.Scenario(duel(ours, side(group("siege-tank", WORKERS), group("sieged tank", GUARDS))))
    assert scenario.objectives[0].kill == ("siege-tank", "siege-tank-sieged")
    assert scenario.armies[0][0].task == "fight"
    assert mv.Scenario(scenario.to_dict()).objectives == scenario.objectives


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ({}, "needs at least one of"),
        ({"kill": ["scv"]}, r"kill\[0\]: the enemy has no scv that counts; it has drone, ultralisk"),
        ({"protect": ["marin"]}, "did you mean 'marine'"),
        ({"kill": "drone", "kills": 3}, "kills: 3 is more than the 2"),
        ({"survive": 9, "kills": 3}, "kills: needs `kill`"),
        ({"survive": 9, "losses": 1}, "losses: needs `protect`"),
        ({"protect": "marine", "losses": 3}, "losses: must be fewer than the 3"),
        ({"survive": 901}, "survive: 901 is past the end of the game"),
        ({"hold": {"at": [2048, 5], "radius": 50, "frames": 5}}, "hold.at: .* is off the"),
        ({"hold": {"at": HILL, "radius": 50}}, "hold.frames: is required"),
        ({"leave": {"at": HOME, "radius": 50}}, "leave: needs `kill`"),
    ],
)
def test_an_objective_that_makes_no_sense_is_refused(objective, message):
    with pytest.raises(mv.InputError, match=f"ours.objective.*{message}"):
        mv.Scenario(mission(objective))


def test_a_result_says_what_the_objective_was_and_how_far_it_came():
    result = mv.fight(mission({"hold": {"at": HOME, "radius": 96, "frames": 200}}), "hold", "hold", games=2)
    lines = dict(result.summary())
    assert lines["Our objective"] == "hold the 96 px round (300, 500) for 200 frames"
    assert lines["Our progress"] == "100% done, 200 frames held"


def test_a_raid_that_comes_home_outscores_one_that_throws_its_mutalisks_away():
    """Both kill the same workers. Scored by destruction alone, staying to die was as good."""
    raid = {"kill": ["scv"], "kills": 3, "leave": {"at": HOME, "radius": 192}}
    ours = side(group("mutalisk", HOME, count=3), objective=raid)
    theirs = side(group("scv", WORKERS, count=3, hp=5), group("goliath", GUARDS, count=6))
    ends = []
    for place in (HOME, GUARDS):
        stage = Stage(mv.Scenario(duel(ours, theirs, max_frames=1500)), players=("guard", "guard"))
        send(stage, (WORKERS[0] - 60, WORKERS[1]))
        assert stage.until(lambda stage=stage: stage.world.sides[0].objective.leaving)
        send(stage, place)
        stage.step(1500)
        ends.append((stage.outcome["result"], score_of(stage)))
    (home, high), (away, low) = ends
    assert (home, away) == (WON, LOST)
    assert high > 3 * low
