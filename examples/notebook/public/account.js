// Signing in and out, and which view fits what the server says of this browser's tokens.

import { call, hasStatus, Problem } from "./api.js";
import { openData } from "./data.js";
import { loadDeletion } from "./deletion.js";
import { closeDesk, forgetWork, openDesk, unsentWork } from "./desk.js";
import { tell, warn } from "./messages.js";
import { deletion, session } from "./storage.js";
import { byId, confirmed, find, show } from "./view.js";

/** @typedef {{ sub: string } | { id_token: string, nonce: string }} Credentials */

/** @type {Credentials | null} Those of someone who has yet to choose a handle. */
let newcomer = null;
/** @type {{ dev_signin: boolean, oidc: boolean } | null} */
let settings = null;
let ending = Promise.resolve();

async function loadSettings() {
  settings ??= await call("GET", "/api/settings", { token: null });
  byId("use-provider").hidden = !settings?.oidc;
  byId("dev-signin").hidden = !settings?.dev_signin;
  byId("no-signin").hidden = Boolean(settings?.oidc || settings?.dev_signin);
}

/**
 * @param {string} token
 * @returns {Promise<{ user: string, handle: string } | "expired" | "ended">}
 */
function whoIs(token) {
  return call("GET", "/api/me", { token }).catch((error) => {
    if (!hasStatus(error, 401)) throw error;
    return error.body.reason === "expired" ? "expired" : "ended";
  });
}

/** @param {string[]} losses as `unsentWork` gives them */
function lossOf(...losses) {
  const lost = losses.filter(Boolean).join(" and ");
  return lost && `This browser has discarded your ${lost}.`;
}

/**
 * @param {string} lostEdits as `closeDesk` gives them
 * @returns {Promise<"desk" | "leaving" | "welcome" | null>} null if another tab has changed the session
 */
async function prepareView(lostEdits) {
  await Promise.all([loadSettings(), openData()]);
  const token = session.get();
  const me = token ? await whoIs(token) : null;
  if (session.get() !== token) return null;
  if (token && me instanceof Object) {
    await openDesk(me, token);
    return "desk";
  }
  // Work outlasts only a session's age. The token stays with it, so that each load asks again whether
  // the account has been deleted since.
  const kept = me === "expired" ? unsentWork() : "";
  byId("kept").hidden = !kept;
  byId("kept-work").textContent = kept;
  if (!kept) session.clear();
  const loss = lossOf(kept ? "" : await forgetWork(), lostEdits);
  if (loss) warn(loss);
  if (await loadDeletion()) return "leaving";
  if (me && !kept) warn(`Your session has ${me}. ${loss}`.trim());
  return "welcome";
}

/** Shows the view that fits. */
export async function resume(lostEdits = "") {
  try {
    const view = await prepareView(lostEdits);
    if (view) show(view);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    byId("give-up").hidden = !session.get();
    show("away");
  }
}

/** A session can end at any time: by its age, in another tab, or by a deletion. */
export function onSessionEnd() {
  // Several calls can find that at once. Only the first knows what was lost, so the others go after it.
  const closing = closeDesk();
  ending = Promise.allSettled([ending]).then(async () => resume(await closing));
  return ending;
}

function clearSignIn() {
  newcomer = null;
  for (const id of ["dev-signin", "sign-up"]) find(`#${id}`, HTMLFormElement).reset();
}

/** @param {Credentials & { handle?: string }} credentials */
export async function signIn(credentials) {
  try {
    session.set((await call("POST", "/api/signin", { body: credentials, token: null })).token);
    deletion.clear();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.body.reason === "handle_needed") {
      newcomer = credentials;
      return show("newcomer");
    }
    if (error.status === 401) {
      await resume();
      throw new Error("That sign-in has expired or was not accepted. Sign in again.");
    }
    if (!error.body.cancel_token) throw error;
    deletion.set(error.body.cancel_token);
  }
  clearSignIn();
  await resume();
}

export async function signUp() {
  if (newcomer) await signIn({ ...newcomer, handle: find("#handle", HTMLInputElement).value });
}

/** The browser forgets first, so that this needs no server. */
export async function signOut() {
  await openData();
  const [token, unsent] = [session.get(), unsentWork()];
  const words = {
    question: "Discard your unsent work?",
    consequence: `Only this browser has your ${unsent}. Signing out discards that.`,
    agree: "Sign out anyway",
  };
  if (unsent && !(await confirmed(words))) return;
  await closeDesk();
  session.clear();
  deletion.clear();
  await forgetWork();
  await resume();
  try {
    await call("POST", "/api/signout", { token });
    tell("Signed out.");
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    warn("This browser is signed out. The notebook could not be told, so it keeps the session until that expires.");
  }
}
