// An element with data-live="URL" fetches its content whenever it is in view and older than the page's header.
// That one rule loads tabs and old cards lazily, and keeps every card true to the plan.

import "./morph.js";

const head = document.getElementById("trip-head");
const inView = new Set();
const fetching = new Map();
const edits = new Map(); // each request under way, and the tab that its answer will bring
const PATIENCE_MS = 1500;
const isTab = (region) => region.matches(".panel");

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
    catchUp();
  },
  { scrollMargin: "300px" },
);

async function refresh(region) {
  const version = head.dataset.version;
  try {
    await htmx.ajax("GET", region.dataset.live, { source: region, target: region, swap: "inside" });
    region.dataset.version = version;
    region.querySelector(":scope > .loading")?.replaceChildren("This couldn't be loaded. Reload the page to try again.");
  } catch {
    return; // The page says that it is offline, and the next connection tries again.
  } finally {
    fetching.delete(region);
  }
  await catchUp();
}

// An edit's answer brings the tab in view with it, so that isn't fetched as well unless the answer is slow.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const panel = [...inView].find((region) => isTab(region) && !region.hidden);
  // One whose address has a query is showing something other than its default.
  if (detail.verb === "post" && panel && !panel.dataset.live.includes("?")) detail.headers["X-Tab"] = panel.id.replace("panel-", "");
});

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  const tab = requestConfig.headers["X-Tab"];
  if (!tab) return;
  const resume = () => edits.delete(xhr) && catchUp();
  edits.set(xhr, document.getElementById(`panel-${tab}`));
  setTimeout(resume, PATIENCE_MS);
  xhr.addEventListener("loadend", () => {
    const version = xhr.getResponseHeader("X-Version");
    if (version) document.getElementById(`panel-${tab}`).dataset.version = version;
    requestAnimationFrame(() => setTimeout(resume));
  });
});

// The socket can redraw a button away before its answer comes, and htmx drops the answer of one that is gone.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, elt, requestConfig } }) => {
  if (requestConfig.verb !== "post") return;
  const holder = Object.assign(document.createElement("div"), { hidden: true });
  xhr.addEventListener("loadend", () => holder.remove());
  xhr.addEventListener("readystatechange", () => {
    if (xhr.readyState !== XMLHttpRequest.DONE || elt.isConnected) return;
    holder.append(elt.getRootNode());
    document.getElementById("workspace").append(holder);
  });
});

// The tab goes first: a card that already shows something would only compete with it for the server.
function mustWait(region) {
  const coming = [...edits.values(), ...fetching.keys()];
  if (coming.includes(region)) return true;
  return !isTab(region) && region.dataset.version && !region.closest("dialog") && coming.some(isTab);
}

export function catchUp() {
  for (const region of [...inView].sort((one, other) => isTab(other) - isTab(one))) {
    if (!region.isConnected || !region.dataset.live) inView.delete(region);
    else if (region.dataset.version !== head.dataset.version && !mustWait(region)) {
      fetching.set(region, refresh(region));
    }
  }
  return Promise.all(fetching.values());
}

function watch() {
  for (const region of document.querySelectorAll("[data-live]")) observer.observe(region);
  catchUp();
}

document.addEventListener("morphed", watch);
watch();
