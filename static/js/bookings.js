// Brings a newly staged proposal into view, and keeps the expiry on each card true.

import { catchUp } from "./live.js";

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
const panel = document.getElementById("panel-bookings");
let wanted, lapsing;

function reveal() {
  const card = wanted && panel.querySelector(`[data-proposal="${CSS.escape(wanted)}"]`);
  if (!card) return;
  wanted = null;
  card.focus({ preventScroll: true });
  if (card.previousElementSibling.matches("h2")) panel.scrollTop = 0;
  else card.scrollIntoView({ block: "start" });
}

document.getElementById("workspace").addEventListener("staged", ({ detail }) => {
  wanted = detail.id;
  document.getElementById("sheet").close();
  document.getElementById("toasts").replaceChildren(); // An old one could cover the card's buttons.
  document.getElementById("tab-bookings").click();
  reveal();
});

// The server doesn't know the reader's zone, and sends no event when a proposal merely lapses.
function watchExpiries() {
  const times = [...document.querySelectorAll("time[data-expires]")];
  const left = (time) => new Date(time.dateTime) - Date.now();
  for (const time of times) {
    const at = new Date(time.dateTime);
    const day = at.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
    time.textContent = at.toLocaleString("en-GB", { ...day, hour: "2-digit", minute: "2-digit" });
  }
  clearTimeout(lapsing);
  const next = Math.min(...times.map(left).filter((ms) => ms > 0));
  if (next >= LONGEST_TIMEOUT_MS - 1000) return;
  lapsing = setTimeout(() => {
    for (const time of times.filter((each) => left(each) <= 0)) time.closest("[data-live]")?.removeAttribute("data-version");
    catchUp();
  }, next + 1000);
}

document.addEventListener("morphed", () => {
  reveal();
  watchExpiries();
});
watchExpiries();
