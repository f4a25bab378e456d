// Keeps an open page up to date, as often as the server says, and only while it can be seen.
import { morph, parse } from "./morph.js";

const AFTER_FAILURE_MS = 15_000;

let timer = 0;
/** Counts plans, so that the answer to a refresh which has been called off is dropped. */
let plan = 0;

export function stopRefreshing() {
  clearTimeout(timer);
  plan++;
}

/** @param {number} atLeastMs */
export function scheduleRefresh(atLeastMs = 0) {
  stopRefreshing();
  const interval = Number(document.getElementById("content").dataset.refresh);
  if (interval > 0) {
    timer = setTimeout(refresh, Math.max(interval, atLeastMs));
  }
}

async function refresh() {
  if (document.hidden) {
    scheduleRefresh();
    return;
  }
  const ownPlan = plan;
  let response;
  let html = "";
  try {
    response = await fetch(location.href, { headers: { "Krawl-Fragment": "content" } });
    html = await response.text();
  } catch {
    response = null;
  }
  if (ownPlan !== plan) {
    return;
  }
  const path = response && new URL(response.url).pathname;
  if (!response?.ok || path === "/ui/signin") {
    // What the user has typed stays. Sending it leads through signing in.
    say("This page cannot be brought up to date right now, so it may be stale.");
    scheduleRefresh(AFTER_FAILURE_MS);
  } else if (path !== location.pathname) {
    location.replace(response.url);
  } else {
    const content = parse(html).getElementById("content");
    document.getElementById("unread").textContent = content.dataset.unread;
    document.getElementById("problems").replaceChildren();
    morph(document.getElementById("content"), content, true);
    scheduleRefresh();
  }
}

/**
 * Shows a problem at the top of the page.
 * @param {string} text
 * @returns {HTMLElement}
 */
export function say(text) {
  const problems = document.getElementById("problems");
  if (problems.textContent !== text) {
    const line = document.createElement("p");
    line.className = "notice bad";
    line.role = "alert";
    line.textContent = text;
    problems.replaceChildren(line);
  }
  return problems;
}
