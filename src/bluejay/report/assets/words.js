// The page's data, and the elements that show a word.
import { byId, chip, element } from "../../drawing/elements.js";

/**
 * @typedef {object} Data An entry is a word with one tag.
 * @property {string[]} tags
 * @property {string[]} relations
 * @property {string[]} words By entry, as are the next two.
 * @property {number[]} wordTags
 * @property {number[]} counts
 * @property {[number, number, number[], number[], string, number[]?, number[]?][]} passages
 */
/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");
export const passages = data.passages.map(
  ([sentence, rightToLeft, entries, percents, sources, heads, relations]) => (
    { sentence, direction: rightToLeft ? "rtl" : "ltr", entries, percents, sources, heads, relations }
  ),
);
/** @typedef {(typeof passages)[number]} Passage */

/** @type {Record<string, string>} */
const SOURCES = { "?": "guessed", l: "from the lexicon", g: "given" };
export const UNSURE_PERCENT = 50;

/** @param {number} entry */
export const tagChip = (entry) => chip(data.tags[data.wordTags[entry]], data.wordTags[entry]);

/** @param {number} entry */
export function wordButton(entry) {
  const button = element("button", "word", data.words[entry]);
  button.dir = "auto";
  button.dataset.word = data.words[entry];
  return button;
}

/**
 * A word above its tag and confidence.
 * @param {Passage} passage
 * @param {number} at
 */
export function gloss(passage, at) {
  const [entry, percent, source] = [passage.entries[at], passage.percents[at], passage.sources[at]];
  const sureness = element("small", percent < UNSURE_PERCENT ? "low" : "");
  sureness.append(source === "g" ? SOURCES.g : `${percent}%`);
  const made = element("span", "gloss", wordButton(entry), tagChip(entry), sureness);
  made.title = SOURCES[source];
  return made;
}
