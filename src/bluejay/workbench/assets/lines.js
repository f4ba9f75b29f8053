// A line of a concordance: a short one for a word's uses, and an interlinear one for a hit.
import { element, number, wordInContext } from "../../drawing/elements.js";
import { project } from "./server.js";
import { wordChip } from "./tags.js";
/** @import { Word } from "./types.js" */

/** @typedef {[text: string, isGuess: boolean]} Label */
/**
 * @typedef {object} ContextWord
 * @property {string} form
 * @property {{form: Label, gloss: Label, marks: [string, string], isMet: boolean}[]} morphemes
 * @property {Label | null} gloss Its own, if its morphemes have none.
 */
/**
 * @typedef {object} Line
 * @property {number} id Of its sentence's version.
 * @property {number} number
 * @property {string} name Its sentence keeps this through edits.
 * @property {number} index
 * @property {ContextWord[]} before
 * @property {ContextWord} key
 * @property {ContextWord[]} after
 * @property {Word} word
 * @property {boolean} isGuessed Whether it was found by a guess.
 * @property {boolean} isStarred
 * @property {boolean} checked
 * @property {string} direction
 * @property {string} translation
 */

/** @param {Label} label */
export const marked = ([text, isGuess]) => element("bdi", isGuess ? "guess" : "", text === "_" ? "?" : text);

/** @type {(line: Line, view: string) => string} */
export const placeOf = (line, view) => `#${view}/${line.number}/${line.index + 1}`;

/** @type {(line: Line, view: string, text: string, title: string) => HTMLElement} */
const link = (line, view, text, title) => Object.assign(element("a", "", text), { href: placeOf(line, view), title, tabIndex: -1 });

/** @param {Line} line */
const sentenceLink = (line) => link(line, "sentences", `${line.checked ? "✓ " : ""}${number(line.number)} ›`, "Open it in Sentences");

/** @param {Word} word */
const relationOf = ({ deprel }) => (project.status.preferences.trees && deprel !== "_" ? deprel : "");

/** @type {(word: Word) => Label} Its own gloss, or else its morphemes'. A person's outranks a guess. */
export function glossOf(word) {
  const lines = /** @type {const} */ (["gloss", "morphemeGlosses"]).filter((line) => word[line]);
  const given = lines.find((line) => !word.guessed.includes(line));
  return [word[given ?? lines[0] ?? "gloss"], !given];
}

/** @param {Line} line */
export function concordanceLine(line) {
  const { word } = line;
  const [before, after] = [line.before, line.after].map((words) => words.map(({ form }) => form).join(" "));
  const context = element("span", "context", ...wordInContext(before, word.form, after));
  context.dir = line.direction;
  const [gloss, isGuess] = glossOf(word);
  const notes = element("small", "", [relationOf(word), gloss && gloss + (isGuess ? "?" : "")].filter(Boolean).join(" · "));
  const made = element("div", "line", element("span", ""), context, wordChip(word), notes, sentenceLink(line));
  if (line.translation) made.append(element("small", "meaning", element("bdi", "", line.translation)));
  return made;
}

/**
 * A column for each morpheme keeps its gloss under it, whichever way either is written.
 * @param {ContextWord} word
 * @param {("form" | "gloss")[]} rows Those that its line has under the words.
 */
function glossedWord({ form, morphemes, gloss }, rows, className = "") {
  /** @type {(cell: HTMLElement, row: number) => HTMLElement} */
  const across = (cell, row) => {
    cell.style.gridArea = `${row} / 1 / auto / span ${morphemes.length || 1}`;
    return cell;
  };
  const made = element("span", `glossed ${className}`, across(element("span", "spelled", element("bdi", "", form)), 1));
  rows.forEach((row, at) => {
    if (row === "gloss" && gloss) return made.append(across(element("span", "", marked(gloss)), at + 2));
    morphemes.forEach(({ marks: [before, after], isMet, [row]: label }, column) => {
      const cell = element("span", isMet ? "met" : "", before, marked(label), after);
      cell.style.gridArea = `${at + 2} / ${column + 1}`;
      made.append(cell);
    });
  });
  return made;
}

/**
 * @param {Line} line
 * @param {HTMLElement} checkbox
 * @param {boolean} isWhole Whether the sentence was found, and no word of it.
 */
export function hitLine(line, checkbox, isWhole) {
  const { before, key, after, word } = line;
  const words = [...before, key, ...after];
  const rows = /** @type {const} */ (["form", "gloss"]).filter((row) => words.some(
    ({ morphemes, gloss }) => (row === "gloss" && gloss) || morphemes.some((morpheme) => morpheme[row][0] !== "_"),
  ));
  /** @param {ContextWord[]} some */
  const glossed = (some) => some.map((each) => glossedWord(each, rows));
  const context = isWhole ? element("span", "context whole", ...glossed(words)) : element(
    "span", "context",
    element("span", "side", ...glossed(before).reverse()), glossedWord(key, rows, "target"), element("span", "side", ...glossed(after)),
  );
  context.dir = line.direction;
  context.style.setProperty("--rows", String(rows.length + 1));
  const star = line.isStarred ? [Object.assign(element("span", "starred", "*"), { title: "Judged unacceptable" })] : [];
  const relation = relationOf(word) && !isWhole ? [element("small", "", marked([word.deprel, word.guessed.includes("deprel")]))] : [];
  const labels = [...star, ...relation, ...(isWhole ? [] : [wordChip(word)])];
  const links = [link(line, "gloss", "Gloss ›", "Open it in Gloss"), sentenceLink(line)];
  const parts = rows.length || line.translation ? [labels, links] : [[...labels, ...links]];
  const about = element("span", "about", ...parts.map((own) => element("span", "", ...own)));
  const made = element("label", "hit", checkbox, context, about);
  if (line.translation) made.append(Object.assign(element("small", "meaning", line.translation), { dir: "auto" }));
  return made;
}
