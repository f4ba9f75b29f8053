// The help: what the views are for, and their keys.
import { byId, element } from "../../drawing/elements.js";
/** @import { HelpRow, View } from "./types.js" */

/** @type {HelpRow[]} */
const EVERYWHERE = [
  ["1 … 9", "Open a view, unless you are in a text box"],
  ["Ctrl+Z Ctrl+Y", "Undo and redo, also after a restart"],
  ["Esc", "Leave a text box"],
  ["?", "Show this help"],
];

const dialog = /** @type {HTMLDialogElement} */ (byId("help"));

/** @type {(title: string, rows: HelpRow[]) => HTMLElement} */
const group = (title, rows) => element("div", "", element("h3", "", title), ...rows.flatMap(([keys, meaning, className = ""]) => [
  element("span", className, ...keys.split(" ").map((key) => element("kbd", "", key))), element("span", className, meaning),
]));

/**
 * @param {Record<string, View>} views
 * @param {View | null} open Its keys come first.
 */
export function showHelp(views, open) {
  const listed = Object.entries(views).filter(([, view]) => view.help.length).sort(([, a], [, b]) => Number(b === open) - Number(a === open));
  const groups = listed.map(([name, view]) => group(name[0].toUpperCase() + name.slice(1), view.help));
  byId("keys").replaceChildren(group("Everywhere", EVERYWHERE), ...groups);
  dialog.showModal();
}

byId("close-help").addEventListener("click", () => dialog.close());
