// These functions run in a world of their own, which shares the page's DOM and none of its variables.

/**
 * How far the page has come.
 * @param {string} waitFor a CSS selector, or ""
 * @returns {{isParsed: boolean, isLoaded: boolean, isShown: boolean, textSize: number}}
 */
function progress(waitFor) {
  const hasShadow = [...document.querySelectorAll("body *")].some((element) => element.shadowRoot);
  return {
    isParsed: document.readyState !== "loading",
    isLoaded: document.readyState === "complete",
    isShown: waitFor === "" || document.querySelector(waitFor) !== null,
    textSize: (document.body?.innerText.trim().length ?? 0) + (hasShadow ? 1 : 0),
  };
}

/**
 * The page as HTML that needs no script and no style sheet.
 * @param {number} maxLength
 * @returns {{url: string, html: string}} html is "" if it is too long
 */
function snapshot(maxLength) {
  const html = "<!doctype html>" + write(document.documentElement);
  return { url: location.href, html: html.length > maxLength ? "" : html };
}

const voidTags = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
const unreadTags = new Set("style noscript template link".split(" "));

/**
 * @param {string} text
 * @returns {string}
 */
function escapeHTML(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

/**
 * @param {Node} node
 * @returns {string}
 */
function write(node) {
  if (node.nodeType === Node.TEXT_NODE) {
    return escapeHTML(node.nodeValue);
  }
  if (node.nodeType !== Node.ELEMENT_NODE || unreadTags.has(node.localName)) {
    return "";
  }
  const tag = node.localName;
  if (tag === "script") {
    const isData = node.type === "application/ld+json";
    return isData ? `<script type="${node.type}">${node.text.replaceAll("</", "<\\/")}</script>` : "";
  }
  const attributes = [...attributesOf(node)].map(([name, value]) => ` ${name}="${escapeHTML(value)}"`);
  const start = `<${tag}${attributes.join("")}>`;
  return voidTags.has(tag) ? start : `${start}${childrenOf(node).map(write).join("")}</${tag}>`;
}

/**
 * An element's children as they are drawn: through shadow roots and slots.
 * @param {Element} element
 * @returns {Node[]}
 */
function childrenOf(element) {
  if (element.localName === "slot" && element.assignedNodes().length > 0) {
    return element.assignedNodes();
  }
  return [...(element.shadowRoot ?? element).childNodes];
}

/**
 * An element's attributes, with the state that only the browser knows.
 * @param {Element} element
 * @returns {Map<string, string>}
 */
function attributesOf(element) {
  const attributes = new Map([...element.attributes].map((attribute) => [attribute.name, attribute.value]));
  if (element.localName === "meta") {
    attributes.delete("charset");
    attributes.delete("http-equiv");
  }
  const style = getComputedStyle(element);
  if (style.display === "none" && element.closest("head") === null) {
    attributes.set("hidden", "");
  }
  if (style.textDecorationLine.includes("line-through")) {
    attributes.set("style", "text-decoration: line-through");
  }
  for (const state of ["checked", "selected"]) {
    if (element[state] === true) {
      attributes.set(state, "");
    } else if (element[state] === false) {
      attributes.delete(state);
    }
  }
  if (element.localName === "iframe" && element.contentDocument?.documentElement) {
    attributes.set("srcdoc", write(element.contentDocument.documentElement));
  }
  return attributes;
}
