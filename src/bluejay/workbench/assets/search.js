// The Search view: a concordance, whose lines are counted, retagged together, or made into examples.
import { byId, element, field, number } from "../../drawing/elements.js";
import { download } from "./downloads.js";
import { offerExamples } from "./examples.js";
import { isForInputMethod } from "./guard.js";
import { hitLine, placeOf } from "./lines.js";
import { askFor, asked, boxes, chooseLayer, offered, offerLayers } from "./search_boxes.js";
import { inWords, showCounts, valueName } from "./search_counts.js";
import { call, inTurn, project, report, save, toast } from "./server.js";
import { askTag } from "./tags.js";
import { button, counted } from "./wording.js";
/** @import { Line } from "./lines.js" */
/** @import { Condition } from "./search_boxes.js" */
/** @import { Count, CountTable } from "./search_counts.js" */
/** @import { View } from "./types.js" */

/**
 * @typedef {object} Answer
 * @property {string} [problem] Why nothing could be searched for.
 * @property {number} total
 * @property {Count} count
 * @property {boolean} areSentences
 * @property {[layer: string, count: number, isShown: boolean][]} foundOn
 * @property {Line[]} lines
 * @property {CountTable | null} table
 */
/** @typedef {{line: Line, key: string, state: string, box: HTMLInputElement, row: HTMLElement}} ShownHit */

const LINES_AT_ONCE = 100;
const MOST_LINES = 2000;
/** These change how the hits are shown, so the ticks outlast them. */
const ONLY_SHOWING = ["least_sure_first", "with_words", "axes", "trees"];
const HINT = "-oon finds an ending, ka- a beginning, and -oo- any part. Quotes find a whole gloss, such as \"3sg\".";
/** @type {Answer} */
const NOTHING = { total: 0, count: { checked: 0, guessed: 0, blank: 0 }, areSentences: false, foundOn: [], lines: [], table: null };

/** @type {ShownHit[]} */
let hits = [];
let answer = NOTHING;
/** The row and column of the table whose lines are shown. */
let cell = /** @type {string[] | null} */ (null);
/** What another view asked for, until this one opens. */
let wanted = /** @type {Condition[] | null} */ (null);
/** Where the person was, for coming back. It is not kept up while another view is open. */
const left = { scroll: 0, key: "", isOpen: false };
let [limit, lastClicked, searches] = [LINES_AT_ONCE, 0, 0];
/** The search that the lines are of. */
let shown = "";

const ticked = () => hits.filter(({ box }) => box.checked);
const focused = () => hits.findIndex(({ box }) => box === document.activeElement);
const request = () => ({ ...asked(), cell });

/**
 * Open the view on a new search.
 * @param {string} text
 * @param {string} layer
 * @param {Record<string, string>} more Terms on other layers, which the same morpheme must have.
 */
export function searchFor(text, layer = "word", more = {}) {
  wanted = [[text, layer], ...Object.entries(more).map(([name, term]) => /** @type {Condition} */ ([term, name]))];
  location.hash = "search";
}

/** Search again. While the search stays the same, so do the ticks, the focus and what is in view. */
async function showHits() {
  const now = request();
  const meaning = JSON.stringify(now, (name, value) => (ONLY_SHOWING.includes(name) ? undefined : value));
  const isSame = meaning === shown;
  const kept = isSame ? ticked().map(({ line }) => [line.number, line.index]) : [];
  answer = { ...NOTHING, ...await call("search", { ...now, limit, kept }) };
  shown = meaning;
  showLines(isSame);
  showCounts(answer.table, cell, chooseCell);
  showSummary();
  showChosen();
}

