import json
import os
import pickle
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from microvolve import toolkit
from microvolve.controllers.own.loading import DEBUG_VARIABLE, build_controller
from tests.fixtures.scenarios import DUEL_TOML

ROOT = Path(__file__).parents[2]
EXAMPLE = f"{ROOT / 'examples' / 'my_bot.py'}:skirmish"

HEAD = """\
import math
from typing import Annotated
from microvolve.toolkit import *

class Parameters(Record):
    case: Annotated[float, Parameter(0, 99, 0, "", "Which branch to take")]

class Notes(Record):
    calls: int
    table: Annotated[Grid[int], (2, 3)]

class Plan(Record):
    calls: int
    finder: Wayfinder

def giant(unit):
    return unit if unit.hp > 1000 else None

def share(part, whole):
    return part / whole  # helper

"""

# Mistakes that show only in a game. One file holds them all, so that it compiles once.
MISTAKES = {
    "world.units[unit.id + 11].hp": "out of range",
    "world.units[unit.target].hp": "or is NOBODY",
    "world.units[900].hp": "out of range",
    "notes.table[unit.side, unit.side + 3]": "out of range",
    "unit.hp // unit.shields": "division by zero",
    "math.sqrt(-unit.hp)": "math",
    "world.units[-12].hp": "out of range",
    "waypoint(world, plan.finder, unit, -9999, 0, True)[0] // unit.shields": "division by zero",
    "divmod(unit.hp, unit.shields)": "division by zero",
    "range(0, 9, unit.shields)": "the step of a range",
    "giant(unit).hp": "giant has returned None",
    "squad.members[0].task": "internal",
    "never.hp": "never is used before it has been set|local variable 'never'",
    "health(nothing)": "nothing is None",
    "centre_of(world, unit.side + 2)[0]": "the side must be from 0 to 1",
    "hold(world, squad, unit, 7)": "an index in REASONS",
    "unit.hp = 500": "unit.hp is read-only",
    "kind_of(world, unit).ground_weapon.range += 1": "read-only",
    "world.units[1] = unit": "read-only",
    "own.case = 3": "read-only",
    "while unit.alive: notes.calls += 1": "without ending",
    "assert unit.hp < 0, 'too healthy'": "too healthy",
    "point_away(unit, unit, 9)[unit.hp]": "out of range",
    "share(1, unit.shields)": "division by zero",
    "move(world, squad, unit, math.inf * 0, 5, 0)": "the x given to move is NaN",
    "patrol(world, squad, unit, 5, -math.inf, 0)": "the y given to patrol is NaN, infinite",
    "point_away(unit, unit, math.nan)": "the pixels given to point_away is NaN",
    "pledge(squad, unit, world.units[6], 1e30)": "too large",
    "int(math.nan * unit.hp)": "the value given to int is NaN",
    "math.floor(math.inf * unit.hp)": "infinite",
    "notes.calls = math.nan * unit.hp": "NaN",
    "plan.calls, notes.calls = 1, math.nan": "NaN",
    "notes.table[0, unit.side] += math.inf": "infinit",
    "(own.case - 100) ** 0.5": "has no answer",
    "move(world, squad, world.units[6], 0, 0, 0)": "move is for the squad's own units",
    "attack(world, squad, world.units[6], unit, 0)": "attack is for the squad's own units",
    "mention(squad, world.units[6], unit)": "own units",
    "pledge(squad, world.units[6], unit, 1)": "own units",
    "while unit.hp:\n        for turn in range(10**6): plan.calls ^= draw(squad.chance, 0, 9)": "without ending",
}
CARELESS = """\
nothing = None
for enemy in enemies(world, squad):
    if enemy.hp > 1000:
        never = nothing = enemy
""" + "".join(f"if own.case == {case}:\n    {line}\n" for case, line in enumerate(MISTAKES, 1))


def write_bot(folder, body, head=HEAD):
    path = folder / "bot.py"
    signature = "def bot(world, squad, unit, own: Parameters, notes: Notes, plan: Plan):\n"
    path.write_text(head + signature + textwrap.indent(body, "    ") + "\n")
    return path


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line)


@pytest.fixture(scope="module")
def careless(tmp_path_factory):
    return write_bot(tmp_path_factory.mktemp("careless"), CARELESS)


