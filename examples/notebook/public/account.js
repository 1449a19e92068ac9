// The account's life: signing in and out, deleting it, and keeping it after all.

import { call, deletion, hasStatus, session } from "./api.js";
import { clearDesk } from "./desk.js";
import { entries } from "./outbox.js";
import { loadShares } from "./shares.js";
import { pauseSyncing, startSyncing, state } from "./sync.js";
import { byId, confirmed, find, show, spell, tell, warn } from "./view.js";

/** @typedef {{ sub: string } | { id_token: string, nonce: string }} Credentials */

/** @type {Credentials | null} Those of someone who has yet to choose a handle. */
let newcomer = null;

/** Shows the view that fits what this browser remembers. */
export async function resume() {
  const pending = deletion.get();
  if (session.get()) {
    const me = await call("GET", "/api/me");
    byId("me").textContent = me.handle;
    await loadShares();
    startSyncing(me.user);
    return show("desk");
  }
  clearDesk();
  if (!pending) return show("welcome");
  const due = spell(pending.due_at);
  byId("deadline").textContent =
    Date.parse(pending.due_at) > Date.now()
      ? `You can change your mind until ${due}. Until the account is erased, your shares stay readable.`
      : `The time to change your mind ended on ${due}. The account has been erased, or is about to be.`;
  show("leaving");
}

/** @param {import("./api.js").Deletion | null} pending */
export async function endSession(pending) {
  session.clear();
  if (pending) deletion.set({ cancel_token: pending.cancel_token, due_at: pending.due_at });
  clearSignIn();
  await resume();
}

/** A session can end at any time: by its age, or by a deletion that was asked for elsewhere. */
export async function onUnauthorized() {
  await endSession(null);
  warn("Your session has ended. Sign in again.");
}

/**
 * Ends the session at the server. Syncing rests meanwhile, or its 401 would come first.
 * @param {string} path
 */
async function callToEnd(path) {
  pauseSyncing();
  try {
    return await call("POST", path);
  } catch (error) {
    if (state.user) startSyncing(state.user);
    throw error;
  }
}

function clearSignIn() {
  newcomer = null;
  for (const id of ["dev-signin", "sign-up"]) find(`#${id}`, HTMLFormElement).reset();
}

/** @param {Credentials & { handle?: string }} credentials */
export async function signIn(credentials) {
  try {
    session.set((await call("POST", "/api/signin", { body: credentials, token: null })).token);
  } catch (error) {
    if (hasStatus(error, 400) && error.body.reason === "handle_needed") {
      newcomer = credentials;
      return show("newcomer");
    }
    const { cancel_token, due_at } = hasStatus(error, 403) ? error.body : {};
    if (cancel_token && due_at) return endSession({ cancel_token, due_at });
    throw error;
  }
  deletion.clear();
  clearSignIn();
  await resume();
}

export async function signUp() {
  if (newcomer) await signIn({ ...newcomer, handle: find("#handle", HTMLInputElement).value });
}

export async function signOut() {
  const words = {
    question: "Sign out with unsent changes?",
    consequence: "The changes that have not reached the notebook yet are lost.",
    agree: "Sign out anyway",
  };
  if (entries().length > 0 && !(await confirmed(words))) return;
  await callToEnd("/api/signout");
  await endSession(null);
}

/** @param {number} windowSeconds */
export async function leave(windowSeconds) {
  const due = spell(Date.now() + windowSeconds * 1000);
  const grace = windowSeconds > 0 ? `You can change your mind until ${due}. ` : "";
  const words = {
    question: "Delete your account?",
    consequence: `This signs you out everywhere. ${grace}Then your account, your notes, your shares and the projects that only you are in are erased for good.`,
    agree: "Delete my account",
  };
  if (await confirmed(words)) await endSession(await callToEnd("/api/me/delete"));
}

export async function stay() {
  try {
    await call("DELETE", "/api/me/delete", { token: deletion.get()?.cancel_token });
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
    await dismiss();
    if (error.body.reason === "newer_request") {
      throw new Error("A newer request to delete your account is pending. Sign in to cancel it.");
    }
    throw new Error("It is too late to keep your account. Signing in makes a new, empty one.");
  }
  await dismiss();
  tell("Your account stays. Sign in again to use it.");
}

/** Signing in brings a new cancel token, for as long as one is of use. */
export async function dismiss() {
  deletion.clear();
  await resume();
}
