// Connects the page's controls to what they do, and shows the first view.

import { dismiss, endSession, leave, onUnauthorized, resume, signIn, signOut, signUp, stay } from "./account.js";
import { call, hasStatus, session } from "./api.js";
import { addMember, removeMember } from "./members.js";
import { goToProvider, takeAnswer } from "./oidc.js";
import { clearEditor, edit, publish, revoke } from "./shares.js";
import { on } from "./sync.js";
import { byId, find, onUse, perform } from "./view.js";

/** @param {() => unknown} task */
const signedIn = (task) => async () => {
  try {
    await task();
  } catch (error) {
    if (!hasStatus(error, 401)) throw error;
    await onUnauthorized();
  }
};

/** @param {{ dev_signin: boolean, oidc: boolean, window_seconds: number }} settings */
function connect(settings) {
  byId("use-provider").hidden = !settings.oidc;
  byId("dev-signin").hidden = !settings.dev_signin;
  byId("no-signin").hidden = settings.oidc || settings.dev_signin;

  onUse(byId("use-provider"), goToProvider);
  onUse(byId("dev-signin"), () => signIn({ sub: find("#sub", HTMLInputElement).value }));
  onUse(byId("sign-up"), signUp);
  onUse(byId("sign-out"), signedIn(signOut));
  onUse(byId("editor"), signedIn(publish));
  onUse(byId("discard"), () => {
    clearEditor();
    byId("editor-heading").focus();
  });
  onUse(byId("leave"), signedIn(() => leave(settings.window_seconds)));
  onUse(byId("stay"), stay);
  onUse(byId("dismiss"), dismiss);
  onUse(byId("new-member"), signedIn(addMember));
  byId("members").addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) perform(signedIn(() => removeMember(target.value)));
  });
  byId("shares").addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    const task = target.matches(".edit") ? edit : revoke;
    perform(signedIn(() => task(target.value)));
  });
}

on.unauthorized = onUnauthorized;

// Another tab has signed in or out. This one must not act for an account that it does not show.
addEventListener("storage", ({ key }) => {
  if (key !== session.key && key !== null) return;
  // A reload could lose the answer to this tab's own request for deletion, and its cancel token.
  if (session.get()) location.reload();
  else endSession(null);
});

perform(async () => {
  connect(await call("GET", "/api/settings"));
  await signedIn(resume)();
  const credentials = takeAnswer();
  if (credentials) await signIn(credentials);
});
