// What someone who is signed in sees: one pane at a time, and how saving goes.

import { abandonCalls } from "./api.js";
import { countDrafts, loadDrafts } from "./drafts.js";
import { dropEdits, hasFailed, saveEdits, unsavedFields } from "./edits.js";
import { refreshMembers } from "./members.js";
import { clearMessages, NO_ANSWER, warn, withdraw } from "./messages.js";
import { showNotes } from "./notes.js";
import { clearOutbox, entries } from "./outbox.js";
import { showProjects } from "./projects.js";
import { countRejected, showRejected } from "./rejected.js";
import { refreshShares, showShares } from "./shares.js";
import { clearAllButSession, owner } from "./storage.js";
import { on, resetSync, startSyncing, state } from "./sync.js";
import { byId, clearDialog, find } from "./view.js";

let wasAway = false;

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
  const [unsent, unsaved] = [entries().length, unsavedFields()];
  const failed = unsaved.filter(hasFailed).length + countRejected();
  const troubles = [
    state.isAway && "Offline",
    state.isAway && unsent > 0 && `${counted(unsent, "change")} to send`,
    failed > 0 && `${counted(failed, "change")} not saved`,
  ].filter(Boolean);
  if (troubles.length > 0) return [troubles.join(" · "), true];
  if (!state.hasRows) return ["Loading…", false];
  return [unsent + unsaved.length > 0 ? "Saving…" : "Saved", false];
}

/** @returns {string} what only this browser has, such as "2 unsent changes and 1 draft", or "" */
export function unsentWork() {
  const [changes, drafts] = [entries().length + unsavedFields().length + countRejected(), countDrafts()];
  return [changes && counted(changes, "unsent change"), drafts && counted(drafts, "draft")].filter(Boolean).join(" and ");
}

/** @returns {string} as `unsentWork`, of what is now lost */
export function forgetWork() {
  const lost = unsentWork();
  clearOutbox();
  clearAllButSession();
  return lost;
}

/** @param {{ user: string, handle: string }} me */
export function openDesk({ user, handle }) {
  const lost = (owner.get() ?? user) === user ? "" : forgetWork();
  if (lost) warn(`This browser has discarded the previous account’s ${lost}.`);
  owner.set(user);
  byId("me").textContent = handle;
  startSyncing(user);
  loadDrafts();
  refreshShares();
}

/**
 * Leaves nothing of the person in memory or on the page. What is stored stays.
 * @returns {string} the edits that could not be stored, such as "1 unsaved edit", or ""
 */
export function closeDesk() {
  saveEdits();
  const lost = unsavedFields().length;
  dropEdits();
  abandonCalls();
  find("#search", HTMLInputElement).value = byId("me").textContent = "";
  resetSync();
  loadDrafts();
  showShares(null);
  clearDialog();
  clearMessages();
  return lost ? counted(lost, "unsaved edit") : "";
}

on.change = () => {
  showNotes();
  showProjects();
  showRejected();
  const [words, isTrouble] = progress();
  byId("progress").textContent = words;
  byId("progress").classList.toggle("danger", isTrouble);
  if (wasAway && !state.isAway) withdraw(NO_ANSWER);
  wasAway = state.isAway;
};

on.pull = () => {
  // The outbox may have room again.
  saveEdits(hasFailed);
  refreshMembers();
};

addEventListener("hashchange", () => {
  clearMessages();
  showPane();
});
showPane();
