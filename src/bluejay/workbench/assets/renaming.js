// The preview of a renaming, which Morphemes and Consistency share.
import { byId, element, field, number } from "../../drawing/elements.js";
import { call, Failure, inTurn, save, toast } from "./server.js";
import { counted, isolated } from "./wording.js";

/**
 * @typedef {object} Preview
 * @property {string} description
 * @property {string} seal Sent back, so that only what was shown is done.
 * @property {number} words
 * @property {number} sentences
 * @property {number} others Words that have it as a guess, or by being tagged everywhere.
 * @property {number} wordTags
 * @property {number} entries Of the lexicon.
 * @property {number} unplaced Sentences that have it among glosses which line up with no word.
 * @property {number} taken Words that have the new name already.
 * @property {number} kinds How many examples there could be.
 * @property {{word: string, count: number, lines: [string, string, string][]}[]} examples
 */

const dialog = /** @type {HTMLDialogElement} */ (byId("renaming"));
/** @type {{wanted: object, preview: Preview, then: () => Promise<void>} | null} */
let offered = null;

/** @param {Preview["examples"][0]} example */
function exampleRows({ word, count, lines }) {
  const rows = lines.map(([name, before, after]) => element(
    "tr", "", element("td", "", element("small", "", name)),
    element("td", "", element("del", "", element("bdi", "form", before))),
    element("td", "", element("ins", "", element("bdi", "form", after))),
  ));
  const head = element("th", "", element("bdi", "form", word), element("small", "", ` × ${number(count)}`));
  rows[0]?.prepend(Object.assign(head, { rowSpan: rows.length, scope: "rowgroup" }));
  return element("tbody", "", ...rows);
}

/** @param {Preview} preview */
function show({ description, words, sentences, others, wordTags, entries, unplaced, taken, kinds, examples }) {
  byId("renaming-title").textContent = isolated(description[0].toUpperCase() + description.slice(1));
  const counts = [
    words ? `${counted(words, "word")} that you labelled, in ${counted(sentences, "sentence")}` : "No word that you labelled one by one",
    wordTags && `${counted(wordTags, "word")} that you tagged everywhere`,
    entries && `${number(entries)} ${entries === 1 ? "entry" : "entries"} of the project's lexicon, though not of its file`,
    taken && `You gave the new name to ${counted(taken, "word")} already, so the two become one`,
    others && `${counted(others, "other word")} will follow, and guesses stay guesses`,
    unplaced && `It stays in glosses that line up with no word, in ${counted(unplaced, "sentence")}. Search finds those, to mend in your file`,
  ];
  byId("renaming-counts").replaceChildren(...counts.filter(Boolean).map((text) => element("li", "", String(text))));
  const header = element("tr", "", ...["Word", "", "Before", "After"].map((name) => element("th", "", name)));
  byId("renaming-examples").replaceChildren(element("thead", "", header), ...examples.map(exampleRows));
  byId("renaming-examples").hidden = !examples.length;
  const some = kinds > examples.length ? `These are ${examples.length} of ${number(kinds)} changes. ` : "";
  byId("renaming-note").textContent = `${some}One Undo takes it all back.`;
}

/**
 * @param {object} wanted
 * @param {() => Promise<void>} then Called once it is made.
 */
export async function offerRenaming(wanted, then) {
  offered = { wanted, preview: await call("preview_renaming", { wanted }), then };
  show(offered.preview);
  byId("renaming-renewed").hidden = true;
  if (!dialog.open) dialog.showModal();
  field("cancel-renaming").focus(); // the Enter that asked for the preview must not accept it
}

async function apply() {
  if (!offered) return;
  const { wanted, preview, then } = offered;
  offered = null;
  field("apply-renaming").disabled = true;
  try {
    await save("rename", { wanted, seal: preview.seal });
  } catch (error) {
    dialog.close();
    if (!(error instanceof Failure)) throw error;
    await offerRenaming(wanted, then);
    byId("renaming-renewed").hidden = /** @type {{preview: Preview} | null} */ (offered)?.preview.seal === preview.seal;
    return;
  } finally {
    field("apply-renaming").disabled = false;
  }
  dialog.close();
  toast(`Done: ${preview.description}.`);
  await then();
}

byId("apply-renaming").addEventListener("click", () => inTurn(apply));
byId("cancel-renaming").addEventListener("click", () => dialog.close());
