import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from microvolve.files import read_json, read_toml, write_atomically
from microvolve.scenario import schema
from microvolve.scenario.loading import built_in_scenarios
from tests.fixtures import FOLDER
from tests.fixtures.scenarios import DUEL_TOML, duel, group

AMBUSH = Path(__file__).parents[2] / "examples" / "ambush.toml"
DUEL = "max_frames = 1\n" + DUEL_TOML


def test_format_1_opens_and_plays():
    scenario = mv.load_scenario(FOLDER / "scenario-1.toml")
    lancer, scout, hydralisk = scenario.armies[0][0], scenario.armies[0][3], scenario.armies[1][0]
    assert (scenario.name, scenario.fitness, *map(len, scenario.armies)) == ("every key", "health", 5, 4)
    assert (lancer.at, lancer.heading, lancer.hp, lancer.shields, lancer.cooldown) == ((500, 650), 64, 70, 10, 5)
    assert (lancer.kind.ground_weapon.damage, lancer.kind.air_weapon.damage) == (14 + 2 * 1, 11 + 2 * 2)
    assert (lancer.kind.ground_weapon.range, lancer.kind.air_weapon.range) == (150, 180)
    assert (scout.task, scout.kind.speed, hydralisk.task) == ("scout", 10, "fight")
    assert mv.fight(scenario, games=2).players == (str(FOLDER / "policy-1.json"), "advance")


@pytest.mark.parametrize("scenario", [*built_in_scenarios(), AMBUSH, FOLDER / "scenario-1.toml"], ids=str)
def test_a_scenario_survives_being_stored(scenario):
    scenario = mv.load_scenario(scenario)
    copy = mv.Scenario(scenario.to_dict())
    assert (copy.name, copy.armies, copy.to_dict()) == (scenario.name, scenario.armies, scenario.to_dict())


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("[512, 1024]", "[512.0, 1.024e3]").replace("dragoon", "\uff44ragoon"),
        lambda text: text.replace('"dragoon"', '"Protoss_Dragoon"').replace('"archer"', '" ARCHER"'),
        lambda text: text.replace("singularity-charge", "Singularity Charge").replace("survival", "Survival"),
        lambda text: text.replace("based_on", "Based-On").replace("theirs", "THEIRS").replace("count", "Count"),
    ],
)
def test_other_ways_of_typing_read_like_the_clean_file(tmp_path, retyped):
    (tmp_path / "AMBUSH.TOML").write_bytes(retyped(AMBUSH.read_text()).encode())
    scenario, clean = mv.load_scenario(tmp_path / "AMBUSH.TOML"), mv.load_scenario(AMBUSH)
    assert (scenario.armies, scenario.fitness) == (clean.armies, clean.fitness)


def test_every_whole_number_may_be_written_with_a_point():
    def with_points(value):
        if isinstance(value, dict):
            return {key: with_points(each) for key, each in value.items()}
        if isinstance(value, list):
            return [with_points(each) for each in value]
        return float(value) if type(value) is int else value

    scenario, policy = read_toml(FOLDER / "scenario-1.toml"), read_json(FOLDER / "policy-1.json")
    assert repr(mv.Scenario(with_points(scenario)).to_dict()) == repr(mv.Scenario(scenario).to_dict())
    assert mv.Policy.from_dict(with_points(policy)) == mv.Policy.from_dict(policy)
    with pytest.raises(mv.InputError, match="needs a newer microvolve"):
        mv.Scenario(scenario | {"version": 2.0})
    with pytest.raises(mv.InputError, match=r"at\[0\]: must be a whole number, not 500.5"):
        mv.Scenario(duel(group(at=(500.5, 500.0))))


def test_a_dictionary_may_hold_tuples_and_numpy_values():
    typed = duel({"type": "marine", "at": np.array([400, 500]), "count": (np.int64(2), 3)}, map={"size": (999, 999)})
    assert mv.Scenario(typed).file == mv.Scenario(duel(group(count=[2, 3]), map={"size": [999, 999]})).file


@pytest.mark.parametrize("stem", ["x" * 200, "a\nb\x1b"])
def test_any_file_name_makes_a_valid_scenario_name(tmp_path, stem):
    (tmp_path / f"{stem}.toml").write_text(DUEL)
    assert mv.load_scenario(tmp_path / f"{stem}.toml").but(latency=0).name.isprintable()


def test_an_edited_file_takes_effect_within_one_process(tmp_path):
    path = tmp_path / "fight.toml"
    for hp in (60, 75):
        path.write_text(
            DUEL.replace('"marine"', '"archer"', 1) + f'[unit_types.archer]\nbased_on = "marine"\nhp = {hp}'
        )
        result = mv.fight(path, "hold", "hold", games=1)
        assert (result.ours.health, result.theirs.health) == (hp, 40)


@pytest.mark.parametrize("player", ["mine.json", "../maps/mine.json", "run", "plain"])
def test_a_player_in_a_scenario_is_relative_to_the_file(tmp_path, monkeypatch, player):
    for folder, controller in ((tmp_path, "hold"), (tmp_path / "maps", "kite")):
        (folder / "run").mkdir(parents=True)
        for name in ("mine.json", "run/policy.json"):
            mv.Policy(controller).save(folder / name)
    shutil.copy(tmp_path / "maps/mine.json", tmp_path / "maps/plain")
    (tmp_path / "maps/fight.toml").write_text(f'{DUEL}[theirs]\nplayer = "{player}"')
    monkeypatch.chdir(tmp_path)
    scenario = mv.load_scenario("maps/fight.toml")
    monkeypatch.chdir(tmp_path / "run")
    with mv.Evaluator(scenario, "kite") as evaluator:
        assert evaluator.pairings[0].theirs == mv.Policy("kite")


def test_a_scenario_never_runs_code(tmp_path):
    (tmp_path / "bot.py").write_text("raise SystemExit")
    (tmp_path / "fight.toml").write_text(f'{DUEL}[theirs]\nplayer = "bot.py:BOT"')
    with pytest.raises(mv.InputError, match=r"theirs\.player: 'bot\.py:BOT' is Python code"):
        mv.fight(tmp_path / "fight.toml", "hold")


@pytest.mark.parametrize("load", [mv.load_scenario, mv.load_player, mv.show, mv.Policy("kite").save])
@pytest.mark.parametrize("path", ["a\0b.toml", "a\0b/c", "x" * 5000 + ".json", "/", "no/such/folder.json", ""])
def test_odd_paths_are_bad_input(tmp_path, monkeypatch, load, path):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(mv.InputError):
        load(path)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "file", "old")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(mv.InputError, match="file: cannot be written: No space left"):
        write_atomically(tmp_path / "file", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}


def test_writing_never_replaces_a_pipe_or_device(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(mv.InputError, match="not a plain file"):
        write_atomically(tmp_path / "pipe", "text")
    assert (tmp_path / "pipe").is_fifo()


def test_the_reference_names_every_key_and_its_example_plays(tmp_path):
    page = (AMBUSH.parents[1] / "docs" / "scenarios.md").read_text(encoding="utf-8")
    for table in (schema.ScenarioFile, schema.Side, schema.Group, schema.OwnType):
        assert not [key for key in table.model_fields if f"`{key}`" not in page]
    (tmp_path / "example.toml").write_text(page.split("```toml")[1].split("```")[0])
    assert mv.fight(tmp_path / "example.toml", "kite", games=1).theirs.damage_taken > 0
