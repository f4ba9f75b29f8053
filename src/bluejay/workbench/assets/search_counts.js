// The table of counts in the Search view.
import { byId, element, number } from "../../drawing/elements.js";
import { marked } from "./lines.js";
import { button } from "./wording.js";
/** @import { Label } from "./lines.js" */

/** @typedef {{checked: number, guessed: number, blank: number}} Count */
/** @typedef {Count & {words: Label[], more: number}} CountedCell */
/**
 * @typedef {object} CountTable
 * @property {string[]} titles One for each layer that is counted by.
 * @property {string[]} rows
 * @property {string[]} columns
 * @property {(CountedCell | null)[][]} cells
 * @property {[number, number]} size Of the whole table, of which these are the first rows and columns.
 * @property {number} starred
 */

let drawn = "";

/** @param {string} value */
export const valueName = (value) => (value === "_" ? element("span", "none", "none") : element("bdi", "", value));

/** @param {Count} count */
export const inWords = ({ checked, guessed, blank }) => Object.entries({ checked, guessed, "not labelled": blank })
  .flatMap(([name, size]) => (size ? [`${number(size)} ${name}`] : [])).join(", ");

/** @param {CountedCell} cell */
function content({ checked, guessed, blank, words, more }) {
  const forms = words.flatMap((word, at) => [at ? ", " : "", word[1] ? marked(word) : element("bdi", "", word[0])]);
  return [
    words.length && element("span", "forms", ...forms, more ? element("small", "", ` and ${number(more)} more`) : ""),
    checked && element("span", "checked", number(checked)),
    guessed && element("span", "guess", `+${number(guessed)}`),
    blank && element("span", "none", `(${number(blank)})`),
  ].filter((piece) => piece !== 0);
}

/** @param {CountTable} table */
function legend({ rows, columns, cells, size, starred }) {
  const all = cells.flat();
  const left = [[rows, size[0], "rows"], [columns, size[1], "columns"]].flatMap(([shown, whole, name]) => {
    const { length } = /** @type {string[]} */ (shown);
    return length < Number(whole) ? [` ${length} of ${number(Number(whole))} ${name} are shown, and the spreadsheet has all.`] : [];
  });
  return [
    "A plain number rests on your labels alone",
    ...(all.some((cell) => cell?.guessed) ? [", ", element("span", "guess", "+1"), " on a guess"] : []),
    all.some((cell) => cell?.blank) ? ", (1) on a label that is still blank" : "",
    ". Click a cell for its lines.",
    ...left,
    starred ? ` Not counted: ${number(starred)} in starred sentences.` : "",
  ];
}

/**
 * @param {CountTable | null} table
 * @param {string[] | null} chosen The row and column whose lines are shown.
 * @param {(cell: string[] | null) => void} choose
 */
export function showCounts(table, chosen, choose) {
  const state = JSON.stringify([table, chosen]);
  if (state === drawn) return;
  drawn = state;
  const area = byId("counts");
  byId("counts-note").replaceChildren(...(table?.rows.length ? legend(table) : []));
  if (!table?.rows.length) return area.replaceChildren();
  const { titles, rows, columns, cells } = table;
  const { scrollTop, scrollLeft } = area;
  const focus = /** @type {HTMLElement | null} */ (area.querySelector(":focus"))?.dataset.cell;
  /** @type {(scope: string, name: Node | string) => HTMLElement} */
  const heading = (scope, name) => Object.assign(element("th", "", name), { scope });
  /** @type {(cell: CountedCell, place: string[]) => HTMLElement} */
  const cellButton = (cell, place) => {
    const isChosen = JSON.stringify(place) === JSON.stringify(chosen);
    const made = button("", "", () => choose(isChosen ? null : place));
    made.append(...content(cell));
    made.dataset.cell = JSON.stringify(place);
    return Object.assign(made, { ariaPressed: String(isChosen), title: inWords(cell) });
  };
  const head = element("tr", "", heading("col", titles[1] ? `${titles[0]} ↓  ${titles[1]} →` : titles[0]));
  head.append(...columns.map((column) => heading("col", titles[1] ? valueName(column) : "Hits")));
  const body = rows.map((row, at) => element("tr", "", heading("row", valueName(row)), ...cells[at].map(
    (cell, column) => element("td", "", cell ? cellButton(cell, [row, columns[column]]) : ""),
  )));
  area.replaceChildren(element("table", "", element("thead", "", head), element("tbody", "", ...body)));
  area.scrollTo(scrollLeft, scrollTop);
  [...area.querySelectorAll("button")].find(({ dataset }) => dataset.cell === focus)?.focus({ preventScroll: true });
}
