"""Users' own fitness functions, and fronts of several."""

import csv
import json
import random
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import microvolve as mv
from microvolve.games.statistics import Estimate
from microvolve.search.assessment import wording
from microvolve.search.front.nsga2 import NSGA2, unbeaten
from tests.fixtures import FOLDER
from tests.fixtures.scenarios import duel, group, side

SKIRMISH = duel(group("vulture", (400, 500), count=2), group("zealot", (700, 500), count=3), max_frames=300)
QUICK = {"budget": 400, "held_out": False, "threads": 1}
CODE = """
def thrift(game):
    '''It is what the enemy paid, less <twice> what we did.'''
    return game.theirs.damage_taken - 2 * game.ours.damage_taken

def broken(game):
    return game.ours.minerals
"""


def harm(game):
    return game.theirs.damage_taken


def safety(game):
    return -game.ours.damage_taken


def front_of(**options):
    return mv.evolve(SKIRMISH, "ecsl", "advance", **QUICK | {"fitness": [harm, safety]} | options)


def test_a_function_is_given_each_games_own_figures():
    theirs = side(group("zergling", (600, 500), count=2), group("zealot", (640, 560)))
    result = mv.fight(duel(group(count=4), theirs), "advance", games=6)
    games = list(result.outcomes())
    assert sum(game.won for game in games) == result.wins
    assert [game.theirs.health for game in games] == result.theirs.per_game["health"].tolist()
    assert all(sum(game.theirs.lost_by_type.values()) == game.theirs.lost for game in games)
    scored = result.scored_by(lambda game: game.theirs.lost_by_type["zergling"])
    assert scored.fitness == result.theirs.lost_by_type["zergling"] > 0


def test_a_result_that_knows_no_types_still_gives_its_games():
    result = mv.fight(SKIRMISH, "kite", games=3)
    bare = mv.FightResult("live", result.players, 0, "survival", result.max_frames, result.per_game)
    assert bare.scored_by(harm).fitness == result.theirs.damage_taken > 0


def test_a_measure_that_never_varied_is_still_in_doubt():
    result = mv.fight(duel(group("vulture", (400, 500)), group("zergling", (500, 500), hp=1)), "advance", games=20)
    assert result.scored_by("wins").fitness_interval[0] < result.win_rate == 1


@pytest.mark.parametrize(
    ("scale", "text"), [(1000, "712 (700 to 730)"), (10, "7.1 (7.0 to 7.3)"), (0.01, "0.0071 (0.0070 to 0.0073)")]
)
def test_a_fitness_on_any_scale_is_printed_with_enough_digits(scale, text):
    assert wording.mean(Estimate(0.712 * scale, 0.7 * scale, 0.73 * scale)) == text


def test_the_search_does_as_the_function_asks_even_if_that_loses():
    scenario = SKIRMISH | {"max_frames": 900}
    run = mv.evolve(scenario, "kite", "advance", fitness=lambda game: game.ours.damage_taken, **QUICK)
    before, after = run.comparison.before, run.comparison.after
    assert after.win_rate.value < before.win_rate.value
    assert run.result.fitness == run.result.ours.damage_taken > before.fitness.value


