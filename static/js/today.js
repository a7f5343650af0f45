// Shows the card for this moment, and opens the days on today. The offline copy holds this script too.

let opened;

function keepUp() {
  const now = Date.now() / 1000;
  let day;
  for (const card of document.querySelectorAll(".today")) {
    card.hidden = !(card.dataset.since <= now && now < card.dataset.until);
    if (!card.hidden) day = document.getElementById(`day-${card.dataset.day}`);
  }
  if (!day?.offsetParent || day.id === opened || location.hash) return;
  opened = day.id;
  day.scrollIntoView({ behavior: "instant" });
}

keepUp();
setInterval(keepUp, 20_000);
document.addEventListener("visibilitychange", keepUp);
