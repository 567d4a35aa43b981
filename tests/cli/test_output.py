import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import microvolve as mv
from microvolve.cli import output
from microvolve.compiler import on_compile
from tests.fixtures.scenarios import DUEL_TOML

SHORT = "max_frames = 30\n" + DUEL_TOML
CHASE = "max_frames = 900\n" + DUEL_TOML.replace("marine", "vulture", 1).replace("marine", "zealot").replace(
    "900", "400"
)
EVOLVE = "evolve", "short.toml", "--controller", "kite", "--budget", 200, "--no-report"


@pytest.fixture(autouse=True)
def short_scenario(tmp_path):
    (tmp_path / "short.toml").write_text(SHORT)


@pytest.fixture
def terminal(monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "60"}.items():
        monkeypatch.setenv(name, value)


def is_tidy(text):
    return all(line.isprintable() and line == line.rstrip() for line in text.split("\n"))


@pytest.mark.parametrize(
    ("arguments", "spared"),
    [
        (["--help"], {"numpy", "numba", "pydantic", "rich"}),
        (["evolve", "--help"], {"numpy", "numba", "rich"}),
        (["show", "marine"], {"numba"}),
        (["list"], {"matplotlib", "cmaes", "sklearn", "jinja2", "distributed"}),
    ],
)
def test_quick_commands_import_and_compile_nothing_slow(tmp_path, arguments, spared):
    process = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "microvolve", *arguments],
        env=os.environ | {"MICROVOLVE_CACHE": str(tmp_path / "cache")},
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split("|")[-1].strip() for line in process.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & spared
    assert not (tmp_path / "cache").exists()


def test_version(command):
    assert command("--version").stdout == f"microvolve {mv.__version__}\n"


def test_everything_listed_can_be_shown(command):
    listing, names = command("list").stdout, json.loads(command("list", "--json").stdout)
    assert is_tidy(listing)
    assert list(names) == ["scenarios", "players", "units", "upgrades", "abilities"]
    for section, entries in names.items():
        for name, line in entries.items():
            assert re.search(f"^  {name} +{re.escape(line)}$", listing, re.MULTILINE)
            assert mv.show(name.upper())["kind"] == section.removesuffix("s").replace("ie", "y")


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("Protoss_Zealot", "shields +60"),
        ("ion thrusters", r"speed_factor +1\.5"),
        ("VulturesVsZealots", r"theirs\.units\[0\]\.count +25"),
        ("short.toml", "max_frames +30"),
        ("ecsl:7e4e71670f123f7", "kiting_margin +288 px +0 to 992 +Retreat"),
    ],
)
def test_show(command, name, line):
    shown = command("show", name).stdout
    assert re.search(f"^  {line}", shown, re.MULTILINE)
    assert is_tidy(shown)
    assert json.loads(command("show", name, "--json").stdout) == mv.show(name)


def test_fight_prints_what_python_returns(command):
    arguments = "fight", "marines-5v5", "--ours", "kite", "--theirs", "hold", "--games", 9, "--seed", 4
    result = mv.fight("marines-5v5", "kite", "hold", games=9, seed=4)
    assert json.loads(command(*arguments, "--json").stdout) == result.to_dict()
    text = command(*arguments).stdout
    assert f"9: {result.wins} won, {result.losses} lost" in text
    assert is_tidy(text)


def test_evolve_prints_its_verdict_its_changes_and_the_fights_that_it_never_played(command, tmp_path):
    (tmp_path / "chase.toml").write_text(CHASE)
    mv.Policy("kite", {"k": 31}).save(tmp_path / "stands.json")
    arguments = "evolve", "chase.toml", "--controller", "stands.json", "--budget", 200, "--no-report"
    text, run = command(*arguments).stdout, json.loads(command(*arguments, "--json").stdout)
    assert is_tidy(text)
    assert "\nThe champion beats the start.\n" in text
    assert f"gain is {run['verdict']['fitness_gain']:+.0f} in fitness (95%: " in " ".join(text.split())
    assert re.search(rf"^  k +31 to {run['policy']['parameters']['k']} +\+[\d.]+ \(", text, re.MULTILINE)
    for result in run["results"]:
        assert re.search(rf"against {result['theirs']['player']} .* {result['win_rate']:.1%} \(", text)
    assert len(run["held_out"]) >= 5
    assert "not trained on, over 200 fresh games each" in text
    for each in run["held_out"]:
        assert re.search(rf"{each['fight']} .* {each['after']['win_rate']:.1%} \(", text)


def test_an_unpruned_champion_is_printed_without_what_cannot_act(command):
    text = command("evolve", "short.toml", "--optimizer", "chc", "--budget", 100, "--no-report").stdout
    assert "began from random bits" in text
    assert "Start" not in text
    assert re.search(f"pause +{mv.load_player('runs/short').parameters['pause']} frames", text)
    assert "repulsion" not in text  # a lone unit has no allies to push it


