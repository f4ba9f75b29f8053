// A line of a concordance.
import { element, number, wordInContext } from "../../drawing/elements.js";
import { project } from "./server.js";
import { wordChip } from "./tags.js";
/** @import { Line } from "./types.js" */

/**
 * @param {Line} line
 * @param {HTMLElement} [checkbox]
 */
export function concordanceLine(line, checkbox) {
  const { word } = line;
  const context = element("span", "context", ...wordInContext(line.before, word.form, line.after));
  context.dir = line.direction;
  const link = element("a", "", `${line.checked ? "✓ " : ""}${number(line.number)} ›`);
  [link.href, link.title, link.tabIndex] = [`#sentences/${line.number}/${line.index + 1}`, "Open its sentence", -1];
  const relation = project.status.preferences.trees && word.deprel !== "_" ? word.deprel : "";
  const notes = element("small", "", [relation, word.gloss || word.morphemeGlosses].filter(Boolean).join(" · "));
  const made = element("label", "line", checkbox ?? element("span", ""), context, wordChip(word), notes, link);
  if (checkbox) made.title = line.translation;
  else if (line.translation) made.append(element("small", "meaning", element("bdi", "", line.translation)));
  return made;
}
