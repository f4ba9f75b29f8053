// The frame of the page: which view is open, the keys, undo, and the state of learning.
import { byId, element, field, number } from "../../drawing/elements.js";
import { consistency } from "./consistency.js";
import { files } from "./files.js";
import { gloss } from "./gloss.js";
import { morphemes } from "./morphemes.js";
import { progress } from "./progress.js";
import { review } from "./review.js";
import { search } from "./search.js";
import { sentences } from "./sentences.js";
import { call, events, inTurn, project, report, save, toast } from "./server.js";
import { counted } from "./wording.js";
import { words } from "./words.js";

/** @type {Record<string, import("./types.js").View>} */
const VIEWS = { gloss, words, sentences, search, morphemes, consistency, progress, files, review };
const POLL_MILLISECONDS = 700;
const LEARNING = { current: "Guesses up to date", waiting: "Will learn shortly", learning: "Learning…", failed: "Learning stopped" };
const MOVES = /^(Arrow|Page)/;
/** @type {[string, string][]} */
const EVERYWHERE = [
  ["1 … 9", "Open a view"],
  ["Ctrl+Z Ctrl+Y", "Undo and redo, also after a restart"],
  ["Esc", "Leave a text box"],
  ["?", "Show this help"],
];

const help = /** @type {HTMLDialogElement} */ (byId("help"));
/** @type {import("./types.js").View | null} */
let view = null;
let draftSeen = 0;

/** @param {string} hash Such as `#sentences/12/3`, for a sentence and a word in it. */
async function openView(hash) {
  const [wanted, ...place] = hash.slice(1).split("/");
  const { waiting, checked } = project.status;
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : waiting ? "files" : checked ? "sentences" : "words";
  view = null;
  for (const other of Object.keys(VIEWS)) byId(`${other}-view`).hidden = other !== name;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
  await VIEWS[name].open(...place.map(Number).filter(Number.isSafeInteger));
  view = VIEWS[name];
}

function showStatus() {
  const { project: name, learning, undo, redo, draft, waiting, disagreements, rechecks } = project.status;
  byId("project").textContent = name.replace(/\.bluejay$/i, "");
  document.title = `${byId("project").textContent} · bluejay`;
  const textContent = !draft && learning.state !== "failed" ? "Making the first guesses…" : LEARNING[learning.state];
  Object.assign(byId("learning"), { textContent, className: learning.state, title: learning.detail ?? "" });
  byId("learning-failed").hidden = learning.state !== "failed";
  byId("learning-failed").children[0].textContent = `Learning stopped: ${learning.detail}. Your edits are still saved.`;
  Object.assign(field("undo"), { disabled: !undo, title: undo ? `Undo ${undo} (Ctrl+Z)` : "" });
  Object.assign(field("redo"), { disabled: !redo, title: redo ? `Redo ${redo} (Ctrl+Y)` : "" });
  byId("waiting-count").textContent = waiting ? number(waiting) : "";
  byId("review-count").textContent = disagreements + rechecks ? number(disagreements + rechecks) : "";
  byId("review-link").hidden = !(disagreements + rechecks) && !byId("review-link").ariaCurrent;
  byId("review-link").title = `${counted(disagreements, "disagreement")}, and ${counted(rechecks, "sentence")} to check again`;
  if (draft !== draftSeen && view) {
    inTurn(async () => {
      project.labels = await call("labels");
      await view?.onDraft?.();
    });
  }
  if (view) draftSeen = draft;
}

/** @param {boolean} back */
function step(back) {
  inTurn(async () => {
    const { description, number: changed } = await save("step", { back, position: project.status.position });
    toast(`${back ? "Undid" : "Redid"} ${description}.`);
    await view?.onStep(changed);
  });
}

/**
 * A letter is found by its place on a keyboard that types another script.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code }) {
  if (/^[ -~]$/.test(key)) return key.toLowerCase();
  const byPlace = [...key].length === 1 || key === "Process";
  return (byPlace && /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase()) || key;
}

/** @param {KeyboardEvent} event */
function actionFor(event) {
  const [key, target] = [keyOf(event), /** @type {HTMLElement} */ (event.target)];
  if (help.open || event.isComposing) return null;
  if (target.matches("input:not([type=checkbox]), textarea, select")) return key === "Escape" ? () => target.blur() : null;
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    return key === "z" || key === "y" ? () => step(key === "z" && !event.shiftKey) : null;
  }
  if (event.altKey && key !== "#") return null;
  if (view?.intercept?.(key)) return () => {};
  if (key === "?") return () => help.showModal();
  if (/^[1-9]$/.test(key)) return () => (location.hash = Object.keys(VIEWS)[Number(key) - 1]);
  const isControl = key === " " ? target.matches("button, input") : key === "Enter" && target.matches("button, a");
  if (isControl || !view || !Object.hasOwn(view.keys, key)) return null;
  // A key that is held down must not check or tag one thing after another.
  return event.repeat && !MOVES.test(key) ? () => {} : view.keys[key];
}

/** @type {(title: string, rows: [string, string][]) => HTMLElement} */
const helpGroup = (title, rows) => element("div", "", element("h3", "", title), ...rows.flatMap(([keys, meaning]) => [
  element("span", "", ...keys.split(" ").map((key) => element("kbd", "", key))), element("span", "", meaning),
]));

async function poll() {
  await call("status").catch(report);
  setTimeout(poll, POLL_MILLISECONDS);
}

byId("keys").append(
  helpGroup("Everywhere", EVERYWHERE), helpGroup("Gloss", gloss.help), helpGroup("Words", words.help),
  helpGroup("Morphemes", morphemes.help), helpGroup("Consistency", consistency.help),
  helpGroup("Search", search.help), helpGroup("Review", review.help), helpGroup("Sentences", sentences.help),
);
byId("show-help").addEventListener("click", () => help.showModal());
byId("close-help").addEventListener("click", () => help.close());
byId("undo").addEventListener("click", () => step(true));
byId("redo").addEventListener("click", () => step(false));
byId("learning-failed").children[1].addEventListener("click", () => inTurn(() => call("learn")));
addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (action) event.preventDefault();
  action?.();
});
addEventListener("hashchange", ({ newURL }) => inTurn(() => openView(new URL(newURL).hash)));
events.addEventListener("status", showStatus);
events.addEventListener("stale", () => inTurn(() => view?.onStep(null)));
inTurn(async () => {
  project.labels = await call("labels");
  draftSeen = project.status.draft;
  await openView(location.hash);
});
setTimeout(poll, POLL_MILLISECONDS);
