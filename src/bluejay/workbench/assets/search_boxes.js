// The boxes and menus of the Search view, which together say what is asked for.
import { byId, element, field } from "../../drawing/elements.js";
import { call, project } from "./server.js";

/** @typedef {[term: string, layer?: string, place?: string, negated?: boolean]} Condition */

const MOST_CONDITIONS = 20;
const TICKS = ["same-morpheme", "match-case", "ignore-accents", "pattern", "least-sure-first", "with-words"];
const AXES = ["count-rows", "count-columns"];
/** @type {Record<string, string>} */
const PLACES = { word: "The word", head: "Its head", before: "The word before", after: "The word after" };

/** What the project has to search. */
export const offered = {
  layers: /** @type {Record<string, string>} */ ({}),
  places: /** @type {Record<string, string>} */ ({}),
  paradigm: /** @type {string[]} */ ([]),
};
/** Fires "change" when something else is asked for. */
export const boxes = new EventTarget();

const rows = () => [...byId("conditions").children];
/** @type {(row: Element, name: string) => HTMLInputElement} */
const part = (row, name) => /** @type {HTMLInputElement} */ (row.querySelector(`[name=${name}]`));

export function asked() {
  const conditions = rows().map((row) => [
    ...["term", "layer", "place"].map((name) => part(row, name).value), Boolean(part(row, "negated").value),
  ]);
  return {
    ...Object.fromEntries(TICKS.map((id) => [id.replaceAll("-", "_"), field(id).checked])),
    conditions,
    status: field("status").value || null,
    trees: project.status.preferences.trees,
    axes: AXES.map((id) => field(id).value).filter(Boolean),
  };
}

function changed() {
  tidy();
  boxes.dispatchEvent(new Event("change"));
}

/** Only what has a use now is shown. */
function tidy() {
  rows().forEach((row, at) => Object.assign(part(row, "term"), {
    id: at ? "" : "query", placeholder: at ? "" : "A word, morpheme, gloss or tag",
  }));
  field("add-condition").disabled = rows().length >= MOST_CONDITIONS;
  if (rows().length < 2) field("same-morpheme").checked = false;
  if (!field("count-rows").value) field("count-columns").value = "";
  const isCounting = Boolean(field("count-rows").value);
  const uses = { "same-morpheme": rows().length > 1, "count-columns": isCounting, "with-words": isCounting, "save-counts": isCounting };
  for (const [id, hasUse] of Object.entries(uses)) (byId(id).closest("label") ?? byId(id)).hidden = !hasUse;
}

/**
 * A menu keeps its choice if it still has it.
 * @param {Element} menu
 * @param {HTMLElement[]} options
 */
function fill(menu, options) {
  const select = /** @type {HTMLSelectElement} */ (menu);
  const { value } = select;
  select.replaceChildren(...options);
  select.selectedIndex = Math.max([...select.options].findIndex((option) => option.value === value), 0);
}

/** @param {Element} row */
function fillRow(row) {
  const layers = Object.entries({ any: "Any layer", ...offered.layers });
  fill(part(row, "layer"), layers.map(([name, title]) => new Option(title, name)));
  fill(part(row, "place"), Object.keys(offered.places).map((name) => new Option(PLACES[name], name)));
}

/** @param {Condition} condition */
function addRow([term, layer = "any", place = "word", negated = false]) {
  const row = /** @type {Element} */ (/** @type {HTMLTemplateElement} */ (byId("condition")).content.children[0].cloneNode(true));
  fillRow(row);
  for (const [name, value] of Object.entries({ term, layer, place, negated: negated ? "not" : "" })) part(row, name).value = value;
  row.querySelector("button")?.addEventListener("click", () => {
    row.remove();
    changed();
    field("query").focus();
  });
  byId("conditions").append(row);
  return row;
}

/** Fill the menus. With Trees off, a condition on a tree goes, rather than become another one. */
export async function offerLayers() {
  const { trees } = project.status.preferences;
  const now = await call("search_layers", { trees });
  if (JSON.stringify(now) === JSON.stringify(offered)) return;
  Object.assign(offered, now);
  for (const row of rows()) {
    const [layer, place] = [part(row, "layer").value, part(row, "place").value];
    if ((layer === "any" || layer in offered.layers) && place in offered.places) fillRow(row);
    else row.remove();
  }
  if (!rows().length) addRow([""]);
  for (const id of AXES) {
    fill(byId(id), [new Option("nothing", ""), ...Object.entries(offered.places).map(([place, ending]) => {
      const options = Object.entries(offered.layers).map(([name, title]) => new Option(title + ending, `${place}.${name}`));
      return Object.assign(element("optgroup", "", ...options), { label: PLACES[place] });
    })]);
  }
  tidy();
}

/**
 * Start afresh with these conditions, which hold of one morpheme if there are several.
 * @param {Condition[]} conditions
 */
export function askFor(conditions) {
  byId("conditions").replaceChildren();
  conditions.forEach(addRow);
  for (const id of TICKS) field(id).checked = id === "same-morpheme";
  for (const id of ["status", ...AXES]) field(id).value = "";
  tidy();
}

/**
 * Narrow the first condition that is on any layer.
 * @param {string} layer
 */
export function chooseLayer(layer) {
  const row = rows().find((own) => part(own, "layer").value === "any" && part(own, "term").value.trim());
  if (!row) return;
  part(row, "layer").value = layer;
  part(row, "term").focus();
  changed();
}

/** @type {(layers: string[], withWords: boolean) => void} */
function countBy(layers, withWords) {
  AXES.forEach((id, at) => (field(id).value = `word.${layers[at]}`));
  field("with-words").checked = withWords;
  changed();
}

for (const id of ["search-boxes", "counting"]) {
  // What an input method has not finished is no word yet.
  byId(id).addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || changed());
}
byId("conditions").addEventListener("compositionend", changed);
byId("add-condition").addEventListener("click", () => {
  part(addRow([""]), "term").focus();
  tidy();
});
byId("paradigm").addEventListener("click", () => countBy(offered.paradigm, true));
byId("word-order").addEventListener("click", () => countBy(["relation", "order"], false));
