import json

import numpy as np
import pytest

import microvolve as mv
from benchmarks import recorded
from microvolve.papers.findings import Comparison
from microvolve.papers.published import papers
from microvolve.viewer.destinations import check_destinations

MATCHES = [(table, match) for table in papers().tables for match in table.matches]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A short reproduction, its folder, and what it said of its progress."""
    folder, progress = tmp_path_factory.mktemp("papers") / "out", []
    found = mv.reproduce(games=4, runs=2, generations=1, seed=5, out=folder, progress=lambda *at: progress.append(at))
    return found, folder, progress


def row_of(found, key, match, measure):
    table = next(table for table in found.tables if table.key == key)
    return next(row for row in table.by_match[match] if row.measure == measure)


def test_the_packaged_figures_are_the_recordings():
    entries = {entry["id"]: entry for entry in recorded.recording("controllers")["matchups"]}
    compared = [(table, match) for table, match in MATCHES if match.openbw]
    assert len(compared) == 21
    for table, match in compared:
        entry = entries[match.openbw.id]
        results, published = entry["results"], entry["published"]
        assert match.openbw.model_dump() == {
            "id": entry["id"],
            "games": entry["games"],
            "wins": results["win"],
            "draws": results["draw"],
            "killed": results["kills"]["mean"],
            "lost": results["losses"]["mean"],
        }
        assert match.swap_ends == entry["start"]["swap_ends"]
        names = ["published" if name == "ecsl" else recorded.player(name).name for name in entry["controllers"]]
        assert match.players == names
        armies = mv.load_scenario(table.scenario).armies
        places = [(side, *soldier.at) for side, army in enumerate(armies) for soldier in army]
        assert sorted(places) == sorted((owner, x, y) for _, owner, x, y, _ in entry["start"]["units"])
        counts = {f"{name}_rate": [published[name], 30] for name in ("win", "draw") if name in published}
        names = {"kills": "killed", "losses": "lost", "remaining": "survivors"}
        figures = {names.get(key, key): value for key, value in published.items() if key not in ("win", "draw", "loss")}
        assert {key: value for key, value in match.paper.items() if key != "score"} == counts | figures


def test_evolved_rows_name_the_match_that_the_search_plays():
    for table, match in MATCHES:
        if "evolved" in match.players:
            file = mv.load_scenario(table.scenario).file
            assert (match.players[1], match.swap_ends) == (file.theirs.player, file.swap_ends)


def test_a_row_is_an_ordinary_fight_beside_the_published_figures(small):
    fight = mv.fight("vultures-5v6", "ecsl:7e4e71670f123f7", "guard", games=4, seed=5)
    wins = row_of(small[0], "table-v", "ECSLBot v guard", "wins")
    assert (wins.paper, wins.openbw, wins.ours, wins.interval) == (0.6, 0.715, fight.win_rate, fight.win_rate_interval)
    survivors = row_of(small[0], "table-v", "ECSLBot v guard", "survivors")
    assert (survivors.paper, survivors.openbw, survivors.ours) == (1.8, 2.8, fight.ours.survivors)

    fight = mv.fight("vultures-vs-zealots", "ualbertabot", "advance", games=4, seed=5)
    score = row_of(small[0], "table-iv", "UAlbertaBot v advance", "score")
    assert (score.openbw, score.ours) == (-172, 200 * fight.theirs.lost - 150 * fight.ours.lost)

    swapping = mv.load_scenario("dragoons-12v12").but(swap_ends=True)
    fight = mv.fight(swapping, "bayesian-sample", "bayesian", games=4, seed=5)
    assert row_of(small[0], "bayesian-12v12", "Sample v Best", "wins").ours == fight.win_rate


def test_curves_and_genomes_come_from_the_papers_search(small):
    found = small[0]
    runs = [mv.evolve("vultures-5v6", optimizer="chc", budget=200, seed=seed) for seed in (5, 6)]
    best = [[snapshot.best for snapshot in run.history] for run in runs]
    assert found.curves[1].best_by_run == best
    assert found.curves[1].best == np.mean(best, axis=0).tolist()
    evolved = row_of(found, "table-v", "ECSL evolved here v guard", "killed")
    assert evolved.ours == pytest.approx(np.mean([run.result.theirs.lost for run in runs]))
    champion = max(runs, key=lambda run: run.result.fitness).policy
    assert mv.load_player(found.genomes[1].players[0]) == champion
    assert [list(genome.paper.values()) for genome in found.genomes] == [
        [3, 9, 15, 8, 43, 55, 6, 2, 1, 5, 6, 7, 7, 0],
        [16, 13, 20, 10, 50, 26, 13, 4, 12, 9, 1, 7, 6, 7],
        [23, 10, 22, 7, 40, 11, 14, 4, 10, 14, 1, 6, 3, 0],
    ]


@pytest.mark.parametrize(
    ("paper", "paper_interval", "interval", "verdict"),
    [
        (5.0, (4.5, 5.5), (4.9, 5.3), "yes"),
        (5.0, (4.5, 5.5), (5.004, 5.3), "yes"),  # shown as 5.00
        (5.0, (4.5, 5.5), (5.1, 5.3), "perhaps"),
        (5.0, (4.5, 5.5), (4.0, 4.6), "perhaps"),
        (5.0, (4.5, 5.5), (5.6, 5.8), "no"),
        (5.0, (4.5, 5.5), (4.0, 4.4), "no"),
        (5.0, (4.5, 5.5), None, "unknown"),
    ],
)
def test_a_verdict_follows_from_the_intervals_beside_it(paper, paper_interval, interval, verdict):
    row = Comparison("a v b", "killed", paper, paper_interval, None, 5.2, interval, ".2f")
    assert (row.cells()[-1], row.agrees) == (verdict, verdict == "yes")


def test_every_figure_lies_in_its_own_interval(small):
    for row in small[0].comparisons:
        for figure, (low, high) in ((row.ours, row.interval), (row.paper, row.paper_interval)):
            assert low - 1e-9 <= figure <= high + 1e-9, row


def test_progress_rises_to_its_total(small):
    _, done, totals = zip(*small[2], strict=True)
    assert list(done) == sorted(done)
    assert set(totals) == {done[-1]}


def test_the_folder_holds_every_figure_and_is_not_overwritten(small):
    found, folder, _ = small
    assert json.loads((folder / "reproduction.json").read_text()) == found.to_dict()
    markdown = (folder / "reproduction.md").read_text()
    assert all(" | ".join(row.cells()) in markdown for row in found.comparisons)
    assert found._repr_html_().count("<table>") == markdown.count("###") == 7
    with pytest.raises(mv.InputError, match="already exists"):
        mv.reproduce(out=folder, progress=pytest.fail)


@pytest.mark.parametrize("options", [{"games": 0}, {"runs": 0}, {"generations": -1}, {"seed": -1}, {"threads": 0}])
def test_bad_options_are_refused_before_any_work(options):
    with pytest.raises(mv.InputError, match=next(iter(options))):
        mv.reproduce(**options, progress=pytest.fail)


def test_destinations_that_cannot_be_written_are_refused(tmp_path):
    (tmp_path / "file").touch()
    for paths in ([tmp_path], [tmp_path / "file/inside"], [tmp_path / "twice", tmp_path / "twice"]):
        with pytest.raises(mv.InputError, match="cannot be written"):
            check_destinations(paths, force=True)


def test_the_command_prints_every_table(microvolve, tmp_path):
    done = microvolve("reproduce", "--games", 1, "--runs", 1, "--generations", 0, "--out", "papers")
    document = json.loads((tmp_path / "papers/reproduction.json").read_text())
    assert all(table["title"] in done.stdout for table in document["tables"])
    assert "Table VII" in done.stdout
    assert all(words in done.stdout for words in ("layouts were fitted", "within our interval", "Liu", "Synnaeve"))
    assert {row["verdict"] for row in document["tables"][-1]["rows"]} == {"unknown"}
    assert "playing dragoons-36v36" in done.stderr
