// Starting a trip loads a new page, so the form shows at once that it has been sent, and is sent only once.
const form = document.querySelector("form[data-busy]");
const status = form.querySelector("[role=status]");

form.addEventListener("submit", (event) => {
  if (form.classList.contains("is-busy")) event.preventDefault();
  form.classList.add("is-busy");
  status.textContent = form.dataset.busy;
});

addEventListener("pageshow", () => {
  form.classList.remove("is-busy");
  status.textContent = "";
});

for (const example of document.querySelectorAll("[data-example]")) {
  example.addEventListener("click", () => {
    form.elements.message.value = example.dataset.example;
    form.requestSubmit();
  });
}
