const list = document.getElementById("trips");
for (const name of await caches.keys()) {
  if (!name.startsWith("voyager-trips-")) continue;
  for (const copy of await (await caches.open(name)).matchAll()) {
    const trip = JSON.parse(copy.headers.get("Voyager-Trip"));
    const row = document.querySelector("template").content.cloneNode(true);
    row.querySelector("a").href = trip.url;
    row.querySelector("strong").textContent = trip.title;
    row.querySelector("span").textContent = trip.dates;
    list.prepend(row);
  }
}
document.getElementById("none").hidden = list.children.length > 0;
