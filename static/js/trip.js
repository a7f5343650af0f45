// The trip's side of the page: tabs, dialogs and toasts.

import { catchUp } from "./live.js";
import "./together.js";

const TOAST_MS = 8000;
const workspace = document.getElementById("workspace");
const head = document.getElementById("trip-head");
const toasts = document.getElementById("toasts");
const tabs = [...document.querySelectorAll("[role=tab]")];
const news = document.querySelector(".news");

function showSide(side) {
  workspace.dataset.side = side;
  for (const button of document.querySelectorAll("[data-show]")) button.ariaPressed = button.dataset.show === side;
  if (side === "trip") news.hidden = true;
}

function showTab(name) {
  showSide("trip");
  for (const tab of tabs) {
    const chosen = tab.dataset.tab === name;
    tab.ariaSelected = chosen;
    tab.tabIndex = chosen ? 0 : -1;
    document.getElementById(`panel-${tab.dataset.tab}`).hidden = !chosen;
    if (!chosen) continue;
    tab.focus();
    tab.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  history.replaceState(null, "", `?tab=${name}`);
}

const clicks = {
  "[data-tab]": ({ dataset }) => {
    showTab(dataset.tab);
    if ("top" in dataset) document.getElementById(`panel-${dataset.tab}`).scrollTop = 0;
  },
  "[data-show]": ({ dataset }) => showSide(dataset.show),
  "[data-open]": ({ dataset }) => {
    const title = document.getElementById("new-title");
    title.form.reset();
    title.value = head.querySelector("h1").textContent;
    title.form.elements.seen.value = head.dataset.revision;
    document.getElementById(dataset.open).showModal();
  },
  "[data-close]": (button) => button.closest("dialog").close(),
  "[data-dismiss]": (button) => button.closest(".snack").remove(),
};

workspace.addEventListener("click", ({ target }) => {
  for (const [selector, act] of Object.entries(clicks)) {
    const element = target.closest(selector);
    if (element) act(element);
  }
});

document.querySelector("[role=tablist]").addEventListener("keydown", (event) => {
  const here = tabs.indexOf(event.target);
  const there = { ArrowLeft: here - 1, ArrowRight: (here + 1) % tabs.length, Home: 0, End: -1 }[event.key];
  if (there === undefined) return;
  event.preventDefault();
  showTab(tabs.at(there).dataset.tab);
});

let revision = parseInt(head.dataset.version);
head.addEventListener("morphed", () => {
  document.title = `${head.querySelector("h1").textContent} · Voyager`;
  if (revision !== parseInt(head.dataset.version) && workspace.dataset.side === "chat") news.hidden = false;
  revision = parseInt(head.dataset.version);
});

workspace.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "sheet" && !target.open) target.showModal();
});

// The dialog stays open for its other forms, and hides the toast, so the outcome takes this form's place.
function tickOff(form) {
  setTimeout(() => {
    const outcome = Object.assign(document.createElement("p"), { className: "notice", role: "status", tabIndex: -1 });
    outcome.textContent = [...toasts.querySelectorAll("p")].map((line) => line.textContent).join(" ");
    form.replaceWith(outcome);
    outcome.focus();
    catchUp();
  });
}

// Once the saved values have come back as a form's defaults, it can let go of what was typed.
workspace.addEventListener("saved", ({ target }) => {
  if (target.matches("[data-one-of-several]") && target.parentNode.querySelectorAll("form").length > 1) return tickOff(target);
  target.closest("dialog")?.close();
  if (target instanceof HTMLFormElement) setTimeout(() => catchUp().then(() => target.reset()));
});
workspace.addEventListener("reset", ({ target }) => target.querySelector(".problems")?.replaceChildren());

// A toast with something to read waits to be dismissed. So does one under the pointer or the focus.
let fading;
function fade() {
  if (toasts.matches(":hover, :focus-within")) fading = setTimeout(fade, TOAST_MS / 4);
  else toasts.querySelector(".snack:not([data-stays])")?.remove();
}
new MutationObserver(() => {
  clearTimeout(fading);
  fading = setTimeout(fade, TOAST_MS);
}).observe(toasts, { childList: true });

tabs.find((tab) => tab.ariaSelected === "true").scrollIntoView({ block: "nearest", inline: "center" });
