// Which interlinear lines are in view, and so which cells can be reached and accepted.
import { byId } from "../../drawing/elements.js";
import { project, save } from "./server.js";
/** @import { Analysis, Cell, LineName, MorphemeLine } from "./gloss_types.js" */

/** @type {MorphemeLine[]} */
const OF_MORPHEMES = ["form", "gloss", "tag", "headword"];
const USUAL = ["form", "gloss", "pos", "translation"];
const boxes = [...byId("gloss-lines").querySelectorAll("input")];
/** @type {string[]} */
let inUse = [];

/** @type {(line: string, isShown: boolean) => Promise<void>} */
export const chooseLine = (line, isShown) => save("prefer", { [`shows ${line}`]: isShown }).finally(setLines);

/** @param {string} line */
export const shows = (line) => boxes.some((box) => box.value === line && box.checked && !box.disabled);

/** @param {string[]} used The lines that the project fills, which are in view unless they were hidden. */
export function setLines(used = inUse) {
  const { preferences } = project.status;
  inUse = used;
  for (const box of boxes) box.checked = preferences[`shows ${box.value}`] ?? (USUAL.includes(box.value) || used.includes(box.value));
  const hasMorphemes = boxes[0].checked;
  for (const box of boxes) {
    box.disabled = !hasMorphemes && OF_MORPHEMES.slice(1).some((line) => line === box.value);
    box.checked ||= !hasMorphemes && box.value === "word";
  }
}

export const morphemeLines = () => OF_MORPHEMES.filter(shows);

/** The line whose filling makes a word done. */
export const goal = () => ["gloss", "form"].find(shows) ?? "word";

/**
 * In the order of Tab.
 * @param {Analysis} analysis
 * @returns {Cell[]}
 */
export function cellsOf({ morphemes }) {
  /** @type {LineName[]} */
  const lines = [...OF_MORPHEMES, "word", "pos", "translation"];
  return lines.filter(shows).flatMap((line) => (
    OF_MORPHEMES.slice(1).some((own) => own === line) ? morphemes.map((_, at) => ({ line, at })) : [{ line, at: 0 }]
  ));
}

/** @type {(analysis: Analysis, cell: Cell) => string} */
export function textAt(analysis, { line, at }) {
  if (line === "pos" || line === "translation") return "";
  return line === "form" ? analysis.breaks : line === "word" ? analysis.gloss : analysis.morphemes[at][line];
}

/**
 * The lines that accepting makes the person's. A word left whole and unglossed says nothing of its breaks.
 * @param {Analysis} [analysis]
 */
export function acceptedLines(analysis) {
  const isBare = analysis && goal() === "gloss" && !analysis.morphemes.some((morpheme) => morpheme.gloss);
  return [...(isBare ? [] : morphemeLines()), ...["word"].filter(shows)];
}

/**
 * A name for each guessed cell on these lines.
 * @type {(analysis: Analysis, lines: string[]) => string[]}
 */
export function guessesOn({ morphemes, gloss, glossIsGuess }, lines) {
  const cells = morphemes.flatMap((morpheme, at) => OF_MORPHEMES
    .filter((line) => lines.includes(line) && morpheme.guessed.includes(line))
    .map((line) => `${line} ${at}/${morphemes.length} ${morpheme[line]}`));
  return [...cells, ...(glossIsGuess && gloss && lines.includes("word") ? [`word ${gloss}`] : [])];
}
