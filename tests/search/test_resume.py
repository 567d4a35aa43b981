"""Runs cannot be lost, and never overwrite one another."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

import microvolve as mv
from microvolve.engine import RULES_VERSION
from microvolve.limits import MAX_NESTING
from microvolve.search.checkpoint import claim, load_checkpoint
from tests.fixtures import FOLDER

SCENARIO = """
max_frames = 250
[[ours.units]]
type = "vulture"
at = [400, 500]
[[ours.units]]
type = "marine"
at = [400, 560]
[[theirs.units]]
type = "dragoon"
at = [640, 500]
"""
QUICK = {"controller": "kite", "budget": 300, "seed": 3, "report": False}

# The real command, saving at every generation and then standing still after the third, so that no test races it.
STALLING_COMMAND = """
import time
from microvolve.cli import main, output
from microvolve.search import evolution

def stall(bar, stage, done, total, detail):
    shown.add(done)
    if len(shown) > 3:
        print("stalled", flush=True)
        time.sleep(200)

shown, evolution.SAVE_SECONDS, output.Bar.show = set(), -1, stall
main()
"""


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "fight.toml").write_text(SCENARIO)
    return tmp_path / "fight.toml"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.json")}


def stop_at(stage, games=0):
    def watch(status):
        if status.stage == stage and status.done >= games:
            raise KeyboardInterrupt

    return watch


def refuse_work(status):
    pytest.fail("work began")


@pytest.mark.parametrize(
    ("stop", "options"),
    [
        (signal.SIGKILL, {"optimizer": "chc"}),
        (signal.SIGKILL, {"optimizer": "cma"}),
        (signal.SIGKILL, {"optimizer": "cma", "opponent": "self"}),
        (signal.SIGKILL, {"optimizer": "forest", "opponent": "self"}),
        (signal.SIGINT, {"optimizer": "cma"}),
        (signal.SIGINT, {"optimizer": "chc", "opponent": "self"}),
    ],
    ids=str,
)
def test_a_stopped_command_resumes_to_the_same_bytes(microvolve, tmp_path, scenario, stop, options):
    options = {"controller": "ecsl", "budget": 800, "seed": 2, **options}
    arguments = ["evolve", scenario.name, "--no-report", "--out", "broken"]
    flags = [f"--{name}={value}" for name, value in options.items()]
    with subprocess.Popen(
        [sys.executable, "-c", STALLING_COMMAND, *arguments, *flags],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs inherit "ignore"
    ) as process:
        try:
            assert process.stdout.readline() == "stalled\n", process.stderr.read()
            with pytest.raises(mv.InputError, match="is in use by a run that is still going"):
                mv.evolve(scenario, out=tmp_path / "broken", resume=True, progress=refuse_work)
        finally:
            process.send_signal(stop)
        errors = process.stderr.read()
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert "Traceback" not in errors
    assert ("add --resume" in errors) == (stop == signal.SIGINT)
    assert len(load_checkpoint(tmp_path / "broken").generations) == 3
    assert mv.load_player(tmp_path / "broken").origin["games"] > 0

    assert microvolve(*arguments, "--resume", "--threads", 3).returncode == 0
    opponent = options.pop("opponent", None)
    mv.evolve(scenario, opponents=opponent, **options, out=tmp_path / "whole", report=False, threads=1)
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")


@pytest.mark.parametrize("stop", [("evolving", 0), ("evolving", 100), ("choosing",), ("testing",)], ids=str)
def test_options_left_out_are_those_of_the_run(tmp_path, scenario, stop):
    start = mv.Policy("kite", {"k": 9}, {"marine": {"flee": 40}}, origin={"by": "me"}, rules_version=99)
    options = QUICK | {
        "controller": start,
        "opponents": ["ecsl:7e4e71670f123f7", "self"],
        "by_type": "matchup",
        "fitness": "health",
    }
    with pytest.raises(KeyboardInterrupt):
        mv.evolve(scenario, **options, out=tmp_path / "broken", progress=stop_at(*stop))
    assert mv.load_player(tmp_path / "broken").controller.name == "kite"
    resumed = mv.evolve(scenario, out=tmp_path / "broken", resume=True, report=False)
    whole = mv.evolve(scenario, **options, out=tmp_path / "whole")
    assert resumed.to_dict() | {"out": None} == whole.to_dict() | {"out": None}
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")


@pytest.fixture
def finished(tmp_path, scenario):
    """A run's folder, which the test must leave as it was."""
    mv.evolve(scenario, **QUICK, out=tmp_path / "run")
    before = contents(tmp_path / "run")
    yield tmp_path / "run"
    assert contents(tmp_path / "run") == before


def test_a_finished_run_resumes_to_itself_and_carries_the_rules_version(finished, scenario):
    run = mv.evolve(scenario, **QUICK, out=finished, resume=True).to_dict()
    stored = json.loads((finished / "checkpoint.json").read_text())["settings"]
    assert {each["rules_version"] for each in (run, run["policy"], run["result"], stored)} == {RULES_VERSION}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resume": False}, "already holds a run"),
        ({"seed": 4}, "seed is 4, but was 3"),
        ({"budget": 400}, "budget is 400, but was 300"),
        ({"optimizer": "chc"}, "optimizer is 'chc', but was 'forest'"),
        ({"fitness": "health"}, "fitness is 'health', but was 'survival'"),
        ({"controller": "ecsl"}, "a different setting for controller"),
        ({"opponents": "hold"}, "a different setting for opponents"),
    ],
)
def test_another_run_cannot_take_the_folder(finished, scenario, options, message):
    with pytest.raises(mv.InputError, match=message):
        mv.evolve(scenario, **{"resume": True, **options}, out=finished, progress=refuse_work)


