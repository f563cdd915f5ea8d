"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const isPressed = (button) => button?.getAttribute("aria-pressed") === "true";
const claims = all(".claim");
const toggles = all("#filters [aria-pressed]");
document.documentElement.classList.add("scripted");

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const verdicts = toggles.filter(isPressed).flatMap((button) => button.dataset.verdict ?? []);
  for (const claim of claims) {
    const text = `${claim.firstElementChild.textContent} ${claim.dataset.search}`.toLowerCase();
    claim.hidden =
      (verdicts.length > 0 && !verdicts.includes(claim.dataset.verdict)) ||
      (isPressed(byId("only-causes")) && !("cause" in claim.dataset)) ||
      !words.every((word) => text.includes(word));
  }
  for (const list of all(".claim-list")) list.hidden = !list.querySelector(".claim:not([hidden])");
  const shown = claims.filter((claim) => !claim.hidden).length;
  byId("shown").value = shown === claims.length ? "" : `${shown} of ${claims.length} shown`;
}

// A link must lead somewhere even if its target is folded away or filtered out.
function reveal(fragment) {
  const target = byId(fragment.slice(1));
  if (!target) return;
  if (target.hidden) {
    byId("search").value = "";
    for (const button of toggles) button.setAttribute("aria-pressed", "false");
    filter();
  }
  for (let part = target; part; part = part.parentElement) if (part.tagName === "DETAILS") part.open = true;
  target.scrollIntoView();
}

function trace(node, isOn) {
  const drawing = node.ownerSVGElement;
  for (const part of all(".traced", drawing)) part.classList.remove("traced");
  drawing.classList.toggle("tracing", isOn);
  if (!isOn) return;
  const reached = new Set([node.dataset.step]);
  for (const [near, far] of [["to", "from"], ["from", "to"]]) {
    const steps = new Set([node.dataset.step]);
    for (const step of steps) {
      for (const edge of all(".edge", drawing).filter((each) => each.dataset[near] === step)) {
        edge.classList.add("traced");
        steps.add(edge.dataset[far]);
        reached.add(edge.dataset[far]);
      }
    }
  }
  for (const each of all(".node", drawing)) each.classList.toggle("traced", reached.has(each.dataset.step));
}

const actions = {
  "#filters [aria-pressed]"(button) {
    button.setAttribute("aria-pressed", String(!isPressed(button)));
    filter();
  },
  "#expand"(button) {
    const opening = button.textContent === "Open all";
    for (const claim of claims) claim.open = opening;
    button.textContent = opening ? "Close all" : "Open all";
  },
  "#theme"() {
    const root = document.documentElement;
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
  },
  ".copy"(button) {
    const code = button.previousElementSibling;
    getSelection().selectAllChildren(code); // where the clipboard is refused, the text is at least selected
    navigator.clipboard?.writeText(code.textContent).then(() => (button.textContent = "Copied"), () => {});
  },
  ".spell-out"(button) {
    const copies = all("a", button.parentElement).map((link) => byId(link.hash.slice(1)).cloneNode(true));
    for (const copy of copies) {
      copy.removeAttribute("id");
      copy.classList.remove("definition");
    }
    button.parentElement.replaceWith(...copies);
  },
  'a[href^="#"]': (link) => reveal(link.getAttribute("href")),
};

document.addEventListener("click", (event) => {
  for (const [selector, action] of Object.entries(actions)) {
    const target = event.target.closest(selector);
    if (target) action(target);
  }
});
for (const node of all(".node")) {
  for (const name of ["mouseenter", "focus"]) node.addEventListener(name, () => trace(node, true));
  for (const name of ["mouseleave", "blur"]) node.addEventListener(name, () => trace(node, false));
}
byId("search").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());

let foldedForScreen = [];
addEventListener("beforeprint", () => {
  foldedForScreen = all(".claim:not([open]), .readings:not([open]), .variants:not([open])");
  for (const part of foldedForScreen) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of foldedForScreen) part.open = false;
});
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
document.fonts.ready.then(() => reveal(location.hash)); // the maths font changes the height of what is above
