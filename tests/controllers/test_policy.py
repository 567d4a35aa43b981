import json

import numpy as np
import pytest

import microvolve as mv
from microvolve.controllers.registry import CONTROLLER_NAMES, built_in_controller
from microvolve.engine import RULES_VERSION
from microvolve.engine.frame import RUNNING
from microvolve.games.fight import pair
from microvolve.scenario.catalogue import find_unit
from tests.fixtures import FOLDER
from tests.fixtures.scenarios import duel, group, match_after, side, units_of

TUNABLE = [name for name in CONTROLLER_NAMES if built_in_controller(name).parameters]


def stored(**keys):
    return {"version": 1, "controller": "ecsl", **keys}


def test_format_1_opens_and_is_saved_unchanged(tmp_path):
    policy = mv.load_player(FOLDER / "policy-1.json")
    assert (policy.controller.name, policy.parameters["k"], policy.rules_version) == ("kite", 6, 1)
    assert policy.by_type == {("lancer", None): {"k": 9}, ("vulture", "hydralisk"): {"flee": 200}}
    policy.save(tmp_path / "copy.json")
    assert (tmp_path / "copy.json").read_text() == (FOLDER / "policy-1.json").read_text()


@pytest.mark.parametrize("name", CONTROLLER_NAMES)
def test_every_players_defaults_survive_saving(tmp_path, name):
    mv.load_player(name.upper().replace("-", " ")).save(tmp_path / "policy.json")
    assert mv.load_player(tmp_path) == mv.Policy(name)
    assert json.loads((tmp_path / "policy.json").read_text())["rules_version"] == RULES_VERSION


def test_a_policy_keeps_the_rules_version_under_which_it_was_made():
    assert mv.Policy.from_dict(stored(rules_version=RULES_VERSION + 5)).to_dict()["rules_version"] == RULES_VERSION + 5


def test_other_ways_of_typing_read_like_the_clean_file(tmp_path):
    text = (FOLDER / "policy-1.json").read_text()
    for clean, typed in {"kite": "Kite", "flee": "FLEE", "by_type": "By-Type", "vulture": "Terran_Vulture"}.items():
        text = text.replace(clean, typed)
    (tmp_path / "p.JSON").write_bytes(("\ufeff" + text.replace("96", "96.0").replace("\n", "\r\n")).encode())
    assert mv.load_player(tmp_path / "p.JSON") == mv.load_player(FOLDER / "policy-1.json")


def test_numpy_values_are_numbers_too():
    assert mv.Policy("kite", {"k": np.int64(7), "flee": np.float32(64)}) == mv.Policy("kite", {"k": 7, "flee": 64})


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([], "must be a table"),
        ({"controller": "ecsl"}, "version: is required"),
        (stored(version=3, brain=1), "version: this file has format 3, and needs a newer microvolve"),
        (stored(controller="escl"), "controller: unknown controller 'escl'; did you mean 'ecsl'?"),
        (stored(controller="bot.py:BOT"), "controller: 'bot.py:BOT' is Python code"),
        (stored(controller="BOT.PY:BOT"), "controller: 'BOT.PY:BOT' is Python code"),
        (stored(paramters={}), "unknown key 'paramters'; did you mean 'parameters'?"),
        (stored(parameters={"puase": 1}), "parameters: unknown parameter 'puase'; did you mean 'pause'?"),
        (stored(parameters={"pause": 1, "Pause": 2}), "parameters.pause: is given twice"),
        (stored(parameters={"pause": 1.5}), "parameters.pause: must be a whole number"),
        (stored(parameters={"pause": "1"}), "parameters.pause: must be a number from 0 to 15, not '1'"),
        (stored(parameters={"pause": True}), "parameters.pause: must be a number"),
        (stored(parameters={"pause": 10**400}), "parameters.pause: must be a number"),
        (stored(controller="hold", parameters={"k": 1}), "parameters: hold has none"),
        (stored(origin={"score": float("nan")}), "origin: "),
        (stored(by_type=[{"parameters": {}}]), "by_type[0]: needs an `own`, `against` or `ground`"),
        (stored(by_type=[{"ground": "chokes", "parameters": {}}]), "by_type[0].ground: unknown ground 'chokes'; did"),
        (stored(by_type=[{"own": "marien", "parameters": {}}]), "by_type[0]: unknown unit 'marien'; did you mean"),
        (stored(by_type=[{"own": "scv", "parameters": {"pause": 16}}]), "by_type[0]: parameters.pause: must be"),
        (
            stored(by_type=[{"own": "scv", "parameters": {"enemy_radius": 2}}]),
            "by_type[0]: parameters.enemy_radius: is",
        ),
        (stored(by_type=[{"own": "scv", "parameters": {}}] * 2), "by_type: two sets have the same"),
        (stored(by_type=[{"own": own, "parameters": {}} for own in "aA"], unit_types=["a"]), "by_type[1]: needs an"),
    ],
)
def test_a_bad_policy_is_refused_with_source_field_and_cause(table, message):
    with pytest.raises(mv.InputError) as refusal:
        mv.Policy.from_dict(table, "p.json")
    assert str(refusal.value).startswith(f"p.json: {message}")


