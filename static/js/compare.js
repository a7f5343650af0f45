// The Compare tab's search and sort are in the address that it fetches, so live updates keep them.

import { catchUp } from "./live.js";

const panel = document.getElementById("panel-compare");

async function show(address, { fromTop }) {
  await catchUp(); // An answer that is on its way is for the old address.
  panel.ariaBusy = true;
  panel.dataset.live = address;
  delete panel.dataset.version;
  catchUp(); // A tab that has only just been opened fetches itself a moment later.
  await new Promise((resolve) => panel.addEventListener("morphed", resolve, { once: true }));
  if (!fromTop) return;
  panel.querySelector(".searches")?.removeAttribute("open");
  panel.scrollTop = 0;
  panel.querySelector("#compare-title")?.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-compare]");
  if (button) show(button.dataset.compare, { fromTop: !button.closest("thead, .segments") });
});

panel.addEventListener("htmx:afterRequest", () => (panel.ariaBusy = null));
panel.addEventListener("compare", ({ detail }) => show(detail.value, { fromTop: true }));

panel.addEventListener("previewed", async () => {
  await catchUp();
  const newest = panel.querySelector(".decision:last-child");
  if (!newest) return;
  newest.open = true;
  panel.scrollTop = 0;
  newest.querySelector("summary").focus();
});
