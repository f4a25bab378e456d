// Sends forms without leaving the page, and one at a time.
import { morph, parse } from "./morph.js";
import { say, scheduleRefresh, stopRefreshing } from "./refresh.js";

/** How long a refusal stays before the page is brought up to date. */
const READING_MS = 20_000;

let isSending = false;

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") {
    return;
  }
  event.preventDefault();
  if (isSending) {
    return;
  }
  setSending(true, event.submitter);
  stopRefreshing();
  try {
    const isLeaving = await send(form, event.submitter);
    setSending(isLeaving, event.submitter);
  } catch {
    setSending(false, event.submitter);
    say("Krawl could not be reached. What you typed is still here, so try again.").scrollIntoView();
    scheduleRefresh(READING_MS);
  }
});

// A quick answer can come between the two clicks of a double click, and put another button under the second.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] button")) {
    event.preventDefault();
  }
});

// A page that the Back button restores may have been left while sending.
window.addEventListener("pageshow", () => setSending(false, document.querySelector("[aria-busy]")));

/**
 * @param {boolean} sending
 * @param {HTMLElement | null} button
 */
function setSending(sending, button) {
  isSending = sending;
  document.documentElement.classList.toggle("sending", sending);
  if (button) {
    button.ariaBusy = sending ? "true" : null;
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @returns {Promise<boolean>} whether the answer leads to another page
 */
async function send(form, button) {
  const data = new FormData(form, button);
  const response = await fetch(button?.getAttribute("formaction") ?? form.getAttribute("action"), {
    method: "POST",
    body: form.hasAttribute("enctype") ? data : new URLSearchParams(data),
  });
  const url = new URL(response.url);
  if (response.redirected && (url.pathname !== location.pathname || form.matches("#signin"))) {
    location.assign(url.pathname.includes("/sources/") ? `${url}#quote` : url);
    return true;
  }
  const page = parse(await response.text());
  if (!page.getElementById("content")) {
    throw new Error("the answer is not the dashboard's");
  }
  // A page about a failure does not replace the form, with all that was typed into it.
  const failure = page.getElementById("failure");
  if (failure) {
    say(failure.textContent).scrollIntoView({ block: "nearest" });
    scheduleRefresh(READING_MS);
    return false;
  }
  if (response.ok) {
    for (const input of form.querySelectorAll("[type=file]")) {
      input.value = "";
    }
  }
  document.title = page.title;
  morph(document.body, page.body, false);
  if (response.redirected) {
    showAddress(url);
    scheduleRefresh();
  } else if (!response.ok && response.status !== 401 && form.isConnected) {
    scheduleRefresh(READING_MS);
  }
  moveFocus();
  return false;
}

function moveFocus() {
  const invalid = document.querySelector("[aria-invalid], #signin [name=key]");
  if (invalid) {
    invalid.focus();
  } else if (document.activeElement === document.body) {
    document.getElementById("main").focus({ preventScroll: true });
  }
  document.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
}

/**
 * Leaves out the notice, so that a reload does not repeat it.
 * @param {URL} url
 */
function showAddress(url) {
  url.searchParams.delete("did");
  url.searchParams.delete("n");
  history.replaceState(null, "", url);
}

if (new URLSearchParams(location.search).has("did")) {
  showAddress(new URL(location.href));
}
