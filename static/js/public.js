// The public itinerary's map, which follows the day being read.

import { TripMap } from "./map.js";

const frame = document.getElementById("map");
if (frame) follow(JSON.parse(document.getElementById("scenes").textContent));

function follow(scenes) {
  const days = [...document.querySelectorAll(".public-day")];
  const whole = frame.querySelector("[data-whole]");
  const caption = frame.querySelector(".map-caption");
  const hueOf = (id) => document.getElementById(id).className.match(/hue-\d/)[0];
  const map = new TripMap(frame, { hueOf, reveal: (key) => document.getElementById(key).scrollIntoView({ block: "center" }) });
  const pointsOf = ({ pins, towns }) => (pins.length && towns.length < 2 ? [] : towns).concat(pins.map((pin) => pin.at));
  let current;

  function show(day, all = false) {
    current = day;
    whole.ariaPressed = all;
    caption.textContent = day.dataset.caption;
    caption.ariaHidden = all;
    caption.className = `map-caption ${hueOf(day.id)}`;
    const own = all ? [] : pointsOf(scenes[day.id]);
    map.show(own.length ? own : Object.values(scenes).flatMap(pointsOf), false);
    map.draw(scenes, all ? null : day.id, all);
  }

  // The line that is being read moves down the window, so that the last days reach it too.
  function beingRead() {
    const gone = scrollY / Math.max(1, document.documentElement.scrollHeight - innerHeight);
    const line = innerHeight * (0.45 + 0.5 * gone ** 6);
    return days.findLast((day) => day.getBoundingClientRect().top < line) ?? days[0];
  }

  let read = days[0];
  show(read, true);
  addEventListener("scroll", () => read !== beingRead() && show((read = beingRead())), { passive: true });
  // The wheel scrolls the page, which the map would otherwise catch as it passed under the pointer.
  frame.addEventListener("wheel", (event) => event.stopPropagation(), { capture: true, passive: true });
  whole.addEventListener("click", () => show(current, whole.ariaPressed !== "true"));
  for (const pin of document.querySelectorAll(".public-lines .pin")) {
    pin.addEventListener("click", () => {
      show(pin.closest(".public-day"));
      map.locate(pin.closest("li").id);
    });
  }
}
