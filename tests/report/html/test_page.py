"""What the page shows, in a headless browser."""

import io

import pytest
from PIL import Image, ImageStat

from tests.report.html.browsing import expect, unfold, visible_claims
from tests.report.samples import SPELLED


def is_dark(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 100")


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
    expect(page.locator(".claim:target .note")).to_be_in_viewport()
    assert page.inner_text(".claim:target .name code") == "slip"


def test_a_link_opens_one_claim_and_no_link_is_dead(opened):
    page = opened("paper", fragment="#squares:leap/inference")
    expect(page.locator(".claim:target .statement")).to_be_in_viewport()
    unfold(page)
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


def test_the_theme_follows_the_system_until_it_is_chosen_and_print_is_light(opened):
    page = opened("paper", emulating=True)
    assert not is_dark(page)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert is_dark(page)
    page.click("#theme")
    assert not is_dark(page)
    page.click("#theme")
    page.emulate_media(media="print")
    assert not is_dark(page)


def test_the_dark_theme_is_remembered_and_pictures_follow_it(opened):
    page = opened("proofs")

    def brightness():
        shot = Image.open(io.BytesIO(page.locator(".enlarge img").screenshot()))
        return ImageStat.Stat(shot.convert("L")).mean[0]

    assert brightness() > 200
    page.click("#theme")
    page.reload()
    assert is_dark(page)
    assert brightness() < 60


def test_printing_opens_every_claim(opened):
    page = opened("paper")
    assert page.locator(".claim:not([open])").count() > 0
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".claim:not([open])").count() == 0
    assert page.locator(".claim .body").count() == page.locator(".claim").count()


def test_without_scripts_a_claim_can_still_be_read(opened):
    page = opened("paper", emulating=True, scripts=False)
    page.click('[id="squares:slip"] > summary .name')
    expect(page.locator('[id="squares:slip"] .note')).to_be_visible()


def test_a_proof_opens_with_its_idea_and_leads_to_each_lemma(opened):
    page = opened("proofs", fragment="#proofs:lem-F.8")
    proof = page.locator(".claim:target .proof")
    assert proof.inner_text().startswith("By ")
    assert "defined" not in proof.locator(".idea").inner_text()
    assert proof.locator("code").count() == 0
    link = proof.locator(".steps a").first
    name = link.inner_text()
    link.click()
    expect(page.locator(".lemma:target dd.show math").first).to_be_in_viewport()
    assert page.locator(".lemma h4").all_inner_texts().count(name) == 1
    assert page.inner_text(".lemma:target h4") == name


def test_a_long_formula_unfolds(opened):
    page = opened("proofs", width=390, fragment="#proofs:long")
    formula = page.locator(".claim:target .long").first
    hidden_height = "part => part.scrollHeight - part.clientHeight"
    assert formula.evaluate(hidden_height) > 50
    page.locator(".claim:target .unfold").first.click()
    assert formula.evaluate(hidden_height) == 0


def test_a_refuted_chain_marks_its_failing_link_and_explains_its_symbols(opened):
    page = opened("proofs", fragment="#proofs:eq-13")
    links = page.locator(".claim:target > .body > .statement .link")
    marks = links.evaluate_all("all => all.map(x => x.matches('.broken'))")
    assert marks == [False, True, False]
    expect(page.locator(".claim:target .broken").first).to_be_in_viewport()
    words = page.inner_text(".claim:target")
    assert "0 is Gaussian" in words
    assert "the sides may not meet" in words


def test_a_theorem_lists_all_its_root_causes_and_says_what_holds(opened):
    row = opened("proofs").locator(".theorems tbody tr").first
    assert row.locator("td").nth(1).locator(".ref").all_inner_texts() == [f"slip-{k}" for k in range(7)]
    assert "tested, not proved: Ψ bounds it." in row.inner_text()
    assert "Ψ is the spread" in row.inner_text()
    expect(row).to_be_in_viewport(ratio=1)


def test_no_word_breaks_in_the_first_table_of_a_tablet(opened):
    broken = opened("paper", width=768).evaluate(
        """() => {
          const texts = document.createTreeWalker(document.querySelector(".theorems"), NodeFilter.SHOW_TEXT);
          const range = new Range(), broken = [];
          while (texts.nextNode()) {
            for (const word of texts.currentNode.data.matchAll(/[A-Za-z]+/g)) {
              range.setStart(texts.currentNode, word.index);
              range.setEnd(texts.currentNode, word.index + word[0].length);
              if (range.getClientRects().length > 1) broken.push(word[0]);
            }
          }
          return broken;
        }"""
    )
    assert broken == []


def test_a_phone_can_enlarge_a_picture(opened):
    page = opened("proofs", width=390)
    assert page.locator(".enlarge img").bounding_box()["width"] < 390
    page.click(".enlarge")
    assert page.locator("#picture img").bounding_box()["width"] == 1200
    before = page.evaluate("scrollY")
    page.click("#picture button")
    expect(page.locator("#picture")).to_be_hidden()
    assert page.evaluate("scrollY") == before


def test_the_brackets_of_a_matrix_are_as_tall_as_it_is(opened):
    page = opened("paper", fragment="#squares:square")
    heights = page.locator(".claim:target .value mtable").first.evaluate(
        "table => [table, table.nextElementSibling].map(part => part.getBoundingClientRect().height)"
    )
    assert heights[1] > 0.8 * heights[0]
