"""The tournament's page and the reproduction's, in a real browser."""

import shutil

import pytest

import microvolve as mv
from microvolve.viewer.tournament_page import tournament_page

AWKWARD = "</td><script>throw 1</script>" + "x" * 60


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(params=[1200, 360], ids=["desktop", "phone"])
def page(browser, request):
    """Afterwards, it must fit its window, and have raised no error and fetched nothing."""
    page, complaints = browser.new_page(viewport={"width": request.param, "height": 800}), []
    page.on("pageerror", complaints.append)
    page.on("console", complaints.append)
    page.on("request", complaints.append)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= request.param
    assert not complaints


def test_the_tournament_page_shows_the_ranking_and_the_matrix(page):
    result = mv.tournament("vultures-5v5", {AWKWARD: "kite", "guard": "guard", "closest": "attack-closest"}, games=6)
    page.set_content(tournament_page(result))
    ranked = [standing.player for standing in result.ranking]
    assert page.locator(".ranking tbody th").all_inner_texts() == ranked
    rates = [f"{result.tallies[row, column].win_rate:.0%}" for row in ranked for column in ranked if row != column]
    assert page.locator(".matrix strong").all_inner_texts() == rates


def test_the_reproduction_page_shows_every_figure_and_both_curves(page, small):
    found, folder, _ = small
    page.set_content((folder / "reproduction.html").read_text())
    assert page.locator(".comparison strong").all_inner_texts() == [row.shown(row.ours) for row in found.comparisons]
    assert page.locator("svg.figure:visible").count() == 2
    assert page.locator("#table-vii tbody tr").count() == 14
