// Tells the service worker which trips to keep, and clears what another account, or nobody, may not read.

const SETTLED_MS = 3000; // Every open page asks for a copy, which would hold up the next of a run of edits.
const { content: account, dataset } = document.querySelector("meta[name=account]");
const head = document.getElementById("trip-head");

async function forgetAllBut(kept) {
  for (const name of await caches.keys()) {
    if (name.startsWith("voyager-trips-") && name !== `voyager-trips-${kept}`) await caches.delete(name);
  }
}

// Browsers offer neither on plain HTTP, other than on localhost.
if (navigator.serviceWorker && window.caches) {
  await forgetAllBut(account);
  if (account) {
    navigator.serviceWorker.register(dataset.worker).catch(() => {}); // Refused in some private windows.
    navigator.serviceWorker.ready.then(keepCopies);
  }
}

function keepCopies(registration) {
  let waiting;
  function save() {
    waiting = clearTimeout(waiting);
    registration.active.postMessage({ account, copy: head?.dataset.offline });
  }
  save();
  addEventListener("online", save);
  if (!head) return;

  let revision = parseInt(head.dataset.version);
  head.addEventListener("morphed", () => {
    if (revision === parseInt(head.dataset.version)) return;
    revision = parseInt(head.dataset.version);
    clearTimeout(waiting);
    waiting = setTimeout(save, SETTLED_MS);
  });
  document.addEventListener("visibilitychange", () => waiting && save());
  // The socket closes when the session ends or the trip is deleted.
  document.addEventListener("htmx:wsClose", ({ detail }) => detail.event.code >= 4400 && save());
}
