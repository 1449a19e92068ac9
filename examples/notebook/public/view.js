// What is on the screen: one view at a time, and the dialog.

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

/** @param {"welcome" | "newcomer" | "desk" | "leaving" | "away"} view */
export function show(view) {
  if (!find(`main > [data-view=${view}]`, HTMLElement).hidden) return;
  for (const part of document.querySelectorAll("[data-view]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-view") !== view);
  }
  focusHeading();
}

/** For when the control that had the focus has gone. */
export function focusHeading() {
  [...document.querySelectorAll("h1")].find((heading) => !heading.closest("[hidden]"))?.focus();
}

/**
 * @param {{ question: string, consequence: string, agree: string }} words
 * @returns {Promise<boolean>}
 */
export async function confirmed(words) {
  const dialog = find("#confirm", HTMLDialogElement);
  // One answer must not agree to two questions.
  if (dialog.open) return false;
  for (const [id, text] of Object.entries(words)) byId(id).textContent = text;
  // Escape closes it without a value of its own.
  dialog.returnValue = "no";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue === "yes";
}

/** It can repeat what people wrote. */
export function clearDialog() {
  find("#confirm", HTMLDialogElement).close();
  for (const id of ["question", "consequence"]) byId(id).textContent = "";
}
