// The one box of the Gloss view. It keeps the focus and never moves in the document, so an input
// method can compose in it from the very first key. It holds only what was typed since the last command.
import { byId } from "../../drawing/elements.js";

export const box = /** @type {HTMLTextAreaElement} */ (byId("gloss-box"));
const PADDING = 3;
const LEAST_WIDTH = 26;

let isComposing = false;
let loaded = "";
/** @type {Element | null} */
let covered = null;

/** A cell's own text, put in for changing, does not count until it is changed. */
export const typedText = () => (box.value === loaded ? "" : box.value.trim() || (loaded && "?"));

/** Empty the box for what is typed next. */
export function takeText() {
  if (isComposing) {
    box.blur(); // ends the composition, with its text
    box.focus({ preventScroll: true });
  }
  const text = typedText();
  box.value = loaded = "";
  fit();
  return text;
}

/** @param {string} text What could not be used, before what was typed since. */
export function putBack(text) {
  box.value = [text, box.value].filter(Boolean).join(" ");
  fit();
}

/** @param {string} text */
export function loadText(text) {
  if (box.value || isComposing) return;
  box.value = loaded = text;
  fit();
}

/**
 * @param {Element} cell
 * @param {boolean} wraps
 */
export function cover(cell, wraps) {
  covered = cell;
  box.classList.toggle("long", wraps);
  fit();
}

function fit() {
  box.classList.toggle("filled", Boolean(box.value || loaded));
  if (!covered?.isConnected) return;
  const [sheet, cell] = [byId("gloss-sheet"), covered.getBoundingClientRect()];
  const frame = sheet.getBoundingClientRect();
  const height = covered.matches(".igt-morphemes") ? covered.children[0].children[0].clientHeight : cell.height;
  const isRightToLeft = getComputedStyle(covered).direction === "rtl";
  const start = (isRightToLeft ? frame.right - cell.right : cell.left - frame.left) - sheet.clientLeft - PADDING;
  Object.assign(box.style, {
    top: `${cell.top - frame.top - sheet.clientTop}px`,
    left: isRightToLeft ? "auto" : `${start}px`,
    right: isRightToLeft ? `${start}px` : "auto",
    width: `${Math.max(cell.width + 2 * PADDING, LEAST_WIDTH)}px`,
    height: `${height}px`,
  });
  if (!box.value) return;
  if (box.scrollWidth > box.clientWidth) box.style.width = `${Math.min(box.scrollWidth + 2 * PADDING, frame.width - start)}px`;
  box.style.height = `${box.scrollHeight}px`;
}

box.addEventListener("compositionstart", () => (isComposing = true));
box.addEventListener("compositionend", () => (isComposing = false));
box.addEventListener("input", fit);
new ResizeObserver(fit).observe(byId("gloss-sentences"));
