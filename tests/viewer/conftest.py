import shutil

import pytest

DESKTOP = {"width": 1200, "height": 720}


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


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
