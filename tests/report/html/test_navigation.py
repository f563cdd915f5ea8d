"""Finding one's way in the page: where it is scrolled to, and what is in view."""

import pytest

from tests.report.html.browsing import click, expect, is_uncovered, top, visible_claims

FAR_DOWN = "#proofs:eq-140"


def go(page, steps):
    page.evaluate(
        """steps => new Promise(done => {
          addEventListener("popstate", () => requestAnimationFrame(done), { once: true });
          history.go(steps);
        })""",
        steps,
    )


def test_back_returns_to_the_graph_and_forward_to_the_claim(opened):
    page = opened("proofs")
    node, claim = page.locator(".node[data-step=slip-4]"), page.locator('[id="proofs:slip-4"] .statement')
    node.evaluate("part => part.scrollIntoView({ block: 'center' })")
    before = page.evaluate("scrollY")
    for _ in range(2):
        node.click()
        assert is_uncovered(page.locator(".claim:target > summary"))
        expect(node).not_to_be_in_viewport()
        go(page, -1)
        assert page.evaluate("scrollY") == pytest.approx(before, abs=1)
        expect(node).to_be_in_viewport()
    go(page, 1)
    expect(claim).to_be_in_viewport()


def test_back_and_reloading_bring_back_the_filter_that_a_link_cleared(opened):
    page = opened("proofs")
    page.fill("#search", "theorem")
    page.click("#filters [data-verdict=refuted]")
    link = page.locator('[id="proofs:thm-3.1"] .ties .ref', has_text="slip-6").first
    link.scroll_into_view_if_needed()
    before = top(page, '[id="proofs:thm-3.1"]')
    link.click()
    assert len(visible_claims(page)) > 50
    go(page, -1)
    for _ in range(2):
        assert (page.input_value("#search"), visible_claims(page)) == ("theorem", ["thm-3.1"])
        assert page.get_attribute("#filters [data-verdict=refuted]", "aria-pressed") == "true"
        assert top(page, '[id="proofs:thm-3.1"]') == pytest.approx(before, abs=2)
        page.reload()
        page.evaluate("document.fonts.ready")


def test_back_from_a_lemma_returns_to_the_step(opened):
    page = opened("proofs", fragment="#proofs:lem-F.8")
    step = '[id="proofs:lem-F.8"] .steps a'
    before = top(page, step)
    click(page.locator(step).first)
    assert top(page, step) < 0
    go(page, -1)
    assert top(page, step) == pytest.approx(before, abs=1)


@pytest.mark.parametrize("width", [768, 1280])
def test_from_far_down_results_come_into_view_and_the_buttons_stay_still(opened, width):
    page = opened("proofs", width=width, fragment=FAR_DOWN)

    def buttons():
        return [
            at for button in page.locator("#filters button").all() for at in button.bounding_box().values()
        ]

    before = pytest.approx(buttons(), abs=1)
    page.fill("#search", "slip-")
    assert is_uncovered(page.locator(".claim:visible > summary").first)
    assert buttons() == before
    assert page.locator("#filters small").all_inner_texts() == ["0", "0", "7", "7"]
    click(page.locator("#filters [data-verdict=proved]"))
    expect(page.locator("#no-match")).to_be_in_viewport()
    assert buttons() == before
    page.click("#clear")
    assert len(visible_claims(page)) > 50


def test_a_claim_is_found_as_a_paper_would_cite_it(opened):
    page = opened("proofs")
    wanted = {
        "Lemma F8": ["lem-F.8"],
        "lemma F.8": ["lem-F.8"],
        "Eq. (13)": ["eq-13"],
        "equation 13": ["eq-13"],
        "(113)": ["eq-113"],
        "Thm. 3.1": ["thm-3.1", "better"],
        "Theorem 31": [],
        "log(x) <=": ["lem-F.8"],
    }
    found = {}
    for query in wanted:
        page.fill("#search", query)
        found[query] = visible_claims(page)
    assert found == wanted


def test_an_escaped_address_opens_its_claim(opened):
    page = opened("paper", fragment="#squares%3Aleap%2Finference")
    claim = page.locator('[id="squares:leap/inference"]')
    expect(claim.locator(".statement")).to_be_in_viewport()
    assert is_uncovered(claim.locator("summary").first)


def test_the_link_control_copies_the_address_and_moves_nothing(opened, report):
    page = opened("proofs", fragment=FAR_DOWN)
    before = page.evaluate("scrollY")
    control = page.locator('[id="proofs:eq-142"] .permalink')
    click(control)
    expect(control).to_have_class("permalink copied")
    assert page.evaluate("scrollY") == pytest.approx(before, abs=2)
    page.focus("#search")
    page.keyboard.press("ControlOrMeta+V")
    expect(page.locator("#search")).to_have_value(f"{report('proofs').as_uri()}#proofs:eq-142")


def test_a_phone_reaches_every_section_from_the_menu(opened):
    page = opened("proofs", width=390)
    for link in page.locator("nav div a").all():
        page.click("#menu")
        assert is_uncovered(link)
        link.click()
        assert is_uncovered(page.locator("section:target :is(h1, h2)").first)


def test_focus_is_never_under_the_filter_bar(opened):
    page = opened("proofs", width=768, fragment=FAR_DOWN)
    page.locator(".claim:target > summary").focus()
    for _ in range(8):
        page.keyboard.press("Shift+Tab")
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert is_uncovered(page.locator(":focus"))
