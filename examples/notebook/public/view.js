// What is on the screen: one view at a time, messages and the dialog.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`The page has no ${selector}.`);
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/** @param {"welcome" | "newcomer" | "desk" | "leaving"} view */
export function show(view) {
  for (const part of document.querySelectorAll("[data-view]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-view") !== view);
  }
  // The control that had the focus has just been hidden.
  [...document.querySelectorAll("h1")].find((heading) => !heading.closest("[hidden]"))?.focus();
}

/** @param {string} words */
export function tell(words) {
  byId("status").textContent = words;
}

/** @param {string} words */
export function warn(words) {
  byId("alert").textContent = words;
}

/** Messages and the dialog can repeat what people wrote. */
export function clearWords() {
  find("#confirm", HTMLDialogElement).close();
  for (const id of ["status", "alert", "question", "consequence"]) byId(id).textContent = "";
}

/**
 * Runs a task, and shows why if it fails.
 * @param {() => unknown} task
 */
export async function attempt(task) {
  try {
    await task();
  } catch (error) {
    warn(error instanceof Error ? error.message : String(error));
  }
}

/**
 * Does what the person asked for, unless something else is under way, and shows why if it fails.
 * @param {() => unknown} task
 */
export async function perform(task) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  byId("status").textContent = byId("alert").textContent = "";
  await attempt(task);
  document.body.ariaBusy = null;
}

/**
 * @param {HTMLElement} control a button or a form
 * @param {() => unknown} task
 */
export function onUse(control, task) {
  control.addEventListener(control instanceof HTMLFormElement ? "submit" : "click", (event) => {
    event.preventDefault();
    perform(task);
  });
}

/**
 * @param {{ question: string, consequence: string, agree: string }} words
 * @returns {Promise<boolean>}
 */
export function confirmed(words) {
  for (const [id, text] of Object.entries(words)) byId(id).textContent = text;
  const dialog = find("#confirm", HTMLDialogElement);
  // Escape closes it without a value of its own.
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/** @param {string | number} time */
export function spell(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
