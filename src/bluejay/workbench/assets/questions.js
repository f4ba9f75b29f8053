// What is asked for each kind of edit of a sentence. Each gives an action with its value, or null.
import { filled } from "./figure.js";
import { inMultiwordToken } from "./inspector.js";
import { ask, matching, showChoices } from "./prompt.js";
import { call, project, report } from "./server.js";
import { askTag, tagOf } from "./tags.js";
/** @import { Sentence, Word } from "./types.js" */
/** @typedef {{action: string, value?: unknown}} Change */
/** @typedef {(word: Word, near: Element, sentence: Sentence) => Promise<Change | null>} Asker */

/** @type {(action: string, value: string, note?: string) => import("./prompt.js").Choice} */
const choice = (action, value, note = "") => (
  { value: { action, value }, label: value.trim() || "(none)", note, completion: value }
);

/** @type {Asker} */
export async function tag(word, near) {
  const value = await askTag(`The tag of “${word.form}”`, near, tagOf(word));
  return value && { action: "tag", value };
}

/** @type {Asker} */
export function relation(word, near, sentence) {
  const relations = Object.entries(project.labels.relations).map(([name, note]) => ({ name, note }));
  relations.sort((a, b) => Number(b.name === word.deprel) - Number(a.name === word.deprel));
  const head = sentence.words[Number(word.head) - 1];
  return ask({
    title: `The relation of “${word.form}”${head ? ` to “${head.form}”` : ""}`,
    near,
    hint: "Tab completes. Add a subtype after a colon, as in nmod:poss.",
    choices: (typed) => {
      const found = matching(relations, typed).map(({ name, note }) => choice("relation", name, note));
      const isNew = typed.trim() && !relations.some(({ name }) => name === typed.trim());
      return isNew ? [...found, choice("relation", typed, "a new relation")] : found;
    },
  });
}

/** @type {Asker} */
export function lemma(word, near) {
  /** @type {string[]} */
  let known = [];
  const current = filled(word.lemma);
  call("lemmas", { form: word.form }).then((lemmas) => {
    known = lemmas;
    showChoices();
  }, report);
  return ask({
    title: `The lemma of “${word.form}”`,
    near,
    value: current || word.form.toLowerCase(),
    hint: "Enter saves what you typed. ↓ goes to lemmas that are in use.",
    choices: (typed) => {
      const others = known.filter((name) => name !== typed).map((name) => ({ name }));
      const untouched = typed === (current || word.form.toLowerCase());
      return [choice("lemma", typed), ...matching(others, untouched ? "" : typed).map(({ name }) => choice("lemma", name))];
    },
  });
}

/** @type {Asker} */
export function features(word, near) {
  const all = project.labels.features.map((name) => ({ name }));
  return ask({
    title: `The features of “${word.form}”`,
    near,
    value: filled(word.feats).replaceAll("|", " ") + (filled(word.feats) && " "),
    append: true,
    hint: "Type part of a feature, such as plur. Tab adds it, and Enter saves.",
    choices: (typed) => {
      const items = typed.split(/[\s|]/);
      const last = items.pop() ?? "";
      const completed = matching(all, last).map(({ name }) => {
        // A new value replaces the feature's old one.
        const others = items.filter((item) => item && item.split("=")[0] !== name.split("=")[0]);
        return { ...choice("features", `${[...others, name].join(" ")} `), label: name };
      });
      const asTyped = choice("features", typed, "as typed");
      return last && !all.some(({ name }) => name === last) ? [...completed, asTyped] : [asTyped, ...completed];
    },
  });
}

/** @type {Asker} */
export function gloss(word, near, sentence) {
  const meanings = sentence.meanings[sentence.words.indexOf(word)].map(([name]) => ({ name }));
  return ask({
    title: `The gloss of “${word.form}”`,
    near,
    value: word.gloss,
    choices: (typed) => [
      choice("gloss", typed),
      ...matching(meanings.filter(({ name }) => name !== typed), typed === word.gloss ? "" : typed).map(({ name }) => choice("gloss", name, "likely meaning")),
    ],
  });
}

/** @type {Asker} */
export const translation = (_, near, sentence) => ask({
  title: "The translation",
  near,
  value: sentence.translations[0],
  append: true,
  choices: (typed) => [choice("translation", typed)],
});

/** @type {Asker} */
export const spelling = (word, near, sentence) => ask({
  title: `Split or respell “${word.form}”`,
  near,
  value: word.form,
  append: true,
  hint: "Type a space wherever a new word starts.",
  choices: (typed) => {
    const parts = typed.trim().split(/\s+/);
    if (parts.length < 2) return [choice("respell", typed, "corrects the text")];
    const at = sentence.words.indexOf(word);
    const sameLetters = parts.join("") === word.form.replaceAll(" ", "");
    const label = parts.join(" + ");
    const separate = { ...choice("split", typed, sameLetters ? "separate words" : "separate words; changes the text"), label };
    const multiword = { ...choice("split multiword", typed, `a multiword token, written ${word.form}`), label };
    if (inMultiwordToken(sentence, at)) return [{ ...separate, note: "within its multiword token" }];
    const oneWord = choice("respell", typed, "one word with a space");
    return sameLetters ? [separate, multiword, oneWord] : [multiword, separate, oneWord];
  },
});
