// Small pieces of wording that the views share.
import { element, number } from "../../drawing/elements.js";
/** @import { Reading } from "./types.js" */

/** @type {Record<string, string>} */
const LAYERS = {
  upos: "universal tag", xpos: "own tag", feats: "features", deprel: "relation", everywhere: "tag everywhere",
  morpheme_glosses: "morphemes' glosses", morpheme_tags: "morphemes' tags", notes: "note",
};

/** The blocks that Unicode keeps for such scripts. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** @param {string} layer */
export const layerName = (layer) => (Object.hasOwn(LAYERS, layer) ? LAYERS[layer] : layer.replaceAll("_", " "));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Sets each quoted piece that runs to the left apart, or it would swap places with its neighbors.
 * @param {string} text
 */
export const isolated = (text) => text.replace(/“[^“”]*”|‘[^‘’]*’/g, (quoted) => (
  RIGHT_TO_LEFT.test(quoted) ? `${quoted[0]}\u2068${quoted.slice(1, -1)}\u2069${quoted.at(-1)}` : quoted
));

/** @param {string} text */
export const warning = (text) => element("li", "warning", isolated(text));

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
