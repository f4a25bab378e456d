// Makes a part of the page like the server's new copy of it, and disturbs focus, scrolling and typing no more than it must.

/**
 * Parses a page or a fragment of the dashboard.
 * @param {string} html
 * @returns {Document}
 */
export function parse(html) {
  const parsed = new DOMParser().parseFromString(html, "text/html");
  parsed.querySelector("[autofocus]")?.removeAttribute("autofocus"); // it works only while a page loads
  localise(parsed);
  return parsed;
}

const exactTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

/**
 * Gives times, and a new lookout, the browser's own time zone.
 * @param {Document} root
 */
export function localise(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    time.title = exactTime.format(new Date(time.dateTime));
    if (time.hasAttribute("data-exact")) {
      time.textContent = time.title;
    }
  }
  for (const input of root.querySelectorAll("[data-local-zone] input")) {
    input.defaultValue ||= exactTime.resolvedOptions().timeZone;
  }
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? `${node.tagName}#${node.getAttribute("id") ?? ""}` : node.nodeName;
}

/**
 * @param {Node} node
 * @param {Node} next its new copy, which has the same key
 * @param {boolean} isRefresh whether the user did not ask for this, so that all they have done must stay
 */
export function morph(node, next, isRefresh) {
  if (!(node instanceof Element)) {
    if (node.nodeValue !== next.nodeValue) {
      node.nodeValue = next.nodeValue;
    }
    return;
  }
  const standsIn = next.hasAttribute("data-stand-in") && !node.hasAttribute("data-stand-in");
  if (standsIn || (isRefresh && node.matches("[data-chosen], .pop[open], [name=once]"))) {
    return;
  }
  const staysOpen = node.matches("details[open]") && (isRefresh || !node.matches(".pop, .confirm"));
  const staysClosed = isRefresh && node.matches("details:not([open])");
  copyAttributes(node, next);
  if (staysOpen || staysClosed) {
    node.open = staysOpen;
  }
  if (node.matches("template")) {
    node.innerHTML = next.innerHTML;
  } else if (!node.matches("input, textarea, select")) {
    morphChildren(node, next, isRefresh);
  } else if (!isRefresh) {
    copyValue(node, next);
  }
}

/**
 * @param {Element} node
 * @param {Element} next
 */
function copyAttributes(node, next) {
  for (const name of node.getAttributeNames()) {
    if (!next.hasAttribute(name)) {
      node.removeAttribute(name);
    }
  }
  for (const { name, value } of next.attributes) {
    if (node.getAttribute(name) !== value) {
      node.setAttribute(name, value);
    }
  }
}

/**
 * @param {HTMLInputElement} input or a textarea or a select
 * @param {HTMLInputElement} next
 */
function copyValue(input, next) {
  const value = next.value;
  if (input.matches("select")) {
    input.replaceChildren(...next.childNodes);
  }
  // An input that is assigned to stops following its attribute, and so the refreshes.
  if (input.value !== value && !input.matches("[type=file]")) {
    input.value = value;
  }
  input.checked = next.checked;
}

/**
 * @param {Element} parent
 * @param {Element} next
 * @param {boolean} isRefresh
 */
function morphChildren(parent, next, isRefresh) {
  let cursor = parent.firstChild;
  for (const wanted of [...next.childNodes]) {
    let match = cursor;
    // Text is matched only where it stands, since moving on for it would pass over elements.
    while (match && wanted instanceof Element && keyOf(match) !== keyOf(wanted)) {
      match = match.nextSibling;
    }
    if (!match || keyOf(match) !== keyOf(wanted)) {
      parent.insertBefore(wanted, cursor);
      continue;
    }
    // What was passed over goes last, where a later node may still match it.
    while (cursor !== match) {
      const passed = cursor;
      cursor = cursor.nextSibling;
      parent.append(passed);
    }
    cursor = match.nextSibling;
    morph(match, wanted, isRefresh);
  }
  while (cursor) {
    const unwanted = cursor;
    cursor = cursor.nextSibling;
    unwanted.remove();
  }
}
