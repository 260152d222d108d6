// Every page works without this file. It adds keyboard shortcuts, and shows that a form is on its way.

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select")) return;
  const entries = [...document.querySelectorAll(".entry")];
  const current = event.target.closest(".entry");
  const step = (by) => entries[entries.indexOf(current) + by]?.querySelector("h3 a")?.focus();
  const search = document.querySelector("input[name=q]");
  // By position, so that the keys also work while the keyboard is set to Hangul.
  const action = {
    KeyJ: () => step(1),
    KeyK: () => step(-1),
    KeyM: () => current?.querySelector(".dot")?.click(),
    Slash: () => (search ? search.focus() : location.assign("/search")),
  }[event.code];
  if (action) {
    event.preventDefault();
    action();
  }
});

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (button?.matches(".dot")) {
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form, button));
    const answer = await fetch(button.formAction, { method: "POST", body, redirect: "manual" });
    if (answer.type !== "opaqueredirect") return location.reload();
    const unread = button.closest(".entry").classList.toggle("unread");
    button.value = unread;
    button.setAttribute("aria-pressed", unread);
    const count = document.querySelector(".count")?.firstChild;
    if (count && !count.data.endsWith("+")) count.data = Number(count.data) + (unread ? 1 : -1);
  } else if (form.method === "post") {
    if (form.ariaBusy) event.preventDefault();
    form.ariaBusy = "true";
  }
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
  document.querySelector("[aria-invalid]")?.focus();
});
