// Small things that only a script can do.
import { localise, parse } from "./morph.js";

localise(document);

/**
 * Calls handle for an event on any element that matches a selector, now or later.
 * @param {string} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: Event) => void} handle
 */
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) {
      handle(element, event);
    }
  });
}

on("click", "[data-copy]", async (button) => {
  const source = document.getElementById(button.dataset.copy);
  try {
    await navigator.clipboard.writeText((source.content ?? source).textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "This browser would not copy it";
  }
});

on("change", "[data-tick-all]", (all) => {
  for (const box of all.form.querySelectorAll("[name=ticked]")) {
    box.checked = all.checked;
  }
});

// A citation's passage opens beside the report.
on("click", ".report a[href$='#quote']", async (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || !document.getElementById("passage")) {
    return;
  }
  event.preventDefault();
  const response = await fetch(link.href, { headers: { "Krawl-Fragment": "passage" } }).catch(() => null);
  const passage = response && parse(await response.text()).getElementById("passage");
  if (!passage) {
    location.assign(link.href);
    return;
  }
  passage.toggleAttribute("data-chosen");
  document.getElementById("passage").replaceWith(passage);
  passage.focus();
});

on("dragover", "form:has([type=file])", (form, event) => {
  if (event.dataTransfer.types.includes("Files")) {
    event.preventDefault();
    form.classList.add("dropping");
  }
});

on("dragleave", "form:has([type=file])", (form) => form.classList.remove("dropping"));

on("drop", "form:has([type=file])", (form, event) => {
  form.classList.remove("dropping");
  if (event.dataTransfer.files.length === 0) {
    return;
  }
  event.preventDefault();
  const input = form.querySelector("[type=file]");
  const all = new DataTransfer();
  for (const file of [...input.files, ...event.dataTransfer.files]) {
    all.items.add(file);
  }
  input.files = all.files;
});

// A small menu closes at a click elsewhere, or at Escape.
on("click", "html", (_, event) => {
  for (const menu of document.querySelectorAll(".pop[open]")) {
    menu.open = menu.contains(event.target);
  }
});

on("keydown", ".pop[open]", (menu, event) => {
  if (event.key === "Escape") {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});
