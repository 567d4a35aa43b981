"""Runs cannot be lost, and never overwrite one another."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

import microvolve as mv
from microvolve.engine import RULES_VERSION
from microvolve.limits import MAX_NESTING
from microvolve.search import champion
from microvolve.search.checkpoint import CHECKPOINT_FORMAT, load_checkpoint
from microvolve.search.folder import claim, new_folder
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
QUICK = {"controller": "kite", "budget": 300, "seed": 3, "report": False, "held_out": False}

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


@pytest.fixture(scope="module", autouse=True)
def brief_finals():
    """Most of a tiny run's games would otherwise go on pruning and weighing."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(champion, "PRUNING", champion.PRUNING._replace(fewest=400))
        patch.setattr(champion, "FEWEST_GAMES_A_CHANGE", 80)
        yield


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
def test_a_stopped_command_resumes_to_the_same_bytes(command, tmp_path, scenario, stop, options):
    options = {"controller": "ecsl", "budget": 500, "seed": 2, **options}
    arguments = ["evolve", scenario.name, "--no-report", "--no-held-out", "--out", "broken"]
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

    assert not command(*arguments, "--resume", "--threads", 3).returncode
    opponent = options.pop("opponent", None)
    mv.evolve(scenario, opponents=opponent, **options, out=tmp_path / "whole", report=False, held_out=False, threads=1)
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")


@pytest.mark.parametrize(
    "stop", [("evolving", 0), ("evolving", 100), ("choosing",), ("pruning",), ("testing",)], ids=str
)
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
    resumed = mv.evolve(scenario, out=tmp_path / "broken", resume=True, report=False, held_out=False)
    whole = mv.evolve(scenario, **options, out=tmp_path / "whole")
    assert resumed.to_dict() | {"out": None} == whole.to_dict() | {"out": None}
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")


@pytest.fixture(scope="module")
def played_once(tmp_path_factory, brief_finals):
    folder = tmp_path_factory.mktemp("finished")
    (folder / "fight.toml").write_text(SCENARIO)
    return mv.evolve(folder / "fight.toml", **QUICK, out=folder / "run").out


@pytest.fixture
def finished(tmp_path, played_once):
    """A run's folder, which the test must leave as it was."""
    shutil.copytree(played_once, tmp_path / "run")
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
        ({"prune": False}, "prune is False, but was True"),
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
        mv.evolve(scenario, out=folder, resume=True, force=True, progress=stop_at("choosing"))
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
        (lambda text: text.replace('"version": ', '"version": 9', 1), "version: this file has format 9"),
        (lambda text: text.replace('"rules_version": ', '"rules_version": 9', 1), "cannot resume, .* needs a newer"),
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


def test_runs_that_start_together_get_a_folder_each(tmp_path):
    together = threading.Barrier(8)

    def take(_):
        together.wait()
        with new_folder(tmp_path / "runs", "duel") as folder:
            together.wait()
            return folder.name

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(take, range(8))) == ["duel", *(f"duel-{number}" for number in range(2, 9))]
    assert not list(tmp_path.glob("runs/*"))


@pytest.mark.parametrize("name", ["policy.json", "report.html"])
@pytest.mark.parametrize("stop", [None, ("evolving", 100)], ids=["finished", "stopped"])
def test_an_edited_file_is_replaced_only_by_force(tmp_path, scenario, name, stop):
    folder, options = tmp_path / "run", QUICK | {"report": True, "opponents": "advance"}
    with pytest.raises(KeyboardInterrupt) if stop else nullcontext():
        mv.evolve(scenario, **options, out=folder, progress=stop and stop_at(*stop))
    known = (folder / name).exists()
    (folder / name).write_text("mine")
    if known:
        with pytest.raises(mv.InputError, match=f"{name}: has been changed since the run wrote it; .* --force"):
            mv.evolve(scenario, **options, out=folder, resume=True, progress=refuse_work)
        assert (folder / name).read_text() == "mine"
    run = mv.evolve(scenario, **options, out=folder, resume=True, force=known)
    assert mv.load_player(folder) == run.policy
    assert [path.read_text() for path in folder.glob("*-earlier.*")] == ([] if known else ["mine"])


def test_an_edit_made_while_the_run_goes_on_is_kept(tmp_path, scenario):
    notices = []

    def edit(status):
        notices.append(status.notice)
        if status.stage == "testing":
            (tmp_path / "run" / "policy.json").write_text("mine")

    mv.evolve(scenario, **QUICK, out=tmp_path / "run", progress=edit)
    assert (tmp_path / "run" / "policy-earlier.json").read_text() == "mine"
    assert "policy-earlier.json" in "".join(notices)


def test_a_deleted_policy_or_other_line_ends_are_no_edit(finished, scenario):
    policy = finished / "policy.json"
    for change in (lambda: policy.write_bytes(policy.read_bytes().replace(b"\n", b"\r\n")), policy.unlink):
        change()
        mv.evolve(scenario, **QUICK, out=finished, resume=True)


def under_older_rules(stored):
    settings = stored["settings"]
    for table in (settings, settings["controller"], *settings["own_opponents"]):
        table["rules_version"] = RULES_VERSION - 1


