// What only a browser can do for the deletion page and the console. Both work without it.

const language = document.documentElement.lang;
// The reader's own variant of the page's language, such as en-GB, knows how they write a date.
const variants = navigator.languages.filter((tag) => tag.split("-")[0] === language);
const localTime = new Intl.DateTimeFormat([...variants, language], {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
});

// The server writes UTC. A relative time, such as "in 3 days", has the moment as its title.
for (const time of document.querySelectorAll("time")) {
  // A day alone is the same everywhere.
  if (!time.dateTime.includes("T")) continue;
  time[time.title ? "title" : "textContent"] = localTime.format(new Date(time.dateTime));
}

// Back may restore a page from memory, with facts that have changed since.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.replace(location.pathname + location.search);
});

// A chosen file goes into the text field that the form sends.
for (const picker of document.querySelectorAll("input")) {
  const field = document.getElementById(picker.dataset.fills ?? "");
  if (field instanceof HTMLTextAreaElement) {
    picker.closest("[hidden]")?.removeAttribute("hidden");
    picker.addEventListener("change", async () => {
      field.value = (await picker.files?.[0]?.text()) ?? "";
    });
  }
}
