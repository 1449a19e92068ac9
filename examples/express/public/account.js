// The page stores nothing. After every action it asks Oblivio where the account stands, so a lost
// answer or a second tap ends on the same page as a first tap that was answered.

/** @import { Answer } from "./calls.js" */
/** @import { View } from "./views.js" */
import { call, callOblivio } from "./calls.js";
import { SIGNED_OUT, viewOf } from "./views.js";

// Get the token from your identity provider's library instead.
const token = location.hash.slice(1);
history.replaceState(null, "", location.pathname);

/**
 * Oblivio's last answer to GET.
 *
 * @type {Answer["body"]}
 */
let standing = {};
/** One thing at a time, so that an older answer cannot replace a newer one. */
let queue = Promise.resolve();

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {View} view
 * @param {string} [error]
 * @returns {void}
 */
function show({ text, offers, terms }, error) {
  element("status").textContent = text;
  element("terms").textContent = terms ?? "";
  element("error").textContent = error ?? "";
  for (const id of ["leave", "undo", "retry", "sign-out"]) element(id).hidden = !offers.includes(id);
}

/** @returns {Promise<View>} */
async function look() {
  if (!token) return SIGNED_OUT;
  const answer = await callOblivio("GET", token);
  standing = answer.body;
  const view = viewOf(answer);
  const draft = standing.account === "active" && (await call("GET", "/api/draft", token)).body.text;
  return draft ? { ...view, text: `${view.text} Your draft: ${draft}` } : view;
}

/** @returns {void} */
function refresh() {
  queue = queue.then(look).then(show);
}

/**
 * @param {"POST" | "DELETE"} method
 * @param {string} bearer
 * @returns {void}
 */
function act(method, bearer) {
  const before = standing.account;
  show({ text: "One moment…", offers: [] });
  // The button that had the focus is gone.
  element("status").focus();
  queue = queue.then(async () => {
    const outcome = await callOblivio(method, bearer);
    const view = await look();
    show(view, failure(outcome, standing.account !== before));
  });
}

/**
 * Why an action has not done what it was for, if it has not.
 *
 * @param {Answer} outcome
 * @param {boolean} hasChanged whether the account stands otherwise than before
 * @returns {string}
 */
function failure({ status, body }, hasChanged) {
  if (body.reason === "newer_request") return "A newer request to delete your account is pending.";
  if (hasChanged) return "";
  if (status === 401) return "For your safety, sign in again first.";
  if (status === 409) return `That cannot be done yet: ${body.detail}`;
  return "That has not gone through. Try again in a moment.";
}

/** @type {Record<string, () => void>} */
const buttons = {
  delete: () => act("POST", token),
  undo: () => act("DELETE", standing.cancel_token ?? ""),
  retry: refresh,
  "sign-out": () => location.reload(),
};
for (const [id, press] of Object.entries(buttons)) {
  // The second half of a double click may land on the button that has just appeared.
  element(id).addEventListener("click", (event) => event.detail > 1 || press());
}
// A link that differs only in its token would not load the page anew.
addEventListener("hashchange", () => location.reload());
// Back, or a return to this tab, must not show how things stood before.
document.addEventListener("visibilitychange", () => document.hidden || refresh());
refresh();
