import json

import numpy as np
import pandas as pd
import pytest

import microvolve as mv
from microvolve.studies.folder import StudyFolder, read_rows
from microvolve.studies.rows import TABLE_NAMES
from tests.fixtures import FOLDER
from tests.fixtures.scenarios import duel, group

FIXTURE = FOLDER / "study-1"
NEAR = duel(group("vulture", (400, 500)), group("zealot", (600, 500)), name="near", max_frames=200)
FAR = NEAR | {"name": '=far,"x"', "jitter": 64}
SEARCH = {"opponents": "advance", "budget": 100, "threads": 1}
BOTH = {
    "players": ["kite", "advance", "hold"],
    "games": 6,
    "controllers": "kite",
    "optimizers": ["cma", "chc"],
    **SEARCH,
}


def study(**options):
    return mv.study([NEAR, FAR], **BOTH | {"seeds": 2, "seed": 5} | options)


def files_of(folder):
    return {name: (folder / f"{name}.csv").read_bytes() for name in TABLE_NAMES}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return study(out=tmp_path_factory.mktemp("study"))


def test_each_job_is_what_its_own_command_gives(finished):
    results = pd.DataFrame(finished.results).query("scenario == 'near' and seed == 6")
    played = mv.tournament(NEAR, BOTH["players"], games=6, seed=6)
    assert results[results.controller == ""].fitness.tolist() == [match.fitness for match in played.matches]
    run = mv.evolve(NEAR, "kite", optimizer="cma", seed=6, held_out=False, **SEARCH)
    assert finished.champions["near", 6, "kite", "cma"] == run.policy
    history = pd.DataFrame(finished.history).query("scenario == 'near' and seed == 6 and optimizer == 'cma'")
    assert history.best.tolist() == [each.best for each in run.history]


def test_pandas_reads_the_tables_as_they_are_and_they_agree(finished):
    tables = {name: pd.read_csv(finished.out / f"{name}.csv") for name in TABLE_NAMES}
    assert [len(tables[name]) for name in ("results", "rankings", "searches")] == [4 * (3 + 2 * 2), 4 * 3, 4 * 2]
    assert set(tables["games"].scenario) == {"near", "'" + FAR["name"]}
    keys = ["scenario", "seed", "controller", "optimizer", "player", "opponent"]
    games = tables["games"].groupby(keys, dropna=False, sort=False)
    assert games.result.agg(lambda results: (results == "win").sum()).tolist() == tables["results"].wins.tolist()
    assert np.allclose(games.fitness.mean(), tables["results"].fitness)
    lost = tables["losses"].query("side == 'ours'").groupby(keys, dropna=False, sort=False).lost.sum()
    assert np.allclose(lost, tables["results"].lost)
    assert mv.load_player(finished.out / tables["searches"].folder[0]) == finished.champions["near", 5, "kite", "cma"]


def test_a_study_that_is_stopped_and_then_widened_ends_on_the_same_bytes(finished, tmp_path):
    def stop(status):
        if status.job.startswith("5 of") and status.done > 30:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study(out=tmp_path, seeds=1, progress=stop)
    played = []
    study(out=tmp_path, resume=True, threads=2, progress=lambda status: played.append(int(status.job.split()[0])))
    assert set(played) == set(range(5, 13))
    assert files_of(tmp_path) == files_of(finished.out)


def test_a_changed_job_is_played_again_and_nothing_is_lost(tmp_path):
    def contest(weight, **options):
        notices = []
        options |= {
            "fitness": lambda game: weight * game.frames,
            "progress": lambda status: notices.append(status.notice),
        }
        return mv.study(NEAR, players=["kite", "hold"], games=2, out=tmp_path, **options), "".join(notices)

    first, _ = contest(1)
    with pytest.raises(mv.InputError, match="already holds a study"):
        contest(1)
    second, notice = contest(2, resume=True)
    assert second.results["fitness"] == 2 * first.results["fitness"]
    assert notice.startswith("1 of the jobs") and len(list(tmp_path.glob("jobs/*/rows.npz"))) == 2
    (tmp_path / "games.csv").write_text("my notes")
    with pytest.raises(mv.InputError, match=r"games\.csv: has been changed"):
        contest(2, resume=True)
    assert (tmp_path / "games.csv").read_text() == "my notes"
    contest(2, resume=True, force=True)
    for rows in tmp_path.glob("jobs/*/rows.npz"):
        rows.write_bytes(rows.read_bytes()[:200])
    with pytest.raises(mv.InputError, match=r"rows\.npz: is damaged"):
        contest(2, resume=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": None, "controllers": None, "optimizers": None}, "a study needs players"),
        ({"controllers": None, "optimizers": None}, "apply to searches"),
        ({"players": ["kite"]}, "players: give from 2"),
        ({"controllers": ["kite", "hold"]}, "hold has no parameters"),
        ({"optimizers": ["cma", "forrest"]}, "did you mean 'forest'"),
        ({"opponents": ["advance"] * 30}, "budget: 100 games cannot reach"),
        ({"seeds": 5000}, "over the limit of 10,000"),
        ({"games": 10**6}, "a study keeps at most"),
    ],
)
def test_bad_input_is_refused_before_any_job(options, message, tmp_path):
    with pytest.raises(mv.InputError, match=message):
        study(out=tmp_path / "study", **options)
    assert not (tmp_path / "study").exists()


def test_format_1_opens(tmp_path):
    (tmp_path / "study.json").write_bytes((FIXTURE / "study.json").read_bytes())
    StudyFolder(tmp_path, force=False)
    tables = read_rows(FIXTURE / "rows.npz")
    assert tables["rankings"]["player"].tolist() == ["kite", "hold"]
    assert tables["games"]["game"].tolist() == [0, 1]


def test_the_command_prints_a_summary_or_json(command):
    arguments = "study", "marines-5v5", "--player", "hold", "--player", "attack-closest", "--games", 4, "--out", "s"
    assert "Saved results.csv, games.csv, losses.csv, rankings.csv in s" in command(*arguments).stdout
    document = json.loads(command(*arguments, "--seeds", 2, "--resume", "--json").stdout)
    assert [row["seed"] for row in document["results"]] == [0, 1]


def test_a_python_player_that_changes_under_the_same_name_is_played_again(tmp_path):
    def shots(actions):
        def player(observations, masks):
            return actions - 1 - masks[..., actions - 1 :: -1].argmax(axis=2)  # the last allowed of the first so many

        return mv.study(NEAR, players=[player, "hold"], games=2, out=tmp_path, resume=True).games["ours_shots"][0]

    assert shots(actions=10) == 0 < shots(actions=11)