@pytest.mark.parametrize("debugging", ["0", "1"])
@pytest.mark.parametrize(("case", "mistake"), list(enumerate(MISTAKES, 1)))
def test_a_mistake_in_a_game_names_its_line(careless, case, mistake, debugging, monkeypatch):
    monkeypatch.setenv(DEBUG_VARIABLE, debugging)
    if debugging == "1" and mistake.startswith("while"):
        pytest.skip("ten million turns of plain Python")
    policy = mv.Policy(mv.load_player(f"{careless}:bot").controller, {"case": case})
    with pytest.raises(mv.InputError, match=MISTAKES[mistake]) as caught:
        mv.fight("vultures-5v6", policy, games=4, threads=2)
    line = line_of(careless, "# helper" if mistake.startswith("share") else mistake.splitlines()[0])
    assert str(caught.value).startswith(f"{careless}:{line}: ")


ONCE = [
    "counted(notes, (1, 2))[world.frame % 2]",
    "counted(notes, notes).table[unit.side, 1]",
    "counted(notes, ((1, 2), (3, 4)))[unit.side][unit.side]",
    "(1, 2)[counted(notes, 1)]",
    "counted(notes, notes).table[unit.side, 1] = 2.0",
    "counted(notes, notes).table[unit.side, 1] += 1",
    "notes.table[counted(notes, 0), 1] = counted(notes, 3); notes.calls -= 1",
    "assert (kept := counted(notes, 3)) == 3 and kept",
    "hold(world, squad, counted(notes, unit), 0)",
    "int(counted(notes, 2.5)) // 1 + 2 ** 0.5",
]


@pytest.mark.parametrize("debugging", ["0", "1"])
def test_the_checks_run_nothing_twice_and_refuse_nothing_sound(tmp_path, monkeypatch, debugging):
    monkeypatch.setenv(DEBUG_VARIABLE, debugging)
    head = HEAD.replace("    finder:", "    best: float\n    finder:")
    head += "def counted(notes, value):\n    notes.calls += 1\n    return value\n"
    body = "".join(f"notes.calls = 0\n{line}\nassert notes.calls == 1\n" for line in ONCE)
    body += "plan.best = math.inf\nplan.best = math.nan\nmove(world, squad, world.units[0], 1e9, -2.5, 0)\n"
    body += "assert not [each for each in counted(notes, ([], []))[unit.side]]" * int(debugging)
    scenario = mv.load_scenario("vultures-5v6").but(max_frames=3)
    assert mv.fight(scenario, f"{write_bot(tmp_path, body, head)}:bot", games=1).timeouts == 1


@pytest.mark.parametrize(
    ("reading", "value"),
    [
        ("WEIGHTS = np.load(FILE)", "WEIGHTS[0]"),
        ("WEIGHT = float(np.load(FILE)[0])", "WEIGHT"),
        ("LAYERS = (np.zeros(1), np.load(FILE))", "LAYERS[1][0]"),
        ("def weight(weights=np.load(FILE)[0]): return weights", "weight()"),
        ("def scorer(weights): return numba.njit(lambda: weights[0])\nscore = scorer(np.load(FILE))", "score()"),
        ("settings = types.ModuleType('settings')\nsettings.WEIGHT = np.load(FILE)[0]", "settings.WEIGHT"),
        ("class Parameters(Record):\n    x: Annotated[float, Parameter(0, 9, np.load(FILE)[0], '', '')]", "own.x"),
    ],
    ids=["array", "number", "tuple", "default", "closure", "module", "parameter"],
)
def test_values_read_from_another_file_are_never_stale(tmp_path, reading, value):
    head = f"{HEAD}import types, numba, numpy as np\nFILE = {str(tmp_path / 'weights.npy')!r}\n{reading}\n"
    player = f"{write_bot(tmp_path, f'assert world.frame < {value}', head)}:bot"
    scenario = mv.load_scenario("vultures-5v6").but(max_frames=5)
    np.save(tmp_path / "weights.npy", [9.0])
    first = mv.load_player(player).controller
    assert mv.fight(scenario, player, games=1).timeouts == 1
    assert mv.load_player(player).controller is first  # not compiled again
    np.save(tmp_path / "weights.npy", [2.0])
    with pytest.raises(mv.InputError, match="AssertionError"):
        mv.fight(scenario, player, games=1)


