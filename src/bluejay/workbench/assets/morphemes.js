// The Morphemes view: the lists of morphemes, gloss labels and tag names, and renaming one everywhere.
import { byId, element, field, number } from "../../drawing/elements.js";
import { download } from "./downloads.js";
import { isForInputMethod } from "./guard.js";
import { ask, matching } from "./prompt.js";
import { offerRenaming } from "./renaming.js";
import { searchFor } from "./search.js";
import { call, inTurn, project, report } from "./server.js";
import { button, counted, isolated } from "./wording.js";
/** @import { View } from "./types.js" */

/** @typedef {[name: string, given: number, guessed: number]} NameCount */
/** @typedef {"form" | "gloss" | "tag" | "headword"} Cell */
/**
 * @typedef {{name: string, given: number, guessed: number, kind?: string, key?: string[], homograph?: string}
 *   & Partial<Record<Cell, NameCount[]>>} Row A gloss label and a tag name have no cells.
 */

const PAGE = 100;
const MOST_SHOWN = 4;
/** @type {Record<Cell, string>} */
const CELLS = { form: "Form", gloss: "Gloss", tag: "Tag", headword: "Headword" };
/** @type {Record<string, {noun: string, columns: string[], advice: string}>} */
const LISTS = {
  morphemes: {
    noun: "morpheme",
    columns: ["Morpheme", "Glosses", "Allomorphs", "Kind", "Tags"],
    advice: "Type over what should change in all its uses. The words stay spelled as they are.",
  },
  labels: {
    noun: "gloss label",
    columns: ["Label"],
    advice: "It changes wherever it is a gloss or part of one, also in the glosses of whole words.",
  },
  tags: {
    noun: "tag name",
    columns: ["Name", "Kind of"],
    advice: "It changes on words, on morphemes, and on words that are tagged everywhere.",
  },
};

const table = /** @type {HTMLTableElement} */ (byId("morpheme-table"));
let [which, limit] = ["morphemes", PAGE];
/** @type {Row[]} */
let rows = [];
/** @type {Row | null} */
let chosen = null;
/** @type {Row | null} The morpheme that the chosen one is to be merged with. */
let into = null;

/** @param {Row | null} row */
const idOf = (row) => JSON.stringify(row?.key ?? row?.name);
/** @param {Row} row */
const nameOf = ({ name, homograph }) => element("bdi", "form", name, element("sub", "", homograph ?? ""));
/** @param {string} name */
const exactly = (name) => `"${name}"`;
const boxes = () => [...byId("morpheme-names").querySelectorAll("input")];
const isEdited = () => Boolean(into) || boxes().some((box) => box.value !== box.defaultValue);

/** @param {NameCount[]} names */
function namesIn(names) {
  const shown = names.slice(0, MOST_SHOWN).map(([name, given]) => element("bdi", given ? "form" : "form guessed", name));
  const more = names.length > MOST_SHOWN ? [element("small", "", `+${names.length - MOST_SHOWN}`)] : [];
  return element("span", "names", ...shown, ...more);
}

/** @param {Row} row */
function tableRow(row) {
  const kind = element("small", "", row.kind ?? "");
  const forms = row.form?.length === 1 && row.name.includes(row.form[0][0]) ? [] : row.form ?? [];
  const cells = [nameOf(row), ...(row.key ? [namesIn(row.gloss ?? []), namesIn(forms), kind, namesIn(row.tag ?? [])] : which === "tags" ? [kind] : [])];
  cells[0].classList.toggle("guessed", !row.given && Boolean(row.guessed));
  const made = element(
    "tr", "", ...cells.map((cell) => element("td", "", cell)),
    element("td", "number", number(row.given)), element("td", "number note", row.guessed ? number(row.guessed) : ""),
  );
  made.addEventListener("click", () => {
    choose(row);
    byId("morpheme-card").scrollIntoView({ block: "nearest" });
  });
  return made;
}

/** @type {(label: string, old: string, cell: string, ...more: (Node | string)[]) => (Node | string)[]} */
function nameRow(label, old, cell, ...more) {
  const box = Object.assign(element("input", "form"), { dir: "auto", name: cell, defaultValue: old, spellcheck: false, autocomplete: "off", autocapitalize: "off" });
  box.ariaLabel = `${label} ${old}`;
  return [element("span", "note", label), box, element("span", "", ...more)];
}

