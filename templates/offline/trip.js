const saved = document.querySelector("time");
saved.textContent = new Date(saved.dateTime).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
