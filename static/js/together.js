// Sharing the page with other people: a quiet word on what they did, and what a form needs to notice it.

const SHOWN_MS = 6000;
const [workspace, head, word, prompts, box] = ["workspace", "trip-head", "quiet-word", "prompts", "message"].map((id) =>
  document.getElementById(id),
);

let fading;
function say(text) {
  word.replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
  clearTimeout(fading);
  fading = setTimeout(() => word.replaceChildren(), SHOWN_MS);
}

let shown = { ...head.dataset };
head.addEventListener("morphed", () => {
  const { role, revision, news } = head.dataset;
  if (role !== shown.role) say(`You are now ${role === "owner" ? "the owner" : role === "editor" ? "an editor" : "a viewer"} of this trip.`);
  else if (news && revision !== shown.revision) say(news);
  shown = { ...head.dataset };
});

prompts.addEventListener("morphed", () => (box.placeholder = prompts.dataset.placeholder));

// A form in a tab is redrawn around what has been typed, so only the page knows which trip that was typed over.
const began = new WeakMap();
workspace.addEventListener("input", ({ target: { form } }) => {
  if (form?.closest(".panel") && !began.has(form)) began.set(form, head.dataset.revision);
});
workspace.addEventListener("reset", ({ target }) => began.delete(target));
workspace.addEventListener("htmx:configRequest", ({ detail: { elt, verb, parameters } }) => {
  if (verb === "post" && began.has(elt)) parameters.began = began.get(elt);
});
