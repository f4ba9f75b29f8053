// Making elements. Corpus text is only ever set as text.

/** @typedef {Node | string} Child */

/** @param {number} count */
export const number = (count) => count.toLocaleString("en");

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} className
 * @param {Child[]} children
 */
export function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {string} name
 * @param {number} rank Chooses its color.
 */
export function chip(name, rank) {
  const made = element("bdi", "tag", name);
  made.style.setProperty("--rank", String(rank));
  return made;
}

/**
 * The three cells of a concordance line. Each context is cut off at its far end.
 * @param {string} before
 * @param {string} word
 * @param {string} after
 */
export function wordInContext(before, word, after) {
  return [
    element("span", "before", element("span", "", before)),
    element("bdi", "key", word),
    element("span", "after", element("span", "", after)),
  ];
}
