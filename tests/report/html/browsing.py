"""What the tests in a browser share."""

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = playwright.expect


def unfold(page):
    """Three times over, since a fold may hold others that are still text."""
    for _ in range(3):
        page.evaluate("document.querySelectorAll('details').forEach(part => setOpen(part, true))")
    return page


def visible_claims(page):
    return page.locator(".claim:visible .name code").all_inner_texts()


def click(locator):
    """Where it now stands. Playwright's own click scrolls first in Firefox."""
    box = locator.bounding_box()
    locator.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def top(page, selector):
    return page.locator(selector).first.evaluate("part => part.getBoundingClientRect().top")


def is_uncovered(locator):
    """Whether its upper edge is on the screen, with no bar over it."""
    return locator.evaluate(
        """part => {
          const box = part.getClientRects()[0];
          return part.contains(document.elementFromPoint(box.left + box.width / 2, box.top + 3));
        }"""
    )