def by_the_first_release(stored):
    for key in ("panel", "prune", "controller_name"):
        del stored["settings"][key]
    for key in ("restart", "notes", "written"):
        del stored[key]
    stored["version"] = 1
    del stored["settings"]["own_opponents"][1:]


def on_another_course(stored):
    stored["generations"][1]["digest"] = "0"


def with_fewer_parameters(stored):
    under_older_rules(stored)
    on_another_course(stored)
    del stored["settings"]["controller"]["parameters"]["radius"]


def rewrite(folder, change):
    stored = json.loads((folder / "checkpoint.json").read_text())
    change(stored)
    (folder / "checkpoint.json").write_text(json.dumps(stored))
    return stored


@pytest.mark.parametrize(("optimizer", "stop"), [("forest", ("evolving", 100)), ("chc", ("testing",))], ids=str)
@pytest.mark.parametrize(
    ("change", "note"),
    [
        (under_older_rules, f"under version {RULES_VERSION - 1} of the rules.* keeps its"),
        (by_the_first_release, "by an earlier release.* keeps its"),
        (on_another_course, "no longer takes the stored course.* begins again"),
        (with_fewer_parameters, "of the rules.* begins again"),
    ],
)
def test_an_outdated_run_is_taken_forward_and_says_so(tmp_path, scenario, change, note, optimizer, stop):
    folder, options, notices = tmp_path / "run", QUICK | {"optimizer": optimizer}, []
    with pytest.raises(KeyboardInterrupt):
        mv.evolve(scenario, **options, out=folder, progress=stop_at(*stop))
    stored, policy = rewrite(folder, change), (folder / "policy.json").read_text()
    run = mv.evolve(scenario, **options, out=folder, resume=True, progress=lambda status: notices.append(status.notice))
    assert re.search(note, run.notes[0])
    assert notices.count(run.notes[0]) == 1
    assert run.games >= max(stored["generations"][-1]["games"], 250)
    assert policy in [path.read_text() for path in folder.glob("policy*.json")]
    assert mv.load_player(folder) == run.policy
    checkpoint = load_checkpoint(folder)
    assert (checkpoint.version, checkpoint.settings.rules_version) == (CHECKPOINT_FORMAT, RULES_VERSION)
    if checkpoint.restart:
        assert checkpoint.restart.policy["by_type"] == json.loads(policy)["by_type"]
    after = contents(folder)
    assert mv.evolve(scenario, **options, out=folder, resume=True).to_dict() == run.to_dict()
    assert contents(folder) == after


def test_an_outdated_run_survives_a_changed_built_in_but_not_another_fight_or_player(tmp_path, scenario):
    def older(stored):
        under_older_rules(stored)
        stored["settings"]["scenarios"][0]["max_frames"] = 77
        stored["settings"]["controller"]["parameters"]["k"] = 5

    with pytest.raises(KeyboardInterrupt):
        mv.evolve("marines-5v5", **QUICK, out=tmp_path / "run", progress=stop_at("evolving", 100))
    rewrite(tmp_path / "run", older)
    options = {"out": tmp_path / "run", "resume": True}
    with pytest.raises(mv.InputError, match="a different setting for scenarios"):
        mv.evolve("marines-15v16", **options, progress=refuse_work)
    with pytest.raises(mv.InputError, match="a different setting for controller"):
        mv.evolve("marines-5v5", mv.Policy("kite", {"k": 9}), **options, progress=refuse_work)
    assert mv.evolve("marines-5v5", **QUICK, **options).notes


@pytest.mark.parametrize("version", range(1, CHECKPOINT_FORMAT + 1))
def test_every_format_opens_whole_and_resumes(tmp_path, version):
    stored = json.loads((FOLDER / f"checkpoint-{version}.json").read_text())
    shutil.copy(FOLDER / f"checkpoint-{version}.json", tmp_path / "checkpoint.json")
    checkpoint = load_checkpoint(tmp_path)
    assert checkpoint.model_dump(exclude_unset=True) == stored
    assert checkpoint.settings.panel == (version > 1)
    run = mv.evolve(checkpoint.settings.scenarios, out=tmp_path, resume=True, held_out=False, report=False)
    assert run.games >= stored["generations"][-1]["games"]
    assert mv.load_player(tmp_path) == run.policy
    assert "This run was taken forward" in run.notes[-1]


def test_a_released_run_of_the_tactician_goes_on_and_says_that_the_rules_changed(tmp_path):
    def stop(status):
        notices.append(status.notice)
        if status.stage == "choosing":
            raise KeyboardInterrupt

    notices = []
    shutil.copy(FOLDER / "checkpoint-1-tactician.json", tmp_path / "checkpoint.json")
    with pytest.raises(KeyboardInterrupt):
        mv.evolve("dragoons-zealots", out=tmp_path, resume=True, progress=stop)
    assert f"under version 4 of the rules, and goes on under version {RULES_VERSION}" in "".join(notices)
    assert load_checkpoint(tmp_path).generations[-1].games > 500
    assert mv.load_player(tmp_path).parameters.keys() == mv.Policy("tactician").parameters.keys()
