"""The page in headless Chromium."""

import shutil
from dataclasses import replace

import pytest

from tests.report.samples import (
    SPELLED,
    every_construct,
    hostile,
    paper,
    with_shared_definitions,
    write_reports,
)

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium or Chrome is on the PATH")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    audits = {
        "paper": [paper(), with_shared_definitions()],
        "language": [every_construct(), replace(paper(), figures=["drop-against-p"])],
        "hostile": [hostile()],
    }
    return {name: write_reports(each, tmp_path_factory.mktemp(name))[-1] for name, each in audits.items()}


@pytest.fixture
def opened(browser, reports):
    """Opens a report, and afterwards requires that it fetched nothing and raised no error."""
    page, problems = browser.new_page(), []
    page.on(
        "request", lambda r: r.url.startswith("data:") or r.is_navigation_request() or problems.append(r.url)
    )
    page.on("console", lambda message: message.type in ("error", "warning") and problems.append(message.text))
    page.on("pageerror", problems.append)

    def open_report(name, *, width=1280, fragment=""):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(reports[name].as_uri() + fragment)
        page.evaluate("document.fonts.ready")
        return page

    yield open_report
    page.close()
    assert problems == []


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    return page


def visible_claims(page):
    return page.locator(".claim:visible .name code").all_inner_texts()


def test_the_first_screen_answers_the_question(opened):
    row = opened("paper").locator(".theorems tbody tr").first
    assert all(
        words in row.inner_text() for words in ("Theorem 1", "False as stated", "slip", "mended-theorem")
    )
    assert row.bounding_box()["y"] + row.bounding_box()["height"] < 800


def test_every_formula_is_typeset_in_the_embedded_font(opened):
    page = unfold(opened("language"))
    assert page.locator(".statement math").count() > 200
    assert page.locator(".statement code").count() == 0
    assert not any(raw in page.inner_text("main") for raw in ("\\", "^{", "_{", "&#"))
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]


@pytest.mark.parametrize("name", ["paper", "language", "hostile"])
def test_a_phone_does_not_scroll_sideways(opened, name):
    assert unfold(opened(name, width=390)).evaluate("document.documentElement.scrollWidth") <= 390


def test_filters_and_search_combine(opened):
    page = opened("paper")
    page.click("#only-causes")
    assert visible_claims(page) == ["slip", "leap", "square", "tail"]
    page.click("#filters [data-verdict=refuted]")
    assert visible_claims(page) == ["slip", "square", "tail"]
    page.fill("#search", "WRONG side")
    assert visible_claims(page) == ["slip"]
    assert page.inner_text("#shown") == "1 of 16 shown"


def test_a_node_leads_to_its_claim_even_past_a_filter(opened):
    page = opened("paper")
    page.click("#filters [data-verdict=proved]")
    page.click(".node[data-step=slip]")
    playwright.expect(page.locator(".claim:target .note")).to_be_in_viewport()
    assert page.inner_text(".claim:target .name code") == "slip"


def test_a_link_opens_one_claim_and_no_link_is_dead(opened):
    page = opened("paper", fragment="#squares:leap/inference")
    playwright.expect(page.locator(".claim:target .statement")).to_be_in_viewport()
    targets = page.evaluate("[...document.querySelectorAll('a')].map(link => link.getAttribute('href'))")
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(part => '#' + part.id)")
    assert len(ids) == len(set(ids))
    assert set(targets) <= set(ids)


def test_shared_definitions_stand_once_and_can_be_spelled_out(opened):
    page = opened("paper", fragment="#shared:first")
    assert page.locator(".definition").count() == 2
    assert page.locator(".claim:target dd.let .line").count() == 0
    page.click(".claim:target .spell-out")
    assert page.locator(".claim:target dd.let .line").count() == 2


def test_markup_stays_text(opened):
    page = unfold(opened("hostile"))
    assert page.locator("#x").count() == 0
    for place in (".name code", ".source", ".note", ".statement code"):
        assert page.locator(place).first.inner_text() == SPELLED
    page.locator(".node").first.click()
    assert page.inner_text(".claim:target .name code") == SPELLED


def test_dark_mode_follows_the_system_and_the_switch_but_print_is_light(opened):
    page = opened("paper")

    def is_dark():
        return page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 100")

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.click("#theme")
    assert not is_dark()
    page.click("#theme")
    page.emulate_media(media="print")
    assert not is_dark()


def test_printing_opens_every_claim(opened):
    page = opened("paper")
    assert page.locator(".claim:not([open])").count() > 0
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".claim:not([open])").count() == 0