def test_stopping_a_finished_run_that_was_resumed_leaves_its_champion(finished, scenario, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "again")
    mv.Policy("kite", {"k": 1}).save(folder / "policy.json")  # stands for a champion that was not the last leader
    before = contents(folder)
    with pytest.raises(KeyboardInterrupt):
        mv.evolve(scenario, out=folder, resume=True, progress=stop_at("choosing"))
    assert contents(folder) == before


def test_a_start_with_the_deepest_notes_allowed_can_be_resumed(scenario, tmp_path):
    notes = json.loads("[" * (MAX_NESTING - 2) + "]" * (MAX_NESTING - 2))
    mv.Policy("kite", origin={"notes": notes}).save(tmp_path / "deep.json")
    run = mv.evolve(scenario, opponents=tmp_path / "deep.json", **QUICK, out=tmp_path / "run")
    assert mv.evolve(scenario, out=run.out, resume=True, report=False).policy == run.policy


def test_an_edited_scenario_cannot_be_resumed(finished, scenario):
    scenario.write_text(SCENARIO.replace("250", "251"))
    with pytest.raises(mv.InputError, match="a different setting for scenarios"):
        mv.evolve(scenario, out=finished, resume=True, progress=refuse_work)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "is not valid JSON"),
        (lambda text: text.replace('"version": 1', '"version": 2', 1), "version: this file has format 2"),
        (lambda text: text.replace('"rules_version": ', '"rules_version": 9', 1), "cannot resume, because rules_ver"),
        (lambda text: text.replace('"digest": "', '"digest": "0'), r"generations\[0\]: the optimiser no longer"),
        (lambda text: text.replace('"fitness": [', '"fitness": [NaN, '), r"generations\[0\].fitness\[0\]: must be"),
        (lambda text: text.replace('"seed": 3', '"seed": -3'), "settings.seed: must be"),
        (lambda text: text.replace('"fitness": [', '"fitness": [1e308, '), r"generations\[0\].fitness\[0\]: must be"),
        (lambda text: text.replace('"games": ', '"games": -'), r"generations\[0\].games: must be at least 1"),
        (lambda text: text.replace('"budget": 300', '"budget": 3'), "settings.budget: must be at least 100"),
        (lambda text: text.replace('"forest"', '"woods"'), "settings.optimizer: unknown optimizer"),
        (lambda text: text.replace('"own"', '"all"'), "settings.by_type: unknown by_type"),
        (lambda text: text.replace('"survival"', '"luck"'), "settings.fitness: unknown fitness"),
        (
            lambda text: text.replace('"opponents": []', '"opponents": ["bot.py:rush"]'),
            r"settings.opponents\[0\]: must be a policy or 'self', not 'bot.py:rush'",
        ),
        (lambda text: text.replace('"kite"', "[]", 1), "controller: must be a string"),
    ],
)
def test_a_damaged_checkpoint_is_refused_and_left_alone(finished, scenario, tmp_path, damage, message):
    folder = shutil.copytree(finished, tmp_path / "damaged")
    (folder / "checkpoint.json").write_text(damage((folder / "checkpoint.json").read_text()))
    before = contents(folder)
    with pytest.raises(mv.InputError, match=f"checkpoint.json: {message}"):
        mv.evolve(scenario, out=folder, resume=True, progress=refuse_work)
    assert contents(folder) == before


def test_a_run_killed_during_its_first_save_starts_again(finished, scenario, tmp_path):
    (tmp_path / "young").mkdir()
    for name in (".lock", ".checkpoint.json.part"):
        (tmp_path / "young" / name).write_text("{")
    mv.evolve(scenario, **QUICK, out=tmp_path / "young", resume=True)
    assert contents(tmp_path / "young") == contents(finished)


def test_an_unwritable_folder_is_refused_before_any_work(tmp_path, scenario, monkeypatch):
    def refuse(descriptor):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "fsync", refuse)  # permissions would not stop root
    with pytest.raises(mv.InputError, match="cannot be written: Permission denied"):
        mv.evolve(scenario, **QUICK, out=tmp_path / "new" / "run", progress=refuse_work)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("out", ["a\0b", 7])
def test_an_impossible_folder_is_refused(scenario, out):
    with pytest.raises(mv.InputError, match=r"^out: "):
        mv.evolve(scenario, **QUICK, out=out)


def test_a_claim_is_released(tmp_path):
    with claim(tmp_path, False), pytest.raises(mv.InputError, match="in use"), claim(tmp_path, False):
        pass
    with claim(tmp_path, False):
        pass


def test_format_1_opens(tmp_path):
    """Only opens: a run cannot go on under other rules than its own."""
    shutil.copy(FOLDER / "checkpoint-1.json", tmp_path / "checkpoint.json")
    checkpoint = load_checkpoint(tmp_path)
    settings = checkpoint.settings
    assert (settings.rules_version, settings.optimizer, settings.budget, settings.seed) == (1, "chc", 200, 1)
    assert [(each.games, len(each.fitness)) for each in checkpoint.generations] == [(100, 20), (200, 20)]
    assert mv.Scenario(settings.scenarios[0]).name == "ambush"
    assert mv.Policy.from_dict(settings.controller).controller.name == "kite"
    assert settings.opponents[1] == "self"