@pytest.mark.parametrize(
    ("fitness", "message"),
    [
        (lambda game: None, "must return one number .* it returned None"),
        (lambda game: float("nan"), "it returned nan"),
        (lambda game: (1, 2), r"it returned \(1, 2\)"),
        ("own.py:broken", r"own.py:7: AttributeError.*\n +return game.ours.minerals"),
        ("own.py:thrifty", "own.py: unknown function 'thrifty'; did you mean 'thrift'"),
        ("own.py", "name the function in the file too"),
        ("absent.py:thrift", "absent.py: cannot be read"),
        ("kils", "did you mean 'kills'"),
        (["kills", "Kills"], "kills is given twice"),
        ([], "give from 1 to 6"),
        (5, "must be a name or a function"),
    ],
)
def test_a_bad_fitness_gets_one_clear_error_and_leaves_no_folder(fitness, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text(CODE)
    with pytest.raises(mv.InputError, match=message):
        mv.evolve(SKIRMISH, "kite", "advance", fitness=fitness, out="run", **QUICK)
    assert not (tmp_path / "run").exists()


def test_a_run_resumes_only_with_a_function_that_scores_as_its_own_did(tmp_path):
    (file := tmp_path / "own.py").write_bytes(b"\xef\xbb\xbf" + CODE.replace("\n", "\r\n").encode())
    options = {"out": tmp_path / "run", "resume": True, **QUICK}
    run = mv.evolve(SKIRMISH, "kite", "advance", fitness=f"{file}:thrift", **options)
    page = (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
    assert "less &lt;twice&gt; what we did" in page and "fitness own.py:thrift" in page and str(tmp_path) not in page
    file.write_text(f"# A comment.{CODE}")
    assert mv.evolve(SKIRMISH, fitness=f"{file}:thrift", report=False, **options).policy == run.policy
    with pytest.raises(mv.InputError, match="give thrift again to resume"):
        mv.evolve(SKIRMISH, **options)
    file.write_text(CODE.replace("- 2", "- 3"))
    with pytest.raises(mv.InputError, match="the fitness gives other scores"):
        mv.evolve(SKIRMISH, fitness=f"{file}:thrift", **options)


@given(st.lists(st.tuples(*[st.integers(0, 4)] * 3), min_size=1, max_size=12))
def test_a_front_is_what_nothing_beats(points):
    beaten = {a for a in points for b in points if a != b and all(x <= y for x, y in zip(a, b, strict=True))}
    rows = unbeaten(np.array(points, float), 12)
    assert sorted(points[row] for row in rows) == sorted(set(points) - beaten)


def test_thinning_a_front_keeps_its_ends_and_drops_the_crowded():
    shares = np.array([0, 0.01, 0.02, 0.5, 1])
    assert unbeaten(np.stack([shares, 1 - shares], axis=1), 3).tolist() == [4, 3, 0]


def test_nsga2_spreads_along_a_known_front():
    optimizer = NSGA2(np.full(4, 0.9), 2, 1, 4000, 1)
    for _ in range(25):
        points = optimizer.ask()
        miss = np.abs(points[:, 1:] - 0.3).sum(axis=1)
        optimizer.tell(np.stack([points[:, 0] - miss, 1 - points[:, 0] - miss], axis=1))
    points = optimizer.finalists
    assert np.ptp(points[:, 0]) > 0.9
    assert np.median(np.abs(points[:, 1:] - 0.3)) < 0.05


def test_a_fronts_figures_are_those_of_its_saved_policies(tmp_path):
    front = front_of(out=tmp_path, fitness={"harm": harm, "<safety>": safety}, budget=800)
    harms, safeties = ([each.scores[name].value for each in front.members] for name in front.names)
    assert len(front.members) > 1 and harms == sorted(harms, reverse=True) and safeties == sorted(safeties)
    *rows, start = csv.DictReader((tmp_path / "front.csv").read_text().splitlines())
    assert start["policy"] == "start" and len(rows) == len(front.members)
    for row in rows[0], rows[-1]:
        seed = front.start.results[0].seed
        again = mv.fight(SKIRMISH, tmp_path / row["policy"], "advance", games=int(row["games"]), seed=seed)
        assert again.theirs.damage_taken == pytest.approx(float(row["harm"]))
    assert mv.load_player(tmp_path) == front.policy
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Each policy&#39;s &lt;safety&gt; against its harm" in page and "<safety>" not in page


def test_a_front_is_the_same_after_a_stop_and_on_any_threads(tmp_path):
    def stop(status):
        if status.done > 200:
            raise KeyboardInterrupt

    states = random.getstate(), np.random.get_state()[1].tolist()
    whole = front_of().to_dict()
    with pytest.raises(KeyboardInterrupt):
        front_of(out=tmp_path, progress=stop)
    assert front_of(out=tmp_path, resume=True, report=False, threads=2).to_dict() | {"out": None} == whole
    assert front_of(seed=1).to_dict()["history"] != whole["history"]
    assert states == (random.getstate(), np.random.get_state()[1].tolist())


def test_a_stored_front_of_format_2_resumes(tmp_path):
    stored = json.loads((FOLDER / "checkpoint-2-front.json").read_text())
    shutil.copy(FOLDER / "checkpoint-2-front.json", tmp_path / "checkpoint.json")
    front = mv.evolve(stored["settings"]["scenarios"], out=tmp_path, resume=True, report=False)
    assert front.names == ["kills", "health-left"]
    assert front.games > stored["generations"][-1]["games"]


@pytest.mark.parametrize("options", [{"optimizer": "cma"}, {"optimizer": "nsga2", "fitness": "kills"}])
def test_the_optimiser_must_suit_the_number_of_fitnesses(options):
    with pytest.raises(mv.InputError, match=f"optimizer: {options['optimizer']} "):
        front_of(**options)


def test_the_command_finds_a_front_and_resumes_it(command):
    options = "--controller", "kite", "--budget", 200, "--fitness", "kills", "--fitness", "health-left"
    printed = command("evolve", "vultures-5v6", *options, "--no-report").stdout
    found = json.loads(command("evolve", "vultures-5v6", "--resume", "--no-report", "--json").stdout)
    assert found["fitness"] == ["kills", "health-left"]
    assert all(member["file"] in printed for member in found["front"])
