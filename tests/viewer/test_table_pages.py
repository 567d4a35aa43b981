"""The tournament's page and the reproduction's, in a real browser."""

import microvolve as mv
from microvolve.viewer.tournament_page import tournament_page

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
        assert page.locator(".matrix strong").all_inner_texts() == rates


def test_the_reproduction_page_shows_every_figure_and_both_curves(visit, tmp_path):
    found = mv.reproduce(games=2, runs=1, generations=1, out=tmp_path)
    figures = [row.shown(row.ours) for row in found.comparisons]
    for page in pages_at_each_width(visit, tmp_path / "reproduction.html"):
        assert page.locator(".comparison strong").all_inner_texts() == figures
        assert page.locator("svg.figure:visible").count() == 2
        assert page.locator("#table-vii tbody tr").count() == 14