def test_a_worker_plays_the_values_that_were_loaded_or_refuses(tmp_path):
    head = f"{HEAD}import numpy as np\nWEIGHTS = np.load({str(tmp_path / 'weights.npy')!r})\n"
    np.save(tmp_path / "weights.npy", [1])
    source = mv.load_player(f"{write_bot(tmp_path, 'notes.calls = WEIGHTS[0]', head)}:bot").controller.source
    rebuild = (
        f"import pickle, sys, {build_controller.__module__} as own; own.build_controller(pickle.load(sys.stdin.buffer))"
    )

    def on_a_worker():
        return subprocess.run([sys.executable, "-c", rebuild], input=pickle.dumps(source), capture_output=True)

    assert on_a_worker().returncode == 0
    np.save(tmp_path / "weights.npy", [2])
    assert b"reads other values here than where it was loaded" in on_a_worker().stderr


def test_games_after_a_mistake_are_unharmed(careless):
    controller = mv.load_player(f"{careless}:bot").controller
    before = mv.fight("marines-5v5", "guard", games=3, threads=1).per_game
    with pytest.raises(mv.InputError):
        mv.fight("marines-5v5", "kite", mv.Policy(controller, {"case": 1}), games=1, threads=1)
    assert np.array_equal(mv.fight("marines-5v5", controller, games=3, threads=1).per_game, before)


def test_a_mistake_is_reported_by_evolve_and_replay(careless):
    controller = mv.load_player(f"{careless}:bot").controller
    policy = mv.Policy(controller, {"case": list(MISTAKES).index("assert unit.hp < 0, 'too healthy'") + 1})
    with pytest.raises(mv.InputError, match=r"bot\.py:\d+: "):
        mv.evolve("marines-5v5", policy, budget=500)
    with pytest.raises(mv.InputError, match=r"bot\.py:\d+: .*too healthy"):
        mv.replay("marines-5v5", policy)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("if unit.hp", "not valid Python"),
        ("notes.calls = unit.sheilds", "did you mean 'shields'"),
        ("notes.cals = 1", "cals"),
        ("notes.calls = helth(unit)", "did you mean 'health'"),
        ("notes.calls = len([unit.hp, unit.x])", "cannot allocate"),
        ("notes.calls = world.units[own.case].hp", "whole numbers"),
        ("attack(world, squad, unit, unit.target, 0)", r"attack.*\(World, Squad, Unit, int64"),
        ("near = [each for each in friends(world, squad)]", "cannot allocate"),
        ("notes.calls = math.sqr(2)", "did you mean 'sqrt'"),
        ("attack(world, squad, unit)", "world, squad, unit, target, reason"),
        ("bot(world, squad, unit, own, notes, plan)", "calls itself"),
    ],
)
def test_a_compile_error_is_short_and_names_its_line(tmp_path, body, cause):
    path = write_bot(tmp_path, body)
    with pytest.raises(mv.InputError, match=cause) as caught:
        mv.load_player(f"{path}:bot")
    assert str(caught.value).startswith(f"{path}:23: ")
    assert str(caught.value).count("\n") == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Parameter(0, 99, 0,", "Parameter(0, 99, 100,", "Parameters.case: default"),
        ("Parameter(0, 99, 0,", "Parameter(5, 5, 5,", "low must be below high"),
        ("case: Annotated[float,", "case: Annotated[int,", "must be Annotated"),
        ("    case:", '    p: Annotated[float, Parameter(0, 1, 0, "", "", needs="wall")]\n    case:', "'walls'"),
        ("(2, 3)", "(20, 30)", "the limit for the notes"),
        ("Grid[int]", "Grid[bool]", "array of bool"),
        ("class Plan(Record)", "class Plan", "annotated with its Record class"),
        ("import math", "import no_such_module", r"bot\.py:1: ModuleNotFoundError"),
        ("import math", "REASONS = ('at {range}',)", r"REASONS\[0\]"),
    ],
    ids=range(9),
)
def test_bad_declarations_are_refused(tmp_path, old, new, cause):
    with pytest.raises(mv.InputError, match=cause):
        mv.load_player(f"{write_bot(tmp_path, 'pass', HEAD.replace(old, new))}:bot")