/** @param {boolean} isSame */
function showLines(isSame) {
  const [old, at] = [hits, focused()];
  const ticks = new Set(isSame ? ticked().map(({ key }) => key) : []);
  const tops = new Map(old.map(({ key, row }) => [key, row.getBoundingClientRect().top]));
  const isScrolled = isSame && left.isOpen && byId("hits").getBoundingClientRect().top < 0;
  hits = answer.lines.map((line, place) => {
    const state = JSON.stringify([line, answer.areSentences, project.status.preferences.trees, project.status.ownTags]);
    return old[place]?.state === state ? old[place] : shownHit(line, state, place);
  });
  // Lines that are as they were stay in the page, so that a click on one is not lost.
  old.forEach((hit, place) => hit === hits[place] || hit.row.replaceWith(hits[place]?.row ?? ""));
  byId("hits").append(...hits.slice(old.length).map(({ row }) => row));
  byId("hits").normalize();
  for (const { key, box } of hits) box.checked = ticks.delete(key);
  if (ticks.size) toast(`${counted(ticks.size, "chosen line")} no longer ${ticks.size > 1 ? "match" : "matches"} the search.`);
  const focus = at < 0 ? null : hits.find(({ key }) => key === old[at].key) ?? hits[Math.min(at, hits.length - 1)];
  focus?.box.focus({ preventScroll: true });
  /** @param {ShownHit} hit */
  const wasInView = ({ key }) => (tops.get(key) ?? -1) >= 0 && Number(tops.get(key)) < innerHeight;
  const anchor = isScrolled && [...(focus ? [focus] : []), ...hits].find(wasInView);
  if (anchor) scrollBy(0, anchor.row.getBoundingClientRect().top - Number(tops.get(anchor.key)));
}

/** @type {(line: Line, state: string, place: number) => ShownHit} */
function shownHit(line, state, place) {
  const key = JSON.stringify([line.name, line.index, line.word.form]);
  const box = Object.assign(element("input", ""), { type: "checkbox", tabIndex: place ? -1 : 0 });
  box.addEventListener("click", ({ shiftKey }) => {
    const range = shiftKey ? hits.slice(Math.min(place, lastClicked), Math.max(place, lastClicked) + 1) : [];
    for (const hit of range) hit.box.checked = box.checked;
    lastClicked = place;
    showChosen();
  });
  const row = hitLine(line, box, answer.areSentences);
  for (const event of ["focusin", "click"]) row.addEventListener(event, () => (left.key = key));
  return { line, key, state, box, row };
}

function showSummary() {
  const { total, count, lines, foundOn, problem, areSentences, table } = answer;
  Object.assign(byId("search-problem"), { hidden: !problem, textContent: problem?.replace(/^./, (first) => first.toUpperCase()) });
  const whose = count.checked < total ? `: ${inWords(count)}` : "";
  const part = total > lines.length ? ` (${number(lines.length)} shown)` : "";
  byId("found").textContent = total ? `${counted(total, areSentences ? "sentence" : "line")}${whose}${part}` : "No lines";
  byId("more-hits").hidden = total <= lines.length || limit >= MOST_LINES;
  const names = (cell ?? []).slice(0, table?.titles.length).flatMap((value) => [valueName(value), " · "]);
  byId("chosen-cell").replaceChildren(...names.slice(0, -1), " ×");
  byId("chosen-cell").hidden = !cell;
  /** @param {boolean} wantsShown */
  const pills = (wantsShown) => foundOn.filter(([, , isShown]) => isShown === wantsShown).map(([layer, size]) => Object.assign(
    button(`${offered.layers[layer]} ${number(size)}`, "pill", () => chooseLayer(layer)),
    { ariaPressed: String(wantsShown), title: "Search only this layer" },
  ));
  const others = pills(false);
  const found = ["Found as", ...pills(true), ...(others.length ? [element("span", "", "Also as"), ...others] : [])];
  byId("found-on").replaceChildren(...(foundOn.length ? found : [field("pattern").checked ? "" : HINT]));
}

function showChosen() {
  const count = ticked().length;
  field("choose-all").checked = count > 0 && count === hits.length;
  field("choose-all").indeterminate = count > 0 && count < hits.length;
  Object.assign(field("retag"), { disabled: !count, hidden: answer.areSentences });
  field("make-examples").disabled = !hits.length;
  field("save-counts").disabled = !answer.table?.rows.length;
  byId("retag").children[0].textContent = count ? `Retag ${number(count)} chosen` : "Retag the chosen";
  byId("make-examples").children[0].textContent = count ? `Examples of ${number(count)} chosen` : "Examples of all";
}

function chooseAll(checked = !field("choose-all").checked) {
  for (const { box } of hits) box.checked = checked;
  showChosen();
}

/** Of several searches that wait for their turn, only the last is made. */
function searchAnew() {
  const mine = ++searches;
  [limit, left.key] = [LINES_AT_ONCE, ""];
  inTurn(() => mine === searches && showHits());
}

/** @param {string[] | null} chosen */
function chooseCell(chosen) {
  cell = chosen;
  searchAnew();
  if (chosen) inTurn(() => hits[0]?.box.scrollIntoView({ block: "nearest" }));
}

