import shutil

import pytest

from tests.viewer.tabs import DESKTOP, ChromiumTab, FirefoxTab


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        pytest.skip("Firefox is not installed")
    folder = tmp_path_factory.mktemp("firefox")
    driver = pytest.importorskip("marionette_driver.marionette").Marionette(
        bin=path, headless=True, port=0, workspace=str(folder), gecko_log=str(folder / "log")
    )
    driver.start_session()
    driver.set_window_rect(0, 0, height=1000, width=1400)
    yield driver
    driver.quit(clean=True, in_app=False)


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, tmp_path):
    """A tab of each browser in turn."""
    if request.param == "firefox":
        return FirefoxTab(request.getfixturevalue("firefox"), tmp_path)
    return ChromiumTab(request.getfixturevalue("visit"))


@pytest.fixture
def visit(browser):
    """Open a file. The test fails if the page logs anything, or asks for anything but itself."""
    pages, complaints = [], []

    def open_page(path, fragment="", viewport=DESKTOP, **options):
        page = browser.new_page(viewport=viewport, offline=True, **options)
        pages.append(page)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or complaints.append(request.url))
        page.goto(path.as_uri() + fragment)
        page.locator("#notice").wait_for(state="hidden")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not complaints