def test_unknown_files_and_names_are_refused(tmp_path):
    with pytest.raises(mv.InputError, match="cannot be read"):
        mv.load_player(f"{tmp_path / 'missing.py'}:bot")
    with pytest.raises(mv.InputError, match="did you mean 'bot'"):
        mv.load_player(f"{write_bot(tmp_path, 'pass')}:bott")


@pytest.mark.parametrize("debugging", ["0", "1"])
def test_an_edit_takes_effect_and_memory_starts_each_game_blank(tmp_path, monkeypatch, debugging):
    monkeypatch.setenv(DEBUG_VARIABLE, debugging)
    counting = "notes.calls += 1\nplan.calls += 1\nassert notes.calls == world.frame + 1 and len(world.units) == 11\n"
    path = write_bot(tmp_path, counting + "assert plan.calls <= 5 * notes.calls")
    assert mv.fight("vultures-5v6", f"{path}:bot", games=2, threads=1).timeouts == 2
    write_bot(tmp_path, "attack_move(world, squad, unit, 1024, 1536, 0)")
    assert mv.fight("vultures-5v6", f"{path}:bot", games=2, threads=1).ours.shots > 0


def test_debugging_plays_the_same_games_in_plain_python(tmp_path, monkeypatch, capsys):
    compiled = mv.fight("marines-5v5", EXAMPLE, games=2).per_game
    monkeypatch.setenv(DEBUG_VARIABLE, "1")
    assert np.array_equal(mv.fight("marines-5v5", EXAMPLE, games=2).per_game, compiled)
    path = write_bot(tmp_path, "if world.frame == 3:\n    print({'id': unit.id}['id'], end=' ')")
    mv.fight(mv.load_scenario("marines-5v5").but(max_frames=9), f"{path}:bot", games=1)
    assert capsys.readouterr().out == "0 1 2 3 4 "


def test_with_nothing_compiled_it_plays_the_same_game_and_names_the_same_line(microvolve, tmp_path):
    (tmp_path / "duel.toml").write_text("max_frames = 150" + DUEL_TOML)
    write_bot(tmp_path, "move(world, squad, unit, world.units[unit.target].x, 0, 0)")
    for player, status in ((EXAMPLE, 0), ("bot.py:bot", 2)):
        command = "fight", "duel.toml", "--ours", player, "--games", 1, "--json"
        compiled, plain = (microvolve(*command, env=os.environ | {"NUMBA_DISABLE_JIT": flag}) for flag in "01")
        assert (plain.returncode, plain.stdout) == (status, compiled.stdout)
        assert plain.stderr.partition("error:")[2] == compiled.stderr.partition("error:")[2]


def test_the_example_evolves_and_its_policy_needs_the_code_named(tmp_path):
    run = mv.evolve("marines-5v5", EXAMPLE, budget=300, seed=1)
    run.policy.save(saved := tmp_path / "policy.json")
    assert list(json.loads(saved.read_text())["parameters"]) == ["danger", "step", "turn_back"]
    assert mv.load_player(f"{EXAMPLE}@{saved}") == run.policy
    with pytest.raises(mv.InputError, match="never runs by itself"):
        mv.load_player(saved)


def test_a_controller_is_rebuilt_from_its_source_without_the_file(tmp_path):
    path = write_bot(tmp_path, "pass")
    source = pickle.dumps(mv.load_player(f"{path}:bot").controller.source)
    path.unlink()
    assert build_controller(pickle.loads(source)).name == f"{path}:bot"


def test_the_command_line_prints_one_message(tmp_path, microvolve):
    write_bot(tmp_path, "notes.calls = world.units[unit.target].hp")
    done = microvolve("fight", "vultures-5v6", "--ours", "bot.py:bot")
    assert done.returncode == 2
    assert "error: bot.py:23: the index in world.units[unit.target]" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_manual_shows_the_example_and_every_name():
    page = (ROOT / "docs" / "own-controllers.md").read_text()
    assert (ROOT / "examples" / "my_bot.py").read_text().split("\n", 2)[2] in page
    assert [name for name in toolkit.__all__ if f"`{name}" not in page] == []