/** @type {(row: Row, cell: Cell) => (Node | string)[]} */
function cellRows(row, cell) {
  const names = row[cell]?.slice(0, cell === "headword" ? 1 : undefined) ?? [];
  if (!names.length) return nameRow(CELLS[cell], "", cell);
  return names.flatMap(([name, given, guessed]) => {
    const counts = [given && `${number(given)}\u00a0yours`, guessed && `${number(guessed)}\u00a0guessed`].filter(Boolean).join(", ");
    const layer = { form: "morpheme", gloss: "gloss", tag: "morpheme_tag", headword: "headword" }[cell];
    return nameRow(CELLS[cell], name, cell, link(counts, { ...termsOf(row), [layer]: exactly(cell === "headword" ? name + row.homograph : name) }));
  });
}

/**
 * What finds a morpheme in Search. Its headword does only if all its uses have that.
 * @param {Row} row
 * @returns {Record<string, string>}
 */
function termsOf({ form = [], headword = [], homograph, kind = "", given, guessed }) {
  const isNamed = headword[0] && (form.length > 1 || headword[0][1] + headword[0][2] === given + guessed);
  /** @type {Record<string, string>} */
  const terms = isNamed ? { headword: exactly(headword[0][0] + homograph) } : { morpheme: exactly(form[0][0]) };
  const isZero = /^[0Øø∅]$/.test(form[0][0]);
  return kind && !isZero ? { ...terms, kind: kind.replace(/^(pro|en)clitic$/, "clitic") } : terms;
}

/** @type {(label: string, terms: Record<string, string>) => HTMLElement} */
const link = (label, terms) => button(label, "uses", () => {
  const [[layer, term], ...more] = Object.entries(terms);
  searchFor(term, layer, Object.fromEntries(more));
});

/** @param {Row} row */
function linksOf(row) {
  if (which === "labels") return [link("On morphemes", { gloss: row.name }), link("On words", { word_gloss: row.name })];
  return [link("See its uses", row.key ? termsOf(row) : { tag: exactly(row.name) })];
}

/** @param {Row | null} row */
function choose(row) {
  [chosen, into] = [row, null];
  markChosen();
  byId("morpheme-card").hidden = !row;
  byId("morpheme-merging").hidden = true;
  if (!row) return byId("morpheme-names").replaceChildren();
  byId("morpheme-name").replaceChildren(nameOf(row));
  byId("morpheme-kind").textContent = row.kind ?? "";
  byId("morpheme-links").replaceChildren(...linksOf(row));
  byId("morpheme-advice").textContent = LISTS[which].advice;
  const cells = /** @type {Cell[]} */ (Object.keys(CELLS));
  byId("morpheme-names").replaceChildren(...(row.key ? cells.flatMap((cell) => cellRows(row, cell)) : nameRow("Name", row.name, "name")));
}

function markChosen() {
  rows.forEach((row, at) => (table.tBodies[0].rows[at].ariaCurrent = idOf(row) === idOf(chosen) ? "true" : null));
}

/** What is being typed stays, unless `renewed`. */
async function show(renewed = false) {
  for (const own of byId("morpheme-lists").querySelectorAll("button")) own.ariaPressed = String(own.value === which);
  const [text, order] = [field("morpheme-filter").value, field("morpheme-order").value];
  const at = rows.findIndex((row) => idOf(row) === idOf(chosen));
  /** @type {{total: number, rows: Row[]}} */
  const answer = await call("morpheme_list", { which, text, order, limit });
  rows = answer.rows;
  const { noun, columns } = LISTS[which];
  const none = text ? `No ${noun} has that.` : `There is no ${noun} yet.`;
  byId("morpheme-total").textContent = answer.total ? counted(answer.total, noun) : none;
  const counts = ["Yours", "Guessed"].map((name) => element("th", "number", name));
  table.tHead?.replaceChildren(element("tr", "", ...columns.map((name) => element("th", "", name)), ...counts));
  table.tBodies[0].replaceChildren(...rows.map(tableRow));
  table.hidden = !rows.length;
  byId("more-morphemes").hidden = rows.length >= answer.total || rows.length < limit;
  byId("morpheme-exports").hidden = which !== "morphemes";
  const isTyping = isEdited() || byId("morpheme-names").contains(document.activeElement);
  if (isTyping && !renewed) return markChosen();
  choose(rows.find((row) => idOf(row) === idOf(chosen)) ?? rows[Math.max(at, 0)] ?? rows[0] ?? null);
}

