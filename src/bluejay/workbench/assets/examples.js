// The dialog that makes numbered examples of some sentences, for a paper.
import { byId, element, field, number } from "../../drawing/elements.js";
import { download } from "./downloads.js";
import { call, events, Failure, project, report } from "./server.js";
import { counted } from "./wording.js";

/** @typedef {{id: number, words: number[]}} Chosen A sentence's version, and its words to set in bold. */
/** @typedef {[text: string, isLabel: boolean, isGuess: boolean, isHit: boolean][]} Spans */
/** @typedef {{text: Spans, words: Spans[][], free: Spans[], isRightToLeft: boolean}} Example */
/** @typedef {{count: number, hasGuesses: boolean, ending: string, examples: Example[], rows: string[][] | null, latex: string | null}} Preview */

const MOST_SOURCE_LINES = 200;
/** @type {Record<string, string>} */
const GUESSES = {
  ".docx": "Guesses are underlined, by the style Guess.",
  ".tex": "Guesses are underlined, by the macro \\guess.",
};

const dialog = /** @type {HTMLDialogElement} */ (byId("examples"));
const boxes = [...dialog.querySelectorAll("input")];
/** @type {Chosen[]} */
let chosen = [];
/** @type {Preview | null} */
let shown = null;
let [asked, draftShown] = [0, 0];

function request() {
  const ticked = (/** @type {string} */ type) => boxes.filter((box) => box.type === type && box.checked).map((box) => box.value);
  return { chosen, format: ticked("radio")[0], lines: ticked("checkbox") };
}

/** @type {(spans: Spans) => HTMLElement} */
const line = (spans) => element("div", "", element("bdi", "", ...spans.map(([text, ...flags]) => (
  element("span", ["is-label", "is-guess", "is-hit"].filter((_, at) => flags[at]).join(" "), text)
))));

/** @type {(example: Example, at: number) => HTMLElement} */
function figure({ text, words, free, isRightToLeft }, at) {
  const columns = words.map((cells) => element("div", "", ...cells.map(line)));
  const lines = [line(text), element("div", "columns", ...columns), ...free.map(line)];
  const made = element("div", "example", element("span", "", `(${at + 1})`), element("div", "", ...lines));
  return Object.assign(made, { dir: isRightToLeft ? "rtl" : "ltr" });
}

/** @param {string[][]} rows */
const table = (rows) => element("table", "list", ...rows.map((row, at) => (
  element("tr", "", ...row.map((cell) => element(at ? "td" : "th", "", element("bdi", "", String(cell)))))
)));

/** The toast lies under a dialog, so this says things itself. */
function say(text = "", refused = false) {
  Object.assign(byId("examples-note"), { textContent: text, className: refused ? "note refused" : "note" });
}

/** @param {unknown} error */
function refuse(error) {
  say(error instanceof Failure ? error.message : "The examples could not be made.", true);
  report(error);
}

/** @param {Preview | null} preview */
function show(preview) {
  shown = preview;
  dialog.ariaBusy = "false";
  field("examples-download").disabled = !preview;
  byId("examples-copy").hidden = !preview?.latex;
  byId("examples-title").textContent = preview ? counted(preview.count, "example") : "Examples";
  if (!preview) return byId("examples-preview").replaceChildren();
  const { count, hasGuesses, ending, examples, rows, latex } = preview;
  const source = latex ? [element("pre", "", latex.split("\n", MOST_SOURCE_LINES).join("\n"))] : [];
  byId("examples-preview").replaceChildren(...(rows ? [table(rows)] : examples.map(figure)), ...source);
  byId("examples-download").textContent = `Download ${ending}`;
  const guesses = hasGuesses ? GUESSES[ending] ?? "Guesses are repeated in rows such as “guessed glosses”." : "";
  say(`${count > examples.length ? `The first ${number(examples.length)} are shown. ` : ""}${guesses}`);
}

async function refresh() {
  const turn = ++asked;
  [shown, draftShown, dialog.ariaBusy] = [null, project.status.draft, "true"];
  const preview = await call("example_preview", request()).catch((error) => (turn === asked && refuse(error), null));
  if (turn === asked) show(preview);
}

async function copy() {
  if (!shown?.latex) return;
  const copied = `Copied ${counted(shown.count, "example")}. Your paper needs \\usepackage{${request().format}}.`;
  await navigator.clipboard.writeText(shown.latex).then(
    () => say(copied),
    () => say("The browser did not allow copying. Download the file instead.", true),
  );
}

async function save() {
  if (!shown) return;
  await download("example_file", request(), `-examples${shown.ending}`);
  say("The file is among your browser's downloads.");
}

/** @param {Chosen[]} sentences */
export async function offerExamples(sentences) {
  const { format, lines } = await call("example_choice");
  for (const box of boxes) box.checked = box.value === format || lines.includes(box.value);
  chosen = sentences;
  await refresh();
  dialog.showModal();
}

byId("examples-choices").addEventListener("change", refresh);
byId("examples-copy").addEventListener("click", copy);
byId("examples-download").addEventListener("click", () => save().catch(refuse));
byId("examples-close").addEventListener("click", () => dialog.close());
events.addEventListener("status", () => dialog.open && shown && project.status.draft !== draftShown && refresh());
