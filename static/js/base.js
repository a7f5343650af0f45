// A menu is a <details class="menu">; these close it the way a native one closes.
const openMenus = () => document.querySelectorAll("details.menu[open]");

function close(menu) {
  menu.open = false;
  menu.querySelector("summary").focus();
}

document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) {
    if (!menu.contains(target)) menu.open = false;
    else if (target.closest(".menu-list button")) close(menu);
  }
}, { capture: true });

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") openMenus().forEach(close);
});

document.addEventListener("toggle", ({ target }) => {
  if (target.matches("details.menu[open]")) target.lastElementChild.scrollIntoView({ block: "nearest" });
}, { capture: true });

// Shift+Enter makes a new line, and so does the Enter that ends a word in an input method.
document.addEventListener("keydown", (event) => {
  const { key, shiftKey, isComposing, target } = event;
  if (key !== "Enter" || shiftKey || isComposing || !target.matches("[data-enter-sends]")) return;
  event.preventDefault();
  target.form.requestSubmit();
});

// A slider's value is a position, so a screen reader is given the word under it.
for (const type of ["focusin", "input"]) {
  document.addEventListener(type, ({ target }) => {
    if (target.matches(".slider input")) target.ariaValueText = target.nextElementSibling.children[target.value].textContent;
  });
}

// htmx swaps nothing in when a request fails, so say that it did.
const failure = document.getElementById("request-failed");
const reasons = {
  0: "Voyager can't be reached. Check your connection and try again.",
  403: "You can't do that here, or not any more. Reload the page to see what you can do.",
  429: "That was a lot at once. Wait a minute, then try again.",
  503: "Voyager is unavailable just now. Reload the page in a minute, and check that your change was saved.",
};

function showFailure({ detail }) {
  failure.hidden = false;
  failure.querySelector("p").textContent =
    reasons[detail.xhr.status] ?? "That didn't work. Reload the page and try again.";
}

document.addEventListener("htmx:responseError", showFailure);
document.addEventListener("htmx:sendError", showFailure);
document.addEventListener("htmx:beforeRequest", () => (failure.hidden = true));
failure.querySelector("button").addEventListener("click", () => (failure.hidden = true));
