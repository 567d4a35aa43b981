"""The tournament's page and the reproduction's, in a real browser."""

import re

import numpy as np

import microvolve as mv
from microvolve.viewer.tournament_page import tournament_page
from tests.fixtures.scenarios import DUEL_TOML
from tests.games.test_calibration import made_up_tournament

AWKWARD = "</td><script>throw 1</script>" + "x" * 60
WIDTHS = (1200, 360)


def pages_at_each_width(visit, path):
    for width in WIDTHS:
        page = visit(path, viewport={"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        yield page


def test_the_tournament_page_shows_the_ranking_and_the_matrix(visit, tmp_path):
    result = mv.tournament("vultures-5v5", {AWKWARD: "kite", "guard": "guard", "closest": "attack-closest"}, games=6)
    (tmp_path / "page.html").write_text(tournament_page(result), encoding="utf-8")
    ranked = [standing.player for standing in result.ranking]
    rates = [f"{result.tallies[row, column].win_rate:.0%}" for row in ranked for column in ranked if row != column]
    for page in pages_at_each_width(visit, tmp_path / "page.html"):
        assert page.locator(".ranking tbody th").all_inner_texts() == ranked
        assert [text.rstrip("*") for text in page.locator(".matrix strong").all_inner_texts()] == rates
        assert page.locator(".ranking :is(.interval, .ahead, .count):visible").all_inner_texts() == [
            cell for row in result.ranking_rows() for cell in row[3:]
        ]
        assert page.locator(".matrix small:visible").count() == len(rates)


def test_the_tournament_page_stars_what_the_terminal_does():
    result = made_up_tournament(np.random.default_rng(0), (0, 0, 3), 100)
    assert tournament_page(result).count("*</strong>") == str(result.matrix_rows()).count("*") == 4


def test_the_tournament_page_has_no_absolute_path_and_tells_files_apart(tmp_path):
    players = [tmp_path / name for name in ("early/policy.json", "late/policy.json", "old/late/policy.json", "x.json")]
    for path in players:
        path.parent.mkdir(exist_ok=True, parents=True)
        mv.Policy("kite").save(path)
    (tmp_path / "duel.toml").write_text(DUEL_TOML)
    page = tournament_page(mv.tournament(tmp_path / "duel.toml", players, games=2))
    assert tmp_path.parent.name not in page
    shown = set(re.findall('<th scope="col">(.*?)</th>', page))
    assert shown == {"early/policy.json", "late/policy.json", "late/policy.json (2)", "x.json"}


def test_the_reproduction_page_shows_every_figure_and_both_curves(visit, tmp_path):
    found = mv.reproduce(games=2, runs=2, generations=1, out=tmp_path)
    intervals = [row.shown(each) for row in found.comparisons for each in (row.paper_interval, row.interval)]
    figures = [row.shown(row.ours) for row in found.comparisons]
    for page in pages_at_each_width(visit, tmp_path / "reproduction.html"):
        assert page.locator(".comparison strong").all_inner_texts() == figures
        assert page.locator(".comparison small:visible").all_inner_texts() == intervals
        assert all(
            words in page.inner_text("main") for words in (*found.sources, *found.meanings.values(), "30 in the")
        )
        assert page.locator("svg.figure:visible").count() == 2
        assert page.locator("#table-vii tbody tr").count() == 14
