// Connects the account's controls to what they do, and shows the first view.

import { onSessionEnd, resume, signIn, signOut, signUp } from "./account.js";
import { onUse, whileShown } from "./actions.js";
import { onSession } from "./api.js";
import { requestDeletion } from "./deletion.js";
import { attempt } from "./messages.js";
import { goToProvider, takeAnswer } from "./oidc.js";
import { deletion, session } from "./storage.js";
import { takeOverDeletion } from "./takeover.js";
import { byId, find } from "./view.js";

onUse(byId("use-provider"), goToProvider);
onUse(byId("dev-signin"), () => signIn({ sub: find("#sub", HTMLInputElement).value }));
onUse(byId("sign-up"), signUp);
for (const id of ["sign-out", "give-up", "discard-kept"]) onUse(byId(id), signOut);
onUse(byId("leave"), async () => (await requestDeletion()) && onSessionEnd());
onUse(byId("dismiss"), () => {
  deletion.clear();
  return resume();
});
onUse(byId("retry"), resume);
whileShown(byId("retry"), resume);

onSession.end = () => attempt(onSessionEnd);

// Another tab has signed in or out. This one must not act for an account that it does not show.
addEventListener("storage", ({ key }) => {
  if (key !== session.key && key !== null) return;
  if (!session.get()) return attempt(onSessionEnd);
  // Whoever has signed in may be the browser's next user.
  deletion.clear();
  location.reload();
});

// Going back can bring the page out of the browser's memory, as it was when it was left.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

attempt(async () => {
  try {
    takeOverDeletion();
    const credentials = takeAnswer();
    await (credentials ? signIn(credentials) : resume());
  } catch (error) {
    await resume();
    throw error;
  }
});
