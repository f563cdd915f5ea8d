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

async function copy(text, control) {
  await navigator.clipboard.writeText(text);
  control.classList.add("copied");
  setTimeout(() => control.classList.remove("copied"), 2000);
}

function flip(button, attribute) {
  button.setAttribute(attribute, String(button.getAttribute(attribute) !== "true"));
}

// A click does the first of these that fits.
const actions = {
  "#filters [aria-pressed]"(button) {
    flip(button, "aria-pressed");
    filterAndShow();
  },
  "#expand"(button) {
    const opening = button.textContent === "Open all";
    for (const claim of claims) if (!claim.hidden) setOpen(claim, opening);
    button.textContent = opening ? "Close all" : "Open all";
  },
  "#clear": () => setFilter("", []),
  "#theme": switchTheme,
  "#menu": (button) => flip(button, "aria-expanded"),
  ".unfold"(button) {
    flip(button, "aria-expanded");
    button.textContent = button.textContent === "Unfold" ? "Fold" : "Unfold";
  },
  ".copy"(button) {
    const code = button.previousElementSibling;
    copy(code.textContent, button).catch(() => getSelection().selectAllChildren(code));
  },
  ".permalink"(link, event) {
    event.preventDefault();
    history.replaceState(history.state, "", link.href); // where the clipboard is refused, the address has it
    copy(link.href, link).catch(() => {});
  },
  ".enlarge"(button) {
    byId("picture").querySelector("div").replaceChildren(button.querySelector("img").cloneNode());
    byId("picture").showModal();
  },
  "#picture": (dialog) => dialog.close(),
  ".spell-out"(button) {
    const copies = all("a", button.parentElement).map((link) => byId(link.hash.slice(1)).cloneNode(true));
    for (const copy of copies) {
      copy.removeAttribute("id");
      copy.classList.remove("definition");
    }
    button.parentElement.replaceWith(...copies);
  },
  'a[href^="#"]': follow,
};

document.addEventListener("click", (event) => {
  if (!event.target.closest("#menu")) byId("menu").setAttribute("aria-expanded", "false");
  const selector = Object.keys(actions).find((each) => event.target.closest(each));
  if (selector) actions[selector](event.target.closest(selector), event);
});
for (const node of all(".node")) {
  for (const name of ["mouseenter", "focus"]) node.addEventListener(name, () => trace(node, true));
  for (const name of ["mouseleave", "blur"]) node.addEventListener(name, () => trace(node, false));
}
byId("search").addEventListener("input", filterAndShow);
byId("filters").addEventListener("submit", (event) => event.preventDefault());

let foldedForScreen = [];
addEventListener("beforeprint", () => {
  foldedForScreen = [];
  for (const selector of [".claim:not([hidden])", ".readings, .variants, .rest, .others"]) {
    const folded = all(selector).filter((fold) => !fold.open);
    for (const fold of folded) setOpen(fold, true);
    foldedForScreen.push(...folded);
  }
});
addEventListener("afterprint", () => {
  for (const part of foldedForScreen) part.open = false;
});
