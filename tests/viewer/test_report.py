import html
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from microvolve.games.fight import pair
from microvolve.games.runners import ThreadRunner
from microvolve.viewer import report
from microvolve.viewer.sensitivity import Sweep, sweep_all
from microvolve.viewer.trials import BASELINES, unseen_fights
from tests.fixtures.scenarios import DUEL_TOML, duel, group, side

expect = pytest.importorskip("playwright.sync_api").expect

AWKWARD = '</script><b>x "$a_$'
CHASE = duel(group("vulture"), group("zealot", (700, 500)), max_frames=600, fitness="health")
MIXED = duel(
    side(group(AWKWARD), group("vulture", (400, 560))),
    group("zealot", (700, 500)),
    name=AWKWARD,
    unit_types={AWKWARD: {"based_on": "marine"}},
    max_frames=300,
)


def evolve_mixed(out, threads):
    start, opponents = (
        mv.Policy("kite", {"k": 6}),
        ["advance", "self", mv.Policy("kite", {"k": 2}, name=str(out / "a.json"))],
    )
    return mv.evolve([MIXED, CHASE], start, opponents, budget=200, seed=4, out=out, threads=threads)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return evolve_mixed(tmp_path_factory.mktemp("report"), 1)


def test_the_same_run_gives_the_same_bytes_in_any_folder_on_any_threads(run, tmp_path):
    evolve_mixed(tmp_path, 2)
    assert (tmp_path / "report.html").read_bytes() == (run.out / "report.html").read_bytes()


@pytest.fixture
def run_against_a_file(tmp_path_factory, monkeypatch):
    """Its scenario is in a folder, and names a policy that lies beside it."""
    monkeypatch.chdir(tmp_path_factory.mktemp("project"))
    Path("fights").mkdir()
    Path("fights/duel.toml").write_text("max_frames = 300" + DUEL_TOML + '[theirs]\nplayer = "foe.json"')
    mv.Policy("kite", {"k": 2}).save("fights/foe.json")
    return mv.evolve("fights/duel.toml", "kite", budget=100, out=Path("run").absolute())


@pytest.mark.parametrize("which", ["run", "run_against_a_file"])
def test_the_command_and_its_files_repeat_the_run(request, which, microvolve, tmp_path):
    run = request.getfixturevalue(which)
    page = (run.out / "report.html").read_text(encoding="utf-8")
    for name, text in re.findall(
        r'<details class="file"><summary><code>(.*?)</code>.*?<pre>(.*?)</pre>', page, re.DOTALL
    ):
        (tmp_path / html.unescape(name)).parent.mkdir(exist_ok=True)
        (tmp_path / html.unescape(name)).write_text(html.unescape(text), encoding="utf-8")
    command = html.unescape(re.sub("</?span>", "", re.search('<pre id="command">(.*?)</pre>', page)[1]))
    done = microvolve(*shlex.split(command)[1:], "--no-report", "--out", "again")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "again" / "policy.json").read_text() == (run.out / "policy.json").read_text()


@pytest.mark.parametrize("width", [1200, 360])
def test_the_page_shows_the_run(run, visit, width):
    page = visit(run.out / "report.html", viewport={"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == width
    expect(page.locator("h1")).to_contain_text(AWKWARD)
    assert page.locator("b", has_text=re.compile("^x")).count() == 0
    assert sorted(page.locator("#baselines tbody th").all_inner_texts()) == sorted(["Champion", "Start", *BASELINES])
    wins, games = (sum(getattr(result, name) for result in run.results) for name in ("wins", "games"))
    expect(page.locator("#baselines .highlight")).to_contain_text(f"{wins / games:.0%}")
    expect(page.locator("#pairings tbody tr")).to_have_count(6)
    expect(page.locator("#unseen")).to_contain_text("Against guard")
    expect(page.locator("svg.figure")).to_have_count(2)
    row = page.locator("#parameters tr", has=page.get_by_text("flee", exact=True))
    for (own, _), values in run.policy.by_type.items():
        expect(row.locator(".value div", has_text=own).locator("b")).to_have_text(f"{values['flee']:g}")
    median = run.result.per_game[run.result.notable_games["median"]]
    page.locator("iframe").last.scroll_into_view_if_needed()
    after = page.locator("iframe").last.content_frame
    after.get_by_label("Play").click()
    page.keyboard.press("End")
    expect(after.locator("#clock")).to_contain_text(f"frame {median['frames']} / {median['frames']}")


def test_the_report_plays_under_a_quarter_of_the_games_and_none_from_training(tmp_path, monkeypatch):
    batches, play = [], ThreadRunner.play
    monkeypatch.setattr(ThreadRunner, "play", lambda self, new, *rest: batches.extend(new) or play(self, new, *rest))
    brief = CHASE | {"max_frames": 60}
    run = mv.evolve(brief, "kite", budget=3000, threads=1)
    searched = len(batches)
    with mv.Evaluator(brief, "kite", threads=1) as evaluator:
        report.write_report(run, evaluator, tmp_path / "report.html")
    assert 0 < sum(map(len, batches[searched:])) < run.games / 4
    assert {each.seed for each in batches[:searched]} & {each.seed for each in batches[searched:]} == {run.result.seed}


def test_a_sweep_finds_what_matters_and_what_cannot():
    with mv.Evaluator(CHASE, "ecsl", "advance", threads=1) as evaluator:
        sweeps = sweep_all(evaluator, evaluator.space.start, 400, seed=1)
    assert sweeps["retreat_length"].matters
    assert sweeps["retreat_length"].effect < 0
    assert not sweeps["repulsion"].changes.any()  # a lone unit has no allies to push it
    assert not sweeps["repulsion"].matters


@pytest.mark.parametrize("games", [4, 30])
def test_noise_is_seldom_said_to_matter(games):
    noise = np.random.default_rng(0).normal(size=(1000, 5, games))
    assert 5 < sum(Sweep(np.linspace(0, 1, 5), changes).matters for changes in noise) < 80


def test_only_what_training_lacked_counts_as_unseen():
    crowded = duel(theirs=group("zergling", (1200, 1000), count=500), rotation=128)
    plain, trained = (
        [pair(duel(theirs=group(at=(900, 500), count=5)), "kite", "advance")],
        [pair(crowded, "kite", "guard")],
    )
    assert [name for name in unseen_fights(trained, trained) if not name.startswith("Against")] == [
        "From scattered positions"
    ]
    fights = unseen_fights(plain, plain + trained)
    assert fights["From any direction"][0].arena.setup.rotation == 128
    assert len(fights["With a fifth more enemies"][0].arena.scenario.armies[1]) == 6
    assert {each.theirs.name for name, (each,) in fights.items() if name.startswith("Against")} == {
        "ualbertabot",
        "nova",
        "kite",
    }


def test_a_run_of_one_generation_with_many_sets_gets_a_report(tmp_path):
    kinds = ("marine", "vulture", "zealot")
    ours, theirs = (side(*(group(kind, (x, 300 + 60 * n)) for n, kind in enumerate(kinds))) for x in (400, 600))
    scenario = duel(ours, theirs, max_frames=50)
    run = mv.evolve(scenario, "ecsl", optimizer="chc", budget=100, by_type="matchup", out=tmp_path, threads=1)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(run.policy.by_type) == 9
    assert page.count("vulture against zealot") == 9  # once for each gene that is not shared
    assert "nan" not in re.findall(r"[a-z]+", re.sub(r'srcdoc="[^"]*"', "", page))
