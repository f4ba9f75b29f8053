// The interlinear text, and its search.
import { byId, field, number } from "../../drawing/elements.js";

const SENTENCES_AT_ONCE = 20;

/** @param {string} id */
const parts = (id) => [.../** @type {HTMLTemplateElement} */ (byId(id)).content.children];
/** @param {string} text */
const terms = (text) => text.normalize("NFC").toLowerCase().split(/\s+/).filter(Boolean);

const tables = parts("igt-words");
const guessed = tables.map((table) => table.querySelector(":not(.igt-tag, .igt-tags) > td > .igt-guess") !== null);
/** @type {number[][]} */
const places = JSON.parse(byId("igt-places").textContent ?? "");
const examples = parts("igt-sentences").map((frame, at) => ({ frame, words: places[at] }));
/** @type {Set<string>[] | undefined} By word: its cells, and the labels in its glosses. */
let cells;
let waitingExamples = examples;
/** @type {boolean[]} By word. */
let matching = [];

function showMoreExamples() {
  for (const { frame, words } of waitingExamples.splice(0, SENTENCES_AT_ONCE)) {
    const figure = /** @type {Element} */ (frame.cloneNode(true));
    for (const word of words) {
      const table = /** @type {Element} */ (tables[word].cloneNode(true));
      table.classList.toggle("igt-found", Boolean(matching[word]));
      figure.querySelector(".igt-words")?.append(table);
    }
    byId("examples").append(figure);
  }
  byId("more-examples").hidden = !waitingExamples.length;
}

/** @param {Element} table */
function cellsOf(table) {
  const whole = [...table.querySelectorAll("bdi")].flatMap((cell) => terms(cell.textContent ?? ""));
  return new Set([...whole, ...whole.flatMap((cell) => cell.split(/[.:;_]/))]);
}

function findExamples() {
  const wanted = terms(field("morpheme").value);
  matching = wanted.length
    ? (cells ??= tables.map(cellsOf)).map((found) => wanted.every((term) => found.has(term)))
    : [];
  waitingExamples = examples.filter(({ words }) => !wanted.length || words.some((w) => matching[w]));
  if (field("guesses-first")?.checked) {
    /** @param {{words: number[]}} example */
    const rank = ({ words }) => Number(words.some((w) => guessed[w] && matching[w] !== false));
    waitingExamples.sort((a, b) => rank(b) - rank(a));
  }
  const count = waitingExamples.length;
  byId("found").textContent = `${number(count)} ${count === 1 ? "sentence" : "sentences"}.`;
  byId("examples").replaceChildren();
  showMoreExamples();
  byId("example-list").scrollTop = 0;
}

document.addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("button[data-find]");
  if (!(button instanceof HTMLElement)) return;
  field("morpheme").value = button.dataset.find ?? "";
  findExamples();
  byId("morpheme").scrollIntoView({ block: "nearest" });
});
byId("interlinear").addEventListener("input", findExamples);
byId("more-examples").addEventListener("click", showMoreExamples);
findExamples();
