// Dragging a visit. A drag holds only the item's id and reads the page afresh on every frame,
// so the list may be redrawn under it. The entries' menus do the same things without a pointer.

const SLOP = 6;
const EDGE = 56;
const panel = document.getElementById("panel-days");
let drag = null;

const box = (element) => element.getBoundingClientRect();
const floating = (className, textContent) => document.body.appendChild(Object.assign(document.createElement("div"), { className, textContent, ariaHidden: true }));

function only(className, element) {
  for (const other of panel.querySelectorAll(`.${className}`)) if (other !== element) other.classList.remove(className);
  element?.classList.add(className);
}

// A day with no `before` is "wherever it fits"; the ideas are the day "".
function targetAt({ x, y, id }) {
  const element = document.elementFromPoint(x, y)?.closest("#panel-days [data-day]");
  if (!element) return null;
  const { day } = element.dataset;
  if (!day || !element.matches(".day")) return { element, day };
  const rows = [...element.querySelectorAll("[data-item]")].filter(({ dataset }) => dataset.item !== id);
  const next = rows.find((row) => y < (box(row).top + box(row).bottom) / 2);
  const line = next ? box(next).top : rows.length ? box(rows.at(-1)).bottom : null;
  return { element, day, before: next?.dataset.item ?? "", line };
}

function speed(at, start, end) {
  return Math.round(Math.min(EDGE, Math.max(0, at - end + EDGE)) / 3 - Math.min(EDGE, Math.max(0, start + EDGE - at)) / 3);
}

function autoScroll({ x, y }) {
  const strip = panel.querySelector(".day-strip");
  if (!strip) return;
  const { left, right, top, bottom } = box(strip);
  if (y >= top && y <= bottom) strip.scrollLeft += speed(x, left, right) / 3;
  else panel.scrollTop += speed(y, box(panel).top + parseFloat(getComputedStyle(panel).scrollPaddingTop), box(panel).bottom);
}

function frame() {
  if (!drag?.ghost) return;
  autoScroll(drag);
  const target = targetAt(drag);
  only("is-dragged", panel.querySelector(`[data-item="${CSS.escape(drag.id)}"]`));
  only("is-target", target?.element);
  drag.ghost.style.translate = `${Math.min(drag.x + 12, innerWidth - drag.ghost.offsetWidth)}px ${drag.y + 18}px`;
  drag.line.hidden = !target?.line;
  if (target?.line) {
    const { left, width } = box(target.element);
    Object.assign(drag.line.style, { translate: `${left + 12}px ${target.line}px`, width: `${width - 24}px` });
  }
  drag.frame = requestAnimationFrame(frame);
}

function stop() {
  if (drag?.ghost) {
    cancelAnimationFrame(drag.frame);
    drag.ghost.remove();
    drag.line.remove();
    only("is-target", null);
    only("is-dragged", null);
    panel.classList.remove("is-dragging");
  }
  drag = null;
}

panel.addEventListener("pointerdown", ({ target, button, isPrimary, pointerType, pointerId, x, y }) => {
  const row = target.closest(".entry:has(.grip)");
  if (!row || button || !isPrimary || target.closest("a, .menu, button:not(.tile)")) return;
  // Anywhere else on the row, a finger scrolls.
  if (pointerType !== "mouse" && !target.closest(".grip")) return;
  stop();
  drag = { pointerId, x, y, id: row.dataset.item, title: row.querySelector(".grip").dataset.title };
});

document.addEventListener("pointermove", ({ pointerId, x, y }) => {
  if (drag?.pointerId !== pointerId) return;
  if (!drag.ghost && Math.hypot(x - drag.x, y - drag.y) < SLOP) return;
  Object.assign(drag, { x, y });
  if (drag.ghost) return;
  panel.setPointerCapture(pointerId);
  panel.classList.add("is-dragging");
  getSelection().removeAllRanges();
  Object.assign(drag, { ghost: floating("drag-ghost", drag.title), line: floating("drag-line", "") });
  frame();
});

document.addEventListener("pointerup", ({ pointerId }) => {
  if (drag?.pointerId !== pointerId) return;
  const { id } = drag;
  const target = drag.ghost && targetAt(drag);
  stop();
  if (!target) return;
  const { day, before } = target;
  const action = !day ? "shelve" : before === undefined ? "move" : "reorder";
  const planner = panel.querySelector(".planner");
  htmx.ajax("POST", planner.dataset[action], { source: planner, swap: "none", values: { id, day, before: before ?? "" } });
});

document.addEventListener("pointercancel", stop);
document.addEventListener("keydown", ({ key }) => key === "Escape" && stop());
