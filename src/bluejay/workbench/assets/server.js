// Calls to the server, and what is shown when one fails.
import { byId } from "../../drawing/elements.js";
import { isolated } from "./wording.js";
/** @import { Labels, Status } from "./types.js" */

const STALE = 409;
const NOT_STORED = 507;
const LOST = "The page cannot reach bluejay, so nothing can be saved for now. All that was shown as saved is safe. "
  + "If its window was closed, run the same command again, and go on in the new tab that it opens. "
  + "What you typed last stays here, for you to copy.";

/** What the views share. Both are loaded before any view opens. */
export const project = { status: /** @type {Status} */ ({}), labels: /** @type {Labels} */ ({}) };
/** Fires "status" with each answer, and "stale" when another tab has changed the project. */
export const events = new EventTarget();

/** A failure that the person has been told of. */
export class Failure extends Error {}

/** The secret by which the first answer, and so each one, shows that it is bluejay's. */
let run = "";
let isLost = false;
let toastTimer = 0;
let turns = Promise.resolve();
let [calls, newestCall, newestSave, unsaved] = [0, 0, 0, 0];

/** @param {string} text */
export function toast(text, refused = false) {
  byId("toast").textContent = isolated(text);
  byId("toast").className = refused ? "refused" : "";
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(() => toast(""), 3000 + 80 * text.length);
}

/** @param {string} text */
function raiseAlarm(text) {
  byId("alarm").textContent = text;
  byId("alarm").hidden = !text;
}

function lose() {
  isLost = true;
  raiseAlarm(LOST);
  return new Failure("The page cannot reach bluejay.");
}

/** @type {(route: string, body: BodyInit) => Promise<Response>} */
export async function post(route, body) {
  // Another program may have taken the port. It must get no work, and cannot say that any is saved.
  if (isLost && route !== "status") await post("status", "{}");
  const response = await fetch(`api/${route}`, { method: "POST", body }).catch(() => null);
  const proof = response?.headers.get("Bluejay-Run");
  if (!response || !proof || proof !== (run ||= proof)) throw lose();
  if (isLost) {
    isLost = false;
    raiseAlarm("");
    toast("bluejay is back, and you can go on.");
    events.dispatchEvent(new Event("stale"));
  }
  if (response.ok) return response;
  const { error } = await response.json();
  if (response.status === NOT_STORED) raiseAlarm(`Not saved: ${error}. Your earlier edits are kept.`);
  else toast(error, true);
  if (response.status === STALE) events.dispatchEvent(new Event("stale"));
  throw new Failure(error);
}

/** @type {(route: string, values: object) => Promise<{result: any, status: Status}>} */
async function exchange(route, values) {
  const response = await post(route, values instanceof Blob ? values : JSON.stringify(values));
  return response.json().catch(() => Promise.reject(lose()));
}

/** @param {Status} status */
function takeStatus(status) {
  [project.status, newestCall] = [status, calls];
  events.dispatchEvent(new Event("status"));
}

/** @type {(route: string, values?: object) => Promise<any>} */
export async function call(route, values = {}) {
  const number = ++calls;
  const { result, status } = await exchange(route, values);
  // A call that was overtaken by an edit, or a poll by any answer, may have an older status.
  if (!unsaved && number > (route === "status" ? newestCall : newestSave)) {
    const { revision } = project.status;
    takeStatus(status);
    if (revision && revision !== status.revision) events.dispatchEvent(new Event("stale"));
  }
  return result;
}

/**
 * A call that changes the project. The server answers once the change is on disk.
 * @type {typeof call}
 */
export async function save(route, values = {}) {
  const saved = byId("saved");
  [saved.textContent, saved.className] = ["Saving…", ""];
  unsaved++;
  try {
    const { result, status } = await exchange(route, values);
    takeStatus(status);
    saved.textContent = "✓ Saved";
    raiseAlarm("");
    return result;
  } catch (error) {
    const broken = !byId("alarm").hidden;
    [saved.textContent, saved.className] = broken ? ["Not saved", "failed"] : ["No change", ""];
    throw error;
  } finally {
    unsaved--;
    newestSave = calls;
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
 * @returns {Promise<boolean>} False if the task failed, or returned false.
 */
export function inTurn(task) {
  const done = turns.then(task).then((result) => result !== false, (error) => {
    report(error);
    return false;
  });
  const turn = done.then(() => {
    if (turns === turn) document.body.ariaBusy = "false";
  });
  document.body.ariaBusy = "true";
  turns = turn;
  return done;
}

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
