// The buttons under a sentence: the selected word's cells, and what can be done with the sentence.
import { byId, element } from "../../drawing/elements.js";
import { filled } from "./figure.js";
import { meaningsLine } from "./meanings.js";
import { project } from "./server.js";
import { stateOf, wordChip } from "./tags.js";
/** @import { Sentence } from "./types.js" */

/**
 * @param {Sentence} sentence
 * @param {number} at
 */
export const inMultiwordToken = (sentence, at) => (
  sentence.tokens.some(({ first, size }) => size > 1 && first <= at && at < first + size)
);

/** @type {(sentence: Sentence, at: number) => HTMLElement} */
function analysis({ number, words }, at) {
  const { morphemes, morphemeGlosses } = words[at];
  const lines = [element("bdi", "form", morphemes || "–"), " ", element("bdi", "note", morphemeGlosses)];
  const link = element("a", "cell", element("small", "", "Morphemes ›"), element("kbd", "", "A"), element("span", stateOf(words[at], morphemeGlosses ? "morphemeGlosses" : "morphemes"), ...lines));
  return Object.assign(link, { id: "analysis", href: `#gloss/${number}/${at + 1}`, title: "Open this word in Gloss" });
}

/**
 * @param {Sentence} sentence
 * @param {number} at
 * @param {Record<string, () => void>} keys Each button does what its key does.
 */
export function showInspector(sentence, at, keys) {
  const word = sentence.words[at];
  /** @type {(key: string, className: string, label: Node | string, ...rest: Node[]) => HTMLButtonElement} */
  const button = (key, className, label, ...rest) => {
    const made = element("button", className, label, element("kbd", "", key.toUpperCase()), ...rest);
    made.addEventListener("click", keys[key]);
    return made;
  };
  /** @type {(key: string, name: string, value: Node | string, column?: string) => HTMLElement} */
  const cell = (key, name, value, column = "") => button(
    key, "cell", element("small", "", name), element("span", stateOf(word, column), element("bdi", "", value || "–")),
  );
  const head = word.head === "0" ? "none: the root" : sentence.words[Number(word.head) - 1]?.form ?? "";
  const arcs = [cell("h", "Head", head, "head"), cell("r", "Relation", filled(word.deprel), "deprel")];
  byId("cells").replaceChildren(
    cell("t", "Tag", wordChip(word)),
    ...(project.status.preferences.trees ? arcs : []),
    cell("l", "Lemma", filled(word.lemma), "lemma"),
    cell("f", "Features", filled(word.feats).replaceAll("|", " "), "feats"),
    cell("g", "Gloss", word.gloss, "gloss"),
    analysis(sentence, at),
  );
  byId("likely-meanings").replaceChildren(...meaningsLine(sentence.meanings[at]));
  // Its room is kept while any word has a meaning, so that the buttons stay where they are.
  byId("likely-meanings").hidden = !sentence.meanings.flat().length;

  const [isLast, grouped] = [at === sentence.words.length - 1, inMultiwordToken(sentence, at)];
  const canGroup = !isLast && sentence.tokens.some(({ first, space }) => first === at && !space);
  /** @type {[string, string, boolean][]} */
  const actions = [
    ["s", "Split or respell the word", true],
    ["m", "Merge with the next word", !isLast],
    ["u", grouped ? "Ungroup the multiword token" : "Group as a multiword token", grouped || canGroup],
    ["b", "Begin a new sentence here", at > 0],
    ["j", "Join the next sentence", sentence.number < project.status.sentences],
    ["x", "Use the sentence as an example…", true],
  ];
  byId("reshaping").replaceChildren(...actions.map(([key, label, possible]) => (
    Object.assign(button(key, "plain", label), { disabled: !possible })
  )));
}
