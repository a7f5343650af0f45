// The conversation: sending, the state of the connection, and keeping the newest answer in view.

const RECONNECTED_BY_HTMX = [1006, 1011, 1012, 1013];
const RECONNECT_MS = 2000;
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
  showConnection(final ? String(event.code) : "lost");
  if (!final && !RECONNECTED_BY_HTMX.includes(event.code)) setTimeout(socketWrapper.reconnect, RECONNECT_MS);
});
htmx.config.wsReconnectDelay = (attempt) => Math.min(250 * 2 ** attempt, 5000) * (1 + Math.random());

// A new turn goes to the top of the view, so that its reply is read from the start however many cards follow.
let newest = turns.lastElementChild;
let status = newest?.dataset.status;
const showNewest = () => newest && (scroller.scrollTop = newest.offsetTop);

turns.addEventListener("morphed", () => {
  const last = turns.lastElementChild;
  if (last === newest && last?.dataset.status === status) return;
  const isNew = last !== newest;
  [newest, status] = [last, last.dataset.status];
  if (isNew) showNewest();
  const parts = [...last.querySelectorAll(".reply, .ending p")].map((part) => part.textContent);
  announcer.textContent = status === "running" ? "Voyager is working on it." : parts.join(" ");
});

// On a phone the conversation may start out hidden, and then has nowhere to scroll to until it is shown.
const firstSight = new IntersectionObserver(([{ isIntersecting }]) => {
  if (!isIntersecting) return;
  showNewest();
  firstSight.disconnect();
});
firstSight.observe(scroller);
