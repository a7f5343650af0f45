// The conversation: sending, the state of the connection, and keeping the newest answer in view.

const RECONNECTED_BY_HTMX = [1006, 1011, 1012, 1013];
const RECONNECT_MS = 2000;
const ANNOUNCE_MS = 100;
const [workspace, composer, box, answer, turns, scroller, announcer] = [
  "workspace", "composer", "message", "chat-answer", "turns", "chat-scroll", "announcer",
].map((id) => document.getElementById(id));

let socket = null; // while it is open
let waiting = null; // a frame to send as soon as it first opens
let typed = ""; // stays in the box until the server has taken it
let everLost = false;

function refuse(reason) {
  const notice = Object.assign(document.createElement("p"), { className: "notice notice-error" });
  notice.textContent = reason;
  answer.replaceChildren(notice);
}

function send(frame, text = "") {
  if (composer.classList.contains("is-busy")) return;
  if (!socket && everLost) return refuse("Voyager can't be reached, so nothing was sent. Try again in a moment.");
  typed = text;
  composer.classList.add("is-busy");
  if (socket) socket.send(JSON.stringify(frame));
  else waiting = frame;
}

composer.addEventListener("submit", (event) => {
  event.preventDefault();
  const message = box.value.toWellFormed();
  const longest = Number(composer.dataset.longest);
  // The server words the usual refusal. Far more than that would close the socket before it could.
  if (message.length > longest * 10) refuse(`That message is too long. Shorten it to ${longest} characters or fewer.`);
  else send({ action: "send", message }, box.value);
});

workspace.addEventListener("click", ({ target }) => {
  const { say, frame } = target.closest("[data-say], [data-frame]")?.dataset ?? {};
  if (!say && !frame) return;
  send(say ? { action: "send", message: say } : JSON.parse(frame));
  // The button is about to go, and the focus must not go with it.
  (matchMedia("(pointer: fine)").matches ? box : scroller).focus();
});

// The server answers every frame here: with nothing, or with why it refused.
workspace.addEventListener("htmx:oobAfterSwap", ({ detail }) => {
  if (detail.target !== answer) return;
  composer.classList.remove("is-busy");
  if (!answer.children.length && box.value.startsWith(typed)) box.value = box.value.slice(typed.length);
  typed = "";
});

function showConnection(state) {
  for (const notice of document.querySelectorAll("[data-connection]")) {
    notice.hidden = notice.dataset.connection !== state;
  }
}

workspace.addEventListener("htmx:wsOpen", ({ detail }) => {
  socket = detail.socketWrapper;
  showConnection("open");
  if (waiting) socket.send(JSON.stringify(waiting));
  else answer.replaceChildren();
  waiting = null;
});

workspace.addEventListener("htmx:wsClose", ({ detail: { event, socketWrapper } }) => {
  [socket, waiting, everLost] = [null, null, true];
  composer.classList.remove("is-busy");
  const final = document.querySelector(`[data-connection="${event.code}"]`);
  if (final) for (const dialog of workspace.querySelectorAll("dialog[open]")) dialog.close();
  showConnection(final ? String(event.code) : "lost");
  if (!final && !RECONNECTED_BY_HTMX.includes(event.code)) setTimeout(socketWrapper.reconnect, RECONNECT_MS);
});
htmx.config.wsReconnectDelay = (attempt) => Math.min(250 * 2 ** attempt, 5000) * (1 + Math.random());

// A new turn goes to the top of the view, so that its reply is read from the start however many cards follow.
const lastOf = (selector) => [...turns.querySelectorAll(`:scope > ${selector}`)].at(-1);
const show = (entry) => entry && (scroller.scrollTop = entry.offsetTop);
const isFillingIn = () => turns.querySelector(":is(input, select, textarea):focus");
const wordsOf = (entry, selector) => [...entry.querySelectorAll(selector)].map((part) => part.textContent).join(" ");

let newest = lastOf(".turn");
let status = newest?.dataset.status;
let lastNotice = lastOf(".posted");
let inSight = false; // on a phone, or folded away, the conversation is hidden and has nowhere to scroll to
let awaitingSight = turns.lastElementChild;

// An earlier page can bring the first turn or notice that this page has had, which is no news.
const loadedUpTo = Number(turns.lastElementChild?.dataset.order ?? 0);
const isHistory = (entry) => Number(entry.dataset.order) < loadedUpTo;

// Which notice was last seen is this browser's own business. Some browsers refuse to store anything.
const SEEN = `notice-seen:${location.pathname}`;
function markNews() {
  let unseen = !inSight && Boolean(lastNotice);
  try {
    if (inSight && lastNotice) localStorage.setItem(SEEN, lastNotice.id);
    unseen &&= localStorage.getItem(SEEN) !== lastNotice.id;
  } catch {
    unseen &&= awaitingSight === lastNotice;
  }
  for (const dot of document.querySelectorAll(".chat-news")) dot.hidden = !unseen;
}

// A redrawing brings several entries in a row, and each would cut the one before it short.
let toSay = [];
function announce(words) {
  if (toSay.push(words) > 1) return;
  setTimeout(() => {
    announcer.replaceChildren(toSay.join(" "));
    toSay = [];
  }, ANNOUNCE_MS);
}

function followTurn(turn) {
  if (turn === newest && turn?.dataset.status === status) return;
  const isNew = turn !== newest;
  [newest, status] = [turn, turn.dataset.status];
  if (isNew && isHistory(turn)) return;
  const theirs = isNew && wordsOf(turn, ".said-by-other");
  if (isNew && !inSight) awaitingSight = turn;
  else if (isNew && !(theirs && isFillingIn())) show(turn);
  if (theirs) announce(theirs);
  announce(status === "running" ? "Voyager is working on it." : wordsOf(turn, ".reply, [data-key=correction], .ending p"));
}

function followNotice(notice) {
  if (notice === lastNotice || isHistory(notice)) return;
  lastNotice = notice;
  if (!inSight) awaitingSight = notice;
  else if (status !== "running" && !isFillingIn()) show(notice);
  announce(`${wordsOf(notice, ".speaker strong")}: ${wordsOf(notice, ".posted-text")}`);
  markNews();
}

turns.addEventListener("morphed", () => {
  followTurn(lastOf(".turn"));
  followNotice(lastOf(".posted"));
});

new IntersectionObserver((changes) => {
  inSight = changes.at(-1).isIntersecting;
  if (inSight) {
    show(awaitingSight);
    awaitingSight = null;
  }
  markNews();
}).observe(scroller);
