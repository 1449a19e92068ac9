// Asking for the account's deletion, showing where that stands, and keeping the account after all.

import { follower, onUse, whileShown } from "./actions.js";
import { call, nullOn } from "./api.js";
import { unsentWork } from "./desk.js";
import { NO_ANSWER, withdraw } from "./messages.js";
import { deletion, session } from "./storage.js";
import { spellDeadline, spellPeriod } from "./time.js";
import { byId, confirmed, focusHeading } from "./view.js";

/** @typedef {{ standing: string, due_at: string, cancel_token: string }} Deletion */

const ASKED = "You asked to delete your account";
const AFRESH = "Signing in makes a new, empty account.";

/** @type {Record<string, (due: string) => [heading: string, words: string]>} By the server's `standing`. */
const WORDS = {
  pending: (due) => [
    ASKED,
    `You can change your mind until ${due}, here or by signing in from any browser. Until the account is erased, your shares stay readable.`,
  ],
  due: (due) => [
    ASKED,
    `The time to change your mind ended on ${due}. Nothing has been erased yet, and you can keep the account until the erasure begins.`,
  ],
  erasing: () => ["Your account is being erased", "It is too late to keep it."],
  settling: () => ["Your account has been erased", `The notebook is still checking that nothing of it is left. ${AFRESH}`],
  erased: () => ["Your account has been erased", AFRESH],
  kept: () => ["Your account stays", "The request to delete it was cancelled. Sign in again to use it."],
  kept_suspended: () => ["Your account stays", "The request to delete it was cancelled, but the account is suspended. If that lasts, ask the site’s operator."],
  newer_request: () => ["A newer request is pending", "This request to delete your account was cancelled, but there has been another since. Sign in to cancel that."],
  newer_erasure: () => ["It is too late to keep your account", "This request to delete it was cancelled, but a later one has gone ahead."],
};

const follow = follower((/** @type {Deletion | null} */ answer) => {
  // The person may have gone back to signing in meanwhile.
  if (!answer || !deletion.get()) return;
  deletion.set(answer.cancel_token);
  const [heading, words] = WORDS[answer.standing](spellDeadline(answer.due_at));
  // A screen reader would read out the same words at each refresh.
  if (byId("standing").textContent === words) return;
  // The server has now said what became of a tap that got no answer.
  withdraw(NO_ANSWER);
  const hadFocus = document.activeElement === byId("stay");
  [byId("leaving-heading").textContent, byId("standing").textContent] = [heading, words];
  byId("stay").hidden = heading !== ASKED;
  if (hadFocus && byId("stay").hidden) focusHeading();
}, byId("leaving-trouble"));

/** @returns {Promise<boolean>} whether this tab has a deletion to show */
export async function loadDeletion() {
  const token = deletion.get();
  if (token && (await follow(call("GET", "/api/me/delete", { token }).catch(nullOn(401))))) return true;
  deletion.clear();
  return false;
}

/** @returns {Promise<boolean>} whether the request was made, which ends the session */
export async function requestDeletion() {
  const { window_seconds: seconds } = await call("GET", "/api/settings");
  const unsent = unsentWork();
  const consequence = [
    "This signs you out everywhere.",
    unsent && `This browser discards your ${unsent} at once.`,
    seconds > 0 ? `You can change your mind for ${spellPeriod(seconds)}, by signing in again. Then your` : "Your",
    "account, your notes, your shares and the projects that only you are in are erased for good.",
  ];
  const words = { question: "Delete your account?", consequence: consequence.filter(Boolean).join(" "), agree: "Delete my account" };
  if (!(await confirmed(words))) return false;
  // If the answer is lost, the session's token can still fetch it.
  deletion.set(session.get() ?? "");
  deletion.set((await call("POST", "/api/me/delete")).cancel_token);
  return true;
}

/** Starts over if the notebook no longer knows the token. */
async function refresh() {
  if (!(await loadDeletion())) location.reload();
}

onUse(byId("stay"), async () => {
  // Whether it is taken or too late, the server then says what is so.
  await call("DELETE", "/api/me/delete", { token: deletion.get() }).catch(nullOn(401, 409));
  await refresh();
});
whileShown(byId("standing"), refresh);
