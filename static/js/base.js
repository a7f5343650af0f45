// A menu is a <details class="menu">; these close it the way a native one closes.
const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) menu.open = menu.contains(target);
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// htmx swaps nothing in when a request fails, so say that it did.
const failure = document.getElementById("request-failed");
const reasons = {
  0: "Voyager can't be reached. Check your connection and try again.",
  429: "That was a lot at once. Wait a minute, then try again.",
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
