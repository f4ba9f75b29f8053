// The Search view: a concordance, whose chosen lines are retagged together.
import { byId, element, field, number } from "../../drawing/elements.js";
import { concordanceLine } from "./lines.js";
import { call, inTurn, project, save, toast } from "./server.js";
import { allTags, askTag } from "./tags.js";
/** @import { Line, View } from "./types.js" */

const LINES_AT_ONCE = 100;
const MOST_LINES = 2000;

/** @type {{line: Line, box: HTMLInputElement}[]} */
let hits = [];
let limit = LINES_AT_ONCE;
let lastClicked = 0;
let searches = 0;

const chosen = () => hits.filter(({ box }) => box.checked).map(({ line }) => line);
const focused = () => hits.findIndex(({ box }) => box === document.activeElement);

/** @param {string} word */
export function searchFor(word) {
  [field("query").value, field("match").value] = [word, "whole"];
  for (const id of ["tag", "relation", "status"]) field(id).value = "";
  location.hash = "search";
}

async function showHits() {
  const [text, match, tag, relation, status] = ["query", "match", "tag", "relation", "status"].map((id) => field(id).value);
  const query = { text, match, tag, relation, status, doubtful_first: field("doubtful-first").checked };
  /** @type {{total: number, lines: Line[]}} */
  const { total, lines } = await call("search", { ...query, limit });
  const focus = focused();
  hits = lines.map((line, at) => {
    const box = element("input", "");
    [box.type, box.tabIndex] = ["checkbox", at ? -1 : 0];
    box.addEventListener("click", ({ shiftKey }) => {
      const range = shiftKey ? hits.slice(Math.min(at, lastClicked), Math.max(at, lastClicked) + 1) : [];
      for (const hit of range) hit.box.checked = box.checked;
      lastClicked = at;
      showChosen();
    });
    return { line, box };
  });
  byId("hits").replaceChildren(...hits.map(({ line, box }) => concordanceLine(line, box)));
  hits[Math.min(focus, hits.length - 1)]?.box.focus();
  const part = total > lines.length ? `, of which ${number(lines.length)} are shown` : "";
  byId("found").textContent = total ? `${number(total)} ${total === 1 ? "line" : "lines"}${part}` : "No lines";
  byId("more-hits").hidden = total <= lines.length || limit >= MOST_LINES;
  showChosen();
}

function showChosen() {
  const count = chosen().length;
  field("choose-all").checked = count > 0 && count === hits.length;
  field("choose-all").indeterminate = count > 0 && count < hits.length;
  field("retag").disabled = !count;
  byId("retag").children[0].textContent = count ? `Retag ${number(count)} chosen` : "Retag the chosen";
}

function chooseAll(checked = !field("choose-all").checked) {
  for (const { box } of hits) box.checked = checked;
  showChosen();
}

async function retag() {
  const lines = chosen().length ? chosen() : hits.slice(focused(), focused() + 1).map(({ line }) => line);
  if (!lines.length) return toast("First choose the lines to retag.");
  const what = lines.length === 1 ? `“${lines[0].word.form}”` : `${number(lines.length)} words`;
  const tag = await askTag(`The tag of ${what}`, byId("retag"));
  if (!tag) return;
  inTurn(async () => {
    await save("retag", { hits: lines.map(({ id, index }) => [id, index]), tag });
    toast(`Tagged ${what} as ${tag.name}.`);
    await showHits();
  });
}

/** @type {(id: string, any: string, names: string[]) => void} */
function fillMenu(id, any, names) {
  const value = field(id).value;
  byId(id).replaceChildren(new Option(any, ""), ...names.map((name) => new Option(name, name)));
  field(id).value = names.includes(value) ? value : "";
}

/** @param {number} step */
function move(step) {
  const at = focused() + step;
  (at < 0 ? field("query") : hits[Math.min(at, hits.length - 1)]?.box)?.focus();
}

/** @type {View} */
export const search = {
  async open() {
    const { trees } = project.status.preferences;
    fillMenu("tag", "Any tag", allTags().map(({ name }) => name));
    fillMenu("relation", "Any relation", trees ? Object.keys(project.labels.relations).sort() : []);
    byId("relation").hidden = !trees;
    field("query").focus();
    await showHits();
  },
  onStep: showHits,
  async onDraft() {
    if (hits.every(({ line }) => line.word.upos === "_") && !chosen().length) await showHits();
  },
  keys: {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    a: () => chooseAll(),
    t: retag,
    Enter: () => hits[focused()]?.box.parentElement?.querySelector("a")?.click(),
  },
  help: [
    ["↑ ↓", "Go through the lines"],
    ["Space", "Choose a line; Shift and a click chooses a range"],
    ["A", "Choose all that are shown"],
    ["T", "Retag the chosen lines"],
    ["Enter", "Open the line's sentence"],
  ],
};

for (const id of ["query", "match", "tag", "relation", "status", "doubtful-first"]) {
  byId(id).addEventListener("input", () => {
    const mine = ++searches;
    limit = LINES_AT_ONCE;
    inTurn(() => mine === searches && showHits());
  });
}
byId("query").addEventListener("keydown", (event) => {
  if (event.isComposing || !["ArrowDown", "Enter"].includes(event.key)) return;
  event.preventDefault();
  inTurn(() => move(1));
});
byId("choose-all").addEventListener("change", () => chooseAll(field("choose-all").checked));
byId("retag").addEventListener("click", retag);
byId("more-hits").addEventListener("click", () => inTurn(async () => {
  const before = new Set(chosen().map(({ id, index }) => `${id} ${index}`));
  limit += 2 * LINES_AT_ONCE;
  await showHits();
  for (const { line, box } of hits) box.checked = before.has(`${line.id} ${line.index}`);
  showChosen();
}));
