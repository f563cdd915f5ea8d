const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const isPressed = (button) => button?.getAttribute("aria-pressed") === "true";
const claims = all(".claim");
const toggles = all("#filters [aria-pressed]");

const KINDS = {
  assumption: "asm", corollary: "cor", definition: "def", eqn: "eq", equation: "eq",
  lemma: "lem", proposition: "prop", remark: "rem", theorem: "thm",
};

// "Lemma F8" and "lem-F.8" give the same words, and so do "Eq. (13)", "(13)" and "eq-13".
function referenceWords(text) {
  const plain = text.toLowerCase().replace(/\((\w*\.?\d+\w?)\)/g, " eq $1 ").replace(/(\p{L}{2,})\.?(?=\d)/gu, "$1 ");
  const words = plain.replace(/(\p{L})\.(?=\d)/gu, "$1").match(/[\p{L}\d]+(\.\d+)*/gu) ?? [];
  return words.map((word) => (Object.hasOwn(KINDS, word) ? KINDS[word] : word));
}

const index = claims.map((claim) => {
  const names = claim.dataset.names.split("\n").map(referenceWords);
  const text = [claim.firstElementChild.textContent, claim.dataset.names, claim.dataset.search, ...names.flat()];
  return { claim, names, text: text.join(" ").toLowerCase() };
});

// A query that cites a claim by its number finds just that. Any other is looked for in all the text.
function found(query) {
  const cited = referenceWords(query);
  const isNamed = ({ names }) => names.some((name) => cited.every((word) => name.includes(word)));
  const isReference = cited.length > 1 && /\d/.test(query) && !/[\^*+<=>]/.test(query);
  if (isReference && index.some(isNamed)) return index.filter(isNamed);
  const words = query.toLowerCase().split(/\s+/);
  return index.filter(({ text }) => words.every((word) => text.includes(word)));
}

function filter() {
  const matches = found(byId("search").value).map(({ claim }) => claim);
  const isCause = (claim) => "cause" in claim.dataset;
  const verdicts = toggles.filter(isPressed).flatMap((button) => button.dataset.verdict ?? []);
  const candidates = isPressed(byId("only-causes")) ? matches.filter(isCause) : matches;
  const shown = new Set(candidates.filter((claim) => !verdicts.length || verdicts.includes(claim.dataset.verdict)));
  for (const claim of claims) claim.hidden = !shown.has(claim);
  for (const list of all(".claim-list")) list.hidden = !list.querySelector(".claim:not([hidden])");
  for (const button of toggles) {
    const { verdict } = button.dataset;
    const isCounted = verdict ? (claim) => claim.dataset.verdict === verdict : isCause;
    button.querySelector("small").textContent = matches.filter(isCounted).length;
  }
  byId("shown").value = `${shown.size} of ${claims.length} shown`;
  byId("no-match").hidden = shown.size > 0;
}

function setFilter(query, pressed) {
  byId("search").value = query;
  toggles.forEach((button, place) => button.setAttribute("aria-pressed", String(pressed[place] ?? false)));
  filter();
}

// The page moves only if the first results would be out of view, so the buttons stay under the pointer.
function filterAndShow() {
  const bar = byId("filters").getBoundingClientRect();
  filter();
  const isTooLow = bar.bottom > innerHeight - 120;
  const barTop = isTooLow ? document.querySelector("nav").offsetHeight : bar.top;
  scrollBy(0, byId("results").getBoundingClientRect().top - bar.height - barTop);
}
