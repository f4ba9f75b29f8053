// A word's likely meanings, which are guessed from the translations.
import { element } from "../../drawing/elements.js";
import { percent } from "./tags.js";
/** @typedef {[text: string, strength: number]} Meaning */

/**
 * A line that says so, or nothing if there are none.
 * @param {Meaning[]} meanings
 */
export const meaningsLine = (meanings) => (meanings.length ? [
  "Guessed from the translations: ",
  ...meanings.map(([text, strength]) => element("span", "likely", element("bdi", "", text), " ", element("small", "", percent(strength)))),
] : []);
