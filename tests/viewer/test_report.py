import html
import re
import shlex
import shutil
from pathlib import Path

import pytest

import microvolve as mv
from microvolve.games.runners import ThreadRunner
from microvolve.scenario.schema import FITNESS_NAMES
from microvolve.search.assessment.baselines import BASELINES
from microvolve.search.checkpoint import load_checkpoint
from microvolve.viewer.report.page import FITNESS_MEANINGS
from tests.fixtures import FOLDER
from tests.fixtures.scenarios import DUEL_TOML, duel, group, side

expect = pytest.importorskip("playwright.sync_api").expect

AWKWARD = '</script><b>x "$a_$'
CHASE = duel(group("vulture"), group("zealot", (700, 500)), max_frames=900, fitness="health")
MIXED = duel(
    side(group(AWKWARD), group("vulture", (400, 560))),
    group("zealot", (700, 500)),
    name=AWKWARD,
    unit_types={AWKWARD: {"based_on": "marine"}},
    max_frames=300,
)


def evolve_mixed(out, threads):
    start, opponents = (
        mv.Policy("kite", {"k": 31}),  # it never kites, so there is much to gain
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
    done = microvolve(*shlex.split(command)[1:], "--no-report", "--no-held-out", "--out", "again")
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
    expect(page.locator("#baselines .highlight")).to_contain_text(f"{wins / games:.1%}")
    expect(page.locator("#verdict")).to_contain_text("The champion beats the start.")
    expect(page.locator("#verdict")).to_contain_text(f"On {games} fresh games that both played")
    expect(page.locator(".fact").first).to_contain_text(f"from {run.comparison.before.win_rate.value:.1%}")
    assert page.locator("#changes code").all_inner_texts() == [change.name for change in run.changes]
    expect(page.locator("#pairings tbody tr")).to_have_count(7)
    expect(page.locator("#held-out")).to_contain_text("against guard")
    assert set(page.locator("#rules mark").all_inner_texts()) == {f"{change.value:g}" for change in run.changes}
    expect(page.locator("svg.figure")).to_have_count(2)
    shown = page.locator('[data-name="k"] .value b').all_text_contents()
    assert f"{run.policy.by_type['vulture', None]['k']:g}" in shown
    median = run.result.per_game[run.result.notable_games["median"]]
    page.locator("iframe").scroll_into_view_if_needed()
    both = page.locator("iframe").content_frame
    expect(both.locator(".tally.ours span")).to_have_text(["start", "champion"])
    both.get_by_label("Play").click()
    page.keyboard.press("End")
    expect(both.locator("#verdict")).to_contain_text(f"on frame {median['frames']}")


def test_a_link_to_a_moment_of_the_report_opens_there(run, tab):
    tab.open(run.out / "report.html", "#frame=9&beside-unit=1", embedded=True)
    tab.wait_for("#unit-name", "Vulture #1")
    tab.press("ArrowRight")
    tab.click("#copy")
    link = (run.out / "report.html").as_uri() + "#frame=10&beside-unit=1"
    assert tab.run("document.getElementById('link').value") == link
    tab.wait_for_address(link)


def test_a_phone_keeps_every_count_of_games_and_every_interval(run, visit):
    texts = []
    for width in (1200, 360):
        page = visit(run.out / "report.html", viewport={"width": width, "height": 800})
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        figures = page.locator(":is(td.number:not(.wide-only), .interval):visible")
        assert figures.evaluate_all(f"all => all.every(each => each.getBoundingClientRect().right <= {width})")
        texts.append(figures.all_text_contents())
    assert texts[0] == texts[1]
    assert texts[1].count("200") >= 3
    assert sum(" to " in text for text in texts[1]) > 100


@pytest.fixture(scope="module")
def lone_run(tmp_path_factory):
    """A run of the paper's method, and each batch of games that its report played."""
    batches, stages, play = [], [], ThreadRunner.play

    def note(self, new, *rest):
        batches.extend(new if stages[-1] == "reporting" else [])
        return play(self, new, *rest)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ThreadRunner, "play", note)
        options = {"optimizer": "chc", "budget": 300, "out": tmp_path_factory.mktemp("lone"), "held_out": False}
        return mv.evolve(CHASE, **options, progress=lambda status: stages.append(status.stage)), batches


