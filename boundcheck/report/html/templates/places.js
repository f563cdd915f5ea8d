// Each entry of the history holds the reader's place: the filter, what is open, and the scroll position.
const landmarks = all("section, .claim");
history.scrollRestoration = "manual";

// What a fold holds may still be text, which keeps the page quick to open.
function setOpen(fold, isOpen) {
  const waiting = isOpen && fold.querySelector(":scope > noscript");
  if (waiting) waiting.outerHTML = waiting.textContent;
  fold.open = isOpen;
}

// The folds that belong to a section or a claim, each before those inside it.
function foldsOf(landmark) {
  return landmark.matches(".claim") ? [landmark, ...all("details", landmark)] : all("details:not(.claim, .claim *)", landmark);
}

function remember() {
  const isAbove = (part) => part.offsetHeight > 0 && part.getBoundingClientRect().top <= innerHeight / 2;
  const landmark = landmarks.findLast(isAbove) ?? landmarks[0];
  const place = {
    query: byId("search").value,
    pressed: toggles.map(isPressed),
    open: Object.fromEntries(landmarks.map((each) => [each.id, foldsOf(each).map((fold) => fold.open)])),
    landmark: landmark.id,
    top: landmark.getBoundingClientRect().top,
  };
  history.replaceState(place, "");
}

let reminder;
function rememberSoon() {
  clearTimeout(reminder);
  reminder = setTimeout(remember, 150); // browsers limit how often the history may be written
}

function restore(place) {
  setFilter(place.query, place.pressed);
  for (const landmark of landmarks) {
    place.open[landmark.id]?.forEach((isOpen, position) => {
      const fold = foldsOf(landmark)[position]; // opening one may bring others
      if (fold) setOpen(fold, isOpen);
    });
  }
  scrollBy(0, byId(place.landmark).getBoundingClientRect().top - place.top);
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

// Mail and chat programs escape more of an address, or less, than the page does.
function targetOf(fragment) {
  const id = fragment.slice(1);
  return byId(id) ?? byId(decoded(id)) ?? claims.find((claim) => decoded(claim.id) === decoded(id));
}

// A link must lead somewhere even if its target is folded away or filtered out.
function reveal(fragment) {
  const target = targetOf(fragment);
  if (!target) return;
  if (target.hidden) setFilter("", []);
  for (let part = target; part; part = part.parentElement) if (part.tagName === "DETAILS") setOpen(part, true);
  target.scrollIntoView();
}

function arrive() {
  clearTimeout(reminder);
  const place = history.state;
  if (place && byId(place.landmark)) restore(place); // the report may have been written again since
  else reveal(location.hash);
}

function follow(link, event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  remember();
  const fragment = link.getAttribute("href");
  if (location.hash === fragment) history.pushState(null, ""); // the reader has scrolled away from it since
  else location.hash = fragment;
  reveal(fragment);
  remember();
}

// The bars at the top lie over whatever the keyboard reaches beneath them.
function uncover(part) {
  if (!part.matches(":focus-visible") || part.closest("nav, #filters, dialog")) return;
  const bars = all(part.closest("#results") ? "nav, #filters" : "nav");
  const covered = Math.max(...bars.map((bar) => bar.getBoundingClientRect().bottom)) - part.getBoundingClientRect().top;
  if (covered > 0) scrollBy(0, -covered - 8);
}

addEventListener("popstate", arrive);
document.addEventListener("toggle", ({ target }) => setOpen(target, target.open), true);
addEventListener("scroll", rememberSoon);
for (const name of ["input", "click"]) document.addEventListener(name, rememberSoon);
document.addEventListener("focusin", ({ target }) => requestAnimationFrame(() => uncover(target)));
function measureBar() {
  root.style.setProperty("--filters", `${byId("filters").offsetHeight}px`);
}
new ResizeObserver(measureBar).observe(byId("filters"));
measureBar();
arrive();
if (document.fonts.status !== "loaded") document.fonts.ready.then(arrive); // the maths font changes heights
