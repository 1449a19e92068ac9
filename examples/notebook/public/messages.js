// The two messages: what has been done, and what has gone wrong.

import { hasStatus } from "./api.js";
import { byId, find } from "./view.js";

/** How long good news is shown, in milliseconds. A warning stays until its cause ends. */
const NEWS_LASTS = 12_000;

/** The cause of every warning that the notebook did not answer. */
export const NO_ANSWER = Symbol();

/** @type {unknown} */
let warningCause = null;
let newsTimer = 0;

/** @param {string} words */
export function tell(words) {
  byId("status").textContent = words;
  clearTimeout(newsTimer);
  if (words) newsTimer = setTimeout(() => tell(""), NEWS_LASTS);
}

/**
 * @param {string} words
 * @param {unknown} [cause] anything by which it can be withdrawn
 */
export function warn(words, cause = null) {
  byId("alert").textContent = words;
  warningCause = cause;
}

/** @param {unknown} cause */
export function withdraw(cause) {
  if (cause === warningCause) warn("");
}

export function clearMessages() {
  tell("");
  warn("");
}

/**
 * Runs a task, and shows why if it fails.
 * @param {() => unknown} task
 * @param {unknown} [cause] as for `warn`; a success withdraws it
 */
export async function attempt(task, cause = task) {
  try {
    await task();
    withdraw(cause);
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    warn(error instanceof Error ? error.message : String(error), hasStatus(error, 0) ? NO_ANSWER : cause);
  }
}

for (const message of document.querySelectorAll(".message")) {
  const button = find("button", HTMLButtonElement, message);
  /** @type {EventTarget | null} */
  let previous = null;
  button.addEventListener("focus", (event) => (previous = event.relatedTarget));
  button.addEventListener("click", () => {
    find("p", HTMLElement, message).textContent = "";
    if (previous instanceof HTMLElement) previous.focus({ preventScroll: true });
  });
}
