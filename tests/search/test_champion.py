"""What is saved as the champion, and what is said about it."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import microvolve as mv
from microvolve.games.fight import pair
from microvolve.games.runners import ThreadRunner
from microvolve.games.statistics import Estimate
from microvolve.search.assessment.held_out import held_out_fights
from microvolve.search.assessment.verdict import Verdict
from microvolve.search.evaluator import PANEL, Evaluator
from tests.fixtures.scenarios import duel, group, side

CHASE = duel(group("vulture"), group("zealot", (640, 500)), max_frames=900, fitness="health")
NEVER_KITES = mv.Policy("kite", {"k": 31})  # no Vulture's cooldown is longer
QUICK = {"budget": 200, "held_out": False, "threads": 1}


@pytest.fixture(scope="module")
def improved():
    return mv.evolve(CHASE, NEVER_KITES, "advance", budget=300, threads=1)


def test_the_start_plays_the_champions_own_games_and_the_gain_is_paired(improved):
    games = {"games": improved.result.games, "seed": improved.result.seed}
    before, after = (mv.fight(CHASE, player, "advance", **games) for player in (NEVER_KITES, improved.policy))
    document = improved.to_dict()
    verdict, paired = document["verdict"], stats.ttest_rel(after.fitness_per_game, before.fitness_per_game)
    assert (document["start_results"], document["results"]) == ([before.to_dict()], [after.to_dict()])
    assert (verdict["finding"], verdict["keeps_start"], verdict["games"]) == ("better", False, 400)
    assert verdict["fitness_gain"] == pytest.approx(after.fitness - before.fitness)
    assert verdict["fitness_gain_interval"] == pytest.approx(paired.confidence_interval(), rel=0.05)
    assert verdict["win_rate_gain"] == pytest.approx(after.win_rate - before.win_rate)
    assert "The champion beats the start." in improved._repr_html_()


def test_each_change_is_listed_with_what_undoing_it_costs(improved):
    changed = {
        name: value for name, value in improved.policy.parameters.items() if value != NEVER_KITES.parameters[name]
    }
    assert {change.name: change.value for change in improved.changes} == changed
    assert "k" in changed
    for change in improved.changes:
        undone = mv.Policy("kite", improved.policy.parameters | {change.name: change.start})
        games = {"games": change.worth.games, "seed": improved.result.seed}
        whole, without = (mv.fight(CHASE, player, "advance", **games).fitness for player in (improved.policy, undone))
        assert change.worth.fitness_gain.value == pytest.approx(whole - without)


def test_fights_that_were_not_trained_on_get_enough_games_for_both(improved):
    assert {"against attack-closest", "against guard", "from any direction"} <= set(improved.held_out)
    assert "against advance" not in improved.held_out
    for comparison in improved.held_out.values():
        assert comparison.before.games == comparison.after.games >= 200
    (result,) = improved.held_out["against guard"].after.results
    assert result.fitness == mv.fight(CHASE, improved.policy, "guard", games=result.games, seed=result.seed).fitness


@pytest.mark.parametrize("prune", [True, False])
@pytest.mark.parametrize("optimizer", ["forest", "cma"])
def test_a_search_that_ends_on_a_bad_candidate_saves_the_start(monkeypatch, tmp_path, optimizer, prune):
    monkeypatch.setattr("microvolve.search.champion.playoff", lambda each, *rest: each.space.point_of(NEVER_KITES))
    start = mv.Policy("kite", by_type={"marine": {"flee": 40}})
    run = mv.evolve(CHASE, start, "advance", optimizer=optimizer, prune=prune, out=tmp_path, **QUICK)
    assert mv.load_player(tmp_path) == run.policy == start
    assert (run.verdict.finding, run.changes) == ("worse", [] if prune else None)
    assert run.result.fitness == mv.fight(CHASE, start, "advance", games=400, seed=run.result.seed).fitness
    assert "so the start is kept" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_search_in_which_nothing_helps_keeps_the_start():
    run = mv.evolve(CHASE | {"max_frames": 1}, "kite", **QUICK)
    assert (run.policy, run.verdict.finding) == (mv.Policy("kite"), "unclear")
    assert run.verdict.headline.startswith("No candidate was shown to beat the start")


@pytest.mark.parametrize(("optimizer", "seed"), [("forest", 1), ("cma", 2)])
def test_the_smallest_search_does_no_harm(optimizer, seed):
    run = mv.evolve("vultures-5v5", optimizer=optimizer, budget=100, seed=seed, held_out=False)
    start, champion = (mv.fight("vultures-5v5", player, games=500, seed=9) for player in ("tactician", run.policy))
    assert champion.win_rate > start.win_rate - 0.08  # over three standard errors


@pytest.mark.parametrize(
    ("fitness", "wins", "finding"),
    [
        ((9, 1, 17), (0.0, -0.02, 0.02), "better"),
        ((9, 1, 17), (-0.005, -0.009, -0.001), "better"),
        ((9, 1, 17), (-0.05, -0.08, -0.02), "fewer-wins"),
        ((9, 1, 17), (-0.01, -0.05, 0.03), "fewer-wins"),
        ((9, -1, 19), (0.05, 0.02, 0.08), "unclear"),
        ((-9, -17, -1), (0.0, -0.02, 0.02), "worse"),
    ],
)
def test_only_a_gain_that_is_shown_replaces_the_start(fitness, wins, finding):
    comparison = SimpleNamespace(fitness_gain=Estimate(*fitness), win_rate_gain=Estimate(*wins))
    verdict, from_bits = Verdict(comparison, False), Verdict(comparison, True)
    assert (verdict.finding, verdict.keeps_start, from_bits.keeps_start) == (finding, finding != "better", False)
    assert ("start is kept" in verdict.headline) == verdict.keeps_start
    assert "random bits" in from_bits.headline


def test_the_papers_method_credits_no_start_and_has_no_panel_or_pruning():
    runs = [mv.evolve(CHASE, start, optimizer="chc", **QUICK) for start in ("kite", NEVER_KITES)]
    assert runs[0].to_dict() == runs[1].to_dict()
    run = runs[0]
    assert (run.policy, run.changes, [each.players[1] for each in run.results]) == (run.unpruned, None, ["advance"])
    assert run.to_dict()["verdict"]["from_random_bits"]


def test_games_that_chose_the_champion_never_test_it(monkeypatch):
    seeds, stage, play = {}, ["evolving"], ThreadRunner.play

    def note(self, batches, *rest):
        seeds.setdefault(stage[-1], set()).update(batch.seed for batch in batches)
        return play(self, batches, *rest)

    monkeypatch.setattr(ThreadRunner, "play", note)
    mv.evolve(CHASE, NEVER_KITES, budget=200, progress=lambda status: stage.append(status.stage))
    assert len(seeds["testing"]) == len(PANEL)
    assert not (seeds["evolving"] | seeds["choosing"] | seeds["pruning"]) & (seeds["testing"] | seeds["holding out"])


def test_the_panel_stands_in_only_where_nobody_names_an_opponent():
    brief = CHASE | {"max_frames": 1}
    named = brief | {"theirs": side(group("zealot", (640, 500)), player="hold")}

    def opponents(scenarios, opponent=None):
        return [result.players[1] for result in mv.evolve(scenarios, "kite", opponent, **QUICK).results]

    assert opponents([brief, named]) == [*PANEL, "hold"]
    assert opponents([brief, named], "kite") == ["kite", "kite"]
    assert {"advance", "attack-closest"} < set(PANEL)


def test_a_champion_of_the_panel_holds_up_against_those_that_advance_and_those_that_chase():
    gains = {name: each.fitness_gain for name, each in mv.evolve(CHASE, NEVER_KITES, **QUICK).by_pairing()}
    assert min(gains["against advance"].low, gains["against attack-closest"].low) > 0


def test_only_what_training_lacked_is_held_out():
    crowded = duel(theirs=group("zergling", (1200, 1000), count=500), rotation=128)
    fights = held_out_fights([pair(crowded, "kite", "guard")])
    assert [name for name in fights if not name.startswith("against")] == ["from scattered positions"]
    with Evaluator(duel(theirs=group(at=(900, 500), count=5)), "kite", panel=True) as evaluator:
        fights = held_out_fights(evaluator.seated(evaluator.start))
    assert fights["from any direction"][0].arena.scenario.file.rotation == 128
    assert len(fights["with a fifth more enemies"][0].arena.scenario.armies[1]) == 6
    strangers = [
        each.theirs.name for name, pairings in fights.items() if name.startswith("against") for each in pairings
    ]
    assert len(set(strangers) - set(PANEL)) == len(strangers) == 3


@pytest.mark.parametrize(("optimizer", "scenarios"), [("forest", 60), ("cma", 90), ("chc", 23)])
def test_every_scenario_is_trained_on_or_the_budget_is_refused(monkeypatch, tmp_path, optimizer, scenarios):
    played, play = set(), ThreadRunner.play
    fights = [duel(max_frames=1, name=f"fight {number}", map={"size": [1024, 1024]}) for number in range(scenarios)]
    with pytest.raises(mv.InputError, match=f"budget: 100 games cannot reach all {scenarios} pairings") as refusal:
        mv.evolve(fights, "kite", "hold", optimizer=optimizer, budget=100, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()

    def note(self, batches, *rest):
        played.update(batch.pairing.arena.scenario.name for batch in batches)
        return play(self, batches, *rest)

    def stop_after_the_search(status):
        if status.stage != "evolving":
            raise KeyboardInterrupt

    monkeypatch.setattr(ThreadRunner, "play", note)
    advised = int(str(refusal.value).split("give ")[1].split(", or")[0].replace(",", ""))
    with pytest.raises(KeyboardInterrupt):
        mv.evolve(fights, "kite", "hold", optimizer=optimizer, budget=advised, progress=stop_after_the_search)
    assert len(played) == scenarios
    assert advised <= 30 * scenarios


def test_the_same_luck_in_every_pairing_is_not_counted_as_new_games():
    run = mv.evolve([CHASE, CHASE], NEVER_KITES, "advance", **QUICK)
    assert not np.array_equal(*run.comparison.before.fitness_per_game)
