// Asking the server what is new: guesses, or another tab's edits.
import { call, events, project, report } from "./server.js";

const SLOW_MILLISECONDS = 700;
const QUICK_MILLISECONDS = 100;
/** For so long after a change, new guesses for the screen are expected at any moment. */
const EAGER_MILLISECONDS = 4000;

let [timer, changedAt, revision] = [0, 0, ""];
let [isAsking, wasCurrent] = [false, false];

async function poll() {
  if (isAsking) return;
  isAsking = true;
  await call("status").catch(report);
  isAsking = false;
  clearTimeout(timer);
  const isAwaited = project.status.learning?.onScreen === false && performance.now() - changedAt < EAGER_MILLISECONDS;
  timer = setTimeout(poll, isAwaited ? QUICK_MILLISECONDS : SLOW_MILLISECONDS);
}

export function keepPolling() {
  events.addEventListener("status", () => {
    const { onScreen } = project.status.learning;
    const isNew = revision !== project.status.revision || (wasCurrent && !onScreen); // other sentences are shown
    wasCurrent = onScreen;
    if (!isNew) return;
    [revision, changedAt] = [project.status.revision, performance.now()];
    clearTimeout(timer);
    timer = setTimeout(poll, QUICK_MILLISECONDS);
  });
  // A browser all but stops the timers of a tab that is hidden.
  addEventListener("focus", poll);
  document.addEventListener("visibilitychange", poll);
  timer = setTimeout(poll, SLOW_MILLISECONDS);
}
