// What someone who is signed in sees: one pane at a time, and how saving goes.

import { whileShown } from "./actions.js";
import { abandonCalls } from "./api.js";
import { claim, countUnsent, on, openData, startSyncing, state, stopSyncing, wipe } from "./data.js";
import { countDrafts, loadDrafts } from "./drafts.js";
import { dropEdits, hasFailed, saveEdits, unsavedFields } from "./edits.js";
import { refreshMembers } from "./members.js";
import { clearMessages, NO_ANSWER, warn, withdraw } from "./messages.js";
import { showNotes } from "./notes.js";
import { countParked, saveParked } from "./parked.js";
import { showProjects } from "./projects.js";
import { countSetAside, showRejected } from "./rejected.js";
import { refreshShares, showShares } from "./shares.js";
import { clearAllButSession, owner } from "./storage.js";
import { oldChanges, takeOverChanges } from "./takeover.js";
import { byId, clearDialog, find } from "./view.js";

let wasAway = false;
let isOpen = false;
/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

/**
 * @param {number} number
 * @param {string} noun
 */
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function showPane() {
  const links = [...byId("panes").querySelectorAll("a")];
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    find(`[data-pane="${link.hash}"]`, HTMLElement).hidden = link !== current;
  }
}

/** @returns {[words: string, isTrouble: boolean]} */
function progress() {
  const [unsent, unsaved] = [state.unsent, unsavedFields()];
  const failed = unsaved.filter(hasFailed).length + state.reports.length + countSetAside();
  const troubles = [
    state.isAway && "Offline",
    state.isStuck && "Not syncing",
    (state.isAway || state.isStuck) && unsent > 0 && `${counted(unsent, "change")} to send`,
    failed > 0 && `${counted(failed, "change")} not saved`,
  ].filter(Boolean);
  if (troubles.length > 0) return [troubles.join(" · "), true];
  if (!state.hasRows) return ["Loading…", false];
  return [unsent + unsaved.length + state.writing > 0 ? "Saving…" : "Saved", false];
}

/** @returns {string} what only this browser has, such as "2 unsent changes and 1 draft", or "" */
export function unsentWork() {
  const typed = isOpen ? unsavedFields().length : countParked();
  const [changes, drafts] = [countUnsent() + typed + countSetAside() + oldChanges().length, countDrafts()];
  return [changes && counted(changes, "unsent change"), drafts && counted(drafts, "draft")].filter(Boolean).join(" and ");
}

/**
 * A session can end while the desk is being opened.
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const done = Promise.allSettled([lastTurn]).then(openData).then(work);
  lastTurn = done;
  return done;
}

async function forget() {
  const lost = unsentWork();
  clearAllButSession();
  await wipe();
  return lost;
}

/** @returns {Promise<string>} as `unsentWork`, of what is now lost */
export const forgetWork = () => inTurn(forget);

/**
 * Two tabs must not both put one change into the outbox.
 * @param {AbortSignal} signal
 */
async function takeOverWork(signal) {
  await navigator.locks.request("notebook.takeover", { signal }, () => takeOverChanges(signal).then(saveParked));
}

/**
 * @param {{ user: string, handle: string }} me
 * @param {string} token
 */
export function openDesk({ user, handle }, token) {
  return inTurn(async () => {
    const owners = [owner.get() ?? user, ...oldChanges().map((entry) => entry.user)];
    if (owners.some((it) => it !== user) || !(await claim(user))) {
      const lost = await forget();
      if (lost) warn(`This browser has discarded the previous account’s ${lost}.`);
      if (!(await claim(user))) throw new Error("Another tab has signed in meanwhile. Load this page again.");
    }
    owner.set(user);
    byId("me").textContent = handle;
    await startSyncing(user, token, takeOverWork);
    isOpen = true;
    loadDrafts();
    refreshShares();
  });
}

/**
 * Leaves nothing of the person in memory or on the page. What is stored stays.
 * @returns {Promise<string>} the edits that could not be stored, such as "1 unsaved edit", or ""
 */
export function closeDesk() {
  abandonCalls();
  return inTurn(async () => {
    if (!isOpen) return "";
    await saveEdits();
    const lost = unsavedFields().length;
    dropEdits();
    isOpen = false;
    abandonCalls();
    find("#search", HTMLInputElement).value = byId("me").textContent = "";
    await stopSyncing();
    loadDrafts();
    showShares(null);
    clearDialog();
    clearMessages();
    return lost ? counted(lost, "unsaved edit") : "";
  });
}

on.progress = () => {
  const [words, isTrouble] = progress();
  byId("progress").textContent = words;
  byId("progress").classList.toggle("danger", isTrouble);
};

on.change = () => {
  showNotes();
  showProjects();
  showRejected();
  on.progress();
  if (wasAway && !state.isAway) withdraw(NO_ANSWER);
  wasAway = state.isAway;
};

on.pull = refreshMembers;
// The browser may have room again.
whileShown(byId("progress"), () => saveEdits(hasFailed));

addEventListener("hashchange", () => {
  clearMessages();
  showPane();
});
showPane();
