// The search box and the concordance.
import { byId, element, field, number, wordInContext } from "../../drawing/elements.js";
import { showSentence } from "./trees.js";
import { UNSURE_PERCENT, data, passages, tagChip, wordButton } from "./words.js";
/** @typedef {{passage: import("./words.js").Passage, at: number}} Occurrence */

const CONTEXT_WORDS = 7;
const LINES_AT_ONCE = 50;
const WORDS_AT_ONCE = 20;
const MOST_WORDS = 500;

// Part of a word is found whatever its case, accents and kind of apostrophe.
/** @param {string} text */
const folded = (text) => text.normalize("NFC").toLowerCase().replace(/[’‘ʼʻꞌ´`′]/g, "'");
/** @param {string} text */
const bare = (text) => folded(text).normalize("NFD").replace(/\p{Diacritic}(?<=\p{M})/gu, "");
const bareWords = data.words.map(bare);
/** @type {Occurrence[]} */
let waitingLines = [];

function matchingEntries() {
  const typed = field("query").value.trim();
  const [whole, part, tag] = [folded(typed), bare(typed), field("tag").value];
  /** @param {number} entry */
  const isWhole = (entry) => folded(data.words[entry]) === whole;
  const entries = [...data.words.keys()].filter(
    (entry) => bareWords[entry].includes(part) && (!tag || data.wordTags[entry] === Number(tag)),
  );
  if (!typed) return [[], entries];
  return [entries.filter(isWhole), field("whole").checked ? [] : entries.filter((e) => !isWhole(e))];
}

/** @param {number[]} entries */
function occurrences(entries) {
  const [wanted, found] = [new Set(entries), /** @type {Occurrence[]} */ ([])];
  for (const passage of passages) {
    passage.entries.forEach((entry, at) => wanted.has(entry) && found.push({ passage, at }));
  }
  return found;
}

/** @param {Occurrence} occurrence */
function concordanceLine({ passage, at }) {
  const words = passage.entries.map((entry) => data.words[entry]);
  const before = words.slice(Math.max(at - CONTEXT_WORDS, 0), at).join(" ");
  const after = words.slice(at + 1, at + 1 + CONTEXT_WORDS).join(" ");
  const [entry, percent] = [passage.entries[at], passage.percents[at]];
  const line = element(
    "button",
    "line",
    ...wordInContext(before, words[at], after),
    tagChip(entry),
    element("small", percent < UNSURE_PERCENT ? "low" : "", `${percent}%`),
  );
  line.dir = passage.direction;
  line.ariaExpanded = "false";
  line.addEventListener("click", () => {
    if (line.ariaExpanded === "true") line.nextSibling?.remove();
    else showSentence(passage, (figure) => line.after(figure), at);
    line.ariaExpanded = String(line.ariaExpanded !== "true");
  });
  return line;
}

function showMoreLines() {
  byId("lines").append(...waitingLines.splice(0, LINES_AT_ONCE).map(concordanceLine));
  byId("more-lines").hidden = !waitingLines.length;
}

/** @type {(entries: number[], most: number) => void} */
function showWords(entries, most) {
  const pairs = entries.slice(0, most).map((entry) => element(
    "span", "pair", wordButton(entry), tagChip(entry), element("small", "", number(data.counts[entry])),
  ));
  byId("matches").replaceChildren(...pairs);
  if (most < Math.min(entries.length, MOST_WORDS)) {
    const more = element("button", "more", "More words");
    more.addEventListener("click", () => showWords(entries, MOST_WORDS));
    byId("matches").append(more);
  }
}

function search() {
  const [whole, partial] = matchingEntries();
  showWords([...whole, ...partial], WORDS_AT_ONCE);
  waitingLines = [...occurrences(whole), ...occurrences(partial)];
  if (field("doubt").checked) {
    waitingLines.sort((a, b) => a.passage.percents[a.at] - b.passage.percents[b.at]);
  }
  const count = waitingLines.length;
  byId("status").textContent = count
    ? `${number(count)} ${count === 1 ? "line" : "lines"}. Choose one to see its sentence.`
    : "No lines.";
  byId("lines").replaceChildren();
  showMoreLines();
  byId("results").scrollTop = 0;
}

document.addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("button[data-word], button[data-tag]");
  if (!(button instanceof HTMLElement)) return;
  const chosen = button.dataset;
  field("query").value = chosen.word ?? "";
  field("whole").checked = "word" in chosen;
  const tag = data.tags.indexOf(chosen.tag ?? "");
  field("tag").value = tag < 0 ? "" : String(tag);
  search();
  byId("query").scrollIntoView({ block: "nearest" });
});
byId("tag").append(...data.tags.map((tag, at) => new Option(tag, String(at))));
for (const id of ["query", "tag", "whole", "doubt"]) byId(id).addEventListener("input", search);
byId("more-lines").addEventListener("click", showMoreLines);
search();