async function retag() {
  if (answer.areSentences) return toast("These lines are whole sentences. Search for the words to retag.");
  const lines = (ticked().length ? ticked() : hits.slice(focused(), focused() + 1)).map(({ line }) => line);
  if (!lines.length) return toast("First choose the lines to retag.");
  const what = lines.length === 1 ? `“${lines[0].word.form}”` : `${number(lines.length)} words`;
  const tag = await askTag(`The tag of ${what}`, byId("retag"));
  if (!tag) return;
  inTurn(async () => {
    await save("retag", { hits: lines.map(({ id, index }) => [id, index]), tag });
    toast(`Tagged ${what} as ${tag.name}.`);
    chooseAll(false);
    await showHits();
  });
}

function makeExamples() {
  /** @type {Map<number, number[]>} */
  const chosen = new Map();
  for (const { line: { id, index } } of ticked()) chosen.set(id, answer.areSentences ? [] : [...chosen.get(id) ?? [], index]);
  inTurn(async () => {
    const sentences = chosen.size ? [...chosen].map(([id, words]) => ({ id, words })) : await call("hit_sentences", request());
    offerExamples(sentences);
  });
}

/** @param {number} step */
function move(step) {
  const at = focused() + step;
  (at < 0 ? field("query") : hits[Math.min(at, hits.length - 1)]?.box)?.focus();
}

/** @param {string} [view] By default Gloss, for a word that is analysed. */
function openLine(view) {
  const line = hits[focused()]?.line;
  if (line) location.hash = placeOf(line, view ?? (line.key.morphemes.length || line.key.gloss ? "gloss" : "sentences"));
}

/** A cell goes with its table, as one of relations does when Trees is unticked. */
async function renewMenus() {
  const { axes } = asked();
  await offerLayers();
  if (axes.length !== asked().axes.length) cell = null;
}

async function refresh() {
  await renewMenus();
  await showHits();
}

/** @type {View} */
export const search = {
  async open() {
    await renewMenus();
    if (wanted) {
      askFor(wanted);
      [wanted, cell, limit, left.scroll, left.key] = [null, null, LINES_AT_ONCE, 0, ""];
    }
    // Only Back returns to a line. Someone who opens the view anew is about to type.
    if (history.state !== "searched") left.key = "";
    if (location.hash === "#search") history.replaceState("searched", "");
    (hits.find(({ key }) => key === left.key)?.box ?? field("query")).focus({ preventScroll: true });
    await showHits();
    scrollTo(0, left.scroll);
    left.isOpen = true;
  },
  onStep: refresh,
  onDraft: refresh,
  keys: {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    "/": () => field("query").select(),
    a: () => chooseAll(),
    e: makeExamples,
    t: retag,
    g: () => openLine("gloss"),
    s: () => openLine("sentences"),
    Enter: () => openLine(),
  },
  help: [
    ["↑ ↓", "Go through the lines"],
    ["/", "Go to the search box"],
    ["Space", "Choose a line; Shift and a click chooses a range"],
    ["A", "Choose all that are shown"],
    ["T", "Retag the chosen lines"],
    ["E", "Make examples of the chosen lines, or of all"],
    ["Enter G S", "Open the line; in Gloss; in Sentences"],
  ],
};

boxes.addEventListener("change", () => chooseCell(null));
byId("conditions").addEventListener("keydown", (event) => {
  if (isForInputMethod(event) || !(event.target instanceof HTMLInputElement)) return;
  if (!["ArrowDown", "Enter"].includes(event.key)) return;
  event.preventDefault();
  inTurn(() => move(1));
});
byId("conditions").addEventListener("focusin", () => (left.key = ""));
byId("choose-all").addEventListener("change", () => chooseAll(field("choose-all").checked));
byId("chosen-cell").addEventListener("click", () => chooseCell(null));
byId("retag").addEventListener("click", retag);
byId("make-examples").addEventListener("click", makeExamples);
byId("save-counts").addEventListener("click", () => download("counts_sheet", asked(), "-counts.xlsx", field("save-counts")).catch(report));
byId("more-hits").addEventListener("click", () => inTurn(() => {
  limit += 2 * LINES_AT_ONCE;
  return showHits();
}));
addEventListener("hashchange", () => (left.isOpen = false));
addEventListener("scroll", () => left.isOpen && location.hash === "#search" && (left.scroll = scrollY));
