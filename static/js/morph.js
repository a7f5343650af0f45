// Three htmx swaps that change the page in place, so that focus, scroll, open <details> and typing survive.
//   morph  makes an element match the one that was sent
//   inside does the same for its children
//   place  does that for each child sent, or inserts it by its data-order
// Children are matched by id or data-key, and otherwise in order. One sent with data-keep only holds a place.

const keyOf = (node) => node.getAttribute?.("id") ?? node.dataset?.key;
const theVisitors = (element, name) => name === "open" && element.tagName === "DETAILS";

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (fresh.hasAttribute("data-keep") || old.isEqualNode(fresh)) return;
  // A field's attributes are only its defaults: the browser itself keeps what has been typed over them.
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !theVisitors(old, name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !theVisitors(old, name)) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

function morphChildren(old, fresh) {
  const spare = Map.groupBy(old.childNodes, (node) => `${node.nodeName} ${keyOf(node)}`);
  const wanted = [...fresh.childNodes].map((node) => {
    const match = spare.get(`${node.nodeName} ${keyOf(node)}`)?.shift();
    if (match) morph(match, node);
    return match ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  // Moving an element resets its scroll and focus, so the white space between them does the moving.
  let next = old.firstChild;
  for (const node of wanted) {
    while (next && next !== node && next.nodeType === Node.TEXT_NODE && node.parentNode === old) {
      const text = next;
      next = next.nextSibling;
      text.remove();
    }
    if (node === next) next = next.nextSibling;
    else old.insertBefore(node, next);
  }
}

function place(list, fresh) {
  for (const child of [...fresh.children]) {
    const old = document.getElementById(child.id);
    const later = [...list.children].find((other) => Number(other.dataset.order) > Number(child.dataset.order));
    if (old) morph(old, child);
    else list.insertBefore(child, later ?? null);
  }
}

function morphUnlessOlder(old, fresh) {
  // An answer over HTTP can be overtaken by a newer push over the socket.
  if (!(Number(fresh.dataset.event) < Number(old.dataset.event))) morph(old, fresh);
}

const swaps = {
  morph: (target, fragment) => morphUnlessOlder(target, fragment.firstElementChild),
  inside: morphChildren,
  place,
};

function focusNearest(trail) {
  const nearest = trail.find((element) => element.isConnected && element.checkVisibility());
  if (!nearest) return;
  if (nearest.tabIndex < 0) nearest.tabIndex = -1;
  nearest.focus({ preventScroll: true });
}

htmx.defineExtension("morph", {
  isInlineSwap: (style) => style === "morph",
  handleSwap(style, target, fragment) {
    if (!Object.hasOwn(swaps, style)) return false;
    const trail = [];
    for (let node = document.activeElement; target.contains(node); node = node.parentElement) trail.push(node);
    swaps[style](target, fragment);
    if (trail.length && document.activeElement !== trail[0]) focusNearest(trail);
    htmx.process(target);
    target.dispatchEvent(new Event("morphed", { bubbles: true }));
    return [];
  },
});
