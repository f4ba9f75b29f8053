// Calls to the server, and what is shown when one fails.
import { byId } from "../../drawing/elements.js";
/** @import { Labels, Status } from "./types.js" */

const STALE = 409;
const NOT_STORED = 507;
const LOST = "The page cannot reach bluejay, so nothing more can be saved. All that was shown as "
  + "saved is safe. If its window was closed, run the same command again.";

/** What the views share. Both are loaded before any view opens. */
export const project = { status: /** @type {Status} */ ({}), labels: /** @type {Labels} */ ({}) };
/** Fires "status" with each answer, and "stale" when another tab got there first. */
export const events = new EventTarget();

/** A failure that the person has been told of. */
export class Failure extends Error {}

let toastTimer = 0;
let turns = Promise.resolve();
let [calls, newestCall, unsaved] = [0, 0, 0];

/** @param {string} text */
export function toast(text, refused = false) {
  byId("toast").textContent = text;
  byId("toast").className = refused ? "refused" : "";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast(""), text ? 3000 + 60 * text.length : 2 ** 30);
}

/** @param {string} text */
function raiseAlarm(text) {
  byId("alarm").textContent = text;
  byId("alarm").hidden = !text;
}

/** @type {(route: string, body: BodyInit) => Promise<Response>} */
export async function post(route, body) {
  const response = await fetch(`api/${route}`, { method: "POST", body }).catch(() => null);
  if (!response || response.status === 403) {
    raiseAlarm(LOST);
    throw new Failure("The page cannot reach bluejay.");
  }
  if (byId("alarm").textContent === LOST) raiseAlarm("");
  if (response.ok) return response;
  const { error } = await response.json();
  if (response.status === NOT_STORED) raiseAlarm(`Not saved: ${error}. Your earlier edits are kept.`);
  else toast(error, true);
  if (response.status === STALE) events.dispatchEvent(new Event("stale"));
  throw new Failure(error);
}

/** @type {(route: string, values?: object) => Promise<any>} */
export async function call(route, values = {}) {
  const number = ++calls;
  const body = values instanceof Blob ? values : JSON.stringify(values);
  const { result, status } = await (await post(route, body)).json();
  // A poll that was overtaken by an edit has an older status.
  if (route !== "status" || (number > newestCall && !unsaved)) {
    [project.status, newestCall] = [status, calls];
    events.dispatchEvent(new Event("status"));
  }
  return result;
}

/**
 * A call that changes the project. The server answers once the change is on disk.
 * @type {typeof call}
 */
export async function save(route, values) {
  const saved = byId("saved");
  [saved.textContent, saved.className] = ["Saving…", ""];
  unsaved++;
  try {
    const result = await call(route, values);
    saved.textContent = "✓ Saved";
    raiseAlarm("");
    return result;
  } catch (error) {
    const broken = !byId("alarm").hidden;
    [saved.textContent, saved.className] = broken ? ["Not saved", "failed"] : ["No change", ""];
    throw error;
  } finally {
    unsaved--;
  }
}

/** @param {unknown} error */
export function report(error) {
  if (error instanceof Failure) return;
  toast(`The page met a fault of its own, and may need reloading: ${error}`, true);
  reportError(error);
}

/**
 * Do things in the order in which they were asked for, however fast a person types.
 * @param {() => unknown} task
 */
export function inTurn(task) {
  const turn = turns.then(task).catch(report).then(() => {
    if (turns === turn) document.body.ariaBusy = "false";
  });
  document.body.ariaBusy = "true";
  turns = turn;
}

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