@pytest.mark.parametrize("name", TUNABLE)
def test_values_beyond_the_bounds_are_refused(name):
    for key, each in built_in_controller(name).parameters.items():
        for value in (each.low - each.step, each.high + each.step, float("nan"), float("inf")):
            with pytest.raises(mv.InputError, match=f"^parameters.{key}: must be a number from"):
                mv.Policy(name, {key: value})


def test_a_value_changed_afterwards_is_checked_before_play():
    policy = mv.Policy("ecsl")
    policy.parameters["enemy_weight"] = 1000
    with pytest.raises(mv.InputError, match="enemy_weight: must be a number from 1 to 32"):
        mv.fight("vultures-5v6", policy)


@pytest.mark.parametrize("name", TUNABLE)
def test_corners_of_the_parameter_table_play_finite_games(name):
    table = list(built_in_controller(name).parameters.values())
    highs = np.random.default_rng(0).random((24, len(table))) < np.linspace(0, 1, 24)[:, None]
    corners = np.where(highs, [each.high for each in table], [each.low for each in table]).astype(float)
    pairing = pair(mv.load_scenario("dragoons-zealots").but(max_frames=500), name, "advance")
    outcomes = pairing.batch(0, np.arange(len(corners)), corners[:, None]).play()
    assert (outcomes["result"] != RUNNING).all()
    assert (outcomes["frames"] <= 500).all()


def test_the_most_particular_set_applies():
    matchups = [("archer", "zealot"), ("archer", None), ("marine", "zealot"), ("marine", None), (None, "zealot")]
    archer, zealot = find_unit("marine").but(name="Archer"), find_unit("zealot")
    for first in range(len(matchups)):
        sets = {matchup: {"k": number} for number, matchup in reversed(list(enumerate(matchups))[first:])}
        policy = mv.Policy("kite", {"k": 30}, sets, unit_types=["archer"])
        assert policy.sets[policy.set_number(archer, zealot)][1] == first
        assert policy.set_number(find_unit("ghost"), archer) == 0


def test_each_own_type_plays_its_own_set():
    """Each type's retreat depends on its own set alone."""
    ours = side(group("marine", (900, 400)), group("dragoon", (900, 1600)))
    scenario = duel(ours, side(group("overlord", (1020, 400)), group("overlord", (1020, 1600))), jitter=0)

    def places(by_type=None, **general):
        return units_of(match_after(scenario, 120, mv.Policy("kite", general, by_type), "hold"))["x"][:2].tolist()

    running, standing = places(), places(radius=1)
    assert running[0] != standing[0] and running[1] != standing[1]
    for number, kind in enumerate(("marine", "dragoon")):
        mixed = places({kind: {"radius": 1}})
        assert mixed[number] == standing[number] and mixed[1 - number] != standing[1 - number]


def test_a_unit_switches_sets_when_it_meets_another_type():
    """It stands to shoot an Overlord, and kites the Zealot that it meets next."""
    theirs = side(group("overlord", (1000, 1000), hp=40), group("zealot", (1300, 1000)))
    policy = mv.Policy("kite", {"radius": 1}, {(None, "zealot"): {"radius": 0}})
    batch = pair(duel(group("dragoon", (900, 1000)), theirs), policy, "hold").batch(0, [0])
    match = batch.pairing.new_match()
    batch.play(match, 0)
    kiting, first_alive = [], []
    for _ in range(400):
        batch.play_on(match, 1)
        kiting.append("kiting" in policy.controller.reasons[match.bots[0].squad.members[0].reason])
        first_alive.append(bool(match.game.world.units[1].alive))
    assert 20 < sum(first_alive) < kiting.index(True, 10)


def test_the_references_examples_work(tmp_path, monkeypatch):
    page = (FOLDER.parents[1] / "docs" / "policies.md").read_text(encoding="utf-8")
    stored, code = (page.split(f"```{language}")[1].split("```")[0] for language in ("json", "python"))
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    by_hand, saved = mv.Policy.from_dict(json.loads(stored)), mv.load_player("policy.json")
    assert saved.by_type == {**by_hand.by_type, (None, None, "choke"): {"k": 31}}
