// Keeps a copy of each trip that is opened, and shows it only when the server can't answer.
// See docs/using/phone.md. Browsers install this again when it changes, so it names its home page: {{ version }}

const HOME = "{% url 'offline_home' %}";
const START = "{% url 'current_trip' %}";
const TRIP = /^\/trips\/([0-9a-f]+)\/$/;
const SHELL = "voyager-shell";
const COPIES = "voyager-trips-"; // and then the account
const MOST_COPIES = 30;
const PATIENCE_MS = 10_000;

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open(SHELL).then((cache) => cache.add(new Request(HOME, { cache: "reload" }))));
});

addEventListener("activate", (event) => event.waitUntil(clients.claim()));

// One at a time, so that an older copy can't land on a newer one.
let saving = Promise.resolve();
addEventListener("message", (event) => {
  saving = saving.then(() => keep(event.data)).catch(() => {}); // The next page or change tries again.
  event.waitUntil(saving);
});

addEventListener("fetch", (event) => {
  const { mode, method, url } = event.request;
  const { pathname } = new URL(url);
  if (mode !== "navigate") return;
  if (method === "POST" && pathname.endsWith("/logout/")) event.waitUntil(forgetAll());
  if (method === "GET" && (["/", START].includes(pathname) || TRIP.test(pathname))) event.respondWith(open(event.request));
});

async function accounts() {
  return (await caches.keys()).filter((name) => name.startsWith(COPIES));
}

async function forgetAll() {
  await Promise.all((await accounts()).map((name) => caches.delete(name)));
}

// Brings one copy up to date or, with none named, all that are kept.
async function keep({ account, copy }) {
  const cache = await caches.open(COPIES + account);
  for (const url of copy ? [copy] : await cache.keys()) {
    const kept = await cache.match(url, { ignoreVary: true });
    const response = await fetch(url.url ?? url, {
      headers: kept ? { "If-None-Match": kept.headers.get("ETag") } : {},
      redirect: "manual",
      signal: AbortSignal.timeout(2 * PATIENCE_MS),
    });
    if (response.type === "opaqueredirect") return forgetAll(); // to sign in: the session has ended
    // A proxy's own page, even a 404, has no such header.
    if (response.status === 404 && response.headers.has("Voyager-Trip")) await cache.delete(url, { ignoreVary: true });
    else if (response.ok && response.headers.has("Voyager-Trip")) await cache.put(url, response);
    else if (copy && kept) await cache.put(url, kept); // last in line to be dropped
  }
  for (const old of (await cache.keys()).slice(0, -MOST_COPIES)) await cache.delete(old, { ignoreVary: true });
}

async function open(request) {
  const { pathname, searchParams } = new URL(request.url);
  const live = fetch(request);
  const slow = new Promise((resolve) => searchParams.has("live") || setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([live.catch(() => null), slow]);
  if (answer && answer.status < 502) return answer;
  const copy = await copyFor(pathname);
  // On a slow line, only the copy of what was asked for is better than waiting.
  if (answer === undefined && !copy && TRIP.test(pathname)) return live;
  return copy ?? (await caches.match(HOME, { ignoreVary: true })) ?? live;
}

async function copyFor(pathname) {
  const now = Date.now() / 1000;
  for (const name of await accounts()) {
    for (const copy of (await (await caches.open(name)).matchAll()).toReversed()) {
      const { url, since, until } = JSON.parse(copy.headers.get("Voyager-Trip"));
      if (url === pathname || (pathname === START && since <= now && now < until)) return copy;
    }
  }
}
