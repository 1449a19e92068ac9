// What someone who is signed in sees: one pane at a time, and how syncing goes.

import { dropEdits } from "./controls.js";
import { loadMembers } from "./members.js";
import { searchNotes, showNotes } from "./notes.js";
import { entries } from "./outbox.js";
import { showProjects } from "./projects.js";
import { clearEditor, showShares } from "./shares.js";
import { on, resetSync, state } from "./sync.js";
import { byId, clearWords, find, tell, warn } from "./view.js";

/** How much of a rejected text is repeated, in characters. */
const LONGEST_QUOTE = 200;

function showPane() {
  tell("");
  const links = [...byId("panes").querySelectorAll("a")];
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    find(`[data-pane="${link.hash}"]`, HTMLElement).hidden = link !== current;
  }
}

function progress() {
  const count = entries().length;
  const unsent = count ? ` · ${count} change${count === 1 ? "" : "s"} to send` : "";
  if (state.isAway) return `Offline${unsent}`;
  if (!state.hasRows) return "Loading…";
  return count ? "Saving…" : "Saved";
}

/** Leaves nothing of the person in memory, on the page or in the outbox. */
export function clearDesk() {
  dropEdits();
  for (const form of document.forms) form.reset();
  find("#search", HTMLInputElement).value = byId("me").textContent = "";
  resetSync();
  clearEditor();
  showShares([]);
  clearWords();
}

on.change = () => {
  showNotes();
  showProjects();
  byId("progress").textContent = progress();
  byId("progress").classList.toggle("danger", state.isAway);
};

on.pull = () => {
  loadMembers();
  searchNotes();
};

on.rejection = (change, reason) => {
  const { text, name, title } = "set" in change ? change.set : {};
  const written = text ?? name ?? title;
  const quote = written ? ` (“${written.slice(0, LONGEST_QUOTE)}”)` : "";
  warn(`A change to your ${change.table}${quote} was undone: ${reason}.`);
  on.change();
};

addEventListener("hashchange", showPane);
showPane();
