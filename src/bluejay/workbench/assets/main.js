// The frame of the page: which view is open, the keys, undo, and the state of learning.
import { byId, field, number } from "../../drawing/elements.js";
import { consistency } from "./consistency.js";
import { projectName } from "./downloads.js";
import { files } from "./files.js";
import { gloss } from "./gloss.js";
import { showHelp } from "./help.js";
import { morphemes } from "./morphemes.js";
import { keepPolling } from "./polling.js";
import { progress } from "./progress.js";
import { review } from "./review.js";
import { search } from "./search.js";
import { sentences } from "./sentences.js";
import { call, events, inTurn, project, save, toast } from "./server.js";
import { counted, isolated } from "./wording.js";
import { words } from "./words.js";

/** @type {Record<string, import("./types.js").View>} */
const VIEWS = { gloss, words, sentences, search, morphemes, consistency, progress, files, review };
const LEARNING = { current: "Guesses up to date", waiting: "Will learn shortly", learning: "Learning…", failed: "Learning stopped" };
const MOVES = /^(Arrow|Page)/;

/** @type {import("./types.js").View | null} Null until it has opened. */
let view = null;
let draftSeen = 0;
let isStale = false;

function firstView() {
  const { waiting, checked, hasAnalyses, preferences } = project.status;
  if (waiting) return "files";
  if (hasAnalyses && !(checked && preferences.trees)) return "gloss";
  return checked ? "sentences" : "words";
}

/** @param {string} hash Such as `#sentences/12/3`, for a sentence and a word in it. */
async function openView(hash) {
  const [wanted, ...place] = hash.slice(1).split("/");
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : firstView();
  if (name !== wanted && location.hash === hash) history.replaceState(null, "", `#${name}`);
  view = null;
  for (const other of Object.keys(VIEWS)) byId(`${other}-view`).hidden = other !== name;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
  await VIEWS[name].open(...place.map(Number).filter(Number.isSafeInteger));
  view = VIEWS[name];
}

/** However many changes and drafts have come meanwhile, the view is redrawn once. */
async function catchUp() {
  if (!isStale && draftSeen === project.status.draft) return;
  project.labels = await call("labels");
  const [isChanged, isDrafted] = [isStale, draftSeen !== project.status.draft];
  [isStale, draftSeen] = [false, project.status.draft];
  if (!view) return openView(location.hash);
  if (isChanged) await view.onStep(null);
  if (isDrafted) await view.onDraft?.();
}

function showStatus() {
  const { preferences, learning, undo, redo, draft, waiting, disagreements, rechecks } = project.status;
  byId("project").textContent = projectName();
  document.title = `${projectName()} · bluejay`;
  document.body.classList.toggle("no-trees", !preferences.trees);
  if (!field("trees").ariaBusy) field("trees").checked = preferences.trees;
  const isBusy = learning.state === "waiting" || learning.state === "learning";
  let textContent = isBusy && learning.onScreen ? "Guesses here up to date" : LEARNING[learning.state];
  if (!draft && learning.state !== "failed") textContent = "Making the first guesses…";
  Object.assign(byId("learning"), { textContent, className: learning.state, title: learning.detail ?? "" });
  byId("learning-failed").hidden = learning.state !== "failed";
  byId("learning-failed").children[0].textContent = `Learning stopped: ${learning.detail}. Your edits are still saved.`;
  Object.assign(field("undo"), { disabled: !undo, title: undo ? isolated(`Undo ${undo} (Ctrl+Z)`) : "" });
  Object.assign(field("redo"), { disabled: !redo, title: redo ? isolated(`Redo ${redo} (Ctrl+Y)`) : "" });
  byId("waiting-count").textContent = waiting ? number(waiting) : "";
  byId("review-count").textContent = disagreements + rechecks ? number(disagreements + rechecks) : "";
  byId("review-link").hidden = !(disagreements + rechecks) && !byId("review-link").ariaCurrent;
  byId("review-link").title = `${counted(disagreements, "disagreement")}, and ${counted(rechecks, "sentence")} to check again`;
  if (draft !== draftSeen && view) inTurn(catchUp);
}

/** @param {boolean} back */
function step(back) {
  inTurn(async () => {
    const { description, number: changed } = await save("step", { back, revision: project.status.revision });
    toast(`${back ? "Undid" : "Redid"} ${description}.`);
    await view?.onStep(changed, true);
  });
}

function switchTrees() {
  const box = field("trees");
  const trees = box.checked;
  box.ariaBusy = "true"; // or a poll would put the old tick back meanwhile
  inTurn(async () => {
    await save("prefer", { trees }).finally(() => {
      [box.ariaBusy, box.checked] = [null, project.status.preferences.trees];
    });
    await view?.onStep(null);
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
  if (document.querySelector("dialog:modal") || event.isComposing) return null;
  if (target.matches("input:not([type=checkbox]), textarea, select")) return key === "Escape" ? () => target.blur() : null;
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    return key === "z" || key === "y" ? () => step(key === "z" && !event.shiftKey) : null;
  }
  if (event.altKey && key !== "#") return null;
  if (view?.intercept?.(key)) return () => {};
  if (key === "?") return () => showHelp(VIEWS, view);
  if (/^[1-9]$/.test(key)) return () => (location.hash = Object.keys(VIEWS)[Number(key) - 1]);
  const isControl = key === " " ? target.matches("button, input") : key === "Enter" && target.matches("button, a");
  if (isControl || !view || !Object.hasOwn(view.keys, key)) return null;
  // A key that is held down must not check or tag one thing after another.
  return event.repeat && !MOVES.test(key) ? () => {} : view.keys[key];
}

byId("show-help").addEventListener("click", () => showHelp(VIEWS, view));
byId("trees").addEventListener("change", switchTrees);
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
events.addEventListener("stale", () => {
  isStale = true;
  inTurn(catchUp);
});
const header = byId("header");
new ResizeObserver(() => {
  const covered = getComputedStyle(header).position === "sticky" ? header.offsetHeight : 0;
  document.documentElement.style.setProperty("--header", `${covered}px`);
}).observe(header);
inTurn(async () => {
  project.labels = await call("labels");
  draftSeen = project.status.draft;
  await openView(location.hash);
});
keepPolling();
