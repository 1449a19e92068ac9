// Doing what the person asks for once, and asking the notebook again for what does not sync.

import { Problem } from "./api.js";
import { attempt, clearMessages, tell } from "./messages.js";

/** Two taps within this many milliseconds and pixels are one. */
const DOUBLE_TAP = { time: 500, distance: 10 };
/** How often a part of the page that is shown asks the notebook again, in milliseconds. */
const REFRESH = 4000;

/**
 * Runs the task at each use of the control, unless it is still running. Other controls stay usable.
 * @param {HTMLElement} control a button or a form
 * @param {() => unknown} task
 */
export function onUse(control, task) {
  control.addEventListener(control instanceof HTMLFormElement ? "submit" : "click", async (event) => {
    event.preventDefault();
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    clearMessages();
    await attempt(task);
    control.ariaBusy = null;
  });
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
export async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    tell("Copied.");
  } catch {
    field.focus();
    field.select();
    tell("It is selected, for you to copy.");
  }
}

/**
 * Refreshes a part of the page for as long as someone can see it. The part shows its own failures.
 * @param {HTMLElement} part
 * @param {() => Promise<unknown>} refresh
 */
export function whileShown(part, refresh) {
  let isAsking = false;
  const ask = async () => {
    if (isAsking || document.hidden || part.closest("[hidden]")) return;
    isAsking = true;
    await refresh().catch(() => {});
    isAsking = false;
  };
  setInterval(ask, REFRESH);
  document.addEventListener("visibilitychange", ask);
  // After whatever shows the part.
  for (const type of ["online", "hashchange"]) addEventListener(type, () => setTimeout(ask));
}

/**
 * Makes a function that shows each answer, unless that to a later question has been shown.
 * @template T
 * @param {(answer: T) => void} show
 * @param {HTMLElement} trouble shown while the last question has failed
 * @returns {(question: Promise<T>) => Promise<T>}
 */
export function follower(show, trouble) {
  let [asked, shown] = [0, 0];
  return async (question) => {
    const number = ++asked;
    const answer = await question.catch((error) => {
      if (error instanceof Problem && number > shown) trouble.hidden = false;
      throw error;
    });
    if (number > shown) {
      [shown, trouble.hidden] = [number, true];
      show(answer);
    }
    return answer;
  };
}

/** @type {MouseEvent | null} */
let lastTap = null;

/**
 * The first tap may have moved another control under the finger, such as the next task's cross.
 * @param {MouseEvent} tap
 */
function dropSecondTap(tap) {
  // A key makes a click with no count.
  if (tap.detail === 0) return;
  const isSecond =
    lastTap &&
    (tap.detail > 1 || tap.timeStamp - lastTap.timeStamp < DOUBLE_TAP.time) &&
    Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < DOUBLE_TAP.distance;
  if (isSecond) {
    tap.preventDefault();
    tap.stopPropagation();
  } else lastTap = tap.target instanceof Element && tap.target.closest("button") ? tap : null;
}

document.addEventListener("click", dropSecondTap, { capture: true });
