// Keeps the list of days and the map in step: which day is in view, and which place is pointed at.

import { TripMap } from "./map.js";

const ONE_TOWN_METRES = 30_000;
const workspace = document.getElementById("workspace");
const panel = document.getElementById("panel-days");
let map, source, scenes, current, lit;
let whole = false;
let heldAt = null; // The scroll position at which a day was chosen by hand.

const rows = (key) => panel.querySelectorAll(`.entries > [data-spot="${CSS.escape(key)}"]`);

const list = {
  hueOf: (id) => document.getElementById(id).className.match(/hue-\d/)?.[0] ?? "",
  reveal(key) {
    const row = [...rows(key)].at(-1);
    // The stay has a pin on every day, but a row only on its first and last.
    if (!row || (row.matches(".entry-stay") && row.closest(".day").id !== current)) return;
    row.scrollIntoView({ block: "nearest" });
    choose(row.closest(".day").id, { frame: false });
    row.querySelector("button, summary")?.focus({ preventScroll: true });
  },
  addAt(link) {
    const query = new URLSearchParams({ link, day: document.getElementById(current).dataset.day ?? "" });
    htmx.ajax("GET", `${map.frame.dataset.add}?${query}`, { source: map.frame, target: "#sheet", swap: "innerHTML" });
  },
};

// A day's visits if it has any; otherwise its ways across town, its journeys, or just its town.
function extent({ pins, ways = [], arcs = [], town }) {
  const spots = pins.map(({ at }) => at);
  const visits = pins.filter(({ stay }) => !stay).map(({ at }) => at);
  // A stay in the town left that morning would shrink the visits to one heap.
  if (visits.length) return spots.filter((at) => visits.some((visit) => L.latLng(visit).distanceTo(at) < ONE_TOWN_METRES));
  const paths = (ways.length ? ways : arcs).flatMap(({ path }) => path);
  return spots.length || paths.length ? [...spots, ...paths] : town ? [town] : [];
}

function frameMap() {
  const own = whole ? [] : extent(scenes[current]);
  const everything = ({ pins, arcs = [], town }) => [...pins.map(({ at }) => at), ...arcs.flatMap(({ path }) => path), ...(town ? [town] : [])];
  if (own.length) map.show(own);
  else if (whole || !map.framed) map.show(Object.values(scenes).flatMap(everything));
}

function mark() {
  for (const link of panel.querySelectorAll(".day-strip a")) link.ariaCurrent = link.hash === `#${current}` ? "true" : null;
  const caption = map.frame.querySelector(".map-caption");
  caption.textContent = document.getElementById(current).dataset.caption;
  caption.className = `map-caption ${list.hueOf(current)}`;
  map.frame.querySelector("[data-whole]").ariaPressed = whole;
  light(lit);
}

function draw() {
  map.draw(scenes, current, whole);
  mark();
}

function choose(id, { frame = true } = {}) {
  heldAt = panel.scrollTop;
  if (id === current) return;
  current = id;
  if (frame && !whole) frameMap();
  draw();
  const strip = panel.querySelector(".day-strip");
  const link = strip.querySelector("[aria-current]");
  strip.scrollLeft = link.offsetLeft - (strip.clientWidth - link.offsetWidth) / 2;
}

function dayInView() {
  const top = panel.getBoundingClientRect().top + parseFloat(getComputedStyle(panel).scrollPaddingTop);
  const line = top + (panel.getBoundingClientRect().bottom - top) / 4;
  const days = [...panel.querySelectorAll(".day-list > [data-caption]")];
  if (!panel.scrollTop) return days[0].id;
  return (days.find((day) => day.getBoundingClientRect().bottom > line) ?? days.at(-1)).id;
}

function light(key) {
  for (const [each, on] of [[lit, false], [key, true]]) {
    if (!each) continue;
    for (const row of rows(each)) row.classList.toggle("is-lit", on);
    map.light(each, on);
  }
  lit = key;
}

// A live update redraws the map where it stands. It moves only if the day in view is gone, or is elsewhere.
function update() {
  const frame = document.getElementById("map");
  if (map?.frame !== frame) {
    map?.remove();
    map = frame && new TripMap(frame, list);
    source = scenes = current = null;
  }
  if (!map) return;
  const fresh = frame.parentElement.dataset.scenes;
  if (fresh === source) return mark();
  const before = scenes?.[current];
  scenes = JSON.parse((source = fresh));
  if (!scenes[current]) current = dayInView();
  if (!before || `${before.town}` !== `${scenes[current].town}`) frameMap();
  draw();
}

let resting;
panel.addEventListener("scroll", () => {
  clearTimeout(resting);
  // Waiting for a pause also spares the tile server every day that is only scrolled past.
  resting = setTimeout(() => map && !panel.hidden && Math.abs(panel.scrollTop - heldAt) > 24 && choose(dayInView()), 100);
});

for (const type of ["pointerover", "focusin"]) {
  panel.addEventListener(type, ({ target }) => {
    if (!map) return;
    const day = target.closest(".day-list > [data-caption]");
    if (day && type === "focusin") choose(day.id);
    const key = target.closest("[data-spot]")?.dataset.spot;
    if (key !== lit) light(key);
  });
}
panel.addEventListener("pointerleave", ({ pointerType }) => map && pointerType === "mouse" && light(null));

panel.addEventListener("click", ({ target }) => {
  const link = target.closest(".day-strip a");
  if (link) requestAnimationFrame(() => choose(link.hash.slice(1)));
  if (target.closest("[data-whole]")) {
    whole = !whole;
    frameMap();
    draw();
  }
  if (target.closest("[data-locate]")) {
    toggle("mapless", false);
    choose(target.closest(".day").id, { frame: false });
    map.locate(target.closest("[data-spot]").dataset.spot);
  }
});

// The conversation folds away on a wide screen, and the map on a narrow one.
function toggle(name, on) {
  workspace.toggleAttribute(`data-${name}`, on);
  for (const button of workspace.querySelectorAll(`[data-toggle=${name}]`)) button.ariaPressed = on;
}
workspace.addEventListener("click", ({ target }) => {
  const name = target.closest("[data-toggle]")?.dataset.toggle;
  if (!name) return;
  toggle(name, !workspace.hasAttribute(`data-${name}`));
  // The list has reflowed, so go back to the day that was in view.
  if (name === "folded" && map && panel.scrollTop) document.getElementById(current).scrollIntoView();
});

panel.addEventListener("morphed", update);
update();