/** @param {string} list */
function turnTo(list) {
  [which, limit, rows] = [list, PAGE, []];
  choose(null);
  for (const option of byId("morpheme-order").querySelectorAll("option")) {
    option.hidden = option.disabled = "ofMorphemes" in option.dataset && list !== "morphemes";
    if (option.disabled && option.selected) field("morpheme-order").value = "given";
  }
  return show();
}

function preview() {
  if (!chosen) return;
  const names = boxes().filter((box) => box.value !== box.defaultValue).map((box) => [box.name, box.defaultValue || "_", box.value]);
  const wanted = chosen.key ? { which, key: chosen.key, names, into: into?.key } : { which, old: chosen.name, new: boxes()[0].value };
  inTurn(() => offerRenaming(wanted, () => show(true)));
}

async function merge() {
  const row = chosen;
  if (!row) return;
  /** @type {Row[]} */
  const all = await call("merge_partners", { which, kind: row.key ? row.kind : null });
  const universal = which === "tags" ? Object.entries(project.labels.tags).map(([name, note]) => ({ name, note, given: 0, guessed: 0 })) : [];
  const others = all.filter((other) => idOf(other) !== idOf(row)).map((other) => ({
    ...other, note: [...other.gloss?.slice(0, MOST_SHOWN).map(([name]) => name) ?? [], `× ${number(other.given)}`].join(" "),
  }));
  /** @param {Row} other */
  const sharesGloss = (other) => Number(other.gloss?.some(([name]) => name === row.gloss?.[0]?.[0]) ?? 0);
  const items = [...others.sort((a, b) => sharesGloss(b) - sharesGloss(a)), ...universal];
  /** @type {Row | null} */
  const other = await ask({
    title: `Merge “${row.name}” with`,
    near: byId("merge-morpheme"),
    choices: (typed) => matching(items, typed).slice(0, PAGE).map((item) => ({ value: item, label: nameOf(item), note: item.note })),
  });
  if (!other) return;
  choose(row);
  if (!row.key) {
    boxes()[0].value = other.name;
    return preview();
  }
  into = other;
  // The other's commonest gloss and tag take the place of those that it lacks. The forms stay, as allomorphs.
  for (const box of boxes().filter(({ name }) => name !== "form")) {
    const names = other[/** @type {Cell} */ (box.name)]?.filter(([, given]) => given).map(([name]) => name) ?? [];
    if (box.name === "headword") box.value = other.headword?.[0]?.[0] ?? other.form?.[0][0] ?? "";
    else if (names.length && !names.includes(box.value)) box.value = names[0];
  }
  byId("morpheme-merging").hidden = false;
  byId("morpheme-merging").children[0].textContent = isolated(`It becomes an allomorph of “${other.name}”, with the names below.`);
  byId("preview-renaming").focus();
}

/** @param {number} step */
function move(step) {
  const at = rows.findIndex((row) => idOf(row) === idOf(chosen)) + step;
  if (!rows[at]) return;
  choose(rows[at]);
  table.tBodies[0].rows[at].scrollIntoView({ block: "nearest" });
}

/** @type {View} */
export const morphemes = {
  open: () => show(),
  onStep: () => show(),
  onDraft: () => show(),
  keys: {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    Enter: () => (isEdited() ? preview() : boxes()[0]?.select()),
    m: () => merge().catch(report),
    "/": () => field("morpheme-filter").select(),
  },
  help: [
    ["↑ ↓", "Choose a morpheme, label or tag name"],
    ["Enter", "Rename it everywhere, after a preview"],
    ["M", "Merge it with another"],
    ["/", "Filter the list"],
  ],
};

for (const own of byId("morpheme-lists").querySelectorAll("button")) own.addEventListener("click", () => inTurn(() => turnTo(own.value)));
for (const own of byId("morpheme-exports").querySelectorAll("button")) {
  own.addEventListener("click", () => download("export_morphemes", { ending: own.value }, `-morphemes${own.value}`, own).catch(report));
}
for (const id of ["morpheme-filter", "morpheme-order"]) {
  byId(id).addEventListener("input", () => inTurn(() => {
    [limit, rows] = [PAGE, []];
    if (!isEdited()) chosen = null;
    return show();
  }));
}
byId("more-morphemes").addEventListener("click", () => inTurn(() => {
  limit *= 3;
  return show();
}));
byId("morpheme-names").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || isForInputMethod(event) || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  preview();
});
byId("preview-renaming").addEventListener("click", preview);
byId("merge-morpheme").addEventListener("click", morphemes.keys.m);
byId("morpheme-merging").children[1].addEventListener("click", () => choose(chosen));
