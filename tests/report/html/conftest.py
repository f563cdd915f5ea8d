"""Sample reports, opened in each browser that is on the PATH."""

import json
import shutil
from dataclasses import replace
from functools import cache

import pytest
from PIL import Image

from tests.report import samples

_PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox",)}


@pytest.fixture(scope="module", params=_PROGRAMS)
def browser(request):
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    path = next(filter(None, map(shutil.which, _PROGRAMS[request.param])), None)
    if path is None:
        pytest.skip(f"{request.param} is not on the PATH")
    with playwright.sync_playwright() as driver:
        if request.param == "chromium":
            yield driver.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
            return
        try:
            firefox = driver.firefox.launch(executable_path=path, channel="moz-firefox")
            firefox.new_page().close()  # each release of Playwright needs a Firefox that is new enough
        except playwright.Error as error:
            pytest.skip(f"Playwright cannot drive this Firefox: {error.message.splitlines()[0]}")
        yield firefox


def _leave_an_experiment(folder):
    folder.mkdir()
    Image.new("RGB", (1200, 400), "white").save(folder / "figure.png")
    about = {"schema": 1, "paper": "proofs", "figure": "figure", "size": "default", "seed": 0, "findings": []}
    words = dict.fromkeys(["title", "source", "setup"], "Figure 1")
    images = [{"png": "figure.png", "caption": "White."}]
    (folder / "figure.json").write_text(json.dumps({**about, **words, "images": images}))


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    """A sample's page, written when it is first asked for."""
    audits = {
        "paper": lambda: [samples.paper(), samples.with_shared_definitions()],
        "language": lambda: [samples.every_construct(), replace(samples.paper(), figures=["drop-against-p"])],
        "hostile": lambda: [samples.hostile()],
        "proofs": lambda: [samples.with_proofs()],
    }

    @cache
    def written(name):
        folder = tmp_path_factory.mktemp(name)
        _leave_an_experiment(folder / "figures")
        return samples.write_reports(audits[name](), folder)[-1]

    return written


@pytest.fixture
def opened(browser, report):
    """Opens a report, and afterwards requires that it fetched nothing and raised no error."""
    pages, problems = [], []

    def open_report(name, *, width=1280, fragment="", emulating=False, scripts=True):
        if emulating and browser.browser_type.name != "chromium":
            pytest.skip("Playwright emulates media and settings only in Chromium")
        size = {"width": width, "height": 800}
        page = browser.new_page(viewport=size, java_script_enabled=scripts)
        pages.append(page)
        page.on(
            "request", lambda r: r.url.startswith(("data:", report(name).as_uri())) or problems.append(r.url)
        )
        page.on("console", lambda said: said.type in ("error", "warning") and problems.append(said.text))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.goto(report(name).as_uri() + fragment)
        if scripts:
            page.evaluate("document.fonts.ready")
        return page

    yield open_report
    for page in pages:
        page.close()
    assert problems == []
