// The Review view: one disagreement after another, and the sentences to check again.
import { byId, element, field, number } from "../../drawing/elements.js";
import { markUnseen, whenSeen } from "./guard.js";
import { call, inTurn, project, save } from "./server.js";
import { counted, layerName } from "./wording.js";
/** @import { Sentence, View } from "./types.js" */

/**
 * @typedef {object} Disagreement
 * @property {Sentence} sentence
 * @property {number | null} word
 * @property {string} form
 * @property {string} layer
 * @property {string} kept
 * @property {string} other
 * @property {string} which Sent back to name it.
 * @property {boolean} canTake
 */

let at = 0;
/** @type {Disagreement | null} */
let shown = null;

/** @param {Disagreement} disagreement */
function question({ layer, form, word }) {
  if (layer === "sentence") return ["One side deleted this sentence, and the other worked on it."];
  if (layer === "words") return ["Both sides changed its words."];
  if (layer === "translation") return [`The translation (${form})`];
  if (layer === "everywhere") return ["The tag that “", element("bdi", "", form), "” has everywhere"];
  const gone = word === null ? ", a word that the sentence no longer has" : "";
  return [`The ${layerName(layer)}`, ...(form ? [" of “", element("bdi", "", form), "”", gone] : [])];
}

/** @type {(id: string, verb: string, value: string) => void} */
function showChoice(id, verb, value) {
  const [label, , place] = byId(id).children;
  label.textContent = verb;
  const lines = shown?.layer === "morphemes" ? value.split(" | ") : [value];
  place.replaceChildren(...(value ? lines.map((line) => element("bdi", "", line)) : [element("i", "", "nothing")]));
}

/** @param {Disagreement} disagreement */
function showDisagreement(disagreement) {
  const { sentence, word, layer, kept, other, canTake } = disagreement;
  byId("dispute-place").textContent = `Disagreement ${number(at + 1)} of ${number(project.status.disagreements)}`;
  byId("dispute-source").textContent = `${sentence.text} · sentence ${number(sentence.number)}`;
  field("dispute-before").disabled = !at;
  field("dispute-after").disabled = at + 1 === project.status.disagreements;
  byId("dispute-words").dir = sentence.direction;
  byId("dispute-words").replaceChildren(...sentence.words.map((own, index) => element(
    index === word ? "mark" : "span", "", element("bdi", "form", own.form), element("small", "", element("bdi", "", own.gloss || own.morphemeGlosses)),
  )));
  byId("dispute-translation").textContent = sentence.translations.join("\n");
  byId("dispute-question").replaceChildren(...question(disagreement));
  showChoice("keep", "Keep", layer === "sentence" ? "The sentence stays" : kept);
  showChoice("take", canTake ? "Take the other" : "The other side had", layer === "sentence" ? "The sentence is removed" : other);
  field("take").disabled = !canTake;
  byId("dispute-advice").textContent = canTake ? "If neither is right, open the sentence and change it there."
    : "The other value has no place to go. Open the sentence to put in what you want of it, and then press Keep.";
}

async function show(wanted = at) {
  /** @type {{at: number, disagreement: Disagreement | null, rechecks: {number: number, text: string}[]}} */
  const answer = await call("review", { at: wanted });
  [at, shown] = [answer.at, answer.disagreement];
  byId("dispute").hidden = !shown;
  byId("no-dispute").hidden = Boolean(shown || answer.rechecks.length);
  if (shown) showDisagreement(shown);
  byId("rechecks-card").hidden = !answer.rechecks.length;
  byId("rechecks-title").textContent = `${counted(project.status.rechecks, "sentence")} to check again`;
  byId("rechecks").replaceChildren(...answer.rechecks.map((one) => {
    const link = element("a", "", element("small", "", number(one.number)), element("bdi", "form", one.text));
    return Object.assign(link, { href: `#sentences/${one.number}` });
  }));
}

/** @param {boolean} take */
function settle(take) {
  const meant = shown;
  if (!meant || (take && !meant.canTake)) return;
  whenSeen(async () => {
    if (meant !== shown) return;
    await save("settle", { id: meant.sentence.id, which: meant.which, take });
    await show();
  });
}

/** @type {View} */
export const review = {
  open: () => show(),
  async onStep() {
    const named = () => `${shown?.sentence.id} ${shown?.which}`;
    const before = named();
    await show();
    if (named() !== before) markUnseen();
  },
  keys: {
    k: () => settle(false),
    t: () => settle(true),
    o: () => shown && (location.hash = `#sentences/${shown.sentence.number}/${(shown.word ?? 0) + 1}`),
    ArrowLeft: () => inTurn(() => show(at - 1)),
    ArrowRight: () => inTurn(() => show(at + 1)),
  },
  help: [
    ["K T", "Keep the value that the text has, or take the other"],
    ["← →", "Go to the disagreement before or after"],
    ["O", "Open its sentence"],
  ],
};

const BUTTONS = { keep: "k", take: "t", "dispute-open": "o", "dispute-before": "ArrowLeft", "dispute-after": "ArrowRight" };
for (const [id, key] of Object.entries(BUTTONS)) byId(id).addEventListener("click", () => review.keys[key]());
