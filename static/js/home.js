// Starting a trip loads a new page, so the form shows at once that it has been sent, and is sent only once.
const form = document.querySelector("form[data-busy]");
const status = form.querySelector("[role=status]");

form.addEventListener("submit", (event) => {
  if (form.classList.contains("is-busy")) event.preventDefault();
  if (event.submitter?.name === "example") form.elements.message.value = event.submitter.value;
  form.classList.add("is-busy");
  status.textContent = form.dataset.busy;
});

addEventListener("pageshow", () => {
  form.classList.remove("is-busy");
  status.textContent = "";
});