def test_a_search_from_random_bits_credits_no_start(lone_run, visit):
    page = visit(lone_run[0].out / "report.html")
    expect(page.locator("#verdict")).to_contain_text("began from random bits")
    assert not re.search(r"\bstart\b|\bwas \d|from \d+\.\d%", page.locator("main").text_content(), re.IGNORECASE)


def test_sensitivity_draws_what_was_played_and_nothing_else(lone_run, visit):
    run, batches = lone_run
    page, table = visit(run.out / "report.html"), run.policy.controller.parameters
    inert = page.locator("#inert code").all_text_contents()
    assert {"repulsion", "retarget_radius"} <= set(inert)
    assert {batch.seed for batch in batches} == {run.result.seed}
    for column, (name, parameter) in enumerate(table.items()):
        played = [
            batch.values[row, column]
            for batch in batches
            if batch.pairing.ours == run.policy
            for row in batch.schedule["ours"]
            if batch.values[row, column] != run.policy.parameters[name]
        ]
        row, values = page.locator(f'[data-name="{name}"]'), sorted(set(played))
        assert (name in inert) == (not played) == (row.count() == 0)
        assert row.locator(".probes tbody th").all_text_contents() == [f"{value:g}" for value in values]
        assert row.locator(".probes tbody th + td").all_text_contents() == [str(played.count(each)) for each in values]
        marks = row.locator(".mark").evaluate_all("all => all.map(each => each.getBBox().x)")
        assert marks == pytest.approx([100 * parameter.share(value) for value in values], abs=0.1)
        assert row.locator("svg:has(.mark) :is(.line, .band)").count() == 0


def test_a_run_that_was_taken_forward_promises_no_repeat(tmp_path):
    shutil.copy(FOLDER / "checkpoint-2.json", tmp_path / "checkpoint.json")
    mv.evolve(load_checkpoint(tmp_path).settings.scenarios, out=tmp_path, resume=True, held_out=False)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "This run was taken forward: " in page
    assert "gives the same champion" not in page


def test_every_fitness_is_defined():
    assert set(FITNESS_MEANINGS) == set(FITNESS_NAMES)


@pytest.mark.parametrize("opponent", [None, "hold", "defaults.json"])
def test_no_absolute_path_reaches_the_page(tmp_path, opponent):
    home = tmp_path / "private home"
    home.mkdir()
    mv.Policy("kite").save(home / "defaults.json")
    mv.Policy("kite", {"k": 2}, origin={"from": str(home)}).save(home / "start.json")
    players = f"[ours]\nplayer = '{home / 'start.json'}'\n[theirs]\nplayer = '{home / 'defaults.json'}'"
    (home / "duel.toml").write_text("max_frames = 20" + DUEL_TOML + players)
    opponent = home / opponent if opponent == "defaults.json" else opponent
    mv.evolve([home / "duel.toml", CHASE], home / "start.json", opponent, budget=100, held_out=False, out=home / "run")
    page = (home / "run" / "report.html").read_text(encoding="utf-8")
    assert "private" not in page
    assert tmp_path.name not in page


def test_a_run_of_one_generation_with_many_sets_gets_a_report(tmp_path):
    kinds = ("marine", "vulture", "zealot")
    ours, theirs = (side(*(group(kind, (x, 300 + 60 * n)) for n, kind in enumerate(kinds))) for x in (400, 600))
    scenario = duel(ours, theirs, max_frames=50)
    run = mv.evolve(scenario, "ecsl", optimizer="chc", budget=100, by_type="matchup", out=tmp_path, threads=1)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(run.policy.by_type) == 9
    assert page.count("</i>vulture against zealot") + page.count('"applies">vulture against zealot') >= 7
    assert "nan" not in re.findall(r"[a-z]+", re.sub(r'srcdoc="[^"]*"', "", page))