@pytest.mark.parametrize(
    ("own", "options"),
    [
        ("", []),
        ("", ["--opponent", "hold", "--opponent", "kite"]),
        ("", ["--opponent", "my foe.json"]),
        ("", ["--opponent", "self", "--controller", "my foe.json"]),
        ('[theirs]\nplayer = "my foe.json"', []),
        ('[theirs]\nplayer = "guard"', ["--opponent", "ecsl:7e4e71670f123f7"]),
    ],
)
def test_the_last_line_repeats_the_printed_result(command, tmp_path, own, options):
    (tmp_path / "short.toml").write_text(CHASE + own)
    mv.Policy("kite", {"k": 20}).save(tmp_path / "my foe.json")
    place = "--out", "my run", "--no-report", "--no-held-out"
    printed = json.loads(command(*EVOLVE, *options, *place, "--json").stdout)["result"]
    text = command("evolve", "short.toml", *place, "--resume").stdout
    repeated = json.loads(command(*shlex.split(text.split("Test it: microvolve")[1]), "--json").stdout)
    repeated["ours"]["player"] = printed["ours"]["player"]
    assert repeated == printed


def test_evolve_keeps_progress_out_of_its_json(command, tmp_path):
    process = command(*EVOLVE, "--json")
    assert json.loads(process.stdout)["policy"] == json.loads((tmp_path / "runs/short/policy.json").read_text())
    assert re.search(r"^evolving.*^testing +0/\d+$", process.stderr, re.MULTILINE | re.DOTALL)


def test_each_run_gets_a_new_folder_and_resume_takes_the_latest(command):
    runs = [json.loads(command(*EVOLVE, "--json", *more).stdout) for more in ([], ["--seed", 5], ["--resume"])]
    assert [(run["out"], run["seed"]) for run in runs] == [("runs/short", 0), ("runs/short-2", 5), ("runs/short-2", 5)]


def test_a_run_that_has_yet_to_claim_its_folder_still_keeps_it(command, monkeypatch):
    evolve, folders = mv.evolve, []

    def let_another_start_first(*arguments, **options):
        folders.append(str(options["out"]))
        if len(folders) == 1:
            assert command(*EVOLVE).returncode == 0
        return evolve(*arguments, **options)

    monkeypatch.setattr(mv, "evolve", let_another_start_first, raising=False)
    assert command(*EVOLVE).returncode == 0
    assert folders == ["runs/short", "runs/short-2"]


def test_resuming_says_when_it_takes_a_run_forward_or_needs_force(command, tmp_path):
    command(*EVOLVE)
    (tmp_path / "runs/short/policy.json").write_text("{}")
    checkpoint = tmp_path / "runs/short/checkpoint.json"
    checkpoint.write_text(checkpoint.read_text().replace('"digest": "', '"digest": "0'))
    assert "add --force" in command(*EVOLVE, "--resume").stderr
    assert "This run was taken forward" in command(*EVOLVE, "--resume", "--force").stderr


def test_resuming_where_there_is_no_run_says_that_it_starts_one(command):
    first, second = (command(*EVOLVE, "--resume", "--out", "new").stderr for _ in range(2))
    assert first.count("new holds no run to resume") == 1
    assert "no run" not in second


def test_a_long_fight_logs_its_progress(command, monkeypatch):
    monkeypatch.setattr(output, "LOG_SECONDS", 0)
    assert command("fight", "short.toml", "--ours", "hold").stderr.endswith("playing  1,000/1,000\n")
    assert "playing  games so far: 5\n" in command("balance", "short.toml", "--ours", "hold", "--games", 5).stderr


def test_a_terminal_gets_a_bar(command, terminal):
    assert re.search("holding out.*━", command(*EVOLVE).stderr)


def test_compiling_is_announced_once(capsys):
    with output.progress_bar("playing"):
        for _ in range(2):
            with on_compile.get()():
                pass
    assert capsys.readouterr().err == output.COMPILING + "\n"


def test_compiling_shows_its_progress(capsys, monkeypatch):
    monkeypatch.setattr(output, "LOG_SECONDS", 0)
    with output.progress_bar("playing"), on_compile.get()() as show:
        show(1, 4)
    assert capsys.readouterr().err.endswith("compiling, 25% done\n")


@pytest.mark.parametrize("action", [["show"], ["fight", "--games", 1, "--ours", "hold"]])
def test_hostile_names_stay_text_in_a_terminal(command, terminal, tmp_path, action):
    (tmp_path / "odd.toml").write_text('name = "[red]x[/blue] :smile:"\ndescription = "\\u001b[2J\\u0007"\n' + SHORT)
    text = command(*action, "odd.toml").stdout
    assert "[red]x[/blue] :smile:" in text
    assert is_tidy(re.sub("\x1b\\[[012]m", "", text))


def test_a_narrow_terminal_loses_no_text(capsys, monkeypatch):
    monkeypatch.setattr(output, "UNWRAPPED_COLUMNS", 30)
    output.print_table("title", [("x" * 70, "y" * 70)])
    text = capsys.readouterr().out
    assert text.count("x") == text.count("y") == 70


def test_names_need_not_fit_the_terminals_encoding(microvolve, tmp_path):
    (tmp_path / "odd.json").write_text('{"version": 1, "controller": "hold", "origin": {"by": "\\u4e16"}}')
    assert r"\u4e16" in microvolve("show", "odd.json", env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout


def test_the_command_to_test_a_champion_works_from_a_folder_with_an_at_sign(command, tmp_path):
    (tmp_path / "me@work").mkdir()
    shutil.copy(Path(__file__).parents[2] / "examples" / "my_bot.py", tmp_path / "me@work")
    (tmp_path / "short.toml").write_text(SHORT)
    player = "me@work/my_bot.py:skirmish"
    printed = command("evolve", "short.toml", "--controller", player, "--budget", 100, "--no-report").stdout
    assert command(*shlex.split(printed.partition("Test it: microvolve")[2])).returncode == 0
