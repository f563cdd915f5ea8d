"use strict";
// This runs before the page is drawn, so that it never shows in the wrong theme.
const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let chosenTheme = null;
try {
  chosenTheme = localStorage.getItem("boundcheck-theme");
} catch {
  // A browser may refuse a file its storage. The choice then lasts until the page is closed.
}

function applyTheme() {
  root.dataset.theme = chosenTheme ?? (systemIsDark.matches ? "dark" : "light");
}

function switchTheme() {
  chosenTheme = root.dataset.theme === "dark" ? "light" : "dark";
  applyTheme();
  try {
    localStorage.setItem("boundcheck-theme", chosenTheme);
  } catch {
    // As above.
  }
}

root.classList.add("scripted");
systemIsDark.addEventListener("change", applyTheme);
applyTheme();
