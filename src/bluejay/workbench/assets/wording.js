// Small pieces that the views of files and merges share.
import { element, number } from "../../drawing/elements.js";
/** @import { Reading } from "./types.js" */

/** @type {Record<string, string>} */
const LAYERS = {
  upos: "universal tag", xpos: "own tag", feats: "features", deprel: "relation", everywhere: "tag everywhere",
  morpheme_glosses: "morphemes' glosses", morpheme_tags: "morphemes' tags", notes: "note",
};

/** @param {string} layer */
export const layerName = (layer) => (Object.hasOwn(LAYERS, layer) ? LAYERS[layer] : layer.replaceAll("_", " "));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const warning = (text) => element("li", "warning", text);

/** @param {Reading} reading */
export function dateOf({ modified }) {
  return modified ? `, saved on ${new Date(1000 * modified).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" })}` : "";
}

/** @type {(label: string, className: string, action: () => unknown) => HTMLButtonElement} */
export function button(label, className, action) {
  const made = element("button", className, label);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}
